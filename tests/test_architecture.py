import ast
from pathlib import Path

import fasttopic

LAYERS = "errors parallel atomic kernels corpus text models summarizers evaluation batch report cli"
PACKAGE = Path(fasttopic.__file__).parent
# Results load the code that displays them, on demand.
DISPLAY = {("summarizers/summary.py", "report"), ("evaluation/results.py", "report")}


def test_imports_point_one_way():
    rank = {name: place for place, name in enumerate(LAYERS.split())}
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE)
        own = rank.get(name.parts[0].removesuffix(".py"), len(rank))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("fasttopic."):
                layer = node.module.split(".")[1]
                if rank[layer] > own:
                    upward.add((name.as_posix(), layer))
    assert upward == DISPLAY
