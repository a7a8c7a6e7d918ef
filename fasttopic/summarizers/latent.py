"""Hennig's (2009) summarizer, over any latent space: filter, features, linear score and MMR."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import check_integer, check_number
from fasttopic.kernels.similarity import cosine
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.greedy import pick_greedily
from fasttopic.summarizers.method import Task, option
from fasttopic.summarizers.weights import WeightedMethod
from fasttopic.text.ngrams import ngrams_up_to
from fasttopic.text.sentences import Sentences
from fasttopic.text.vocabulary import Tokens

FEATURES = ("cluster_title", "narrative", "document_title", "document", "centroid")


class Space(NamedTuple):
    """A fitted model: the sentences' float32 vectors, and the way to fold in further counts."""

    vectors: np.ndarray
    fold_in: Callable[[csr_array], np.ndarray]


class Features(NamedTuple):
    """The candidates' positions in `Sentences`, their five features, and their spaces."""

    candidates: np.ndarray
    values: np.ndarray
    spaces: Sequence[Space]


class TermMatrix:
    """The candidates' terms (and n-grams of them), and further text counted in the same columns."""

    def __init__(self, sentences: Sentences, is_candidate: np.ndarray, longest: int) -> None:
        self._n_terms, self._longest = len(sentences.vocabulary), longest
        kept = sentences.tokens.where(is_candidate[sentences.tokens.rows])
        runs = self._runs(kept)
        self._keys, columns = np.unique(runs.ids, return_inverse=True)
        row_of = np.cumsum(is_candidate) - 1
        self.tokens = Tokens(columns, row_of[runs.rows], int(is_candidate.sum()))
        self.width = max(len(self._keys), 1)

    def encode(self, tokens: Tokens) -> Tokens:
        """Tokens of the cluster's vocabulary as columns of this matrix."""
        return self._runs(tokens).renumbered(self._keys)

    def _runs(self, tokens: Tokens) -> Tokens:
        return ngrams_up_to(tokens.below(self._n_terms), self._longest, self._n_terms)


@dataclass(frozen=True, kw_only=True)
class LatentSummarizer(WeightedMethod[Features]):
    """What `plsa` and `lsi` share. They differ in the space and the similarity measure."""

    ngrams: int = option(1, "Longest term: 2 adds bigrams to the model, 3 trigrams too.")
    min_terms: int = option(5, "Fewest content words in a candidate sentence.")
    max_terms: int = option(20, "Most content words in a candidate sentence.")
    mmr_lambda: float = option(0.5, "Weight of the score against redundancy.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("ngrams", self.ngrams, 1, 3)
        check_integer("max_terms", self.max_terms, check_integer("min_terms", self.min_terms, 0))
        check_number("mmr_lambda", self.mmr_lambda, 0, 1)

    @abstractmethod
    def space_key(self) -> tuple[object, ...]:
        """The options that `fit_spaces` depends on."""

    @abstractmethod
    def fit_spaces(self, counts: csr_array, task: Task) -> Sequence[Space]:
        """Fit one model or several to the sentences' counts."""

    @abstractmethod
    def compare(self, vectors: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The similarity r of each vector to its row of `targets`."""

    def measure(self, task: Task) -> Features:
        """The five features of section 3.2, each averaged over the models."""
        sentences = task.sentences
        is_candidate = self._filter(task)
        candidates = np.flatnonzero(is_candidate)

        def fit() -> tuple[TermMatrix, Sequence[Space]]:
            matrix = TermMatrix(sentences, is_candidate, self.ngrams)
            return matrix, self.fit_spaces(matrix.tokens.counts(matrix.width), task)

        key = (self.name, self.ngrams, is_candidate.tobytes(), self.space_key())
        matrix, spaces = task.fit_once(key, fit)
        targets, target_rows = _count_targets(task, matrix, sentences.document[candidates])
        folded = [space.fold_in(targets) for space in spaces]
        has_terms = np.diff(targets.indptr) > 0
        if task.query and not has_terms[FEATURES.index("narrative")]:
            task.warn_of_unmatched_query("the documents' candidate sentences")

        values = np.zeros((len(candidates), len(FEATURES)))
        for feature, rows in enumerate(target_rows):
            # A target without a known word has no place in the space, so its feature drops out.
            if (known := has_terms[rows]).any():
                for space, target in zip(spaces, folded, strict=True):
                    similarity = self.compare(space.vectors, target, rows)
                    values[known, feature] += similarity[known] / len(spaces)
        return Features(candidates, values, spaces)

    def choose(self, task: Task, features: Features) -> Selection:
        """Score linearly (equation 8), and select by maximal marginal relevance (equation 9)."""
        candidates, values, spaces = features
        relevance = scale_to_unit((values * [self.weights[name] for name in FEATURES]).sum(axis=1))
        selection = task.new_selection()
        selection.resolved["n_topics"] = spaces[0].vectors.shape[1]
        centroids = [np.zeros_like(space.vectors[:1]) for space in spaces]
        first_row = np.zeros(len(candidates), np.int64)
        redundancy = np.zeros(len(candidates))
        scores = np.full(len(task.sentences), -np.inf)

        def marginal_relevance() -> np.ndarray:
            if selection.picks:
                pairs = zip(spaces, centroids, strict=True)
                overlaps = [cosine(space.vectors, centroid, first_row) for space, centroid in pairs]
                redundancy[:] = sum(overlaps) / len(spaces)
            scores[candidates] = self.mmr_lambda * relevance - (1 - self.mmr_lambda) * redundancy
            return scores

        for sentence in pick_greedily(selection, marginal_relevance, among=candidates):
            row = np.searchsorted(candidates, sentence)
            shown = dict(zip(FEATURES, values[row].tolist(), strict=True))
            selection.picks[-1].why.update(features=shown, redundancy=float(redundancy[row]))
            for space, centroid in zip(spaces, centroids, strict=True):
                centroid += space.vectors[row]
        return selection

    def _filter(self, task: Task) -> np.ndarray:
        """The paper's length filter, widened just until its sentences can fill the budget."""
        n_terms, selection = task.sentences.n_terms, task.new_selection()
        excess = np.maximum(self.min_terms - n_terms, n_terms - self.max_terms).clip(0)
        usable = np.bincount(excess, selection.costs * selection.fits(selection.costs)).cumsum()
        return excess <= np.searchsorted(usable, selection.room)


def _count_targets(
    task: Task, matrix: TermMatrix, document: np.ndarray
) -> tuple[csr_array, list[np.ndarray]]:
    """Count all that is folded in, and give for each feature each candidate's row among it."""
    documents = task.sentences.cluster.documents
    texts = [task.title, task.query, *(each.title for each in documents)]
    given = matrix.encode(task.sentences.vocabulary.encode(text or "" for text in texts))
    first_document, centroid = len(texts), len(texts) + len(documents)
    own = matrix.tokens
    ids = np.concatenate([given.ids, own.ids, own.ids])
    rows = np.concatenate(
        [given.rows, first_document + document[own.rows], np.full(len(own.ids), centroid)]
    )
    same = np.zeros_like(document)
    target_rows = [same, same + 1, document + 2, document + first_document, same + centroid]
    return Tokens(ids, rows, centroid + 1).counts(matrix.width), target_rows


def scale_to_unit(values: np.ndarray) -> np.ndarray:
    """Values mapped onto [0, 1]; all 1 if they are equal."""
    spread = np.ptp(values)
    return (values - values.min()) / spread if spread > 0 else np.ones_like(values)
