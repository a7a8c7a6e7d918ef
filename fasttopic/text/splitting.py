"""Finds the sentences of a document."""

import copy
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from fasttopic.text.layout import Span, find_blocks
from fasttopic.text.options import TextOptions

Splitter = Callable[[str], Iterable[Span]]

# "PHOENIX _ ", "LAGOS, July 1 (Xinhua) -- ", "(AP) -- ": a place in capitals or an agency, a dash,
# and then the start of a sentence.
_DATELINE = re.compile(
    r"""\s*(?:
        [A-Z][A-Z.'’-]+(?:[ /]+[A-Z][A-Za-z.'’-]+){0,3}(?:\ \(\w+\))?
        (?:,\ *[A-Z0-9][\w.'’-]*(?:\ +[A-Z0-9][\w.'’-]*){0,3}){0,3}\ *
        |(?=\()
    )
    (?:\([A-Za-z][\w .&/-]{1,30}\)\ *(?:--?|[_—–])\ *
        |_\ +
        |(?:--|[—–]|(?<=\ )-\ )\ *(?![^.]{0,200}(?:--|[—–]|\ -\ ))  # not "NASA — An aside — said"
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
_LINE_BREAKS = str.maketrans("\n\r\t\xa0", "    ")


def split_sentences(text: str, options: TextOptions) -> Iterator[tuple[int, int, int]]:
    """The start, end and block number of each sentence. Datelines are left out."""
    split = _load_splitter(options.splitter, options.language)
    flat = text.translate(_LINE_BREAKS)  # of equal length; wrapping must not sway the splitter
    for number, (start, end) in enumerate(find_blocks(text)):
        if number < _DATELINE_BLOCKS and (dateline := _DATELINE.match(flat, start, end)):
            start = dateline.end()
        block = flat[start:end]
        for first, last in split(block):
            sentence = block[first:last].rstrip()
            if length := len(sentence.lstrip()):
                stop = start + first + len(sentence)
                yield stop - length, stop, number


@functools.cache
def _load_splitter(name: str, language: str) -> Splitter:
    if name == "auto" and language != "en":
        import sentencex

        return lambda block: [
            (found["start_index"], found["end_index"])
            for found in sentencex.get_sentence_boundaries(language, block)
        ]
    punkt = _load_nltk_punkt() if name == "punkt" else _load_nupunkt()

    def split(block: str) -> Iterable[Span]:
        if not _INNER_STOP.search(block):  # as in most paragraphs of news: quicker than asking
            return [(0, len(block))]
        return punkt(_ABBREVIATION_OR_WORD.sub(",", block))

    return split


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
