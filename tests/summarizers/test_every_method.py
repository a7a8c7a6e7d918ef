"""What holds whichever method is chosen."""

import json
import textwrap
import tracemalloc
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.summarizers.catalogue import METHODS, load_method

LONG = "The storm " + "and the heavy rain " * 6 + "broke the wall down."


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture
def summarize(method):
    def run(documents, **options):
        if not isinstance(documents, ft.Cluster):
            documents = ft.Cluster(documents)
        cluster = replace(documents, references=documents.references or ["The storm wall."])
        quick = {"n_iter": 20, "n_topics": [2, 3]} if method.startswith("lda") else {}
        return ft.summarize(cluster, method=method, **{**quick, **options})

    return run


def test_sentences_are_spans_of_their_documents_in_reading_order(summarize, harbour_cluster):
    summary = summarize(harbour_cluster, words=100)
    texts = {document.id: document.text for document in harbour_cluster.documents}
    for each in summary.sentences:
        assert each.text == " ".join(texts[each.document][each.start : each.end].split())
    places = [(each.document, each.start) for each in summary.sentences]
    assert places == sorted(set(places))
    assert sorted(each.rank for each in summary.sentences) == list(range(1, len(places) + 1))
    assert json.loads(json.dumps(summary.to_record(explain=True), allow_nan=False))["format"] == 1


def test_budgets_and_overflow_rules(summarize, harbour_cluster):
    def n_words(**budget):
        return len(summarize(harbour_cluster, **budget).text.split())

    assert 70 <= n_words(words=100) <= 100
    assert n_words(words=100, overflow="cut") == 100
    assert 100 <= n_words(words=100, overflow="finish") < 140
    total = ft.prepare(harbour_cluster).sentences.n_words.sum()
    assert n_words(ratio=0.25, overflow="cut") == total // 4
    assert len(summarize(harbour_cluster, max_sentences=3).sentences) == 3


def test_the_result_does_not_depend_on_threads_or_the_clusters_id(summarize, harbour_cluster):
    renamed = replace(harbour_cluster, id="other")
    assert summarize(harbour_cluster, n_jobs=1) == summarize(renamed, n_jobs=3)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hello."],
        ["THE WALL FELL AT NIGHT.", "NOBODY WAS HURT."],
        ["It is what it is.", "So be it."],
        ["The wall fell.", "It did.", LONG],
    ],
)
def test_short_text_comes_back_whole(summarize, sentences):
    assert summarize([" ".join(sentences)]).text.split("\n") == sentences


def test_documents_without_sentences_are_harmless(summarize):
    assert summarize(["", "The wall fell.", "***"]).sentences[0].document == "1"


def test_a_sentence_that_fits_is_found_or_the_error_names_the_way_out(summarize):
    assert summarize([f"{LONG} Boats sank."], words=10).text == "Boats sank."
    with pytest.raises(ft.InputError, match="--overflow"):
        summarize([LONG], words=10)
    assert summarize([LONG], words=3, overflow="cut").text == "The storm and"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "decomposed"])
def test_a_file_as_people_save_it_gives_the_clean_summary(
    summarize, harbour_cluster, tmp_path, encoding
):
    clean = harbour_cluster.documents[0].text.replace("harbour", "café’s quay")
    saved = "\n\n".join(textwrap.fill(p, 60, break_on_hyphens=False) for p in clean.split("\n\n"))
    if encoding == "decomposed":
        saved, encoding = unicodedata.normalize("NFD", saved), "utf-8"
    (tmp_path / "a.txt").write_text(saved, encoding, newline="\r\n")
    assert summarize(ft.read_cluster(tmp_path), words=80).text == summarize([clean], words=80).text


def test_a_query_is_used_or_the_user_is_told(summarize, method, harbour_cluster):
    use = load_method(method).query
    if use == "refused":
        with pytest.raises(ft.InputError, match="these do: coverage, plsa"):
            summarize(harbour_cluster, query="zebra")
        return
    with pytest.warns(ft.InputWarning, match="shares no word" if use == "used" else "no query"):
        summary = summarize(harbour_cluster, query="zebra")
    assert summary.text == summarize(harbour_cluster, query="").text


def test_a_huge_line_without_a_stop_can_be_cut(summarize, method):
    size = 20_000 if method.startswith("lda") else 200_000
    assert (
        summarize(["wall tide " * (size // 2)], words=4, overflow="cut").text
        == "wall tide wall tide"
    )


def test_memory_has_no_sentence_by_sentence_matrix(summarize, method):
    words = np.random.default_rng(0).zipf(1.3, (6000, 8)) % 2000
    text = " ".join("The " + " ".join(f"w{word}" for word in row) + "." for row in words)
    options = {"n_topics": 8} if method in ("plsa", "lsi") else {}
    summarize([text[:20_000]], **options)  # compiles and imports
    tracemalloc.start()
    summarize([text], **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 6000


@pytest.mark.parametrize("method", ["coverage", "plsa", "lsi", "lda-full"])
def test_an_impossible_number_of_topics_is_refused(summarize):
    with pytest.raises(ft.InputError, match="n_topics must be"):
        summarize(["The wall fell."], n_topics=10**9)
