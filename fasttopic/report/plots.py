"""Pictures of topic models and of scores. Each function returns a matplotlib figure.

The figures are not pyplot's, so they need no display and are freed like any other object.
"""

import io
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fasttopic.errors import InputError, check_integer, import_extra
from fasttopic.evaluation.results import Evaluation
from fasttopic.models.base import TopicModel, Words
from fasttopic.models.lda import LDA
from fasttopic.models.plsa import PLSA, STRETCH
from fasttopic.report.choices import COLOURS
from fasttopic.report.topics import outline_topics

if not TYPE_CHECKING:
    import_extra("matplotlib", "plot", "plotting")

from matplotlib import figure, font_manager, ticker
from matplotlib.layout_engine import ConstrainedLayoutEngine

_PANELS_ACROSS = 5
_MOST_LABELS = 40  # along one axis; more would overlap or make the figure huge
_MOST_BANDS = 400  # documents are averaged into bands about a pixel high
_LONGEST_LABEL = 32
_ROUND_STEPS = [1, 2, 5, 10]
_GREY = "#8a8a8a"
# matplotlib's own font lacks these scripts, and it falls back only on fonts that are named.
_FALLBACK_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "Noto Sans Devanagari", "Noto Sans Thai",
    "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI",
)  # fmt: skip


class Figure(figure.Figure):
    """A figure that a notebook displays even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        self.savefig(stream, format="png")
        return stream.getvalue()


def plot_topics(
    model: TopicModel, vocabulary: Words = None, *, n_words: int = 8, max_topics: int = 10
) -> Figure:
    """A bar chart of P(word | topic) for each of the largest topics."""
    n_words = check_integer("n_words", n_words, 1, _MOST_LABELS)
    topics = outline_topics(_fitted(model), vocabulary, n_words)
    shown = topics[: check_integer("max_topics", max_topics, 1, 100)]
    n_rows = math.ceil(len(shown) / _PANELS_ACROSS)
    n_columns = math.ceil(len(shown) / n_rows)
    n_bars = max(len(topic.words) for topic in shown)
    longest = max(model.components_[topic.number].max() for topic in shown)
    picture = _new_figure(max(2.4 * n_columns, 3.5), 0.3 + n_rows * (0.75 + 0.2 * n_bars))
    for place, topic in enumerate(shown, 1):
        axes = _add_axes(picture, n_rows, n_columns, place)
        lengths = np.sort(model.components_[topic.number])[::-1][: len(topic.words)]
        axes.barh(range(len(lengths)), lengths, color=_colour(topic.number))
        _label_rows(axes, topic.words)
        axes.set(xlim=(0, 1.05 * longest), ylim=(n_bars - 0.5, -0.5))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(4, steps=_ROUND_STEPS))
        axes.set_title(f"Topic {topic.number} ({topic.share:.0%})", loc="left", fontsize=10)
    part = f", in the {len(shown)} largest of {len(topics):,} topics" * (len(shown) < len(topics))
    picture.supxlabel(f"P(word | topic){part}", fontsize=10)
    return picture


def plot_documents(
    model: TopicModel, vocabulary: Words = None, *, labels: Sequence[object] | None = None
) -> Figure:
    """A heat map of P(topic | document). Over 40 documents are sorted by their main topic."""
    mixtures = _fitted(model).doc_topic_
    n_documents, n_topics = mixtures.shape
    names = list(range(n_documents) if labels is None else labels)
    if len(names) != n_documents:
        raise InputError(f"labels must name all {n_documents:,} documents, not {len(names):,}")
    columns = min(n_topics, _MOST_LABELS)
    rows = n_documents if n_documents <= _MOST_LABELS else 16
    picture = _new_figure(max(3.5 + 0.3 * columns, 6), 2.2 + 0.24 * rows)
    axes = picture.add_subplot()
    if n_documents > _MOST_LABELS:
        order = np.lexsort((-mixtures.max(axis=1), mixtures.argmax(axis=1)))
        bands = np.array_split(order, min(n_documents, _MOST_BANDS))
        mixtures = np.array([mixtures[band].mean(axis=0) for band in bands])
        axes.set(yticks=[], ylabel=f"{n_documents:,} documents, by main topic")
    else:
        _label_rows(axes, names)
    image = axes.imshow(mixtures, cmap="Blues", vmin=0, aspect="auto", interpolation="nearest")
    picture.colorbar(image, label="P(topic | document)").outline.set_visible(False)
    axes.set_xlabel("Topic")
    if n_topics <= _MOST_LABELS and (vocabulary is not None or model.vocabulary_ is not None):
        top = enumerate(model.top_words(vocabulary, 2))
        titles = [_shorten(f"{topic}: {', '.join(words)}") for topic, words in top]
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(n_topics), titles, **slant, **_as_plain_text())
    else:
        axes.xaxis.set_major_locator(_whole_numbers())
    return picture


def plot_convergence(model: TopicModel) -> Figure:
    """The likelihood as fitting went on; for LDA each chain's, and how well the chains agree."""
    if isinstance(_fitted(model), LDA):
        return _plot_chains(model)
    return _plot_em(model)


