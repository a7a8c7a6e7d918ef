"""Which sentences read well outside their document."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import compress

import numpy as np

from fasttopic.text.language import stop_words_of
from fasttopic.text.layout import count_quotation_marks, ends_sentence
from fasttopic.text.sentences import Sentences


class Reads(IntEnum):
    """From best to worst. A summary turns to a worse kind only for want of a better."""

    WELL = 0
    IN_CONTEXT = 1  # leans on its neighbours, or is very short or long
    NOT_AS_PROSE = 2  # a heading, byline, fragment or notice


_LENGTHS = range(7, 70)  # tokens

# Words that, at the start of a sentence, point back to an earlier one.
_OPENERS = {
    "en": "he she it they his her its their him them this that these those such both neither "
    "either another others but and or nor so yet also however still then thus therefore "
    "meanwhile moreover furthermore nevertheless nonetheless instead besides likewise similarly "
    "otherwise indeed again later afterwards afterward finally consequently additionally plus "
    "here which none",
    "de": "er sie ihr ihre seine dies diese dieser dieses aber und doch auch dabei damit deshalb "
    "daher außerdem zudem dann jedoch",
    "es": "él ella ellos ellas esto eso este esta estos estas ese esa pero y además también así",
    "fr": "il ils elle elles cela ceci cette ces celui celle mais et or donc cependant toutefois "
    "pourtant puis ainsi",
    "it": "egli lui lei essi loro questo questa questi queste ciò ma e però inoltre tuttavia",
    "pt": "ele ela eles elas isso isto este esta esse essa mas e porém também contudo",
    "ru": "он она оно они его её их это этот эта эти но и а однако также поэтому",
}
_FIRST_WORD = re.compile(r"\w+")
_ENGLISH_LEANING = re.compile(
    r"""(?:For\ (?:example|instance)|In\ (?:addition|fact|contrast|other\ words|turn)|As\ a\ result
        |On\ the\ other\ hand|At\ the\ same\ time|Even\ so|After\ all|Of\ course|Since\ then
        |One\ (?:reason|is|was|would|will)|The\ (?:other|latter|former|same)|Among\ other)\b
    |\w+(?:\ \w+)?\ (?:this|these|those|them|such)\b(?!\ (?:as|year|month|week|who))
    |[^,]{1,45}?\ (?:in|of|to|on|at|for|by|with)\ (?:that|these)\ [a-z]
    |.{1,25}?\ (?:then|therefore|thus|however|instead,)(?![\w-])
    """,
    re.VERBOSE,
)
# The rest of a list or an interview, or a quotation with no speaker.
_TORN_OUT = re.compile(r"[-–—_*,;:.…]|[AQ][.:] |(?:``|''|[\"“])[^\"“”`]*(?:''|[\"”])$")
_PRONOUN_BEFORE_ANY_NAME = re.compile(r",?(?: [a-z\d]+,?){0,12}? (?:he|she|him|his|her)\b")
_UNNAMED_SPEAKER = re.compile(r"[,'\"”] (?:he|she|they) (?:sa[iy]|add|told|wrote|ask|not|explain)")
_NOTICE = re.compile(
    r"""(?:By|BY)(?:\ (?:[A-Z][\w.'’-]*,?|and|of|the|for)){2,12}$
    |(?:Photo|Source|EDITORS?|From|To|Cc|Date|Sent|Subject):
    |Copyright\ [(\d]|COPYRIGHT|ATTENTION|EDITOR'S\ NOTE|-\d+-
    |[(\[].*[)\]]\W{0,3}$
    """,
    re.VERBOSE,
)


def rate_sentences(sentences: Sentences) -> np.ndarray:
    """How each sentence `Reads`. Punctuation and capitals count only where a document uses them."""
    texts = sentences.texts
    language = sentences.vocabulary.options.language

    def against_habit(marks: list[bool] | np.ndarray) -> np.ndarray:
        """Marks, kept in the documents that have them on few of their words."""
        share = np.bincount(sentences.document, sentences.n_words * marks)
        usual = share > 0.5 * np.bincount(sentences.document, sentences.n_words)
        return np.array(marks) & ~usual[sentences.document]

    lengths = np.bincount(sentences.tokens.rows, minlength=len(texts))
    openers = frozenset(_OPENERS.get(language, "").split())
    leans = [_leans(text, openers, language == "en") for text in texts]
    short = lengths < _LENGTHS.start
    unpunctuated = against_habit([not ends_sentence(text) for text in texts])
    # Otherwise it is likelier an item of a list, or a last sentence without its stop.
    like_heading = short | (sentences.position == 0)
    like_heading[unpunctuated] |= np.fromiter(map(_is_title, compress(texts, unpunctuated)), bool)
    broken = np.fromiter(_in_broken_quotation(sentences), bool)
    ratings = np.zeros(len(texts), np.int8)
    ratings[leans | broken | short | unpunctuated | (lengths >= _LENGTHS.stop)] = Reads.IN_CONTEXT
    ratings[
        (unpunctuated & like_heading)
        | against_habit([text[0].islower() and not text[1:2].isupper() for text in texts])
        | against_habit([text.isupper() for text in texts])
        | against_habit((sentences.n_terms == lengths) & ~short)  # a row of a table
        | [_is_notice(text) for text in texts]
    ] = Reads.NOT_AS_PROSE
    return ratings


def _is_title(text: str) -> bool:
    words = text.split()
    return sum(word[0].isupper() for word in words) > len(words) / 2


def _leans(text: str, openers: frozenset[str], english: bool) -> bool:
    """Whether a sentence asks a question, or points to something outside itself."""
    first = _FIRST_WORD.search(text)
    if first is None or first[0].lower() in openers or "?" in text[-3:] or _TORN_OUT.match(text):
        return True
    if not english:
        return False
    if first[0].lower() in stop_words_of("en") and _PRONOUN_BEFORE_ANY_NAME.match(
        text, first.end()
    ):
        return True
    return bool(_ENGLISH_LEANING.match(text) or _UNNAMED_SPEAKER.search(text))


def _is_notice(text: str) -> bool:
    if "://" in text or "www." in text or "©" in text or "ll rights reserved" in text:
        return True
    unpaired = ("(" in text) != (")" in text) or ("[" in text) != ("]" in text)
    return unpaired or text[-1] in ",:" or _NOTICE.match(text) is not None


def _in_broken_quotation(sentences: Sentences) -> Iterator[bool]:
    """For each sentence, whether a quotation is open at its start or at its end."""
    last_place, is_open = None, False
    places = zip(sentences.document.tolist(), sentences.block.tolist(), strict=True)
    for text, place in zip(sentences.texts, places, strict=True):
        was_open = is_open and place == last_place
        is_open = was_open != count_quotation_marks(text) % 2
        last_place = place
        yield was_open or is_open
