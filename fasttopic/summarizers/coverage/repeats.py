"""When two sentences with like terms count as saying the same."""

import numpy as np

from fasttopic.kernels.coverage import Likeness
from fasttopic.summarizers.coverage.concepts import Concepts
from fasttopic.text.sentences import Sentences

# Stop words that change what a sentence claims. "t" is what the tokenizer leaves of "n't".
_DECISIVE = (
    "no not t never none nor without cannot before after more less up down "
    "one two three four five six seven eight nine ten first second third last next "
    "ne pas nicht kein keine non não не нет"
)


def any_likeness(concepts: Concepts) -> Likeness:
    """For while there is a choice: a sentence is barred by any other with nearly its terms."""
    digests = concepts.counts @ _fingerprints(len(concepts))
    _, first, kind = np.unique(digests, return_index=True, return_inverse=True)
    return Likeness(first[kind], np.zeros(len(kind)), np.arange(len(kind)))


def true_repeats(likeness: Likeness, sentences: Sentences, concepts: Concepts) -> Likeness:
    """For when there is room to spare, so that no fact is lost.

    Like sentences then differ if their numbers or negations do, or if one document has both: an
    author who changes a single word means something by it.
    """
    listed, decisive = set(_DECISIVE.split()), np.zeros(len(concepts))
    decisive[: len(concepts.words)] = [w in listed or w[:1].isdigit() for w in concepts.words]
    facts = concepts.counts @ (decisive * _fingerprints(len(concepts)))
    return likeness._replace(facts=facts, source=sentences.document)


def _fingerprints(n: int) -> np.ndarray:
    """Numbers whose sums over different sets all but surely differ."""
    return np.random.default_rng(0).random(n)
