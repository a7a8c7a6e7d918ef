import numpy as np
import pytest
from numpy.testing import assert_allclose

import fasttopic as ft
from tests.models.planted import planted_counts


@pytest.mark.parametrize(("measure", "gensim_name"), [("npmi", "c_npmi"), ("umass", "u_mass")])
def test_coherence_agrees_with_gensim(measure, gensim_name):
    corpora, models = pytest.importorskip("gensim.corpora"), pytest.importorskip("gensim.models")
    counts, _ = planted_counts(length=8)
    words = [f"w{column}" for column in range(counts.shape[1])]
    texts = [np.repeat(words, row).tolist() for row in counts]
    model = ft.PLSA(3).fit(counts)
    oracle = models.CoherenceModel(
        topics=model.top_words(words),
        texts=texts,
        dictionary=corpora.Dictionary(texts),
        coherence=gensim_name,
        window_size=100,  # longer than any text, so that a window is a document
        processes=1,
    )
    assert_allclose(model.coherence(counts, measure), oracle.get_coherence_per_topic(), atol=1e-9)


def test_words_that_are_everywhere_or_nowhere_get_the_extremes():
    model = ft.PLSA(1).fit([[2, 1]])
    assert model.coherence([[1, 1], [3, 1]]) == 1
    assert model.coherence([[1, 1], [3, 1]], "umass") == pytest.approx(0, abs=1e-9)
    assert model.coherence([[0, 1], [0, 0]]) == -1
    assert model.coherence([[0, 1], [0, 0]], "umass") == np.log(1e-12)


@pytest.mark.parametrize("options", [{"measure": "c_v"}, {"n_words": 1}])
def test_a_bad_option_is_named(options):
    with pytest.raises(ft.InputError, match=next(iter(options))):
        ft.PLSA(1).fit([[2, 1]]).coherence([[2, 1]], **options)
