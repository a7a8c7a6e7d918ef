"""The result of summarizing, and the record that stores it."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fasttopic.text.sentences import Sentences

RECORD_FORMAT = 1


@dataclass(frozen=True)
class Sentence:
    """A sentence of a summary.

    Attributes:
        text: `document.text[start:end]`, with its whitespace collapsed.
        document: The id of its document.
        score: What the method gave it when it was chosen.
        rank: 1 for the first sentence chosen.
        why: The method's reasons, such as concepts, topics and relevance.
    """

    text: str
    document: str
    start: int
    end: int
    score: float
    rank: int
    why: Mapping[str, Any] = field(repr=False, hash=False)


@dataclass(frozen=True)
class Summary:
    """An extractive summary.

    Attributes:
        settings: The version and the options as asked; under "resolved", what was settled on.
        warnings: What the user should know, such as that the query matched nothing.
        source: Every sentence of the cluster, which is `source.cluster`.
    """

    sentences: tuple[Sentence, ...]
    settings: dict[str, Any] = field(repr=False, hash=False)
    warnings: tuple[str, ...]
    source: Sentences = field(repr=False, compare=False)

    @property
    def text(self) -> str:
        """The summary, one sentence a line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text

    def explain(self) -> str:
        """Each sentence with its source, rank and score, and why it was chosen."""
        return "\n\n".join(map(_explain, self.sentences))

    def to_record(self, *, explain: bool = False) -> dict[str, Any]:
        """The versioned JSON record that `batch` writes and `evaluate` reads."""
        sentences = [
            {name: value for name, value in vars(sentence).items() if explain or name != "why"}
            for sentence in self.sentences
        ]
        return {
            "format": RECORD_FORMAT,
            "id": self.source.cluster.id,
            "summary": self.text,
            "sentences": sentences,
            "settings": self.settings,
            **({"warnings": list(self.warnings)} if self.warnings else {}),
        }

    def _repr_html_(self) -> str:
        from fasttopic.report.page import summary_fragment

        return summary_fragment(self)


def _explain(sentence: Sentence) -> str:
    facts = {
        "source": f"{sentence.document}, characters {sentence.start} to {sentence.end}",
        "rank": f"{sentence.rank}, with score {sentence.score:.3g}",
        **sentence.why,
    }
    lines = "\n".join(f"{name}: {_describe(value)}" for name, value in facts.items())
    return f"{sentence.text}\n{textwrap.indent(lines, '    ')}"


def _describe(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} ({_describe(item)})" for name, item in value.items())
    return f"{value:.2f}" if isinstance(value, float) else str(value)
