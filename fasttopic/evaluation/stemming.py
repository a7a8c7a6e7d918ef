"""The rules of Porter's stemmer as ROUGE-1.5.5 has them, and as NLTK has them for rouge-score.

The two differ from each other and from Snowball's on common words, and scores follow the stems. No
library has the first, and NLTK's code for the second would take longer than the rest of scoring.

A rule is written "suffix>replacement". Letters before a bar must match but belong to the stem.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from fasttopic.kernels import porter

WORD_LISTS = Path(__file__).with_name("word_lists")

#: Rules, separated by spaces, under the condition that they put on the stem.
Step = list[tuple[int, str]]

_STEP_1A: Step = [(porter.ANY, "ss|es i|es ss| s")]
_STEP_2 = (
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
    "aliti>al iviti>ive biliti>ble"
)
_STEP_3: Step = [(porter.MEASURE_1, "icate>ic ative alize>al iciti>ic ical>ic ful ness")]
_STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"
_STEP_5B: Step = [(porter.MEASURE_2, "l|l")]


class Stemmer(NamedTuple):
    """Rules, and the words that have a stem of their own instead."""

    rules: porter.Rules
    irregular: dict[bytes, bytes]


def script_stemmer() -> Stemmer:
    """ROUGE-1.5.5's: WordNet's irregular forms, then Porter with step 4 in three passes."""
    steps = [
        _STEP_1A,
        _step_1b(porter.SHORT),
        [(porter.HAS_VOWEL, "y>i")],
        [(porter.MEASURE_1, f"{_STEP_2} logi>log")],
        _STEP_3,
        [(porter.MEASURE_2, _STEP_4)],
        [(porter.MEASURE_2, "ment")],
        [(porter.MEASURE_2, "ent s|ion t|ion")],
        _step_5a(porter.SHORT),
        _STEP_5B,
    ]
    return _stemmer(steps, (WORD_LISTS / "irregular_forms.txt").read_bytes())


def nltk_stemmer() -> Stemmer:
    """NLTK's `PorterStemmer` in its default mode."""
    short = porter.SHORT | porter.VOWEL_CONSONANT
    steps = [
        [(porter.ONE_LETTER, "ies>ie"), *_STEP_1A],
        [
            (porter.ONE_LETTER, "ied>ie"),
            (porter.ANY, "i|ed"),
            (porter.ENDS_IN_VOWEL, "y|yed y|ying"),
            (porter.HAS_VOWEL, "yy|ed yy|ing"),
            *_step_1b(short),
        ],
        [(porter.ENDS_IN_CONSONANT, "y>i")],
        [(porter.MEASURE_1, "alli>al")],
        [(porter.MEASURE_1, f"{_STEP_2} fulli>ful l|ogi>og")],
        _STEP_3,
        [(porter.MEASURE_2, f"{_STEP_4} ment ent s|ion t|ion")],
        _step_5a(short),
        _STEP_5B,
    ]
    irregular = (
        b"skies sky  dying die  lying lie  tying tie  news news  howe howe  proceed proceed  "
        b"exceed exceed  succeed succeed  inning inning  innings inning  outing outing  "
        b"outings outing  canning canning  cannings canning"
    )
    return _stemmer(steps, irregular)


def no_stemmer() -> Stemmer:
    """One that leaves every word as it is."""
    return Stemmer(porter.Rules(np.empty((0, 6), np.int64), np.empty((0, 129), np.int64)), {})


def _step_1b(short: int) -> Step:
    """Remove -ed and -ing, and mend what is left: "hoping" to "hope", "hopping" to "hop"."""
    endings = ("ed", "ing")
    doubles = [f"{c}|{c}{ending}" for c in "bcdfghjkmnpqrtvwx0123456789" for ending in endings]
    with_e = [f"{letters}|{ending}>e" for letters in ("at", "bl", "iz") for ending in endings]
    return [
        (porter.MEASURE_1, "eed>ee"),
        (short, "ed>e ing>e"),
        (porter.HAS_VOWEL, " ".join([*endings, *doubles, *with_e])),
    ]


def _step_5a(short: int) -> Step:
    return [(short, "e>e"), (porter.MEASURE_1, "e")]


def _stemmer(steps: list[Step], irregular: bytes) -> Stemmer:
    rows: list[tuple[int, ...]] = []
    first = []
    for step in steps:
        parsed = [_parse(rule, condition) for condition, rules in step for rule in rules.split()]
        parsed.sort(key=lambda row: (row[porter.SUFFIX] & 255, -row[porter.SUFFIX_LENGTH]))
        last_letters = [row[porter.SUFFIX] & 255 for row in parsed]
        first.append(len(rows) + np.searchsorted(last_letters, np.arange(129)))
        rows += parsed
    words = irregular.split()
    rules = porter.Rules(np.array(rows, np.int64), np.array(first, np.int64))
    return Stemmer(rules, dict(zip(words[::2], words[1::2], strict=True)))


def _parse(rule: str, condition: int) -> tuple[int, ...]:
    pattern, _, added = rule.encode().partition(b">")
    kept, _, removed = pattern.rpartition(b"|")
    suffix = kept + removed
    return (
        int.from_bytes(suffix),
        len(suffix),
        len(removed),
        int.from_bytes(added),
        len(added),
        condition,
    )
