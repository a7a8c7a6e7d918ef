"""Finds the sentences of a document."""

import copy
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, product
from pathlib import Path
from string import ascii_lowercase

from fasttopic.text.layout import Span, find_blocks
from fasttopic.text.options import TextOptions

Splitter = Callable[[str], Iterable[Span]]

# "PHOENIX _ ", "LAGOS, July 1 (Xinhua) -- ", "(AP) -- ": a place in capitals or an agency, a dash,
# and then the start of a sentence.
_DATELINE = re.compile(
    r"""\s*(?!WARNING|CAUTION|DANGER|IMPORTANT|NOTE|NOTICE|UPDATE|STEP|TODO|ERROR)
    (?![A-Z]{2,3}(?:,|\ [-—–]))  # an acronym
    (?:
        [A-Z][A-Z.'’-]+(?:[ /]+[A-Z][A-Za-z.'’-]+){0,3}(?:\ \(\w+\))?
        (?:,\ *[A-Z0-9][\w.'’-]*(?:\ +[A-Z0-9][\w.'’-]*){0,3}){0,3}\ *
        |(?=\((?:AP|AFP|UPI|CNN|Reuters|Bloomberg|Xinhua)\))
    )
    (?:\([A-Za-z][\w .&/-]{1,30}\)\ *(?:--?|[_—–])\ *
        |_\ +
        |(?:--|[—–])\ *(?![^.]{0,200}(?:--|[—–]))  # not "NASA — An aside — said"
    )
    (?=[`"“'‘]*(?:[A-Z0-9].{0,20}[a-z]))""",
    re.VERBOSE,
)
_DATELINE_BLOCKS = 4  # a headline and a byline may come first
_INNER_STOP = re.compile(r"[.!?…]\S{0,6}\s")
# Stops that Punkt misjudges: "No. 5" and "Mass. on" (but "said no. Then"), and "H.M.S. Beagle".
_ABBREVIATION_OR_WORD = re.compile(
    r"\.(?:(?<=\b[Nn]o\.)(?= \d)"
    r"|(?:(?<=(?:Ark|Ill|Mar|Ore)\.)|(?<=(?:Mass|Miss|Wash)\.))(?= [a-z\d(])"
    r"|(?<=[A-Z]\.[A-Z]\.[A-Z]\.)(?! (?:The|An?|It|He|She|They|We|I|But|In|This)\b))"
)
# And the other way round: "plan B. The" ends a sentence.
_LETTER_OR_INITIAL = re.compile(r"\.(?<= [A-Z]\.)(?= (?:The|It|He|She|They|We|But|This) )")
# nupunkt takes quadratic time over a run of these.
_LONG_RUN = re.compile(r"[!?](?=[!?]{3})")
# Breaks that hold in a text of any language: a stop of a script that has no abbreviations (but
# not the end of a quotation that Japanese goes on from), and a space between Thai clauses.
_CERTAIN_BREAK = (
    "[。！？।॥؟][。！？]*+[”’」』）]*+(?!と|って)"
    "|(?<=[\u0e01-\u0e45\u0e47-\u0e4e]{20}) (?=[\u0e01-\u0e44])"
)
# An initial, a title or an ordinal, after which sentencex breaks in some languages.
_SHORTENED = re.compile(
    r"(?:^|[\s(])(?:[^\W\d]|\d\d?|Dra?|Prof|Pr|Sra?|Sig|Mr|Mme|MM|St|डॉ|प्रो)\.\s*$"
)
_LINE_BREAKS = str.maketrans("\n\r\t\xa0", "    ")


def split_sentences(text: str, options: TextOptions) -> Iterator[tuple[int, int, int]]:
    """The start, end and block number of each sentence. Datelines are left out."""
    split = _load_splitter(options.splitter, options.language)
    flat = text.translate(_LINE_BREAKS)  # of equal length; wrapping must not sway the splitter
    for number, (start, end) in enumerate(find_blocks(text)):
        if number < _DATELINE_BLOCKS and (dateline := _DATELINE.match(flat, start, end)):
            start = dateline.end()
        for offset, part in _cut_at_certain_breaks(flat[start:end]):
            for first, last in split(part):
                sentence = part[first:last].rstrip()
                if length := len(sentence.lstrip()):
                    stop = start + offset + first + len(sentence)
                    yield stop - length, stop, number


def _cut_at_certain_breaks(block: str) -> list[tuple[int, str]]:
    if block.isascii():
        return [(0, block)]
    cuts = [0, *(found.end() for found in re.finditer(_CERTAIN_BREAK, block)), len(block)]
    return [(start, block[start:end]) for start, end in pairwise(cuts)]


@functools.cache
def _load_splitter(name: str, language: str) -> Splitter:
    if name == "auto" and language != "en":
        return functools.partial(_split_with_sentencex, language)
    punkt = _load_nltk_punkt() if name == "punkt" else _load_nupunkt()

    def split(block: str) -> Iterable[Span]:
        if not _INNER_STOP.search(block):  # as in most paragraphs of news: quicker than asking
            return [(0, len(block))]
        block = _LETTER_OR_INITIAL.sub("!", _ABBREVIATION_OR_WORD.sub(",", block))
        return punkt(_LONG_RUN.sub(",", block) if "!" in block or "?" in block else block)

    return split


def _split_with_sentencex(language: str, block: str) -> Iterator[Span]:
    import sentencex

    start = 0
    if _INNER_STOP.search(block) or language not in ("ja", "zh"):
        for found in sentencex.get_sentence_boundaries(language, block)[:-1]:
            if not _SHORTENED.search(found["text"][-12:]):
                yield start, found["end_index"]
                start = found["end_index"]
    yield start, len(block)


def _load_nupunkt() -> Splitter:
    import nupunkt

    # The bundled model takes thousands of plain words ("wall", "week") for abbreviations.
    model = copy.copy(nupunkt.load("default").parameters)
    model.abbrev_types = _english_abbreviations()
    return nupunkt.PunktSentenceTokenizer(model, include_common_abbrevs=False).span_tokenize


def _load_nltk_punkt() -> Splitter:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    model = PunktParameters()
    model.abbrev_types = _english_abbreviations()
    return PunktSentenceTokenizer(model).span_tokenize


def _english_abbreviations() -> set[str]:
    listed = Path(__file__).with_name("english_abbreviations.txt").read_text("utf-8").split()
    return {*listed, *map(".".join, product(ascii_lowercase, repeat=2))}
