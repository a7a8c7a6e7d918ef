"""Made-up clusters with the sizes and word statistics of newswire."""

import functools

import numpy as np

import fasttopic as ft

FUNCTION_WORDS = "the of to and a in that for is on was with by as at from it has be".split()  # noqa: SIM905
N_WORDS = 30_000


@functools.cache
def lexicon():
    """Pronounceable words, and Zipf's cumulative distribution over them."""
    syllables = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(syllables, rng.integers(2, 5))) for _ in range(N_WORDS)]
    mass = np.cumsum(1 / np.arange(3, N_WORDS + 3) ** 1.25)
    return np.array(words), mass / mass[-1]


def generate_cluster(seed, n_documents=25, n_sentences=30):
    """A cluster on eight subjects, with a title, a query and four references of 250 words."""
    rng = np.random.default_rng(seed)
    words, zipf = lexicon()
    subjects = rng.integers(N_WORDS, size=8)

    def content(subject, n):
        # A subject is the shared distribution, rotated; a third of the words are general.
        shift = np.where(rng.random(n) < 1 / 3, 0, subject)
        return words[(np.searchsorted(zipf, rng.random(n)) + shift) % N_WORDS]

    def sentence(subject):
        n = rng.integers(8, 36)
        tokens = np.where(rng.random(n) < 0.45, rng.choice(FUNCTION_WORDS, n), content(subject, n))
        return " ".join(tokens).capitalize() + "."

    def sentences(n):
        mixture = rng.dirichlet(np.full(len(subjects), 0.3))
        return [sentence(subject) for subject in rng.choice(subjects, n, p=mixture)]

    documents = tuple(
        ft.Document(
            "\n\n".join(sentences(n_sentences)), f"d{i}", " ".join(content(subjects[i % 8], 5))
        )
        for i in range(n_documents)
    )
    return ft.Cluster(
        documents,
        id=f"c{seed}",
        title=" ".join(content(subjects[0], 4)),
        query=sentence(subjects[0]),
        references=tuple("\n".join(sentences(12)) for _ in range(4)),
    )
