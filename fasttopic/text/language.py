"""Which language a text is in, and that language's stop words."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from fasttopic.errors import InputError
from fasttopic.text.tokens import split_words

#: ISO 639-1 codes, with the names that PyStemmer and stop-words know the languages by.
LANGUAGES = {
    "ar": "arabic", "bg": "bulgarian", "ca": "catalan", "cs": "czech", "da": "danish",
    "de": "german", "el": "greek", "en": "english", "eo": "esperanto", "es": "spanish",
    "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french",
    "ga": "irish", "gu": "gujarati", "he": "hebrew", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "ja": "japanese", "ko": "korean",
    "lt": "lithuanian", "ms": "malaysian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sk": "slovak",
    "sr": "serbian", "st": "sesotho", "sv": "swedish", "ta": "tamil", "th": "thai",
    "tr": "turkish", "uk": "ukrainian", "vi": "vietnamese", "yi": "yiddish", "zh": "chinese",
    "und": "undetermined",
}  # fmt: skip

# By the first word of a letter's Unicode name. Where a script serves several languages, the
# stop list that fits best decides, and this is the answer only if none fits.
_LANGUAGE_OF_SCRIPT = {
    "ARABIC": "ar", "ARMENIAN": "hy", "CJK": "zh", "CYRILLIC": "ru", "DEVANAGARI": "hi",
    "GREEK": "el", "GUJARATI": "gu", "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "ja",
    "KATAKANA": "ja", "LATIN": "en", "TAMIL": "ta", "THAI": "th",
}  # fmt: skip
_SHARED_SCRIPTS = {"ARABIC", "CYRILLIC", "LATIN"}
_SAMPLE_CHARACTERS = 4000
_SURELY_ENGLISH = 0.3  # share of stop words above which the other lists need not be loaded
_POOR_FIT = 0.1
_CHINESE_PARTICLES = frozenset("的了是在也我你他她它们这那吗呢")
_BARE_ARABIC = str.maketrans("أإآ", "ااا", "".join(map(chr, range(0x64B, 0x653))))


def language_code(language: object) -> str:
    """The code of a language given as "fr", "fr-CA" or "French"."""
    given = str(language).lower().replace("_", "-").partition("-")[0]
    for code, name in LANGUAGES.items():
        if given in (code, name):
            return code
    raise InputError(f"language must be auto or one of {', '.join(LANGUAGES)}, not {language!r}")


def detect_language(texts: Sequence[str]) -> str:
    """The code of the language that most of `texts` are in, from its script and stop words."""
    sampled = texts[:: len(texts) // 20 + 1]
    words = [
        word
        for text in sampled
        for word in split_words(_middle(text, _SAMPLE_CHARACTERS // len(sampled)))
    ]
    frequency = Counter(words)

    def fit(code: str) -> float:
        stop_words = stop_words_of(code)
        # A single letter is a stop word in too many languages to tell much.
        hits = (frequency[word] * min(len(word), 2) for word in stop_words.intersection(frequency))
        return sum(hits) / 2 / max(len(words), 1)

    if fit("en") >= _SURELY_ENGLISH:
        return "en"
    letters = filter(str.isalpha, "".join(words))
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
    script = max(scripts, key=scripts.__getitem__, default="LATIN")
    if scripts["HIRAGANA"] > scripts[script] / 10:
        return "ja"
    usual = _LANGUAGE_OF_SCRIPT.get(script, "und")
    if script not in _SHARED_SCRIPTS:
        return usual
    best = max([usual, *LANGUAGES], key=fit)
    # A word or two may be chance: "dog" and "man" are Danish stop words.
    convincing = fit(best) > _POOR_FIT and len(stop_words_of(best).intersection(words)) > 2
    return best if convincing else usual


@functools.cache
def stop_words_of(code: str) -> frozenset[str]:
    """A language's stop words as tokens; none if there is no list for it."""
    if code == "en":  # the packaged English lists hold words such as "fire" and "research"
        return as_tokens([Path(__file__).with_name("english_stop_words.txt").read_text("utf-8")])
    import stop_words

    return as_tokens(stop_words.safe_get_stop_words(LANGUAGES[code]))


def unlisted_stop_words(words: Iterable[str], code: str) -> set[str]:
    """Those of `words` that are stop words in a way that the language's list cannot show."""
    if code == "ja":  # hiragana alone is nearly always a particle or an ending
        return {word for word in words if re.fullmatch("[\u3041-\u309f]+", word)}
    if code == "zh":  # a pair of characters with a particle in it is not a word
        return {word for word in words if not _CHINESE_PARTICLES.isdisjoint(word)}
    if code == "ar":  # the list is spelled without hamza and vowel marks
        return {word for word in words if word.translate(_BARE_ARABIC) in stop_words_of(code)}
    return set()


def as_tokens(words: Iterable[str]) -> frozenset[str]:
    """Spell words as the tokenizer will: "Don't" becomes "don" and "t"."""
    return frozenset(split_words(" ".join(words)))


def _middle(text: str, n_characters: int) -> str:
    """The middle of a text, since its start is often a header or a licence."""
    start = max(len(text) - n_characters, 0) // 2
    return text[start : start + n_characters]
