"""What all three models promise."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import fasttopic as ft
from tests.models.planted import QUICK_MODELS, TEXTS, planted_counts

COUNTS, _ = planted_counts(n_docs=40)


@pytest.fixture(params=QUICK_MODELS)
def make(request):
    return QUICK_MODELS[request.param]


def test_clone_copies_the_parameters_and_not_the_fit(make):
    model = make(3, random_state=7).fit(COUNTS)
    copy = clone(model)
    assert copy.get_params() == model.get_params()
    assert not hasattr(copy, "components_")
    assert_array_equal(copy.fit(COUNTS).components_, model.components_)


def test_constructors_only_store_and_repr_shows_what_was_changed(make):
    assert make("many").set_params(random_state=-1).n_topics == "many"
    assert repr(ft.PLSA(3, tol=0)) == "PLSA(n_topics=3, tol=0)"
    with pytest.raises(ft.InputError, match="n_components"):
        make(3).set_params(n_components=3)


def test_a_pipeline_classifies_texts_by_their_topics(make):
    pipeline = make_pipeline(CountVectorizer(stop_words="english"), make(2), LogisticRegression())
    pipeline.fit(TEXTS, [0, 0, 0, 1, 1, 1])
    assert pipeline.predict(["ferry cargo harbour", "bread flour oven"]).tolist() == [0, 1]
    name = pipeline.steps[1][0]
    assert pipeline[:2].get_feature_names_out().tolist() == [f"{name}0", f"{name}1"]
    assert pipeline[:2].transform(TEXTS).shape == (6, 2)


def test_grid_search_prefers_the_planted_number_of_topics_to_fewer(make):
    texts = [" ".join(np.repeat([f"w{i}" for i in range(40)], row)) for row in COUNTS]
    pipeline = make_pipeline(CountVectorizer(), make(1))
    parameter = f"{pipeline.steps[1][0]}__n_topics"
    search = GridSearchCV(pipeline, {parameter: [1, 2, 4]}, cv=2, error_score="raise").fit(texts)
    assert search.best_params_ == {parameter: 4}


def test_the_models_do_not_import_scikit_learn():
    code = "import sys, fasttopic as f; f.PLSA, f.LDA, f.LSI; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_top_words_are_the_heaviest_first(make):
    model = make(1).fit([[1, 9, 0, 5], [1, 8, 0, 4]])
    assert model.top_words(["a", "b", "c", "d"], 3) == [["b", "d", "a"]]
    assert model.top_words(np.array(["a", "b", "c", "d"])) == [["b", "d", "a", "c"]]
    assert model.top_words(memoryview(b"abcd"), 1) == [["98"]]  # any one axis, as pandas's Index
    for vocabulary in (None, ["a"], "abcd", np.eye(4), {"a": 3, "b": 2, "c": 1, "d": 0}):
        with pytest.raises(ft.InputError, match="vocabulary must"):
            model.top_words(vocabulary)


def test_equally_heavy_words_come_in_column_order():
    assert ft.LDA(1, n_iter=1).fit([[2, 5, 2, 2, 5]]).top_words(list("abcde"), 3) == [list("bea")]


@pytest.mark.parametrize("name", ["PLSA", "LDA"])
def test_the_pyldavis_arrays_describe_the_corpus(name):
    counts, vocabulary = ft.count_terms(TEXTS)
    arrays = QUICK_MODELS[name](2).fit(counts).to_pyldavis(vocabulary)
    assert arrays["vocab"] == list(vocabulary.words)
    assert arrays["topic_term_dists"].shape == (2, len(vocabulary))
    assert arrays["doc_topic_dists"].shape == (6, 2)
    assert_array_equal(arrays["doc_lengths"], counts.sum(axis=1))
    assert_array_equal(arrays["term_frequency"], counts.sum(axis=0))


@pytest.mark.parametrize("n_topics", [1, 7, 300])
@pytest.mark.parametrize("counts", [[[1.0, 2.0]], [[3]], [[0, 0, 0], [2, 0, 1], [0, 0, 0]]])
def test_empty_rows_and_more_topics_than_words_give_a_row_each(make, counts, n_topics):
    model = make(n_topics).fit(counts)
    n_rows, n_words = np.shape(counts)
    results = model.components_, model.doc_topic_, model.transform(counts)
    assert [rows.shape for rows in results] == [(n_topics, n_words), *[(n_rows, n_topics)] * 2]
    for rows in results:
        assert np.isfinite(rows).all()
        if not isinstance(model, ft.LSI):
            assert_allclose(rows.sum(axis=1), 1, atol=1e-6)
    assert model.transform(np.zeros((0, n_words))).shape == (0, n_topics)
    assert np.isfinite(model.transform(np.zeros((1, n_words)))).all()


def test_a_document_gets_the_same_row_alone_and_in_a_batch(make):
    model = make(4).fit(COUNTS)
    alone = [model.transform(COUNTS[[row]])[0] for row in range(len(COUNTS))]
    assert_array_equal(alone, model.transform(COUNTS))


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, 1e300])
def test_impossible_counts_are_refused(make, bad):
    with pytest.raises(ft.InputError, match="counts must be numbers from 0"):
        make(2).fit([[1, bad]])
    with pytest.raises(ft.InputError, match="counts must be numbers from 0"):
        make(2).fit([[1, 2]]).transform([[1, bad]])


def test_only_lda_refuses_tf_idf_weights():
    ft.PLSA(2).fit([[0.5, 1.5]])
    ft.LSI(2).fit([[0.5, 1.5]])
    with pytest.raises(ft.InputError, match="whole numbers"):
        ft.LDA(2).fit([[0.5, 1.5]])


def test_misuse_gets_a_clear_error(make):
    with pytest.raises(ft.InputError, match="call fit first"):
        make(2).transform(COUNTS)
    with pytest.raises(ft.InputError, match=r"the 40 columns .* not 39"):
        make(2).fit(COUNTS).transform(COUNTS[:, 1:])
    with pytest.raises(ft.InputError, match="at least one word"):
        make(2).fit([[0, 0]])
    with pytest.raises(ft.InputError, match="random_state"):
        make(2, random_state=-1).fit(COUNTS)


def test_sizes_that_cannot_fit_are_refused_with_the_limit(make):
    with pytest.raises(ft.InputError, match=r"n_topics .* 1 to 32,767"):
        make(10**9).fit(COUNTS)
    with pytest.raises(ft.InputError, match="this machine's memory"):
        make(30_000).fit(sparse.coo_array(([1], ([0], [0])), shape=(1, 10**9)))


def test_no_seed_gives_a_new_fit_that_can_be_repeated(make):
    first, second = (make(3, random_state=None).fit(COUNTS) for _ in range(2))
    assert first.seed_ != second.seed_
    assert_array_equal(make(3, random_state=first.seed_).fit(COUNTS).doc_topic_, first.doc_topic_)


def test_an_interrupted_fit_leaves_the_earlier_model_and_no_thread():
    def interrupt(done, total):
        raise KeyboardInterrupt

    n_threads = threading.active_count()
    for model in (ft.PLSA(3, n_restarts=4, n_jobs=2), QUICK_MODELS["LDA"](3, n_jobs=2)):
        before = model.fit(COUNTS).transform(COUNTS)
        with pytest.raises(KeyboardInterrupt):
            model.fit(COUNTS[:, :9], progress=interrupt)
        assert_array_equal(model.transform(COUNTS), before)
    assert threading.active_count() == n_threads


def test_a_pickled_model_transforms_alike(make):
    model = make(3).fit(COUNTS)
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(COUNTS), model.transform(COUNTS))


def test_eight_threads_fit_at_once(make):
    def fit(seed):
        return make(3, random_state=seed).fit(COUNTS).components_

    with ThreadPoolExecutor(8) as pool:
        assert_array_equal(list(pool.map(fit, range(8))), [fit(seed) for seed in range(8)])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_after_a_fit_can_fit(make):
    expected = make(3).fit(COUNTS).components_
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(make(3).fit(COUNTS).components_, expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
