"""The article in an HTML page, without its menus, comments, tables and code."""

import warnings
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.dates import date_if_clear
from fasttopic.corpus.decoding import decode
from fasttopic.errors import InputError

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for downloads, which are never made
    import trafilatura

#: libxml2 drops everything from the first element that lies deeper.
MAX_NESTING = 255

_BLOCKS = {"p", "head", "item", "list", "quote", "div", "cell"}
# On a short page trafilatura falls back to all the text there is, so the sure cases go first.
_NEVER_PROSE = "//nav | //footer | //aside | //pre | //figcaption | //table[.//th][not(.//table)]"


def parse(name: str, data: bytes, encoding: str | None) -> Cluster:
    """Read a page. Its title is its first <h1>, or else its <title>."""
    page = _parse_page(decode(data, encoding))
    headline = " ".join(page.xpath("string((//article//h1 | //main//h1)[1])").split())
    title = headline or " ".join(
        (page.xpath("string(//h1)") or page.findtext(".//title") or "").split()
    )
    date = page.xpath("string(//meta[@property='article:published_time' or @name='date']/@content)")
    for element in page.xpath(_NEVER_PROSE):
        element.drop_tree()

    article: Any = trafilatura.bare_extraction(page, include_comments=False, include_tables=False)
    text = "".join(_pieces(article.body)) if article else ""
    blocks = [block for line in text.split("\n") if (block := " ".join(line.split()))]
    prose = "\n\n".join(block for block in blocks if block != title)
    return Cluster((Document(prose, name, title, date_if_clear(date)),))


def _parse_page(text: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        # Line breaks in the source mean nothing; from here on, one ends a block.
        page = html.document_fromstring(" ".join(text.split()).encode(), parser)
    except etree.ParserError:
        raise InputError("holds no text") from None
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError(f"elements nest deeper than the limit of {MAX_NESTING}, or one has 10 MB")
    for block in page.iter("p", "div", "li", "td", "h1", "h2", "h3", "h4", "h5", "h6"):
        block.tail = f"\n{block.tail or ''}"
    return page


def _pieces(body: Any) -> Iterator[str]:
    for event, element in etree.iterwalk(body, events=("start", "end")):
        yield "\n" if element.tag in _BLOCKS else " " if element.tag == "lb" else ""
        yield (element.text if event == "start" else element.tail) or ""
