"""The body of a Word file, without its tables, notes, headers and pictures."""

import io
import re
import zipfile
import zlib

from docx2python import docx2python
from docx2python.iterators import iter_paragraphs

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import check_size
from fasttopic.errors import InputError

# docx2python marks notes, pictures and list numbers in runs of their own, and tags links.
_MARK = re.compile(r"----.*----|----Image alt text---->.*|\t*(--|\w+\))\t", re.S)
_TAG = re.compile(r'<a href="[^"]*">|</a>|</?latex>|<span style=font-family:[^<]*</span>')


def parse(name: str, data: bytes, encoding: str | None) -> Cluster:
    """Read a .docx file. A first paragraph in the Title or Heading 1 style is its title."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than these sizes, whatever the archive holds.
            size = sum(member.file_size for member in archive.infolist())
        check_size(size, "one file")
        with docx2python(io.BytesIO(data), duplicate_merged_cells=False) as content:
            paragraphs = list(iter_paragraphs(content.body_pars))
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, RuntimeError):
        raise InputError("damaged, locked with a password, or not a Word file") from None

    outside_tables: list[tuple[str, str]] = []
    inside_tables: list[tuple[str, str]] = []
    for paragraph in paragraphs:
        runs = (_TAG.sub("", run) for run in paragraph.run_strings if not _MARK.fullmatch(run))
        if (text := "".join(runs).strip()) and not paragraph.style.startswith("TOC"):
            blocks = inside_tables if "tbl" in paragraph.lineage else outside_tables
            blocks.append((paragraph.style, text))
    blocks = outside_tables or inside_tables  # a page may be laid out as one table
    titled = len(blocks) > 1 and blocks[0][0] in ("Title", "Heading1")
    title = blocks.pop(0)[1] if titled else None
    return Cluster((Document("\n\n".join(text for _, text in blocks), name, title),))
