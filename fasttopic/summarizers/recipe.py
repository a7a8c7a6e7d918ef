"""All the settings of a run as one checked value, and the steps from a cluster to a summary."""

import dataclasses
import json
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import fasttopic
from fasttopic.corpus.cluster import Cluster
from fasttopic.errors import InputError, check_choice, check_integer
from fasttopic.parallel import Progress, count_jobs
from fasttopic.summarizers.budget import Budget, Selection
from fasttopic.summarizers.catalogue import DEFAULT_METHOD, METHODS, ORDERS, load_method
from fasttopic.summarizers.method import Method, Task
from fasttopic.summarizers.summary import Sentence, Summary
from fasttopic.text.options import TextOptions
from fasttopic.text.sentences import Sentences, find_sentences
from fasttopic.text.tokens import end_of_words


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a summary, apart from the cluster. It can be sent to a worker."""

    method_name: str
    method: Method
    budget: Budget
    text: TextOptions
    order: str
    random_state: int

    @classmethod
    def create(
        cls,
        method: str = DEFAULT_METHOD,
        order: str = "reading",
        random_state: int = 0,
        **options: Any,
    ) -> "Recipe":
        """Check the keywords of `summarize`, and sort them into budget, text and method options."""
        method_class = load_method(method)
        budget, text, own = (_take(options, part) for part in (Budget, TextOptions, method_class))
        if options:
            known = ", ".join(field.name for field in dataclasses.fields(method_class)) or "none"
            raise InputError(f"{method} has no option {next(iter(options))!r} (it has: {known})")
        check_choice("order", order, ORDERS)
        seed = check_integer("random_state", random_state, 0, 2**32 - 1)
        return cls(method, method_class(**own), Budget(**budget), TextOptions(**text), order, seed)

    def settings(self) -> dict[str, Any]:
        """The version and the options as asked, as JSON values."""
        settings = {
            "version": fasttopic.__version__,
            "method": self.method_name,
            "options": self.method.options(),
            "budget": vars(self.budget),
            "text": self.text.to_json(),
            "order": self.order,
            "random_state": self.random_state,
        }
        # The round trip turns tuples and NumPy numbers into what a stored record would hold.
        return json.loads(json.dumps(settings, default=lambda number: number.tolist()))

    def summarize(self, cluster: Cluster, **request: Any) -> Summary:
        """Summarize a cluster; `request` is as for `task`. Warnings are in the result."""
        return self.complete(self.task(find_sentences(cluster, self.text), **request))

    def task(
        self,
        sentences: Sentences,
        *,
        query: str | None = None,
        title: str | None = None,
        n_jobs: int | None = 1,
        progress: Progress | None = None,
        fits: dict[Hashable, Any] | None = None,
    ) -> Task:
        """The request to put to the method. A query or title replaces the cluster's own."""
        for name, value in (("query", query), ("title", title)):
            if not isinstance(value, str | None):
                raise InputError(f"{name} must be text, not {type(value).__name__}")
        warnings = []
        if query and self.method.query != "used":
            focused = ", ".join(name for name in METHODS if load_method(name).query == "used")
            message = f"{self.method_name} is generic and takes no query; these do: {focused}"
            if self.method.query == "refused":
                raise InputError(message)
            warnings.append(message)
        query = sentences.cluster.query if query is None else query
        title = sentences.cluster.title if title is None else title
        return Task(
            sentences=sentences,
            query=(query or "").strip() or None if self.method.query == "used" else None,
            title=(title or "").strip() or None,
            budget=self.budget,
            random_state=self.random_state,
            n_jobs=count_jobs(n_jobs),
            progress=progress,
            warnings=warnings,
            fits={} if fits is None else fits,
        )

    def complete(self, task: Task) -> Summary:
        """Have the method choose, then cut and order its sentences."""
        selection = self.method.select(task)
        resolved = {
            "language": task.sentences.vocabulary.options.language,
            "query": task.query,
            "title": task.title,
            **selection.resolved,
        }
        settings = {**self.settings(), "resolved": resolved}
        chosen = self.arrange(task.sentences, selection)
        return Summary(chosen, settings, tuple(task.warnings), task.sentences)

    def arrange(self, sentences: Sentences, selection: Selection) -> tuple[Sentence, ...]:
        """The picks in this recipe's order. A sentence that was cut goes last in any order."""
        documents = sentences.cluster.documents
        dated = all(document.date is not None for document in documents)
        must_cut = self.budget.overflow == "cut" and selection.room < 0
        placed = []
        for rank, (index, score, why) in enumerate(selection.picks, 1):
            document = documents[sentences.document[index]]
            start, end = int(sentences.start[index]), int(sentences.end[index])
            cut = must_cut and rank == len(selection.picks)
            if cut:
                n_kept = selection.costs[index] + selection.room
                end = start + end_of_words(document.text[start:end], n_kept)
            text = " ".join(document.text[start:end].split())
            name = str(sentences.document[index]) if document.id is None else document.id
            place = rank if self.order == "rank" else (cut, dated and document.date, index)
            placed.append((place, Sentence(text, name, start, end, score, rank, why)))
        return tuple(sentence for _, sentence in sorted(placed, key=lambda pair: pair[0]))


def _take(options: dict[str, Any], owner: type) -> dict[str, Any]:
    """Remove and return the options that are fields of `owner`."""
    names = (field.name for field in dataclasses.fields(owner))
    return {name: options.pop(name) for name in names if name in options}
