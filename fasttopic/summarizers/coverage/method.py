"""Topic-weighted coverage."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fasttopic.errors import check_choice, check_integer, check_number
from fasttopic.kernels.coverage import Candidates
from fasttopic.models.checks import MAX_TOPICS
from fasttopic.models.plsa import Fit, fit_restarts
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.coverage.concepts import Concepts
from fasttopic.summarizers.coverage.explanation import likeliest_concepts, main_topics
from fasttopic.summarizers.coverage.features import Columns, describe_concepts
from fasttopic.summarizers.coverage.readability import Reads, rate_sentences
from fasttopic.summarizers.coverage.relevance import Relevance, find_sentences_in_play, weigh_query
from fasttopic.summarizers.coverage.repeats import any_likeness, true_repeats
from fasttopic.summarizers.coverage.search import NOTHING, Choice, Search
from fasttopic.summarizers.method import Task, option
from fasttopic.summarizers.weights import WeightedMethod

N_RESTARTS, N_ITERATIONS = 2, 10
DECAY = 0.8  # times a concept's chance: the share of its worth that a further occurrence keeps
ANSWER_BONUS = 3  # the only sentence on the query gains this many times the best rate
LENGTH_POWER = 0.85  # gain is divided by this power of the length; 1 would favour scraps
_THE_ANSWER = 0.25  # answering the query this well excuses reading badly
_TOO_EMPTY = 0.25  # a share of the budget left that calls for sentences that read less well


class Features(NamedTuple):
    """All that is known of a request before the weights are applied."""

    concepts: Concepts
    columns: Columns
    in_play: np.ndarray
    reads: np.ndarray
    relevance: Relevance
    models: list[Fit]


@dataclass(frozen=True, kw_only=True)
class Coverage(WeightedMethod[Features]):
    """Covers the words and word pairs that a person's summary is likeliest to hold."""

    name = "coverage"

    n_topics: int = option(32, "Most PLSA topics; 0 leaves the topic model out.")
    word_weight: float = option(0.25, "Worth of a single word, against 1 for a pair.")
    swaps: bool = option(True, "Try swaps after the greedy pass.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("n_topics", self.n_topics, 0, MAX_TOPICS)
        check_number("word_weight", self.word_weight, 0, 1000)
        check_choice("swaps", self.swaps, (True, False))

    def measure(self, task: Task) -> Features:
        sentences = task.sentences
        concepts = task.fit_once("concepts", lambda: Concepts(sentences))
        models = task.fit_once((self.name, self.n_topics), lambda: self._fit_topics(task))
        reads = task.fit_once("readability", lambda: rate_sentences(sentences))
        query = weigh_query(task)
        in_play = find_sentences_in_play(task, concepts, query).astype(float)
        relevance = Relevance(concepts, query, in_play, reads < Reads.NOT_AS_PROSE)
        topics = [model.doc_topic for model in models]
        columns = describe_concepts(task, concepts, in_play, relevance, topics)
        return Features(concepts, columns, in_play, reads, relevance, models)

    def choose(self, task: Task, features: Features) -> Selection:
        concepts, counts = features.concepts, features.concepts.counts
        chances = logistic(sum(self.weights[name] * f for name, f in features.columns.items()))
        values = chances * self.importance(concepts)

        selection = task.new_selection()
        sizes = task.sentences.n_words**LENGTH_POWER
        bounds = counts @ values
        best_rate = (bounds / sizes * features.in_play).max()
        bonuses = ANSWER_BONUS * best_rate * features.relevance.answers * sizes
        n_terms = np.diff(task.sentences.counts.indptr)
        candidates = Candidates(
            counts.indptr, counts.indices, counts.data, n_terms, values, DECAY * chances, bonuses
        )
        search = Search(candidates, any_likeness(concepts), selection, sizes, bounds + bonuses)
        choice = self._search(task, features, search)
        picks = choice.picks.tolist()
        topics = main_topics(picks, features.models, concepts.words)
        for pick, gain, own_topics in zip(picks, choice.gains, topics, strict=True):
            selection.add(
                pick,
                gain,
                concepts=likeliest_concepts(pick, concepts, chances),
                topics=own_topics,
                relevance=float(features.relevance.match[pick]),
            )
        selection.resolved["n_topics"] = sum(m.doc_topic.shape[1] for m in features.models[:1])
        return selection

    def importance(self, concepts: Concepts) -> np.ndarray:
        """What each concept is worth if a person's summary surely holds it."""
        return np.where(concepts.is_pair, 1, self.word_weight)

    def _fit_topics(self, task: Task) -> list[Fit]:
        if self.n_topics == 0:
            return []
        return fit_restarts(
            task.sentences.counts,
            min(self.n_topics, len(task.sentences) // 8 + 1),
            n_restarts=N_RESTARTS,
            max_iter=N_ITERATIONS,
            random_state=task.random_state,
            n_jobs=task.n_jobs,
            progress=task.progress,
        )

    def _search(self, task: Task, features: Features, search: Search) -> Choice:
        """Choose among the sentences that read well, and turn to the others only for need."""
        budget, in_play, reads = search.budget, features.in_play > 0, features.reads

        def leniently(picks: np.ndarray, allowed: np.ndarray) -> Choice:
            likeness = true_repeats(search.likeness, task.sentences, features.concepts)
            return replace(search, likeness=likeness).extend(picks, allowed)

        if in_play.all() and budget.costs.sum() <= budget.room:
            return leniently(NOTHING.picks, in_play)
        allowed = in_play & ((reads == Reads.WELL) | (features.relevance.answers > _THE_ANSWER))
        choice = search.extend(NOTHING.picks, allowed)
        # Only whole sentences under a limit in words leave a remainder, which swaps can use.
        leaves_remainder = not (budget.may_overflow or task.budget.max_sentences)
        if self.swaps and leaves_remainder:
            choice = search.swap(choice, allowed)
        tolerable = _TOO_EMPTY * budget.room if leaves_remainder else 0
        for extend in (search.extend, leniently):
            if budget.room - budget.costs[choice.picks].sum() > tolerable:
                choice = extend(choice.picks, in_play & (reads <= Reads.IN_CONTEXT))
        for last_resort in (in_play, np.ones_like(in_play)):
            if len(choice.picks) == 0:
                choice = leniently(choice.picks, last_resort)
        return choice


def logistic(log_odds: Any) -> np.ndarray:
    """Chances from log odds, without overflow."""
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
