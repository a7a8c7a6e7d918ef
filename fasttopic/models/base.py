"""What the models share: scikit-learn's conventions, reading topics, and held-out scores."""

import inspect
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np
from scipy import sparse

from fasttopic.errors import InputError, check_choice, check_integer
from fasttopic.models.checks import (
    check_counts,
    check_memory,
    check_not_empty,
    check_seed,
    check_topics,
)
from fasttopic.parallel import Progress

if TYPE_CHECKING:
    from fasttopic.text.vocabulary import Vocabulary

#: What names the columns: a `Vocabulary`, the words in order, or None for the model's own.
Words: TypeAlias = "Vocabulary | Sequence[str] | np.ndarray | None"
_VOCABULARY_RULE = "vocabulary must be a Vocabulary, or a list of the words in column order"


class CountModel(ABC):
    """A factorization of a documents-by-words matrix, usable wherever scikit-learn takes one.

    A subclass stores its constructor's arguments unchanged, writes `_fit` and `_transform`, and
    adds its own fitted arrays to `_arrays`.

    Attributes:
        components_: (topics, words).
        doc_topic_: (documents, topics), for the documents given to `fit`.
        doc_lengths_, word_counts_: The row and column sums of what was given to `fit`.
        seed_: The seed that `random_state` stood for.
        vocabulary_: The vocabulary that a loaded model was saved with, else None.
    """

    n_topics: int
    random_state: int | None

    components_: np.ndarray
    doc_topic_: np.ndarray
    vocabulary_: Any

    _whole_counts: ClassVar[bool] = False

    #: The float arrays that a model file holds, with a name for each axis. Loading checks that
    #: they are finite and that axes of one name have one length.
    _arrays: ClassVar[dict[str, tuple[str, ...]]] = {
        "components_": ("topics", "words"),
        "doc_topic_": ("documents", "topics"),
        "doc_lengths_": ("documents",),
        "word_counts_": ("words",),
    }

    @abstractmethod
    def _fit(
        self, counts: sparse.csr_array, n_topics: int, seed: int, progress: Progress | None
    ) -> None:
        """Set the subclass's fitted attributes, all at the end, so Ctrl-C leaves no half model."""

    @abstractmethod
    def _transform(self, counts: sparse.csr_array) -> np.ndarray:
        """Map checked counts of the right width to (rows, topics)."""

    @abstractmethod
    def score(self, X: Any, y: object = None) -> float:
        """How well the model explains new documents. Higher is better."""

    def _check_loaded(self) -> None:  # noqa: B027
        """Raise `InputError` if the arrays of a model file hold values that no fit gives."""

    def fit(self, X: Any, y: object = None, *, progress: Progress | None = None) -> Self:
        """Fit to a documents-by-words matrix: SciPy sparse, NumPy or nested lists."""
        n_topics, seed = check_topics(self.n_topics), check_seed(self.random_state)
        counts = self._check_training_counts(X)
        check_memory(
            16 * n_topics * sum(counts.shape), f"n_topics={n_topics:,} on {counts.shape} counts"
        )
        self._fit(counts, n_topics, seed, progress)
        self._describe_fit(counts, seed)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return (rows, topics) for new documents. A row depends on that document alone."""
        counts = self._check_new_counts(X)
        check_memory(8 * counts.shape[0] * len(self.components_), f"{counts.shape[0]:,} new rows")
        return self._transform(counts)

    def fit_transform(self, X: Any, y: object = None) -> np.ndarray:
        """Fit, then transform, so that a pipeline treats training and new documents alike."""
        return self.fit(X).transform(X)

    def top_words(self, vocabulary: Words = None, n_words: int = 10) -> list[list[str]]:
        """Return each topic's heaviest words. `vocabulary` names the columns."""
        words = self._column_names(vocabulary)
        return [[words[column] for column in topic] for topic in self._top_columns(n_words)]

    def coherence(self, X: Any, measure: str = "npmi", n_words: int = 10) -> np.ndarray:
        """Return, per topic, how much its top words occur together in the documents of `X`."""
        from fasttopic.models.coherence import coherence

        return coherence(self._check_new_counts(X), self._top_columns(n_words), measure)

    def save(self, path: str | os.PathLike[str], vocabulary: Words = None) -> None:
        """Write the fitted model, and `vocabulary` if given, to one file for `load_model`."""
        from fasttopic.models.storage import save_model

        save_model(self, path, self._check_vocabulary(vocabulary))

    @property
    def n_features_in_(self) -> int:
        return self.components_.shape[1]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments. They are checked when they are used."""
        for name in params:
            check_choice(f"a parameter of {type(self).__name__}", name, self.get_params())
        vars(self).update(params)
        return self

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Name the columns that `transform` returns."""
        self._check_fitted()
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{topic}" for topic in range(len(self.components_))], object)

    def __repr__(self) -> str:
        parameters = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(parameters[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is loaded already.
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(sparse=True, positive_only=True),
        )

    def _check_training_counts(self, X: Any) -> sparse.csr_array:
        counts = check_counts(X, whole=self._whole_counts)
        check_not_empty(counts)
        return counts

    def _describe_fit(self, counts: sparse.csr_array, seed: int) -> None:
        self.doc_lengths_: np.ndarray = counts.sum(axis=1)
        self.word_counts_: np.ndarray = counts.sum(axis=0)
        self.seed_, self.vocabulary_ = seed, None

    def _check_fitted(self) -> None:
        if not hasattr(self, "components_"):
            raise InputError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def _check_new_counts(self, X: Any) -> sparse.csr_array:
        self._check_fitted()
        return check_counts(X, whole=self._whole_counts, n_words=self.n_features_in_)

    def _check_vocabulary(self, vocabulary: Any) -> Any:
        """Return a `Vocabulary` or list with a word for each column; for None, the model's own."""
        self._check_fitted()
        if vocabulary is None:
            return self.vocabulary_
        words = getattr(vocabulary, "words", vocabulary)
        # An array may be pandas's. A dict is refused, as its order is not the columns'.
        if not (isinstance(words, list | tuple) or getattr(words, "ndim", 0) == 1):
            raise InputError(f"{_VOCABULARY_RULE}, not {type(vocabulary).__name__}")
        if len(words) != self.n_features_in_:
            raise InputError(
                f"vocabulary must have the model's {self.n_features_in_:,} words, "
                f"not {len(words):,}"
            )
        return [str(word) for word in words] if words is vocabulary else vocabulary

    def _column_names(self, vocabulary: Words) -> list[str]:
        if (checked := self._check_vocabulary(vocabulary)) is None:
            raise InputError(f"{_VOCABULARY_RULE}: this model has none of its own")
        return list(getattr(checked, "words", checked))

    def _top_columns(self, n_words: int) -> np.ndarray:
        n_words = min(check_integer("n_words", n_words), self.n_features_in_)

        def heaviest(row: np.ndarray) -> np.ndarray:
            columns = np.flatnonzero(row >= np.partition(row, -n_words)[-n_words])
            return columns[np.argsort(-row[columns], kind="stable")[:n_words]]

        return np.array([heaviest(row) for row in self.components_])


class TopicModel(CountModel):
    """A model whose `components_` are P(word | topic) and `doc_topic_` P(topic | document)."""

    def perplexity(self, X: Any) -> float:
        """Return the perplexity of held-out documents, by document completion."""
        return math.exp(-self.score(X))

    def score(self, X: Any, y: object = None) -> float:
        """Return the held-out log-likelihood per token, which is -log(perplexity)."""
        from fasttopic.models.held_out import completion_likelihood

        return completion_likelihood(self._check_new_counts(X), self.components_, self._transform)

    def to_pyldavis(self, vocabulary: Words = None) -> dict[str, Any]:
        """Return the keyword arguments of `pyLDAvis.prepare`."""
        return {
            "vocab": self._column_names(vocabulary),
            "topic_term_dists": self.components_,
            "doc_topic_dists": self.doc_topic_,
            "doc_lengths": self.doc_lengths_,
            "term_frequency": self.word_counts_,
        }

    def _check_loaded(self) -> None:
        for rows in (self.components_, self.doc_topic_):
            if (rows < 0).any() or not np.allclose(rows.sum(axis=1), 1, atol=1e-3):
                raise InputError("its probabilities do not sum to 1")
