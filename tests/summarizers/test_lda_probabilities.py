import math

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.summarizers.lda_probabilities import Probabilities
from tests.naive import sentence_probabilities as naive
from tests.summarizers.made_up import as_cluster, draw_sentences

WEIGHTS = (0.5, 0.2, 0.3)


def fit(terms, weights=WEIGHTS):
    """Probabilities over documents of six sentences, and each sentence as word ids."""
    sentences = ft.prepare(as_cluster(terms, per_document=6), language="en").sentences
    model = ft.LDA(3, n_iter=20, n_jobs=1).fit(sentences.document_counts)
    ids = [[sentences.vocabulary.terms.index(term) for term in sentence] for sentence in terms]
    return Probabilities(model, sentences, weights), ids


@pytest.mark.parametrize(
    ("equation", "scorer", "form"),
    [
        (1, "inference", ["product"]),
        (15, "inference", ["sum"]),
        (16, "inference", ["mean"]),
        (5, "partial_generative", ["product"]),
        (18, "partial_generative", ["mean"]),
        (19, "full_generative", []),
    ],
)
def test_scores_are_the_logarithms_of_the_printed_equations(equation, scorer, form):
    probabilities, ids = fit(draw_sentences(equation, 18))
    model = probabilities.model
    paper = naive.Paper(model.components_.tolist(), model.doc_topic_.tolist(), WEIGHTS)
    printed = getattr(paper, f"equation_{equation}")
    expected = [[printed(words, r // 6, j) for j in range(3)] for r, words in enumerate(ids)]
    varying, constant = getattr(probabilities, scorer)(*form)
    np.testing.assert_allclose(varying + constant, np.log(expected), atol=1e-5)
    np.testing.assert_allclose(probabilities.topics, list(map(paper.equation_20, range(3))), 1e-6)


def test_a_sentence_of_500_words_does_not_underflow():
    probabilities, ids = fit([[f"x{i}" for i in range(500)], *draw_sentences(0, 17)])
    phi = probabilities.model.components_.tolist()
    assert math.prod(phi[0][w] for w in ids[0]) == 0
    prior = math.log(probabilities.model.doc_topic_[0, 0] * WEIGHTS[0])
    expected = sum(math.log(phi[0][w]) for w in ids[0]) + prior
    assert probabilities.inference("product").varying[0, 0] == pytest.approx(expected)
    assert np.isfinite(probabilities.full_generative().varying).all()


@pytest.mark.parametrize("form", ["mean", "sum", "product"])
def test_a_sentence_without_terms_has_no_probability(form):
    probabilities, _ = fit([[], *draw_sentences(0, 17)])
    assert (probabilities.inference(form).varying[0] == -np.inf).all()


def test_the_model_weighs_documents_by_their_likelihood_per_token():
    probabilities, ids = fit(draw_sentences(1, 12) + [[]] * 6, "model")
    phi, theta = probabilities.model.components_, probabilities.model.doc_topic_
    documents = [[w for words in ids[6 * k : 6 * k + 6] for w in words] for k in range(2)]
    weights = np.exp([naive.likelihood_per_token(documents[k], phi, theta[k]) for k in range(2)])
    np.testing.assert_allclose(probabilities.documents, [*weights / weights.sum(), 0], 1e-5)


def test_a_summary_is_judged_under_its_own_inferred_topics():
    probabilities, ids = fit(draw_sentences(2, 18))
    model, words = probabilities.model, ids[3] + ids[11]
    mixture = model.transform([np.bincount(words, minlength=model.components_.shape[1])])[0]
    expected = naive.likelihood_per_token(words, model.components_, mixture)
    assert probabilities.summary_likelihood([11, 3]) == pytest.approx(expected)
