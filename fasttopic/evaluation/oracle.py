"""A summarizer that reads the references, to show how high an extract can score."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import InputError, check_integer
from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.presets import choose_settings
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.greedy import pick_greedily, row_of
from fasttopic.summarizers.method import Method, Task, option
from fasttopic.text.ngrams import ngrams
from fasttopic.text.vocabulary import Tokens


@dataclass(frozen=True, kw_only=True)
class Oracle(Method):
    """The sentences that add most ROUGE-N recall per word, against the cluster's references."""

    ngram: int = option(2, "The N of ROUGE-N.")

    def __post_init__(self) -> None:
        check_integer("ngram", self.ngram, 1, 3)

    def select(self, task: Task) -> Selection:
        cluster = task.sentences.cluster
        if not any(map(str.strip, cluster.references)):
            raise InputError(
                f"{cluster.id or 'the input'}: oracle needs reference summaries, and there are "
                "none; use a data set that has them, or Cluster(references=...)"
            )
        offered, unmatched = _count_ngrams(task.sentences.texts, cluster.references, self.ngram)
        n_ngrams = max(unmatched.sum(), 1)
        selection = task.new_selection()
        hits = offered.copy()

        def recall_per_cost() -> np.ndarray:
            np.minimum(offered.data, unmatched[offered.indices], out=hits.data)
            return hits.sum(axis=1) / (n_ngrams * selection.costs)

        for sentence in pick_greedily(selection, recall_per_cost):
            columns, occurrences = row_of(offered, sentence)
            unmatched[columns] = np.maximum(unmatched[columns] - occurrences, 0)
        return selection


def _count_ngrams(
    sentences: list[str], references: tuple[str, ...], n: int
) -> tuple[csr_array, np.ndarray]:
    """Counts in the sentences and in the references, of ROUGE's own tokens.

    Each reference has its own columns, one for each of its n-grams, since ROUGE clips by reference.
    """
    texts = [*sentences, *references]
    encoded = Lexicon(choose_settings()).encode(texts)
    rows = np.arange(len(texts)).repeat(np.diff(encoded.starts))
    runs = ngrams(Tokens(encoded.tokens, rows, len(texts)), n, encoded.n_terms)
    distinct, ids = np.unique(runs.ids, return_inverse=True)
    counts = runs._replace(ids=ids).counts(max(len(distinct), 1))
    wanted = counts[len(sentences) :]
    return counts[: len(sentences)][:, wanted.indices], wanted.data
