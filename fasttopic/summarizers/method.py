"""What a summarization method is: its options, and one call from a task to a selection."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeVar

from fasttopic.parallel import Progress
from fasttopic.summarizers.budget import Budget, Selection
from fasttopic.text.sentences import Sentences

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Task:
    """One request for a summary.

    Attributes:
        warnings: A method appends what the user should be told.
        fits: Models fitted to these sentences so far, shared by every request for them.
    """

    sentences: Sentences
    query: str | None
    title: str | None
    budget: Budget
    random_state: int
    n_jobs: int | None = 1
    progress: Progress | None = None
    warnings: list[str] = field(default_factory=list)
    fits: dict[Hashable, Any] = field(default_factory=dict)

    def new_selection(self) -> Selection:
        """An empty selection with the whole budget."""
        return self.budget.open(self.sentences.n_words)

    def fit_once(self, key: Hashable, fit: Callable[[], T]) -> T:
        """The result of `fit`, reused by later requests with this key and seed."""
        key = (key, self.random_state)
        if key not in self.fits:
            self.fits[key] = fit()
        return self.fits[key]

    def warn_of_unmatched_query(self, searched: str = "the documents") -> None:
        """Tell the user that the query could not be used."""
        self.warnings.append(f"the query shares no word with {searched}: the summary is generic")


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A method's fields are its options, each declared with `option` and checked in
    `__post_init__`. The first line of its docstring describes it in `fasttopic methods`.
    """

    #: What becomes of a query that the user passes. A data set's own is dropped unless "used".
    query: ClassVar[Literal["used", "ignored", "refused"]] = "ignored"

    @abstractmethod
    def select(self, task: Task) -> Selection:
        """Choose the summary's sentences."""

    def options(self) -> dict[str, Any]:
        """The value of every option."""
        return dict(vars(self))


def option(default: Any, description: str) -> Any:
    """Declare an option of a method."""
    return field(default=default, metadata={"description": description})
