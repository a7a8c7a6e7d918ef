"""How long a summary may be, and the sentences chosen under that limit."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fasttopic.errors import InputError, check_choice, check_integer, check_number
from fasttopic.summarizers.catalogue import DEFAULT_WORDS, OVERFLOW_RULES


@dataclass(frozen=True, kw_only=True)
class Budget:
    """A limit in words, sentences or as a share of the input's words, and what happens at it.

    "skip" keeps whole sentences and never exceeds the limit, "cut" cuts the last sentence at it,
    and "finish" completes the sentence that crosses it.
    """

    words: int | None = None
    max_sentences: int | None = None
    ratio: float | None = None
    overflow: str = "skip"

    def __post_init__(self) -> None:
        check_choice("overflow", self.overflow, OVERFLOW_RULES)
        sizes = {"words": self.words, "max_sentences": self.max_sentences, "ratio": self.ratio}
        given = [name for name, size in sizes.items() if size is not None]
        if len(given) > 1:
            raise InputError(f"give one budget, not {' and '.join(given)}")
        if not given:
            object.__setattr__(self, "words", DEFAULT_WORDS)
        elif self.ratio is None:
            object.__setattr__(self, given[0], check_integer(given[0], sizes[given[0]]))
        else:
            object.__setattr__(self, "ratio", check_number("ratio", self.ratio, 0, 1))
            if self.ratio == 0:
                raise InputError("ratio must be above 0")

    def open(self, n_words: np.ndarray) -> "Selection":
        """An empty selection among sentences of these lengths."""
        costs = n_words if self.max_sentences is None else np.ones_like(n_words)
        total = int(costs.sum())
        limit = self.words or self.max_sentences or max(int((self.ratio or 0) * total + 1e-9), 1)
        if self.overflow == "skip" and costs.min() > limit:
            raise InputError(
                f"no sentence fits in {limit:,} words (the shortest has {costs.min():,}): "
                "raise the budget, or use --overflow cut or --overflow finish"
            )
        return Selection(costs, min(limit, total), may_overflow=self.overflow != "skip")


class Pick(NamedTuple):
    """A chosen sentence: its position in `Sentences`, its score, and the method's reasons."""

    sentence: int
    score: float
    why: dict[str, Any]


@dataclass(eq=False)
class Selection:
    """The sentences chosen so far, best first. Every method fills one, so the rules stand once.

    Attributes:
        costs: What each sentence takes from the budget.
        room: What is left of the budget; negative once a sentence has crossed it.
        may_overflow: Whether the last sentence may cross the budget.
        resolved: What the method settled on, such as the number of topics.
    """

    costs: np.ndarray
    room: int
    may_overflow: bool
    picks: list[Pick] = field(default_factory=list)
    resolved: dict[str, Any] = field(default_factory=dict)

    def fits(self, costs: Any) -> Any:
        """Whether a sentence of this cost, or of each of these, could be added."""
        return (costs <= self.room) | (self.may_overflow and self.room > 0)

    def add(self, sentence: int, score: float, /, **why: Any) -> None:
        """Choose a sentence that fits."""
        self.picks.append(Pick(int(sentence), float(score), why))
        self.room -= int(self.costs[sentence])

    def add_by_rank(self, scores: np.ndarray) -> "Selection":
        """Fill an empty selection in descending order of fixed scores; ties go to the earlier."""
        for sentence in np.argsort(-scores, kind="stable").tolist():
            if self.room <= 0:
                break
            if self.fits(self.costs[sentence]):
                self.add(sentence, scores[sentence])
        return self
