"""Small data sets, and tokenizers that stand in for crashes."""

import json
import os
import random
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import cloudpickle

# Workers cannot import the tests.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

WORDS = "harbour storm wall boat council ferry market crane river stone bridge tide".split()  # noqa: SIM905


def make_records(n):
    rng = random.Random(0)

    def text():
        return " ".join(f"The {' '.join(rng.choices(WORDS, k=7))} was there." for _ in range(4))

    return [{"id": f"c{i}", "documents": [text(), text()]} for i in range(n)]


def write_lines(path, records):
    path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@dataclass(frozen=True)
class Crash:
    """A tokenizer that kills its process at the word "poison", as long as the fuse file exists."""

    fuse: Path
    once: bool = False

    def __call__(self, text):
        if "poison" in text and self.fuse.exists():
            if self.once:
                self.fuse.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return text.lower().split()
