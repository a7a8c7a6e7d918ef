"""The public ways to summarize: at once, or prepared for many queries and budgets."""

import dataclasses
import warnings
from collections.abc import Hashable, Iterable
from os import PathLike
from typing import Any

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.files import as_cluster
from fasttopic.errors import InputError, InputWarning
from fasttopic.parallel import Progress
from fasttopic.summarizers.catalogue import DEFAULT_METHOD
from fasttopic.summarizers.recipe import Recipe
from fasttopic.summarizers.summary import Summary
from fasttopic.text.options import TextOptions
from fasttopic.text.sentences import find_sentences

Source = str | Document | PathLike[str]


def summarize(
    documents: Cluster | Source | Iterable[Source],
    query: str | None = None,
    title: str | None = None,
    words: int | None = None,
    ratio: float | None = None,
    max_sentences: int | None = None,
    overflow: str = "skip",
    method: str = DEFAULT_METHOD,
    random_state: int = 0,
    n_jobs: int | None = -1,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Summary:
    """Summarize documents by choosing some of their sentences.

    Args:
        documents: A `Cluster`, or strings, `Document`s or `Path`s. A bare string is one document.
        query: The question to answer, in place of the cluster's own.
        title: What the documents are about, in place of the cluster's own title.
        words, ratio, max_sentences: The budget: one of them, or none for 250 words.
        overflow: "skip" keeps whole sentences within the budget, "cut" cuts the last one at it,
            and "finish" completes the one that crosses it.
        method: One of those that `fasttopic methods` lists.
        random_state: The seed. The same input and seed give the same summary, whatever `n_jobs`.
        n_jobs: The most threads to use; -1 for every core.
        progress: Called with the work done and its total while models are fitted.
        **options: `order` ("reading" or "rank"), the text options (`language`, `splitter`,
            `stemmer`, `stop_words`, `tokenizer`), and the method's own.
    """
    options.update(words=words, ratio=ratio, max_sentences=max_sentences, overflow=overflow)
    recipe = Recipe.create(method, random_state=random_state, **options)
    cluster = as_cluster(documents)
    return _warn(
        recipe.summarize(cluster, query=query, title=title, n_jobs=n_jobs, progress=progress)
    )


class Prepared:
    """A cluster after the text pass, which keeps each model that a summary has needed.

    Attributes:
        sentences: The sentences, their counts and the vocabulary.
    """

    def __init__(self, cluster: Cluster, text: TextOptions) -> None:
        self.sentences = find_sentences(cluster, text)
        self._text = text
        self._fits: dict[Hashable, Any] = {}

    def summarize(
        self,
        query: str | None = None,
        title: str | None = None,
        *,
        n_jobs: int | None = -1,
        progress: Progress | None = None,
        **options: Any,
    ) -> Summary:
        """As `fasttopic.summarize`, and with the same result, but without repeating any fit."""
        if fixed := sorted(options.keys() & vars(self._text).keys()):
            raise InputError(f"{fixed[0]} belongs to the text pass: give it to prepare()")
        recipe = dataclasses.replace(Recipe.create(**options), text=self._text)
        task = recipe.task(
            self.sentences,
            query=query,
            title=title,
            n_jobs=n_jobs,
            progress=progress,
            fits=self._fits,
        )
        return _warn(recipe.complete(task))


def prepare(documents: Cluster | Source | Iterable[Source], **text_options: Any) -> Prepared:
    """Run the text pass once, to summarize for many queries, budgets and methods."""
    return Prepared(as_cluster(documents), TextOptions(**text_options))


def _warn(summary: Summary) -> Summary:
    for message in summary.warnings:
        warnings.warn(message, InputWarning, stacklevel=3)
    return summary
