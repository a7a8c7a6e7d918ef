import json

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.summarizers.lda import LDAInference
from tests.summarizers.made_up import as_cluster, draw_sentences

METHODS = ["lda-inference", "lda-partial", "lda-full"]
QUICK = {"n_iter": 60, "thin": 10, "n_jobs": 1}
CLUSTER = as_cluster(draw_sentences(0, 60), per_document=10, query="w59")


def summarize(cluster=CLUSTER, method="lda-inference", **options):
    return ft.summarize(cluster, method=method, order="rank", **{**QUICK, **options})


@pytest.mark.parametrize("form", ["mean", "sum", "product"])
@pytest.mark.parametrize("seed", range(3))
def test_equations_16_and_18_choose_the_same_sentences(form, seed):
    inference, partial = (
        summarize(method=method, form=form, random_state=seed) for method in METHODS[:2]
    )
    assert inference.text == partial.text
    for one, other in zip(inference.sentences, partial.sentences, strict=True):
        assert other.score == pytest.approx(one.score - np.log(one.why["topic_probability"]))


@pytest.mark.parametrize("method", METHODS)
def test_each_topic_gives_its_sentences_best_first(method):
    sentences = summarize(method=method, n_topics=3, ratio=1).sentences
    for topic in range(3):
        scores = [sentence.score for sentence in sentences if sentence.why["topic"] == topic]
        assert scores == sorted(scores, reverse=True)


def test_topics_are_drawn_by_their_probability():
    subjects = [[f"{letter}{i % 5}", f"{letter}{i % 7}"] for letter in "xxxy" for i in range(200)]
    cluster = as_cluster(subjects, per_document=50)
    lines = summarize(cluster, n_topics=2, max_sentences=200).text.splitlines()
    assert np.mean([line.startswith("x") for line in lines]) == pytest.approx(0.75, abs=0.1)


@pytest.mark.parametrize("choose_by", ["summary", "corpus"])
def test_the_likeliest_number_of_topics_wins_with_the_summary_it_gives_alone(choose_by):
    summary = summarize(n_topics=[5, 2, 3, 2], choose_by=choose_by, words=40)
    resolved = summary.settings["resolved"]
    alone = {k: summarize(n_topics=int(k), choose_by=choose_by, words=40) for k in "235"}
    scores = {k: each.settings["resolved"]["log_likelihoods"][k] for k, each in alone.items()}
    assert resolved["log_likelihoods"] == scores
    assert str(resolved["n_topics"]) == max(scores, key=scores.get)
    assert summary.text == alone[str(resolved["n_topics"])].text


def test_one_fit_serves_every_scorer_and_budget():
    prepared, reports = ft.prepare(CLUSTER), []
    prepared.summarize(method="lda-full", progress=lambda *done: reports.append(done), **QUICK)
    assert reports[-1][0] == reports[-1][1]
    for method in METHODS:
        options = {"method": method, "words": 30, "order": "rank", **QUICK}
        again = prepared.summarize(progress=lambda *_: pytest.fail("fitted again"), **options)
        assert again == ft.summarize(CLUSTER, **options)


def test_the_summary_does_not_depend_on_threads():
    assert summarize(n_jobs=2) == summarize(n_jobs=1)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, (12_000, 2000, 100)),
        ({"n_iter": 12_000}, (12_000, 2000, 100)),
        ({"n_iter": 600}, (600, 100, 5)),
        ({"n_iter": 1}, (1, 0, 1)),
        ({"burn_in": 20_000}, (30_000, 20_000, 100)),
        ({"thin": 2}, (2200, 2000, 2)),
        ({"n_iter": 500, "burn_in": 300}, (500, 300, 2)),
        ({"n_iter": 60, "thin": 100}, (60, 10, 100)),
        ({"burn_in": 0, "thin": 1}, (100, 0, 1)),
    ],
)
def test_unset_parts_of_the_schedule_follow_those_that_are_set(given, expected):
    assert tuple(LDAInference(**given).schedule().values()) == expected


def test_a_document_of_weight_zero_is_used_last():
    sentences = summarize(document_weights=[0, 0, 1, 0, 0, 0], max_sentences=12).sentences
    assert [sentence.document for sentence in sentences] == ["2"] * 10 + ["0"] * 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("document_weights", ["uniform", "model"])
@pytest.mark.parametrize("sentences", [[["w1"]], [[]], [[], ["w1", "w2"], ["w2"]]])
def test_short_text_comes_back_whole_in_a_valid_record(method, document_weights, sentences):
    summary = summarize(as_cluster(sentences), method, document_weights=document_weights)
    assert len(summary.sentences) == len(sentences)
    json.dumps(summary.to_record(explain=True), allow_nan=False)


def test_a_summary_can_be_of_stop_words_alone():
    cluster = as_cluster([[], ["w1", "w2", "w3", "w4"]])
    assert summarize(cluster, words=3).text == "It is so"


def test_a_query_is_refused_but_a_data_set_s_own_is_ignored():
    assert summarize().settings["resolved"]["query"] is None
    with pytest.raises(ft.InputError, match=r"takes no query.*plsa"):
        summarize(query="w1")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_topics", value) for value in (0, [], [2, 2.5], "4", range(1, 10**9), 10**9)],
        *[("document_weights", value) for value in ("equal", 1, [0] * 6, [-1] * 6, [1, 2])],
        ("choose_by", "rouge"),
        ("form", "max"),
        ("beta", 0),
        ("n_chains", 0),
        ("n_iter", 0),
        ("burn_in", 60),
        ("thin", 0),
    ],
)
def test_an_option_out_of_range_is_named(name, value):
    with pytest.raises(ft.InputError, match=f"{name} must"):
        summarize(**{name: value})


def test_weights_only_on_documents_without_terms_are_refused():
    with pytest.raises(ft.InputError, match="some document that has terms"):
        summarize(as_cluster([[], ["w1"]]), document_weights=[1, 0])
