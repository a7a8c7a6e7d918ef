"""Check the `duc` preset against every per-evaluation line of NIST's own ROUGE-1.5.5 output.

    python benchmarks/nist_parity.py DUC_FOLDER

Every `rougejk.m.out` under the folder is checked (DUC 2006 and 2007 have one each). The exit status
is 1 if any recall, precision or F differs in its five decimals.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import fasttopic as ft

METRICS = {
    **{f"ROUGE-{n}": f"rouge{n}" for n in range(1, 5)},
    "ROUGE-L": "rougeLsum",
    "ROUGE-W-1.2": "rougeW1.2",
    "ROUGE-SU4": "rougeSU4",
}
LINE = re.compile(r"^\S+ (\S+) Eval (\S+) R:(\S+) P:(\S+) F:(\S+)$", re.MULTILINE)


def score_evaluations(folder):
    """Our scores for each peer of each evaluation that NIST's rougejk.in lists."""

    def read(kind, element):
        # The script reads bytes, and only ASCII ones make up its tokens.
        return (folder / kind / element.text.strip()).read_bytes().decode("latin-1")

    names, summaries, references = [], [], []
    for evaluation in ElementTree.parse(folder / "rougejk.in").iter("EVAL"):
        models = [read("models", model) for model in evaluation.iter("M")]
        for peer in evaluation.iter("P"):
            names.append(f"{evaluation.get('ID')}.{peer.get('ID')}")
            summaries.append(read("peers", peer))
            references.append(models)
    scores = ft.rouge_many(summaries, references, METRICS.values(), preset="duc")
    return dict(zip(names, scores, strict=True))


def check(output):
    """Print how many lines of each metric match, and return whether all do."""
    ours = score_evaluations(output.parent)
    lines, matches = Counter(), Counter()
    for metric, name, *printed in LINE.findall(output.read_text("ascii")):
        score = ours[name][METRICS[metric]]
        lines[metric] += 1
        matches[metric] += printed == [
            f"{value:.5f}" for value in (score.recall, score.precision, score.fmeasure)
        ]
    print(output)
    for metric in METRICS:
        print(f"  {metric:<12} {matches[metric]:,} of {lines[metric]:,} lines match")
    return bool(lines) and matches == lines


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("duc", type=Path, help="folder that holds NIST's releases")
    folder = parser.parse_args().duc
    outputs = sorted(folder.rglob("rougejk.m.out"))
    if not outputs:
        parser.error(f"{folder} holds no rougejk.m.out")
    verdicts = [check(output) for output in outputs]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
