"""Reads HTML back, as a tree to search."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

_VOID = ("meta", "input")


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, dict(attrs))
        if tag in _VOID:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def parse(html):
    reader = _Reader()
    reader.feed(html.strip())
    return reader.tree.close()


def text_of(element):
    return " ".join("".join(element.itertext()).split())
