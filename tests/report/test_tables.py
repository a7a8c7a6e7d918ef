import csv
import io
import json

import pytest

import fasttopic as ft
from fasttopic.report import tables

NAMES = ["=1+1", "R&D_50%", "<script>", "[a]\\b", "港口", "two\nlines\x1b[2J"]


@pytest.fixture(scope="module")
def result():
    references = dict.fromkeys(NAMES, "the ferry sailed at noon")
    systems = {
        name: dict.fromkeys(NAMES, "the ferry" + " sailed" * i) for i, name in enumerate(NAMES)
    }
    return ft.evaluate(systems, references, ["rouge1"])


def test_the_terminal_table_is_aligned_and_holds_no_control_codes(result):
    lines = tables.terminal_table(result).split("\n")
    assert lines[3].split() == ["=1+1", "6", "2", "0.4000", "[0.4000,", "0.4000]"]
    assert {len(line.replace("港口", "wide")) for line in lines[1:9]} == {len(lines[1])}
    assert lines[8].startswith(r"two\nlines\x1b[2J")
    assert lines[13].split() == ["R&D_50%", "+0.2000", "(0.0312)"]
    assert lines[-1] == result.signature


@pytest.mark.parametrize(("per_cluster", "column"), [(False, "system"), (True, "cluster")])
def test_names_are_not_formulas_in_csv(result, per_cluster, column):
    rows = list(csv.DictReader(io.StringIO(tables.csv_table(result, per_cluster))))
    assert {"'=1+1", "R&D_50%"} < {row[column] for row in rows}
    assert {row["signature"] for row in rows} == {result.signature}


@pytest.mark.parametrize("per_cluster", [False, True])
def test_names_stay_text_in_latex(result, per_cluster):
    latex = tables.latex_table(result, per_cluster=per_cluster)
    for escaped in (r"R\&D\_50\%", r"\textless{}script", r"{}[a]\textbackslash{}b"):
        assert escaped in latex
    assert "R&D" not in latex


def test_names_stay_text_in_a_notebook(result):
    page = result._repr_html_()
    assert "&lt;script&gt;" in page
    assert "R&amp;D_50%" in page
    assert "<script>" not in page


def test_json_holds_exact_names_and_every_score(result):
    record = json.loads(tables.json_table(result))
    assert list(record["systems"]) == NAMES
    system = record["systems"]["R&D_50%"]
    assert system["per_cluster"]["=1+1"]["rouge1"]["recall"] == 0.6
    assert system["scores"]["rouge1"]["recall"] == pytest.approx(
        {"mean": 0.6, "low": 0.6, "high": 0.6, "difference": 0.2, "p_value": 2 / 2**6}
    )
