import numpy as np
import pytest

import fasttopic as ft
from fasttopic.summarizers.budget import Budget
from fasttopic.summarizers.greedy import EXACT_PICKS, pick_greedily
from tests.naive import baselines as naive
from tests.summarizers.made_up import as_cluster, draw_sentences, ranked_picks

BASELINES = ["lexrank", "textrank", "sumbasic", "klsum", "random", "oracle"]
UNLINKED = [[], ["x1"], ["x2", "x3", "x2"]]
seeds = pytest.mark.parametrize("seed", range(4))


def all_scores(sentences, method, **options):
    picks = ranked_picks(as_cluster(sentences), method, ratio=1, **options)
    return [score for _, score in sorted(picks)]


@seeds
def test_textrank_equals_pagerank_on_the_full_matrix(seed):
    sentences = draw_sentences(seed, longest=[3, 12, 40, 100][seed]) + UNLINKED
    assert all_scores(sentences, "textrank") == pytest.approx(naive.textrank(sentences), abs=2e-6)


@seeds
@pytest.mark.parametrize("query", [[], ["w0", "w3", "w3", "x1", "unknown"]])
def test_lexrank_equals_pagerank_on_the_full_matrix(seed, query):
    sentences, damping = draw_sentences(seed) + UNLINKED, [0.85, 0, 0.3, 0.99][seed]
    scores = all_scores(sentences, "lexrank", query=" ".join(query), damping=damping)
    assert scores == pytest.approx(naive.lexrank(sentences, query, damping), abs=1e-5)


def test_lexrank_is_generic_and_warns_if_the_query_matches_nothing():
    sentences = draw_sentences(0)
    with pytest.warns(ft.InputWarning, match="shares no word"):
        scores = all_scores(sentences, "lexrank", query="unknown")
    assert scores == all_scores(sentences, "lexrank")


@seeds
def test_sumbasic_takes_the_best_sentence_with_the_likeliest_term(seed):
    sentences, chosen = draw_sentences(seed), []
    for sentence, score in ranked_picks(as_cluster(sentences), "sumbasic", max_sentences=20):
        scores = naive.sumbasic_step(sentences, chosen)
        np.testing.assert_allclose([score, scores[sentence]], max(scores.values()))
        chosen.append(sentence)
    assert len(chosen) == 20


@seeds
def test_klsum_takes_the_sentence_that_lowers_the_divergence_most(seed):
    sentences, smoothing, chosen = draw_sentences(seed), 10.0 ** (seed - 3), []
    cluster = as_cluster(sentences)
    for sentence, score in ranked_picks(cluster, "klsum", max_sentences=8, smoothing=smoothing):
        before = naive.divergence(sentences, chosen, smoothing)
        falls = {
            i: before - naive.divergence(sentences, [*chosen, i], smoothing)
            for i in set(range(len(sentences))).difference(chosen)
        }
        assert [score, falls[sentence]] == pytest.approx([max(falls.values())] * 2)
        chosen.append(sentence)
    assert len(chosen) == 8


@pytest.mark.parametrize("n", [1, 2, 3])
def test_oracle_takes_the_sentence_that_adds_most_recall_per_word(n):
    sentences = draw_sentences(n, n_terms=12)
    references = draw_sentences(9, n_sentences=3, n_terms=12, longest=60)
    cluster = as_cluster(sentences, references=[" ".join(words) for words in references])
    left, summary = dict(enumerate(sentences)), []
    for sentence, score in ranked_picks(cluster, "oracle", ratio=1, ngram=n):
        before = naive.ngram_recall(summary, references, n)
        gains = {
            i: (naive.ngram_recall([*summary, words], references, n) - before) / len(words)
            for i, words in left.items()
        }
        assert [score, gains[sentence]] == pytest.approx([max(gains.values())] * 2)
        summary.append(left.pop(sentence))
    assert not left


def test_oracle_stems_and_keeps_stop_words_as_rouge_does():
    cluster = ft.Cluster(["Dogs bark loudly.", "The boats left."], references=["the boat"])
    assert ft.summarize(cluster, method="oracle", max_sentences=1).text == "The boats left."


@pytest.mark.parametrize("references", [(), (" ",)])
def test_oracle_without_references_names_the_cluster(references):
    with pytest.raises(ft.InputError, match="c7: oracle needs reference summaries"):
        ft.summarize(ft.Cluster(["Hello."], id="c7", references=references), method="oracle")


def test_random_follows_the_seed_and_favours_no_sentence():
    prepared = ft.prepare(as_cluster([["w1"], ["w2"], ["w3"], ["w4"]]))

    def draw(seed):
        return prepared.summarize(method="random", words=1, random_state=seed).text

    draws = [draw(seed) for seed in range(200)]
    assert draws[:20] == [draw(seed) for seed in range(20)]
    assert all(30 < draws.count(text) < 70 for text in ("w1", "w2", "w3", "w4"))


@pytest.mark.parametrize("method", BASELINES)
@pytest.mark.parametrize(
    "sentences",
    [[["w1"]], [[]], UNLINKED, [["w1", "w2"]] * 3, draw_sentences(0, 3 * EXACT_PICKS, n_terms=5)],
    ids=["one word", "stop words", "unlinked", "repeats", "hundreds"],
)
def test_a_budget_as_long_as_the_text_takes_every_sentence_once(method, sentences):
    picks = ranked_picks(as_cluster(sentences, references=["w1"]), method, ratio=1)
    assert sorted(sentence for sentence, _ in picks) == list(range(len(sentences)))
    assert np.isfinite([score for _, score in picks]).all()


@pytest.mark.parametrize("method", BASELINES)
@pytest.mark.parametrize("words", [7, 40, 1500])
def test_no_sentence_that_is_left_would_still_fit(method, words):
    sentences = draw_sentences(words, 4 * EXACT_PICKS)
    picks = dict(ranked_picks(as_cluster(sentences, references=["w0 w1"]), method, words=words))
    room = words - sum(len(sentences[i]) for i in picks)
    assert 0 <= room < min(len(terms) for i, terms in enumerate(sentences) if i not in picks)


def test_a_long_summary_is_scored_far_less_often_than_once_a_pick():
    n, calls = 50 * EXACT_PICKS, []
    selection = Budget(ratio=1).open(np.ones(n, int))
    picks = list(pick_greedily(selection, lambda: calls.append(1) or -np.arange(n, dtype=float)))
    assert picks == list(range(n))
    assert len(calls) < 5 * EXACT_PICKS


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [("lexrank", "damping", 1), ("klsum", "smoothing", 0), ("oracle", "ngram", 0)],
)
def test_an_option_out_of_range_is_named(method, name, value):
    with pytest.raises(ft.InputError, match=f"{name} must be"):
        ft.summarize("Hello.", method=method, **{name: value})
