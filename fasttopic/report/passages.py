"""The sources of a summary, cut into paragraphs and into the runs of text that a page colours."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fasttopic.corpus.cluster import Document
from fasttopic.summarizers.summary import Sentence, Summary

_SAMPLE_CHARACTERS = 200


class Run(NamedTuple):
    """Text of one colour. `rank` is that of the summary's sentence, if it is one."""

    text: str
    topic: int | None = None
    rank: int | None = None


class Paragraph(NamedTuple):
    """Runs that follow one another, and the direction in which they are read."""

    runs: list[Run]
    direction: str


class Source(NamedTuple):
    """A document, all of whose text is in `paragraphs`, and how many sentences it gave."""

    document: Document
    paragraphs: list[Paragraph]
    n_chosen: int


class Passages:
    """Places a summary's sentences among all the cluster's, each of which has a topic."""

    def __init__(self, summary: Summary, topics: Sequence[int | None]) -> None:
        self._sentences, self._topics = summary.source, topics
        documents = self._sentences.cluster.documents
        edges = np.searchsorted(self._sentences.document, range(len(documents) + 1)).tolist()
        self._indices = {d.id: range(edges[i], edges[i + 1]) for i, d in enumerate(documents)}
        self._chosen = {self._index(sentence): sentence for sentence in summary.sentences}

    def topic_of(self, sentence: Sentence) -> int | None:
        """The topic of a sentence of the summary."""
        return self._topics[self._index(sentence)]

    def sources(self) -> Iterator[Source]:
        """Each document in turn."""
        n_chosen = Counter(sentence.document for sentence in self._chosen.values())
        for document in self._sentences.cluster.documents:
            paragraphs = [
                Paragraph(runs, direction("".join(run.text for run in runs)))
                for runs in self._paragraphs(document)
            ]
            yield Source(document, paragraphs, n_chosen[str(document.id)])

    def _index(self, sentence: Sentence) -> int:
        own = self._indices[sentence.document]
        ends = self._sentences.end[own.start : own.stop]
        return own[int(np.searchsorted(ends, sentence.start, "right"))]

    def _paragraphs(self, document: Document) -> Iterator[list[Run]]:
        sentences, text = self._sentences, document.text
        runs: list[Run] = []
        done = 0
        for index in self._indices[document.id]:
            start, end = int(sentences.start[index]), int(sentences.end[index])
            gap = text[done:start]  # spaces, a list marker, a dateline
            # The user's own sentences have no blocks, so their line breaks stand as they are.
            same_block = sentences.block[index] == sentences.block[index - 1]
            if runs and (not same_block or (document.sentences and "\n" in gap)):
                closing, _, gap = gap.rpartition("\n")
                yield [*runs, Run(closing)]
                runs = []
            runs.append(Run(gap))
            topic = self._topics[index]
            if chosen := self._chosen.get(index):  # which may be only a part, if it was cut
                runs.append(Run(text[start : chosen.start]))
                runs.append(Run(text[chosen.start : chosen.end], topic, chosen.rank))
                done = chosen.end
            else:
                runs.append(Run(text[start:end], topic))
                done = end
        yield [*runs, Run(text[done:])]


def direction(text: str) -> str:
    """HTML's `dir` by most letters, since "auto" is misled by a first word such as "BBC"."""
    sample = text[:_SAMPLE_CHARACTERS]
    if sample.isascii():
        return "ltr"
    kinds = Counter(map(unicodedata.bidirectional, sample))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
