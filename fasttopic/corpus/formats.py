"""Choosing the reader for one file. Each reader's libraries load when it is first needed."""

import io
import pkgutil
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from fasttopic.corpus import jsonl, sgml
from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import JSON_SUFFIXES, TABLE_SUFFIXES, decode, naming, suffix_of
from fasttopic.errors import InputError, import_extra

#: Takes a file's name, its bytes and the user's encoding.
FileParser = Callable[[str, bytes, str | None], Cluster]

_MARKDOWN = (".md", ".markdown", ".mdown", ".rmd", ".qmd")
# Each format of the extra: the module here that reads it, and its name for users.
_WEB_PAGE = ("web", "HTML")
_PDF = ("pdf", "PDF")
_WORD = ("word", "a Word file")
_EXTRAS = {".html": _WEB_PAGE, ".htm": _WEB_PAGE, ".xhtml": _WEB_PAGE, ".pdf": _PDF, ".docx": _WORD}

# Known by name, either because they may be huge or because they would pass for text.
_MEDIA = re.compile(r"\.(png|jpe?g|gif|webp|heic|tiff?|bmp|svg|eps|mp[34]|m4a|wav|mov|avi|mkv|zip)")
_PROGRAMS = re.compile(r"\.(css|js|py|ipynb)")
_UNREAD = re.compile(r"\.(doc|rtf|odt|pages|xlsx?|ods|pptx?|epub)")

_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^<>]*>\s*)?<(!doctype html|html[\s>])", re.I)
_JSON_START = re.compile(r'\s*\{\s*"\w+"\s*:')


def check_suffix(name: str) -> None:
    """Refuse a file whose name shows that no reader will find prose in it."""
    suffix = suffix_of(name)
    if _MEDIA.fullmatch(suffix):
        raise InputError("not a text file")
    if _PROGRAMS.fullmatch(suffix):
        raise InputError("program code, not prose")
    if _UNREAD.fullmatch(suffix):
        raise InputError(f"{suffix} files are not read; save it as text, CSV, PDF or .docx")


def choose_parser(name: str, data: bytes) -> FileParser:
    """Tell the format by the file's suffix, or else by how it begins."""
    suffix = suffix_of(name)
    if suffix in _MARKDOWN:
        return pkgutil.resolve_name("fasttopic.corpus.markdown:parse")
    if suffix in JSON_SUFFIXES:
        return _parse_json
    if suffix in TABLE_SUFFIXES:
        return _parse_table
    by_content = _PDF if data.startswith(b"%PDF-") else _HTML_START.match(data) and _WEB_PAGE
    if extra := _EXTRAS.get(suffix) or by_content:
        module, description = extra
        return import_extra(f"fasttopic.corpus.{module}", "formats", f"reading {description}").parse
    return _parse_text


def _parse_text(name: str, data: bytes, encoding: str | None) -> Cluster:
    text = decode(data, encoding)
    if sgml.is_sgml(text):
        return Cluster(tuple(sgml.parse_documents(text, name)))
    if not suffix_of(name) and _JSON_START.match(text):  # as from a pipe
        return _parse_json(name, data, encoding)
    if suffix_of(name) in (".xml", ".sgml") and "</" in text:
        raise InputError("markup without NIST's <DOC> elements is not read")
    return Cluster((Document(text, name),))


def _parse_json(name: str, data: bytes, encoding: str | None) -> Cluster:
    """One cluster, or its documents alone, a line or item each."""
    documents = []
    items = list(jsonl.parse_json_file(io.BytesIO(data), encoding))
    for position, (place, value) in enumerate(items):
        if isinstance(value, dict) and "documents" in value:
            if len(items) > 1:
                raise _several_clusters()
            return jsonl.cluster_from_json(value)
        with naming(place):
            if isinstance(value, InputError):
                raise value
            document = jsonl.document_from_json(value)
        alone = name if len(items) == 1 else str(position)
        documents.append(replace(document, id=document.id or alone))
    if not documents:
        raise InputError("holds no text")
    return Cluster(tuple(documents))


def _parse_table(name: str, data: bytes, encoding: str | None) -> Cluster:
    from fasttopic.corpus.tables import TableOptions, read_groups

    groups = read_groups(io.BytesIO(data), encoding, TableOptions(), lone=True)
    clusters = [group.to_cluster() for group in islice(groups, 2)]
    if len(clusters) != 1:
        raise _several_clusters() if clusters else InputError("holds no text")
    return clusters[0]


def _several_clusters() -> InputError:
    return InputError("holds several clusters; summarize them with `fasttopic batch` or run_batch")
