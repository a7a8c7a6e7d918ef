"""A summary as HTML: a page that stands alone, or a fragment for a notebook."""

import functools
from typing import Any, NamedTuple

import jinja2
import numpy as np
from scipy.sparse import diags_array

from fasttopic.models.plsa import PLSA
from fasttopic.report.choices import COLOURS
from fasttopic.report.passages import Passages, direction
from fasttopic.report.topics import outline_topics, suitable_restarts, suitable_topic_count
from fasttopic.summarizers.summary import Sentence, Summary
from fasttopic.text.sentences import Sentences

_N_WORDS = 8
_NEIGHBOUR_WEIGHT = 0.5


class _Line(NamedTuple):
    """A sentence of the summary, and its topic's number; None if it has only stop words."""

    sentence: Sentence
    topic: int | None


def summary_page(summary: Summary) -> str:
    """One HTML file with the summary, its topics and its sources. It loads and runs nothing."""
    context, passages = _context(summary)
    return _templates().get_template("page.html").render(context, sources=passages.sources())


def summary_fragment(summary: Summary) -> str:
    """The summary and its topics with inline styles only, in the colours of what surrounds it."""
    return _templates().get_template("fragment.html").render(_context(summary)[0])


def _context(summary: Summary) -> tuple[dict[str, Any], Passages]:
    source, settings = summary.source, summary.settings
    model = _fit_colouring(source, settings["random_state"])
    topics = outline_topics(model, source.vocabulary, _N_WORDS)
    # Folding in would go by a sentence's rarest words, rather than those that the page lists.
    overlap = source.counts @ np.sqrt(model.components_).T
    closest = zip(overlap.argmax(axis=1).tolist(), source.n_terms.tolist(), strict=True)
    passages = Passages(summary, [topic if n_terms else None for topic, n_terms in closest])
    return {
        "lines": [_Line(sentence, passages.topic_of(sentence)) for sentence in summary.sentences],
        "topics": {topic.number: topic for topic in topics},
        "colours": COLOURS,
        "warnings": summary.warnings,
        "title": settings["resolved"]["title"] or source.cluster.id,
        "query": settings["resolved"]["query"],
        "language": settings["resolved"]["language"],
        "method": settings["method"],
        "version": settings["version"],
        "n_sentences": len(source),
        "n_documents": len(source.cluster.documents),
    }, passages


def _fit_colouring(sentences: Sentences, seed: int) -> PLSA:
    """A small model for the page: the methods' own have too many topics to colour, or none.

    A sentence alone has too few words to give readable topics, so its neighbours' count too.
    """
    beside = _NEIGHBOUR_WEIGHT * (np.diff(sentences.document) == 0)
    window = diags_array([beside, np.ones(len(sentences)), beside], offsets=[-1, 0, 1])
    counts, n_topics = window @ sentences.counts, suitable_topic_count(sentences)
    n_restarts = suitable_restarts(counts, n_topics)
    model = PLSA(n_topics, max_iter=40, n_restarts=n_restarts, n_jobs=1, random_state=seed)
    return model.fit(counts)


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fasttopic.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["direction"] = direction
    return environment
