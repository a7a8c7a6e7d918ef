"""The prose of a Markdown file."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.dates import date_if_clear
from fasttopic.corpus.decoding import decode
from fasttopic.corpus.sgml import plain
from fasttopic.errors import InputError

MAX_NESTING = 100

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=](.*)", re.M)
# Common extensions that CommonMark leaves in the text: task boxes, alerts and footnote marks.
_EXTENSIONS = re.compile(r"^\[(?:[ xX]|![A-Z]+)\]\s|\[\^[\w-]{1,40}\]:?")
_HIDDEN_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|table)\b.*?(?:</\1>|\Z)", re.I | re.S
)
_HTML_BREAK = re.compile(r"</?(?:p|div|li|h[1-6]|summary|br)\b[^<>]*>", re.I)


def parse(name: str, data: bytes, encoding: str | None) -> Cluster:
    """Keep paragraphs, headings and list items; drop front matter, code, tables and pictures."""
    text = decode(data, encoding)
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip(" \t\"'") for key, value in _FIELD.findall(front[2])}
        text = text[front.end() :] if fields else text
    title = fields.get("title")

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(
        ["table", "strikethrough"]
    )
    tokens = parser.parse(text)
    blocks: list[str] = []
    for opening, token in zip([None, *tokens], tokens, strict=False):
        if token.level >= MAX_NESTING - 1:  # the parser drops whatever lies deeper
            raise InputError(f"lists and quotes nest deeper than the limit of {MAX_NESTING}")
        if token.type == "html_block":
            blocks += map(plain, _HTML_BREAK.split(_HIDDEN_HTML.sub("", token.content)))
        elif token.type == "inline" and opening and opening.tag not in ("th", "td"):
            block = _EXTENSIONS.sub("", "".join(map(_inline_text, token.children or []))).strip()
            if opening.tag == "h1" and not any(blocks) and title in (None, block):
                title = block
            else:
                blocks.append(block)
    prose = "\n\n".join(filter(None, blocks)) or title or ""
    return Cluster((Document(prose, name, title, date_if_clear(fields.get("date"))),))


def _inline_text(token: Token) -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    is_break = token.type in ("softbreak", "hardbreak") or _HTML_BREAK.match(token.content)
    return "\n" if is_break else ""
