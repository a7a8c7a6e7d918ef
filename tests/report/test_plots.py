import importlib
import io
import sys

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.report import plots

COUNTS = np.array([[9, 3, 0, 0], [8, 4, 0, 0], [0, 0, 5, 1], [0, 0, 4, 2]])
NOT_MATHEMATICS = r"$\frac{5$ or 6_"  # matplotlib's parser would raise on it
WORDS = [NOT_MATHEMATICS, "boat", "pear", "tree"]


@pytest.fixture(scope="module")
def plsa():
    return ft.PLSA(2, max_iter=25, tol=0).fit(COUNTS)


@pytest.fixture(scope="module")
def lda():
    return ft.LDA(2, n_chains=3, n_iter=40).fit(COUNTS)


def drawn(figure):
    """The figure's axes, once it has been drawn."""
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    return figure.axes


def row_labels(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def test_topics_are_bars_of_word_probabilities_largest_topic_first(plsa):
    first, second = drawn(plots.plot_topics(plsa, WORDS, n_words=3))
    assert row_labels(first) == [NOT_MATHEMATICS, "boat"]
    assert row_labels(second) == ["pear", "tree"]
    assert [bar.get_width() for bar in second.patches] == pytest.approx([0.75, 0.25], abs=1e-4)
    assert "67%" in first.get_title("left")


def test_only_the_largest_of_many_topics_are_drawn_and_it_says_so():
    figure = plots.plot_topics(ft.PLSA(50).fit(COUNTS), WORDS, max_topics=3)
    assert len(figure.axes) == 3
    assert "3 largest of 50" in figure.get_supxlabel()


def test_documents_are_rows_of_the_heat_map(lda):
    axes, _ = drawn(plots.plot_documents(lda, WORDS, labels=[NOT_MATHEMATICS, "b", "c", "x" * 999]))
    np.testing.assert_allclose(axes.images[0].get_array(), lda.doc_topic_)
    assert row_labels(axes)[0] == NOT_MATHEMATICS
    assert len(row_labels(axes)[3]) < 40


def test_many_documents_are_sorted_into_bands():
    axes, _ = drawn(plots.plot_documents(ft.PLSA(2).fit(np.tile(COUNTS, (500, 1)))))
    assert axes.images[0].get_array().argmax(axis=1).tolist() == [0] * 200 + [1] * 200


def test_plsa_converges_over_its_iterations(plsa):
    (line,) = drawn(plots.plot_convergence(plsa))[0].lines
    assert list(line.get_xdata()) == [10, 20, 25]
    np.testing.assert_allclose(line.get_ydata(), plsa.likelihood_trace_)


def test_lda_shows_each_chain_and_their_agreement_also_once_loaded(lda, tmp_path):
    lda.save(tmp_path / "model")
    traces, agreement = drawn(plots.plot_convergence(ft.load_model(tmp_path / "model")))
    np.testing.assert_allclose([line.get_ydata() for line in traces.lines], lda.likelihood_traces_)
    np.testing.assert_allclose([b.get_height() for b in agreement.patches], lda.topic_agreement_)


def test_one_short_chain_has_no_agreement_or_rhat_to_show():
    (axes,) = drawn(plots.plot_convergence(ft.LDA(1, n_chains=1, n_iter=1).fit(COUNTS)))
    assert "R-hat" not in axes.get_title("left")


def test_the_best_number_of_topics_is_marked():
    (axes,) = drawn(plots.plot_topic_counts({"16": -3, "2": -2, "4": -1}, NOT_MATHEMATICS))
    assert list(axes.lines[0].get_xdata()) == [2, 4, 16]
    assert axes.get_title("left") == "Highest at K = 4"


def test_rouge_shows_means_and_intervals_best_first():
    references = {"a": "boats sank", "b": "pears rot"}
    systems = {NOT_MATHEMATICS: {"a": "boats", "b": "none"}, "good": references}
    result = ft.evaluate(systems, references, ["rouge1", "rouge2"])
    axes, _ = drawn(plots.plot_rouge(result))
    assert row_labels(axes) == ["good", NOT_MATHEMATICS]
    assert list(axes.lines[0].get_xdata()) == [1, 0.25]
    interval = axes.collections[0].get_segments()[1][:, 0]
    assert tuple(interval) == result.interval(NOT_MATHEMATICS, "rouge1")


def test_a_notebook_can_display_a_figure():
    assert plots.plot_topic_counts({2: 1})._repr_png_().startswith(b"\x89PNG")


def test_bad_arguments_are_refused(plsa):
    for plot, message in [
        (lambda: plots.plot_topics(plsa), "vocabulary"),
        (lambda: plots.plot_convergence(ft.LDA(2)), "not fitted"),
        (lambda: plots.plot_documents(ft.LSI(2)), "PLSA or an LDA"),
        (lambda: plots.plot_documents(plsa, labels=["a"]), "all 4 documents"),
        (lambda: plots.plot_topic_counts({}), "scores"),
        (lambda: plots.plot_rouge({}), "evaluate"),
    ]:
        with pytest.raises(ft.InputError, match=message):
            plot()


def test_without_matplotlib_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, plots.__name__)
    with pytest.raises(ft.InputError, match=r"\.\[plot\]"):
        importlib.import_module(plots.__name__)
