"""The three LDA summarizers of Arora and Ravindran (2008), by the algorithm of section 5."""

import functools
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fasttopic.errors import InputError, check_choice, check_integer, check_number, is_list
from fasttopic.kernels.alpha import MAX_PRIOR, MIN_PRIOR
from fasttopic.kernels.sentence_probabilities import FORMS
from fasttopic.models.checks import check_memory, check_topics
from fasttopic.models.lda import LDA, MAX_CHAINS, MAX_SWEEPS, fit_topic_counts
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.greedy import fill_in_order
from fasttopic.summarizers.lda_probabilities import Probabilities, SentenceScores
from fasttopic.summarizers.method import Method, Task, option

# The paper's schedule.
_BURN_IN, _N_SAMPLES, _THIN = 2000, 100, 100
_N_ITER = _BURN_IN + _N_SAMPLES * _THIN

_WORDS_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class LDASummarizer(Method):
    """What the three share. They differ in P(sentence | topic), whose logarithm is the score."""

    query = "refused"

    n_topics: int | Sequence[int] = option((3, 4, 5), "Number of topics, or several to try.")
    choose_by: str = option("summary", "Whose likelihood chooses among them: summary or corpus.")
    document_weights: str | Sequence[float] = option(
        "uniform", "P(D): uniform, model, or a number for each document."
    )
    beta: float = option(0.3, "Prior on a topic's words.")
    n_chains: int = option(5, "Gibbs chains.")
    n_iter: int | None = option(None, "Sweeps in all; if unset, burn-in and 100 samples: 12,000.")
    burn_in: int | None = option(None, "Sweeps before sampling; if unset, 2,000 or n_iter / 6.")
    thin: int | None = option(None, "Sweeps between samples; if unset, 100 or what gives 100.")

    def __post_init__(self) -> None:
        vars(self).update(
            n_topics=_check_topic_counts(self.n_topics),
            document_weights=_check_document_weights(self.document_weights),
        )
        check_choice("choose_by", self.choose_by, ("summary", "corpus"))
        check_number("beta", self.beta, MIN_PRIOR, MAX_PRIOR)
        check_integer("n_chains", self.n_chains, 1, MAX_CHAINS)
        self.schedule()

    @abstractmethod
    def score_sentences(self, probabilities: Probabilities) -> SentenceScores:
        """log P(sentence | topic) for every sentence and topic."""

    def schedule(self) -> dict[str, int]:
        """`n_iter`, `burn_in` and `thin`. Those that are unset keep the paper's proportions."""
        if self.n_iter is None:
            n_iter, burn_in = MAX_SWEEPS, _BURN_IN
        else:
            n_iter = check_integer("n_iter", self.n_iter, 1, MAX_SWEEPS)
            burn_in = n_iter * _BURN_IN // _N_ITER
        if self.burn_in is not None:
            burn_in = check_integer("burn_in", self.burn_in, 0, n_iter - 1)
        thin = _THIN if self.n_iter is None else max((n_iter - burn_in) // _N_SAMPLES, 1)
        if self.thin is not None:
            thin = check_integer("thin", self.thin, 1, MAX_SWEEPS)
        if self.n_iter is None:
            n_iter = min(burn_in + _N_SAMPLES * thin, MAX_SWEEPS)
        return {"n_iter": n_iter, "burn_in": burn_in, "thin": thin}

    def select(self, task: Task) -> Selection:
        """Summarize with each number of topics, and keep the likeliest (step 7)."""
        self._check_before_fitting(task)
        selections, likelihoods = {}, {}
        for n_topics, model in self._fit(task).items():
            probabilities = Probabilities(model, task.sentences, self.document_weights)
            selections[n_topics] = selection = self._draw(task, probabilities)
            likelihoods[n_topics] = (
                probabilities.summary_likelihood([pick.sentence for pick in selection.picks])
                if self.choose_by == "summary"
                else float(model.log_likelihood_)
            )
        best = max(likelihoods, key=likelihoods.__getitem__)
        selections[best].resolved.update(
            n_topics=best,
            log_likelihoods={str(n_topics): value for n_topics, value in likelihoods.items()},
            **self.schedule(),
        )
        return selections[best]

    @property
    def _topic_counts(self) -> tuple[int, ...]:
        return (self.n_topics,) if isinstance(self.n_topics, int) else tuple(self.n_topics)

    def _check_before_fitting(self, task: Task) -> None:
        task.new_selection()  # which refuses a budget that no sentence fits
        n_documents, weights = len(task.sentences.cluster.documents), self.document_weights
        if not isinstance(weights, str) and len(weights) != n_documents:
            raise InputError(
                f"document_weights must have a number for each of the {n_documents:,} documents, "
                f"not {len(weights):,}"
            )
        n_sentences, n_topics = len(task.sentences), max(self._topic_counts)
        cause = f"n_topics={n_topics:,} on {n_sentences:,} sentences"
        check_memory(16 * n_sentences * n_topics, cause)

    def _fit(self, task: Task) -> dict[int, LDA]:
        """Step 1. The three summarizers, and all budgets, share the result."""
        sizes = self._topic_counts
        sampling: dict[str, Any] = {"beta": self.beta, "n_chains": self.n_chains, **self.schedule()}

        def fit() -> dict[int, LDA]:
            running: dict[str, Any] = {"n_jobs": task.n_jobs, "random_state": task.random_state}
            model = LDA(sizes[0], optimize_alpha="moments", **sampling, **running)
            counts = task.sentences.document_counts
            models = fit_topic_counts(model, counts, sizes, progress=task.progress)
            return dict(zip(sizes, models, strict=True))

        return task.fit_once(("lda", sizes, *sampling.values()), fit)

    def _draw(self, task: Task, probabilities: Probabilities) -> Selection:
        """Steps 3 to 5: draw a topic, take its best sentence that is left and fits, and repeat."""
        selection, topics = task.new_selection(), probabilities.topics
        varying, constant = self.score_sentences(probabilities)
        generator = np.random.default_rng([task.random_state, len(topics)])
        is_open = varying[:, 0] > -np.inf

        @functools.cache
        def best_first(topic: int) -> Iterator[int]:
            # The room only shrinks, so a sentence that is passed over never has to come up again.
            ranked = np.argsort(-varying[:, topic], kind="stable")
            return (i for i in ranked if is_open[i] and selection.fits(selection.costs[i]))

        @functools.cache
        def describe(topic: int) -> dict[str, Any]:
            terms = np.argsort(-probabilities.model.components_[topic], kind="stable")
            words = ", ".join(task.sentences.vocabulary.words[i] for i in terms[:_WORDS_SHOWN])
            return {"topic": topic, "topic_words": words, "topic_probability": float(topics[topic])}

        while selection.room > 0:
            topic = int(generator.choice(len(topics), p=topics))
            if (sentence := next(best_first(topic), None)) is None:
                break
            selection.add(sentence, varying[sentence, topic] + constant[topic], **describe(topic))
            is_open[sentence] = False
        return fill_in_order(selection)


@dataclass(frozen=True, kw_only=True)
class LDAInference(LDASummarizer):
    """Arora and Ravindran (2008), equation 16: the sentences whose terms best fit drawn topics."""

    form: str = option("mean", "How a sentence's word probabilities pool: mean, sum or product.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("form", self.form, FORMS)

    def score_sentences(self, probabilities: Probabilities) -> SentenceScores:
        return probabilities.inference(self.form)


@dataclass(frozen=True, kw_only=True)
class LDAPartial(LDAInference):
    """Arora and Ravindran (2008), equation 18: the sentences of lda-inference, scored otherwise."""

    def score_sentences(self, probabilities: Probabilities) -> SentenceScores:
        return probabilities.partial_generative(self.form)


@dataclass(frozen=True, kw_only=True)
class LDAFull(LDASummarizer):
    """Arora and Ravindran (2008), equation 19: the sentences most peculiar to drawn topics."""

    def score_sentences(self, probabilities: Probabilities) -> SentenceScores:
        return probabilities.full_generative()


def _check_topic_counts(given: Any) -> int | tuple[int, ...]:
    if not is_list(given):
        return check_topics(given)
    if sizes := tuple(sorted(set(map(check_topics, given)))):
        return sizes
    raise InputError("n_topics must be a number of topics or several, not an empty list")


def _check_document_weights(given: Any) -> str | tuple[float, ...]:
    if isinstance(given, str) and given in ("uniform", "model"):
        return given
    if is_list(given):
        weights = tuple(check_number("each of document_weights", weight) for weight in given)
        if any(weights):
            return weights
    raise InputError(
        "document_weights must be uniform, model, or a list with a number for each document, "
        f"not all 0; not {given!r:.60}"
    )
