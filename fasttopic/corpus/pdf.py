"""The text of a PDF, without page numbers and running heads."""

import re
import threading
from collections import Counter
from contextlib import closing

import pypdfium2

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import check_size
from fasttopic.errors import InputError

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(page )?\d{1,4}( ?(of|/) ?\d{1,4})?[\s–-]*", re.I)
_MARGIN = 2  # lines at the top and bottom of a page that may be running heads


def parse(name: str, data: bytes, encoding: str | None) -> Cluster:
    """Read a PDF as hard-wrapped text, so that a sentence can run on to the next page."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages = _read_pages(pdf)
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise InputError("needs a password" if locked else "damaged, or not a PDF") from None
    if not any(pages):
        raise InputError("a PDF with no text, such as a scan; run OCR on it first")
    return Cluster((Document("\n".join(_without_margins(pages)), name),))


def _read_pages(pdf: pypdfium2.PdfDocument) -> list[list[str]]:
    pages, size = [], 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as layer:
            text = _LINE_END_HYPHEN.sub("", layer.get_text_bounded())
        size += len(text)
        check_size(size, "one file")
        pages.append([line.strip() for line in text.splitlines() if line.strip()])
    return pages


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A running head is a line at the edge of many pages that differs only in its numbers."""
    edges = Counter(
        shape
        for page in pages
        for shape in {_NUMBER.sub("0", line) for line in page[:_MARGIN] + page[-_MARGIN:]}
    )
    many = max(2, len(pages) / 3)  # odd and even pages may have a head each

    def is_furniture(line: str) -> bool:
        repeats = edges[_NUMBER.sub("0", line)] >= many and not line.endswith((".", "?", "!"))
        return repeats or _PAGE_NUMBER.fullmatch(line) is not None

    return [
        line
        for page in pages
        for i, line in enumerate(page)
        if _MARGIN <= i < len(page) - _MARGIN or not is_furniture(line)
    ]
