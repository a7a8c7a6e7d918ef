"""Documents as one corpus, whether or not their files divide them into clusters."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from fasttopic.corpus import jsonl, nist
from fasttopic.corpus.cluster import Cluster, Document, compose_accents
from fasttopic.corpus.datasets import read_dataset
from fasttopic.corpus.decoding import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    check_encoding,
    naming,
    open_bytes,
    suffix_of,
)
from fasttopic.corpus.files import read_cluster
from fasttopic.corpus.tables import TableOptions, read_groups
from fasttopic.errors import InputError

_DOCUMENT_FIELDS = ("text", "id", "title", "error")


def read_corpus(
    *paths: str, encoding: str | None = None, text_column: str | None = None
) -> Cluster:
    """As `read_cluster`, but a data set gives all its documents, without queries or references."""
    check_encoding(encoding)
    documents: list[Document] = []
    for kind, alike in groupby(paths, lambda path: _kind(path, encoding)):
        if kind == "documents":  # together, so that they are named below the folder they share
            documents += read_cluster(*alike, encoding=encoding).documents
        elif kind == "table":
            documents += (d for path in alike for d in _rows(Path(path), encoding, text_column))
        else:
            documents += (
                replace(document, id=f"{cluster.id}/{document.id}")
                for path in alike
                for cluster in read_dataset(path, encoding=encoding)
                for document in cluster.documents
            )
    return compose_accents(Cluster(tuple(documents), id=", ".join(paths)))


def _kind(name: str, encoding: str | None) -> str:
    path = Path(name)
    with naming(path):
        if name not in ("", "-") and path.is_dir():
            return "clusters" if nist.find_release(path) else "documents"
        if suffix_of(name) in JSON_SUFFIXES and path.is_file():
            with open_bytes(path) as stream:
                _, first = next(jsonl.parse_json_file(stream, encoding), (None, None))
            return "clusters" if isinstance(first, dict) and "documents" in first else "documents"
    return "table" if suffix_of(name) in TABLE_SUFFIXES else "documents"


def _rows(path: Path, encoding: str | None, text_column: str | None) -> tuple[Document, ...]:
    """A table's documents in the order of the file, so that a model's rows are the table's."""
    options = TableOptions(text_column=text_column)
    with naming(path), open_bytes(path) as stream:
        if not (groups := list(read_groups(stream, encoding, options, lone=True))):
            raise InputError("holds no text")
        rows = [
            (line, {name: cells[name] for name in _DOCUMENT_FIELDS if name in cells})
            for group in groups
            for line, cells in group.rows
        ]
        return groups[0]._replace(rows=sorted(rows, key=lambda row: row[0])).to_cluster().documents
