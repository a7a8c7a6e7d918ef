import pickle
import random
import unicodedata

import pytest

import fasttopic as ft
from fasttopic.evaluation import counting
from fasttopic.evaluation import rouge as rouge_module
from fasttopic.evaluation.rouge import References
from fasttopic.evaluation.stemming import WORD_LISTS

EVERY_KIND = ["rouge1", "rouge2", "rougeL", "rougeLsum", "rougeW", "rougeS", "rougeSU4"]
PRESETS = ["default", "duc", "rouge-score"]
SUMMARIES = ["The ferry sailed.\nStorms came.", "", "Gulls followed the ferries home."]
REFERENCES = ["Storms kept the ferry home.", "The ferry sailed before the storm came."]


def recall(summary, references, metric="rouge1", **options):
    return ft.rouge(summary, references, [metric], **options)[metric].recall


@pytest.mark.parametrize(
    ("text", "unrelated"),
    [
        ("L'été, les pêcheurs réparent leurs filets.", "Où êtes-vous ?"),
        ("Die Fähre überquert die große Bucht.", "Fahre über Brücken"),
        ("Паром вышел из гавани утром.", "Идёт снег"),
        ("नाव सुबह बंदरगाह से निकली।", "नींव सब"),
        ("غادرت العبارة الميناء صباحا.", "يسقط الثلج"),
        ("渡轮早上离开了港口。", "下雪"),
        ("フェリーは朝、港を出ました。", "雪が降る"),
        ("เรือออกจากท่าตอนเช้า", "หิมะ"),
    ],
)
def test_identical_texts_score_1_and_unrelated_ones_0_in_any_script(text, unrelated):
    for score in ft.rouge(text, text, EVERY_KIND).values():
        assert score == pytest.approx((1, 1, 1))
    assert recall(unrelated, text) == 0


def test_unspaced_scripts_are_scored_and_cut_by_character():
    assert recall("港口 iPhone", "离开港口iPhone") == 3 / 5
    assert recall("离开", "离开港口", max_words=2) == 1


def test_case_and_decomposed_accents_do_not_matter():
    text = "Les pêcheurs réparent\ndie große Fähre"
    assert recall(unicodedata.normalize("NFD", text.upper()), text, "rougeLsum") == 1


def test_a_typographic_quote_does_not_change_the_other_words():
    assert ft.rouge("It’s the geese’s “running”", REFERENCES[0] + " It's a goose, run") == ft.rouge(
        "It's the geese's \"running\"", REFERENCES[0] + " It's a goose, run"
    )


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("empty", ["", " \n", "?!", "\ud800"])
def test_a_text_without_words_scores_0(preset, empty):
    for pair in [(empty, "the ferry"), ("the ferry", empty), (empty, empty)]:
        assert set(ft.rouge(*pair, EVERY_KIND, preset).values()) == {(0, 0, 0)}


def test_5000_tokens_on_one_line():
    words = [f"w{word}" for word in random.Random(0).choices(range(900), k=5000)]
    scores = ft.rouge(" ".join(words[:2500]), " ".join(words), EVERY_KIND)
    assert min(score.precision for score in scores.values()) > 0.99
    assert scores["rougeLsum"].recall == scores["rougeL"].recall == 0.5


def test_only_quadratic_metrics_limit_the_length():
    text = "tide wall " * 30_000
    assert recall(text, text, "rouge2") == recall(text, text, "rougeSU4") == 1
    with pytest.raises(ft.InputError, match="rougeL takes texts of at most 50,000 tokens"):
        recall("tide", text, "rougeL")


def test_the_examples_of_lins_paper():
    reference = "police killed the gunman"
    assert recall("the gunman kill police", reference, "rougeL", stem=False) == 2 / 4
    assert recall("police kill the gunman", reference, "rougeS", stem=False) == 3 / 6
    assert recall("a b c d h i k", "a b c d e f g", "rougeW2") == pytest.approx(4 / 7)
    assert recall("a h b k c i d", "a b c d e f g", "rougeW2") == pytest.approx(2 / 7)
    assert recall("1 2 6 7 8\n1 3 8 9 5", "1 2 3 4 5", "rougeLsum") == 4 / 5


def test_default_drops_the_bugs_of_the_script():
    text = "the ferry sailed at noon"
    assert recall(text, text, "rougeW", preset="duc") < 0.8
    assert recall(text, text, "rougeW") == pytest.approx(1)
    assert recall(" " + text, text, max_words=2, preset="duc") == 0.5
    assert recall(" " + text, text, max_words=2) == 1
    assert recall("aa\nbb\ncc", "aa bb cc", max_bytes=5, preset="duc") == 1
    assert ft.rouge("aa\nbb\ncc", "aa bb cc", max_bytes=5)["rouge1"] == (1, 1, 1)


