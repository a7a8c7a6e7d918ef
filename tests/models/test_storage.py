import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fasttopic as ft
from tests.models.planted import QUICK_MODELS, TEXTS

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(params=QUICK_MODELS)
def name(request):
    return request.param


@pytest.fixture
def path(tmp_path):
    return tmp_path / "topics.model"


def stored(name):
    """A two-topic model of TEXTS, as format 1 was first written. Never make these files again."""
    return FIXTURES / f"{name.lower()}-format-1.model"


def rewrite(source, target, header=(), **arrays):
    """Copy a model file with other header fields or arrays."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        members = {member: old.read(member) for member in old.namelist()}
        members["model.json"] = json.dumps(json.loads(members["model.json"]) | dict(header))
        for array_name, array in arrays.items():
            np.save(stream := io.BytesIO(), array)
            members[f"{array_name}.npy"] = stream.getvalue()
        for member, data in members.items():
            new.writestr(member, data)


def test_a_loaded_model_is_the_saved_one(name, path):
    counts, vocabulary = ft.count_terms(TEXTS, stop_words=["the", "and"])
    model = QUICK_MODELS[name](np.int64(3), random_state=None).fit(counts)
    model.save(path, vocabulary)
    loaded = ft.load_model(path)
    assert type(loaded) is type(model)
    assert vars(loaded).keys() == vars(model).keys()
    for attribute in vars(model).keys() - {"vocabulary_"}:
        assert_array_equal(getattr(loaded, attribute), getattr(model, attribute))
    assert loaded.vocabulary_.to_json() == vocabulary.to_json()
    assert_array_equal(loaded.transform(loaded.vocabulary_.count(TEXTS)), model.transform(counts))
    assert loaded.top_words() == model.top_words(vocabulary)

    before = path.read_bytes()
    loaded.save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("words", [None, ["café", "b"]])
def test_a_list_of_words_or_nothing_can_be_the_vocabulary(path, words):
    ft.PLSA(1).fit([[1, 2]]).save(path, words)
    assert ft.load_model(path).vocabulary_ == words


def test_format_1_still_loads(name):
    model = ft.load_model(stored(name))
    ferry, bread = model.transform(model.vocabulary_.count(["Ferry cargo", "Bread and flour"]))
    top_words = model.top_words(n_words=3)
    assert type(model).__name__ == name
    assert "ferry" in top_words[ferry.argmax()]
    assert "bread" in top_words[bread.argmax()]


def test_a_failed_save_keeps_the_old_file(path, monkeypatch):
    def fail(*args):
        raise OSError("disk full")

    path.write_bytes(b"old")
    with pytest.raises(ft.InputError, match="call fit first"):
        ft.PLSA(1).save(path)
    monkeypatch.setattr(np.lib.format, "write_array", fail)
    with pytest.raises(OSError, match="disk full"):
        ft.PLSA(1).fit([[1]]).save(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_truncated_file_is_refused(name, path):
    data = stored(name).read_bytes()
    for length in range(0, len(data), 97):
        path.write_bytes(data[:length])
        with pytest.raises(ft.InputError, match=r"topics\.model is damaged"):
            ft.load_model(path)


def test_a_changed_byte_is_refused_or_harmless(path):
    data, expected = stored("PLSA").read_bytes(), ft.load_model(stored("PLSA"))
    for position in range(0, len(data), 5):
        path.write_bytes(data[:position] + bytes([data[position] ^ 0x21]) + data[position + 1 :])
        try:
            model = ft.load_model(path)
        except ft.InputError:
            continue
        assert_array_equal(model.components_, expected.components_)
        assert model.top_words() == expected.top_words()


def test_a_newer_format_asks_for_an_upgrade(path):
    rewrite(stored("PLSA"), path, {"format": 2, "model": "HDP"})
    with pytest.raises(ft.InputError, match=r"format 2, but .* upgrade"):
        ft.load_model(path)


@pytest.mark.parametrize(
    "changes",
    [
        {"header": {"model": "summarize"}},
        {"header": {"params": {"unknown": 1}}},
        {"header": {"seed": "0"}},
        {"header": {"vocabulary": ["too", "few"]}},
        {"header": {"vocabulary": {"terms": []}}},
        {"components_": np.full((3, 4), 0.25)},
        {"components_": np.ones(2)},
        {"doc_topic_": np.full((6, 2), np.nan)},
        {"doc_topic_": np.full((6, 2), "a")},
        {"doc_topic_": np.full((6, 2), None)},  # pickled
    ],
)
def test_an_inconsistent_file_is_refused(name, path, changes):
    rewrite(stored(name), path, **changes)
    with pytest.raises(ft.InputError, match="is damaged"):
        ft.load_model(path)


@pytest.mark.parametrize("name", ["PLSA", "LDA"])
def test_rows_that_are_no_probabilities_are_refused(name, path):
    rewrite(stored(name), path, components_=-ft.load_model(stored(name)).components_)
    with pytest.raises(ft.InputError, match="do not sum to 1"):
        ft.load_model(path)
