import numpy as np
import pytest
from numpy.testing import assert_allclose

import fasttopic as ft
from fasttopic.models.checks import check_counts
from fasttopic.models.held_out import SMOOTHING, split_tokens
from tests.models.planted import QUICK_MODELS, planted_counts


@pytest.fixture(params=["PLSA", "LDA"])
def make(request):
    return QUICK_MODELS[request.param]


@pytest.mark.parametrize("held_out", [[[1, 0, 0, 0]], [[5, 0, 2, 9], [0, 0, 0, 0]]])
def test_a_uniform_model_over_four_words_has_perplexity_four(make, held_out):
    assert make(1).fit([[3, 3, 3, 3]]).perplexity(held_out) == pytest.approx(4)


def test_one_topic_scores_each_token_once_by_its_smoothed_probability():
    probabilities = (1 - SMOOTHING) * np.array([0.75, 0.25, 0]) + SMOOTHING / 3
    expected = np.average(np.log(probabilities), weights=[2, 5, 1.5])
    assert ft.PLSA(1).fit([[3, 1, 0]]).score([[2, 4, 0], [0, 1, 1.5]]) == pytest.approx(expected)


def test_no_token_helps_to_predict_itself():
    # Folding in the token that it then scores, this model would have a perplexity of 1.
    assert ft.PLSA(4).fit(np.eye(4)).perplexity(np.eye(4)) == pytest.approx(4, rel=1e-3)


def test_the_planted_topics_predict_new_documents_better_than_one(make):
    (train, _), (test, _) = planted_counts(), planted_counts(seed=1)
    assert make(4).fit(train).perplexity(test) < 0.6 * make(1).fit(train).perplexity(test)


def test_the_halves_add_up_and_are_about_equal():
    counts = planted_counts()[0] * 1.25
    first, second = split_tokens(check_counts(counts))
    assert_allclose((first + second).toarray(), counts)
    assert first.sum() == pytest.approx(second.sum(), rel=0.05)
