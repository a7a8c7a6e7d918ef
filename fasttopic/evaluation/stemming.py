"""Porter's (1980) stemmer as ROUGE-1.5.5 has it, and as NLTK has it for rouge-score.

The two differ from each other and from Snowball's on common words, and scores follow the stems. No
library has the first; NLTK's own code for the second would take longer than all the rest of scoring.
Both take lower-case ASCII words of four characters or more.
"""

import functools
import re
from pathlib import Path

WORD_LISTS = Path(__file__).with_name("word_lists")

# "y" is a vowel after a consonant, and a consonant elsewhere.
_CONSONANTS = "[^aeiou][^aeiouy]*+"
_VOWELS_AND_CONSONANT = "[aeiouy][aeiou]*+[^aeiou]"
_MEASURES = re.compile(
    f"(?:{_CONSONANTS})?+({_VOWELS_AND_CONSONANT})([^aeiouy]*+{_VOWELS_AND_CONSONANT})?"
)
_HAS_VOWEL = re.compile(f"(?:{_CONSONANTS})?+[aeiouy]")
_ENDS_IN_VOWEL = re.compile("(?:[aeiou]|^yy|[^aeiouy]y)(?:yy)*$")
_SHORT = re.compile(f"{_CONSONANTS}[aeiouy][^aeiouwxy]")
_NLTK_SHORT = re.compile(f"{_SHORT.pattern}|[aeiou][^aeiou]")

#: A step's (suffix, replacement) pairs, longest first, under the suffix's last two letters.
Rules = dict[str, list[tuple[str, str]]]


def _rules(listing: str) -> Rules:
    rules: Rules = {}
    pairs = [rule.partition(">")[::2] for rule in listing.split()]
    for suffix, replacement in sorted(pairs, key=lambda pair: -len(pair[0])):
        rules.setdefault(suffix[-2:], []).append((suffix, replacement))
    return rules


_DOUBLE_SUFFIXES = (
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
    "aliti>al iviti>ive biliti>ble logi>log"
)
_SUFFIXES = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"
_STEP_2 = _rules(_DOUBLE_SUFFIXES)
_STEP_3 = _rules("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_STEP_4 = _rules(_SUFFIXES)
_NLTK_STEP_2 = _rules(f"{_DOUBLE_SUFFIXES} fulli>ful")
_NLTK_STEP_4 = _rules(f"{_SUFFIXES} ment ent")
_NLTK_IRREGULAR = {
    **{word: word for word in ("news", "howe", "proceed", "exceed", "succeed")},
    **{word + s: word for word in ("inning", "outing", "canning") for s in ("", "s")},
    **{"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"},
}


@functools.lru_cache(maxsize=1 << 16)
def script_stem(word: str) -> str:
    """ROUGE-1.5.5's stem: WordNet's base form, or else Porter's with step 4 in three passes."""
    if base_form := irregular_forms().get(word):
        return base_form
    one, two = _measure_thresholds(word)
    word = _strip_inflection(word, one, _SHORT)
    if word[-1] == "y" and _HAS_VOWEL.match(word[:-1]):
        word = word[:-1] + "i"
    word = _replace(_replace(_replace(word, _STEP_2, one), _STEP_3, one), _STEP_4, two)
    if word[-2:] == "nt":
        if word.endswith("ment", two):
            word = word[:-4]
        if word.endswith("ent", two):
            return _tidy(word[:-3], one, two, _SHORT)
    return _tidy(_strip_ion(word, two), one, two, _SHORT)


@functools.lru_cache(maxsize=1 << 16)
def nltk_stem(word: str) -> str:
    """The stem of NLTK's `PorterStemmer` in its default mode."""
    if word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    if word[1:] in ("ies", "ied", "ieds"):
        return word[:3]
    one, two = _measure_thresholds(word)
    word = _strip_inflection(word, one, _NLTK_SHORT)
    if word[-1] == "y" and len(word) > 2 and not _ENDS_IN_VOWEL.search(word[:-1]):
        word = word[:-1] + "i"
    if word[-1] == "i":
        if word.endswith("alli", one):
            word = word[:-2]
        elif word.endswith("logi", one - 1):
            word = word[:-1]
    word = _replace(_replace(word, _NLTK_STEP_2, one), _STEP_3, one)
    word = _strip_ion(word, two) if word[-2:] == "on" else _replace(word, _NLTK_STEP_4, two)
    return _tidy(word, one, two, _NLTK_SHORT)


@functools.cache
def irregular_forms() -> dict[str, str]:
    """WordNet's irregular forms, each with its base form."""
    words = (WORD_LISTS / "irregular_forms.txt").read_text("ascii").split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _measure_thresholds(word: str) -> tuple[int, int]:
    """The lengths from which a prefix of `word` has Porter's measure m >= 1, and m >= 2."""
    never = len(word) + 2
    if match := _MEASURES.match(word):
        return match.end(1), match.end(2) if match[2] else never
    return never, never


def _strip_inflection(word: str, one: int, short: re.Pattern[str]) -> str:
    """Steps 1a and 1b: plurals, -ed and -ing."""
    if word[-1] == "s":
        if word.endswith(("sses", "ies")):
            word = word[:-2]
        elif word[-2] != "s":
            word = word[:-1]
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("eed"):
        return word[:-1] if len(word) - 3 >= one else word
    stem = word[:-2] if word[-1] == "d" else word[:-3]
    if not _HAS_VOWEL.match(stem):
        return word
    if stem.endswith(("at", "bl", "iz")) or short.fullmatch(stem):
        return stem + "e"
    return stem[:-1] if stem[-2:-1] == stem[-1] not in "aeiouylsz" else stem


def _replace(word: str, rules: Rules, shortest_stem: int) -> str:
    """Steps 2 to 4: the rule of the longest suffix applies, if it leaves enough of the word."""
    for suffix, replacement in rules.get(word[-2:], ()):
        if word.endswith(suffix):
            end = len(word) - len(suffix)
            return word[:end] + replacement if end >= shortest_stem else word
    return word


def _strip_ion(word: str, two: int) -> str:
    return word[:-3] if word.endswith(("sion", "tion"), two - 1) else word


def _tidy(word: str, one: int, two: int, short: re.Pattern[str]) -> str:
    """Step 5: a final -e, then a final -ll."""
    end = len(word) - 1
    if word[end] == "e" and (end >= two or (end >= one and not short.fullmatch(word, 0, end))):
        word = word[:end]
    return word[:-1] if len(word) >= two and word[-2:] == "ll" else word
