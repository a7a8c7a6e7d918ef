"""Finds the sentences of a document."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator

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
_LINE_BREAKS = str.maketrans("\n\r\t\xa0", "    ")

_PUNKT_ABBREVIATIONS = (
    "a.m adm al ala apr ariz ark aug ave blvd brig calif capt cmdr co col colo conn corp dec del "
    "dept dr e.g etc feb fig fla ft ga gen gov i.e ill inc ind jan jr kan ky la lt ltd maj mass md "
    "messrs mich minn miss mo mont mr mrs ms mt n.c n.d n.h n.j n.m n.y neb nev no nov oct okla "
    "ore p.m pa prof rep reps rev s.c s.d sen sens sept sgt sr st tenn u.k u.n u.s u.s.a va vs vt "
    "wash wis wyo"
)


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
    if name == "punkt":
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

        parameters = PunktParameters()
        parameters.abbrev_types = set(_PUNKT_ABBREVIATIONS.split())
        return PunktSentenceTokenizer(parameters).span_tokenize
    if language == "en":
        import nupunkt

        split = nupunkt.load("default").span_tokenize
        # Most paragraphs of news are one sentence, which is quicker to see than to ask.
        return lambda block: split(block) if _INNER_STOP.search(block) else [(0, len(block))]
    import sentencex

    return lambda block: [
        (found["start_index"], found["end_index"])
        for found in sentencex.get_sentence_boundaries(language, block)
    ]
