"""The table of methods and the names of shared choices. It imports nothing, so `--help` is fast."""

import pkgutil
from typing import TYPE_CHECKING

from fasttopic.errors import check_choice

if TYPE_CHECKING:
    from fasttopic.summarizers.method import Method

#: Each method's class, named rather than imported so that only the one in use is loaded.
METHODS = {
    "coverage": "summarizers.coverage.method:Coverage",
    "plsa": "summarizers.plsa:PLSASummarizer",
    "lsi": "summarizers.lsi:LSISummarizer",
    "lda-inference": "summarizers.lda:LDAInference",
    "lda-partial": "summarizers.lda:LDAPartial",
    "lda-full": "summarizers.lda:LDAFull",
    "lead": "summarizers.lead:Lead",
    "lexrank": "summarizers.lexrank:LexRank",
    "textrank": "summarizers.textrank:TextRank",
    "sumbasic": "summarizers.sumbasic:SumBasic",
    "klsum": "summarizers.klsum:KLSum",
    "random": "summarizers.random:Random",
    "oracle": "evaluation.oracle:Oracle",
}
DEFAULT_METHOD = "coverage"
DEFAULT_WORDS = 250
OVERFLOW_RULES = ("skip", "cut", "finish")
ORDERS = ("reading", "rank")


def load_method(name: str) -> "type[Method]":
    """The class of the method with this name."""
    check_choice("method", name, METHODS)
    return pkgutil.resolve_name(f"fasttopic.{METHODS[name]}")
