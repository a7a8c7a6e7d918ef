"""Choosing the reader for one file."""

from fasttopic.corpus import sgml
from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import decode, suffix_of
from fasttopic.errors import InputError


def parse_file(name: str, data: bytes, encoding: str | None) -> Cluster:
    """Read the documents in one file, whose format its name or its first characters tell."""
    text = decode(data, encoding)
    if suffix_of(name) in (".md", ".markdown"):
        from fasttopic.corpus.markdown import parse_markdown

        documents = [parse_markdown(text, name)]
    elif sgml.is_sgml(text):
        documents = sgml.parse_documents(text, name)
    else:
        documents = [Document(text, name)]
    if not any(document.text.strip() for document in documents):
        raise InputError("holds no text")
    return Cluster(tuple(documents))
