import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fasttopic as ft

rng = np.random.default_rng(0)
MATRICES = {
    "tiny": np.array([[1.0, 2.0]]),
    "wide": rng.poisson(0.5, (30, 50)),
    "tall": rng.poisson(0.5, (50, 30)),
    "large and wide": rng.poisson(0.1, (220, 300)),
    "large and tall": rng.poisson(0.1, (300, 220)),
    "large and of rank 3": np.repeat(rng.poisson(1, (3, 300)), 80, axis=0),
    "repeated singular values": sparse.block_diag([rng.poisson(1, (12, 15))] * 20).toarray(),
    "tiny weights": rng.poisson(0.5, (30, 50)) * 1e-200,
}


@pytest.mark.parametrize("name", MATRICES)
def test_the_decomposition_is_the_best_of_its_rank(name):
    counts = MATRICES[name]
    model = ft.LSI(10).fit(counts)
    exact = np.pad(np.linalg.svd(counts, compute_uv=False), (0, 10))[:10]
    assert_allclose(model.singular_values_, exact, atol=1e-9 * exact[0])
    within_rank = exact > 1e-9 * exact[0]
    assert_allclose(model.components_ @ model.components_.T, np.diag(within_rank), atol=1e-8)
    documents = model.doc_topic_ / exact[0]
    assert_allclose(documents.T @ documents, np.diag((exact / exact[0]) ** 2), atol=1e-8)
    assert_array_equal(model.transform(counts), model.doc_topic_)
    assert_array_equal(ft.LSI(10).fit(counts).components_, model.components_)


def test_signs_do_not_depend_on_the_seed():
    first, second = (ft.LSI(5, random_state=s).fit(MATRICES["large and wide"]) for s in (0, 1))
    assert_allclose(first.components_, second.components_, atol=1e-8)
    assert_array_equal(first.components_.argmax(axis=1), np.abs(first.components_).argmax(axis=1))


def test_the_score_is_the_share_that_the_topics_keep():
    counts = np.diag([3, 4])
    assert ft.LSI(1).fit(counts).score(counts) == pytest.approx(16 / 25)
    assert ft.LSI(2).fit(counts).score(counts) == pytest.approx(1)
