"""Two notions of a word: tokens, which models count, and the words that a budget counts."""

import re
import unicodedata
from itertools import islice

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30ff\uff66-\uff9f"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
_FULL_WIDTH_PUNCTUATION = "\u3001-\u3011\uff01-\uff0f\uff1a-\uff1f"

#: The inside of a regular expression class: scripts that put no spaces between words.
UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _SOUTHEAST_ASIAN

# Kept as text, for `re` to compile on first use: wide ranges take milliseconds of start-up.
_ANY_UNSPACED = f"[{UNSPACED}]"
_SCRIPT_RUN = f"([{_HAN}]+|[{_SOUTHEAST_ASIAN}]+)|([{_HIRAGANA}]+|[{_KATAKANA}]+|[^ {UNSPACED}]+)"
_BUDGET_WORD = f"[{UNSPACED}{_FULL_WIDTH_PUNCTUATION}]|[^\\s{UNSPACED}{_FULL_WIDTH_PUNCTUATION}]+"


class _WordCharacters(dict[int, int | None]):
    """A `str.translate` table, filled on demand, that turns all but words into spaces."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        invisible = (category == "Cf" and code != 0x200B) or 0xFE00 <= code <= 0xFE0F
        # U+0307 is the dot that case folding leaves of a Turkish İ.
        if invisible or code == 0x307:
            self[code] = None
        else:
            self[code] = code if category[0] in "LMN" else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def split_words(text: str) -> list[str]:
    """Case-folded runs of letters, marks and digits, equal for equivalent Unicode spellings."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_WORD_CHARACTERS).split()


def tokenize(text: str) -> list[str]:
    """`split_words`, with overlapping character pairs standing in where words are not spaced."""
    words = split_words(text)
    if not _has_unspaced(text):
        return words
    tokens = []
    for unsegmented, word in re.findall(_SCRIPT_RUN, " ".join(words)):
        if len(unsegmented) > 1:
            tokens += [unsegmented[i : i + 2] for i in range(len(unsegmented) - 1)]
        else:
            tokens.append(unsegmented or word)
    return tokens


def count_words(text: str) -> int:
    """Words as a budget counts them: between spaces, or characters in scripts without spaces."""
    return len(re.findall(_BUDGET_WORD, text) if _has_unspaced(text) else text.split())


def end_of_words(text: str, n_words: int) -> int:
    """The index just past the first `n_words` words, as `count_words` counts them."""
    words = re.finditer(_BUDGET_WORD if _has_unspaced(text) else r"\S+", text)
    return max((word.end() for word in islice(words, n_words)), default=0)


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and re.search(_ANY_UNSPACED, text) is not None
