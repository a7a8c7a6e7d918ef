"""The SGML of NIST's newswire documents, topics and summaries.

These files have no DTD, leave tags open and hold bare "&" and "<", so XML parsers refuse them.
No pattern here scans past its element's end twice, which keeps broken files linear too.
"""

import datetime
import functools
import html
import re
from contextlib import suppress

from fasttopic.corpus.cluster import Document

_START = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?(?:<DOCSTREAM>\s*)?<DOC[\s>]", re.I)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--[^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,8};")
_ID = re.compile(r"""\bid\s*=\s*["']?([^\s"']+)""", re.I)
_PARAGRAPH_TAG = re.compile(r"</?P>", re.I)
# A blank or indented line starts a paragraph. The San Jose Mercury News has ";" and an indent.
_INDENT = re.compile(r"\n[ \t\n]|;    ")
# The Financial Times puts the date before a headline, the Wall Street Journal a byline after it.
_AROUND_HEADLINE = re.compile(r"^FT \d\d \w{3} \d\d / | ---.*")
# Where each source's document numbers hold the date: APW19990707.0181, AP880911-0016, LA102089-0177
_NUMBER_DATES = (
    re.compile(r"[A-Z_]+(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)\.", re.I),
    re.compile(r"(?:AP|WSJ)(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)-"),
    re.compile(r"LA(?P<m>\d\d)(?P<d>\d\d)(?P<y>\d\d)-"),
)
_FIELD_DATES = (
    re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)"),
    re.compile(r"(?P<m>\d\d)/(?P<d>\d\d)/(?P<y>\d{4}|\d\d)"),
    re.compile(r"(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)\b"),
    re.compile(r"(?P<d>\d\d?) (?P<m>[A-Za-z]{3})[a-z]* (?P<y>\d{4})"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def is_sgml(text: str) -> bool:
    """Whether `text` opens as a NIST document does."""
    return _START.match(text) is not None


def parse_documents(text: str, name: str) -> list[Document]:
    """Read each <DOC>. `name` is the id of those that have no number."""
    documents = []
    for attributes, body in elements("DOC", text):
        number = first_text("DOCNO", body) or id_of(attributes) or name
        prose = "\n\n".join(_prose(part) for _, part in elements("LEADPARA|LP|TEXT", body))
        title = _AROUND_HEADLINE.sub("", first_text("HEADLINE|HEAD|HL|TI", body))
        documents.append(Document(prose.strip(), number, title, _date(number, body)))
    return documents


def parse_topics(text: str) -> dict[str, tuple[str, str]]:
    """Map each topic's number to its title and narrative, from DUC's SGML or TAC's XML."""
    return {
        first_text("num", body) or id_of(attributes): (
            first_text("title", body),
            first_text("narr|narrative", body),
        )
        for attributes, body in elements("topic", text)
    }


def parse_summary(text: str) -> str:
    """Read a DUC 2002 <SUM>: an extract comes a sentence a line, an abstract as it was typed."""
    if sentences := elements("s", text):
        return "\n".join(plain(sentence) for _, sentence in sentences)
    return "\n".join(filter(None, map(plain, _TAG.sub("", text).split("\n"))))


def elements(names: str, text: str) -> list[tuple[str, str]]:
    """The attributes and content of each element called one of `names`, as in "HEAD|HL"."""
    return [(attributes, content) for _, attributes, content in _element(names).findall(text)]


def first_text(names: str, text: str) -> str:
    """The plain text of the first element called one of `names`, or ""."""
    match = _element(names).search(text)
    return plain(match[3]) if match else ""


def id_of(attributes: str) -> str:
    """The value of the id attribute, or ""."""
    match = _ID.search(attributes)
    return match[1] if match else ""


def plain(markup: str) -> str:
    """Drop tags, resolve entities and join the lines."""
    return " ".join(_ENTITY.sub(_resolve, _TAG.sub(" ", markup)).split())


@functools.cache
def _element(names: str) -> re.Pattern[str]:
    return re.compile(rf"<({names})(\s[^<>]*)?>((?:[^<]++|<(?!/\1>))*+)", re.I)


def _resolve(entity: re.Match[str]) -> str:
    """Entities that HTML lacks, such as &QL; and &Cx1f;, are typesetting codes."""
    resolved = html.unescape(entity[0])
    return " " if len(resolved) > 2 else resolved


def _prose(markup: str) -> str:
    markup = _element("ANNOTATION|TABLE").sub("", markup)
    paragraphs = _PARAGRAPH_TAG.split(markup)
    if len(paragraphs) == 1:
        paragraphs = _INDENT.split(markup)
    return "\n\n".join(text for part in paragraphs if not part.isspace() and (text := plain(part)))


def _date(number: str, body: str) -> datetime.date | None:
    return _match_date(_NUMBER_DATES, number) or _match_date(
        _FIELD_DATES, first_text("DATE_TIME|DATETIME|DATE|DATE1|PUBDATE", body)
    )


def _match_date(patterns: tuple[re.Pattern[str], ...], text: str) -> datetime.date | None:
    for pattern in patterns:
        if match := pattern.match(text):
            with suppress(ValueError):
                year = int(match["y"]) + (1900 if len(match["y"]) == 2 else 0)
                month = match["m"].lower()
                number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
                return datetime.date(year, number, int(match["d"]))
    return None
