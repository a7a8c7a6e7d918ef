import random
import re

import numpy as np
import pytest

from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.presets import choose_settings
from fasttopic.evaluation.stemming import no_stemmer
from fasttopic.kernels import lcs, overlap, pooling
from fasttopic.kernels.terms import pack_rules, spell_terms
from fasttopic.kernels.texts import number_words
from fasttopic.text.tokens import UNSPACED, split_words
from tests.naive import rouge as naive


def as_array(data):
    return np.frombuffer(bytearray(data), np.uint8)


def random_text(rng):
    """Few words, so that ties and repeats abound; line lengths around the 64-bit block's."""
    words = "abcdefghijklmnop"[: rng.choice([1, 2, 4, 16])]
    lengths = rng.choices([0, 1, 2, 7, 20, 63, 64, 65, 130], [2, 2, 2, 6, 6, 1, 1, 1, 1], k=4)
    return [rng.choices(words, k=length) for length in lengths[: rng.randrange(5)]]


@pytest.mark.parametrize(
    ("kernel", "arguments", "expected"),
    [
        *[
            (
                overlap.count_ngrams,
                [n],
                lambda *texts, n=n: naive.shared(*(naive.ngrams(t, n) for t in texts)),
            )
            for n in (1, 2, 3, 9)
        ],
        *[
            (
                overlap.count_skip_bigrams,
                [gap + 1, unigrams],
                lambda *texts, how=(gap, unigrams): naive.shared(
                    *(naive.skip_bigrams(t, *how) for t in texts)
                ),
            )
            for gap, unigrams in [(0, False), (4, True), (1000, False)]
        ],
        (
            overlap.count_unigrams,
            [],
            lambda *texts: naive.shared(*(naive.ngrams(t, 1) for t in texts)),
        ),
        (lcs.measure_lcs, [], naive.whole_lcs),
        (lcs.count_union_lcs, [], naive.union_lcs),
        (lcs.measure_weighted_lcs, [1.2], lambda *texts: naive.whole_lcs(*texts, 1.2)),
        (lcs.weigh_union_lcs_runs, [1.2], lambda *texts: naive.union_runs(*texts, 1.2)),
    ],
)
def test_counts_equal_the_definitions(kernel, arguments, expected):
    rng = random.Random(0)
    references, summaries = ([random_text(rng) for _ in range(30)] for _ in range(2))
    pairs = np.array([(rng.randrange(30), s) for s in range(30) for _ in range(3)])
    lexicon = Lexicon(choose_settings())
    encoded = [
        lexicon.encode(["\n".join(map(" ".join, text)) for text in side])
        for side in (references, summaries)
    ]
    counts = np.empty((len(pairs), 3))
    kernel(*encoded, pairs, *arguments, counts)
    np.testing.assert_allclose(counts, [expected(references[r], summaries[s]) for r, s in pairs])


@pytest.mark.parametrize("jackknife", [False, True])
@pytest.mark.parametrize(
    ("name", "way"),
    [("pooled", pooling.POOLED), ("average", pooling.AVERAGE), ("best", pooling.BEST_RECALL)],
)
def test_references_combine_as_defined(name, way, jackknife):
    rng = random.Random(1)
    groups = [
        [(rng.randrange(4), rng.randint(3, 6), 5) for _ in range(rng.randint(1, 5))]
        for _ in range(100)
    ]
    pairs = np.array([(0, s) for s, group in enumerate(groups) for _ in group])
    counts = np.array([row for group in groups for row in group], float)
    scores = np.empty((len(groups), 3))
    pooling.pool_references(counts, pairs, way, jackknife, 1.0, False, scores)
    np.testing.assert_allclose(scores, [naive.combine(group, name, jackknife) for group in groups])


def test_rounding_equals_printf_on_and_near_ties():
    fractions = [
        (hits, total)
        for total in (64, 320, 1600, 200_000)
        for hits in range(1, 2000, 2)
        if hits < total
    ]
    counts = np.array([(hits, total, total) for hits, total in fractions], float)
    pairs = np.array([(0, s) for s in range(len(counts))])
    scores = np.empty_like(counts)
    pooling.pool_references(counts, pairs, pooling.POOLED, False, 1.0, True, scores)
    assert scores[:, 1].tolist() == [float(f"{hits / total:.5f}") for hits, total in fractions]


def test_unicode_text_is_split_as_the_text_pass_splits_it():
    rng = random.Random(3)
    alphabet = "aB1 _\néÉßİЖж’—\u0301\u00ad\u200b\u200d\u00a0ﬁ㎡कि港口のカ・กั𠀀😀\ud800\0"
    texts = ["".join(rng.choices(alphabet, k=rng.randrange(30))) for _ in range(500)]
    encoded = Lexicon(choose_settings(stem=False)).encode(texts)
    expected = [
        re.findall(f"[{UNSPACED}]|[^ {UNSPACED}]+", " ".join(split_words(text))) for text in texts
    ]
    ids = {}
    assert np.diff(encoded.starts).tolist() == list(map(len, expected))
    assert encoded.tokens.tolist() == [ids.setdefault(w, len(ids)) for t in expected for w in t]


def test_words_get_one_id_each():
    rng = random.Random(2)
    # Long words over two letters often have equal codes, which must not make them equal.
    words = ["".join(rng.choices("aB", k=rng.choice([1, 7, 8, 9, 16, 17]))) for _ in range(5000)]
    text = "".join(word + rng.choice([" ", "-", "\n", "_\0"]) for word in words)
    ids, letters = number_words(as_array(text.encode() + b"\xff"))
    distinct = letters.tobytes().decode().split()
    assert len(set(distinct)) == len(distinct)
    assert [distinct[i] for i in ids if i >= 0] == re.findall("[ab]+", text.lower())


def test_listed_words_are_replaced_as_by_a_dictionary():
    rng = random.Random(4)
    # Words that share their last seven letters share a bucket, and some start with another.
    words = [bytes(rng.choices("aé".encode(), k=rng.randint(1, 10))) for _ in range(3000)]
    listed = {word: b"x" * rng.randint(1, 3 * len(word)) for word in words[:500]}
    rules = pack_rules(no_stemmer().rules, listed)
    terms = spell_terms(as_array(b" ".join([*words, b""])), rules, as_array(b"known "))
    assert terms.tobytes().split() == [b"known", *map(listed.get, words, words), b"\xff"]