def test_a_byte_limit_never_splits_a_character():
    assert recall("паром", "пар", max_bytes=7) == 1


@pytest.mark.parametrize("options", [{}, {"preset": "duc", "max_bytes": 20, "jackknife": True}])
def test_every_route_gives_the_same_scores(options, monkeypatch):
    expected = [ft.rouge(summary, REFERENCES, EVERY_KIND, **options) for summary in SUMMARIES]
    prepared = References(REFERENCES, EVERY_KIND, **options)
    assert list(map(prepared.score, SUMMARIES)) == expected
    assert prepared.table(SUMMARIES).tolist() == [list(map(list, s.values())) for s in expected]
    monkeypatch.setattr(rouge_module, "_BATCH", 100)
    monkeypatch.setattr(counting, "_STRETCH", 1)
    groups = (iter(REFERENCES) for _ in SUMMARIES)
    assert ft.rouge_many(iter(SUMMARIES), groups, EVERY_KIND, **options) == expected


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "rouge-score", "remove_stop_words": True},
        {"preset": "duc", "max_bytes": 20, "combine": "best", "jackknife": True},
    ],
)
def test_short_texts_score_alike_in_one_kernel_call_and_in_a_batch(options):
    rng = random.Random(0)
    words = ["the", "ferry", "ferries", "sailed", "geese", "é", "港", "\n"]
    texts = [" ".join(rng.choices(words, k=rng.randrange(15))) for _ in range(200)]
    groups = [rng.sample(texts, rng.randint(1, 3)) for _ in texts]
    metrics = [name for name in EVERY_KIND if name != "rougeW"]
    alone = [ft.rouge(*pair, metrics, **options) for pair in zip(texts, groups, strict=True)]
    together = ft.rouge_many(texts, groups, metrics, **options)
    assert together == alone
    assert {scores.signature for scores in together} == {alone[0].signature}


def test_a_bare_string_is_one_reference():
    assert ft.rouge_many(SUMMARIES[:2], REFERENCES) == list(map(ft.rouge, SUMMARIES, REFERENCES))


def test_a_document_is_one_reference():
    assert ft.rouge("the ferry", ft.Document(text="a ferry")) == ft.rouge("the ferry", "a ferry")


def test_each_irregular_form_gives_one_term():
    words = (WORD_LISTS / "irregular_forms.txt").read_text("utf-8").split()[::2]
    text = " ".join([*words, "tide"])
    assert ft.rouge(text, "tide", ["rouge1"])["rouge1"].precision == 1 / (len(words) + 1)


def test_no_summaries_give_no_scores():
    assert ft.rouge_many([], []) == []
    assert References("tide").table([]).shape == (0, 5, 3)


def test_results_carry_their_settings_through_pickling():
    scores = pickle.loads(pickle.dumps(ft.rouge("a", "a", preset="duc", max_words=250)))
    assert scores.signature == (
        "preset:duc|stem:yes|stop-words:kept|limit:250-words|references:pooled|jackknife:no"
        f"|fasttopic:{ft.__version__}"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ft.rouge(None, "a"), "a summary must be text, not NoneType"),
        (lambda: ft.rouge("a", []), "at least one reference"),
        (lambda: ft.rouge("a", [["a"]]), "a reference must be text, not list"),
        (lambda: ft.rouge("a", "a", ["rouge0"]), "not 'rouge0'"),
        (lambda: ft.rouge("a", "a", []), "at least one metric"),
        (lambda: ft.rouge("a", "a", preset=["duc"]), "preset must be one of"),
        (lambda: ft.rouge("a", "a", stem="no"), "stem must be one of"),
        (lambda: ft.rouge("a", "a", use_stemmer=True), "one of stem, .* not 'use_stemmer'"),
        (lambda: ft.rouge("a", "a", max_words=0), "max_words must be"),
        (lambda: ft.rouge("a", "a", max_words=5, max_bytes=5), "not both"),
        (lambda: ft.rouge_many("ab", "ab"), "summaries must be a list, not str"),
        (lambda: ft.rouge_many({"a", "b"}, ["a", "b"]), "summaries must be a list, not set"),
        (lambda: ft.rouge_many(["a", "b"], ["a"]), "each of the 2 summaries, not 1"),
        (lambda: ft.rouge_many(["a"], [[]]), "at least one reference"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ft.InputError, match=message):
        call()