def plot_topic_counts(scores: Mapping[Any, float], label: str = "Log-likelihood") -> Figure:
    """A score for each number of topics, as `{K: score}`, with the highest marked."""
    try:
        counts, values = zip(*sorted((int(k), float(v)) for k, v in scores.items()), strict=True)
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f"scores must map numbers of topics to scores, not {scores!r:.60}"
        ) from None
    picture = _new_figure(5.5, 3.2)
    axes = _add_axes(picture)
    axes.plot(counts, values, "o-", color=COLOURS[0])
    best = int(np.argmax(np.nan_to_num(values, nan=-np.inf)))
    axes.plot(counts[best], values[best], "o", color=COLOURS[1], markersize=10)
    axes.set_title(f"Highest at K = {counts[best]}", loc="left", fontsize=10)
    if counts[0] > 0 and np.median(counts) < counts[-1] / 3:  # such as 2, 4, 8, 16, 32
        axes.set_xscale("log")
        axes.minorticks_off()
    ticks = counts[:: math.ceil(len(counts) / 12)]
    axes.set_xticks(ticks, [str(count) for count in ticks])
    axes.set_xlabel("Number of topics, K")
    axes.set_ylabel(label, **_as_plain_text())
    return picture


def plot_rouge(result: Evaluation, measure: str | None = None) -> Figure:
    """Each system's mean with its 95% interval, a panel for each metric, best by the first."""
    if not isinstance(result, Evaluation):
        raise InputError(f"result must come from evaluate, not be a {type(result).__name__}")
    measure, metrics = measure or result.measure, result.metrics
    intervals = {name: [result.interval(name, m, measure) for m in metrics] for name in result}
    means = {name: [getattr(result[name][m], measure) for m in metrics] for name in result}
    names = sorted(result, key=lambda name: -means[name][0])
    picture = _new_figure(1.8 + 2.4 * len(metrics), 1.1 + 0.26 * len(names))
    for column, metric in enumerate(metrics):
        axes = _add_axes(picture, 1, len(metrics), column + 1)
        lows, highs = zip(*(intervals[name][column] for name in names), strict=True)
        axes.hlines(range(len(names)), lows, highs, color=COLOURS[0], linewidth=2, alpha=0.6)
        axes.plot([means[name][column] for name in names], range(len(names)), "o", color=COLOURS[0])
        _label_rows(axes, names)
        axes.tick_params(labelleft=column == 0)
        axes.grid(axis="y", color=_GREY, alpha=0.2)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=_ROUND_STEPS))
        axes.set_title(metric.replace("rouge", "ROUGE-"), loc="left", fontsize=10)
    shown = "F" if measure == "fmeasure" else measure
    picture.supxlabel(f"Mean {shown} with its 95% interval over clusters", fontsize=10)
    return picture


def _plot_em(model: Any) -> Figure:
    picture = _new_figure(5.5, 3.2)
    axes = _add_axes(picture)
    trace = model.likelihood_trace_
    iterations = np.minimum(STRETCH * np.arange(1, len(trace) + 1), model.n_iter_)
    axes.plot(iterations, trace, "o-", color=COLOURS[0], markersize=4)
    axes.xaxis.set_major_locator(_whole_numbers())
    axes.set(xlabel="EM iteration", ylabel="Log-likelihood per token")
    return picture


def _plot_chains(model: Any) -> Figure:
    several = len(model.likelihood_traces_) > 1
    picture = _new_figure(9 if several else 5.5, 3.2)
    axes = _add_axes(picture, 1, 1 + several, 1)
    for chain, trace in enumerate(model.likelihood_traces_):
        marker = "o" if len(trace) == 1 else None
        axes.plot(model.trace_sweeps_, trace, color=_colour(chain), linewidth=1, marker=marker)
    axes.axvspan(0, model.burn_in_, color=_GREY, alpha=0.15, linewidth=0)
    axes.set(xlabel="Sweep (burn-in shaded)", ylabel="log P(words, topics) per token", xlim=0)
    rhat = "" if math.isnan(model.rhat_) else f": split R-hat {model.rhat_:.2f}"
    axes.set_title(f"Likelihood of each chain{rhat}", loc="left", fontsize=10)
    if several:
        axes, agreement = _add_axes(picture, 1, 2, 2), model.topic_agreement_
        axes.bar(range(len(agreement)), agreement, color=COLOURS[-1])
        axes.xaxis.set_major_locator(_whole_numbers())
        axes.set(xlabel="Topic", ylabel="Bhattacharyya coefficient", ylim=(0, 1))
        axes.set_xlim(-0.6, len(agreement) - 0.4)
        axes.set_title("Agreement between chains", loc="left", fontsize=10)
    return picture


def _fitted(model: object) -> TopicModel:
    if not isinstance(model, PLSA | LDA):
        raise InputError(f"model must be a PLSA or an LDA, not {type(model).__name__}")
    model._check_fitted()
    return model


def _new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout=ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.08))


def _add_axes(picture: Figure, *place: int) -> Any:
    axes = picture.add_subplot(*place)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _label_rows(axes: Any, labels: Sequence[object]) -> None:
    """Name the rows from the top down."""
    axes.set_yticks(range(len(labels)), [_shorten(label) for label in labels], **_as_plain_text())
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _as_plain_text() -> dict[str, Any]:
    """Properties for the user's text: "$" is not mathematics, and any script finds a font."""
    installed = set(font_manager.get_font_names())
    fallbacks = [name for name in _FALLBACK_FONTS if name in installed]
    family = [*font_manager.FontProperties().get_family(), *fallbacks]
    return {"parse_math": False, "usetex": False, "fontfamily": family}


def _shorten(label: object) -> str:
    """One line, without its middle if it is long: file names differ at either end."""
    text, half = " ".join(str(label).split()), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def _whole_numbers() -> ticker.Locator:
    return ticker.MaxNLocator(integer=True, steps=_ROUND_STEPS, min_n_ticks=1)


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]
