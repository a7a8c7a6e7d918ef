import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fasttopic.cli import cli


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cluster = {"id": 1, "documents": ["Text."], "references": ["Ferries sailed at noon."]}
    Path("data.jsonl").write_text(json.dumps(cluster))
    Path("a.jsonl").write_text('{"id": "1", "summary": "Ferry sails."}')
    Path("b.jsonl").write_text('{"id": 1, "summary": "At noon ferries sailed."}')
    Path("other.jsonl").write_text('{"id": 2, "summary": "Gulls."}')
    return lambda line: CliRunner().invoke(cli, f"evaluate --references data.jsonl {line}")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "0.5000 [0.5000, 0.5000]"),
        ("--baseline b", "-0.5000 (1.0000)"),
        ("--per-cluster --measure fmeasure", "0.66667"),
        ("--format latex", r"\begin{tabular}{lrrrrr}"),
        ("--format csv", "a,1,0,2.0,rouge1,recall,0.5,0.5,0.5,,,preset:default"),
        ("--format csv --per-cluster", "b,1,rouge1,1.0,1.0,1.0,preset:default"),
    ],
)
def test_each_format_shows_the_scores(run, options, expected):
    assert expected in run(f"a.jsonl b.jsonl {options}").stdout


def test_options_reach_the_scorer(run):
    options = "--preset duc --words 2 --no-stem --remove-stop-words --combine best --no-jackknife"
    record = json.loads(run(f"a.jsonl --format json --metrics rouge1,rougeW {options}").stdout)
    assert record["metrics"] == ["rouge1", "rougeW"]
    assert record["signature"].startswith(
        "preset:duc|stem:no|stop-words:removed|limit:2-words|references:best|jackknife:no"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("other.jsonl", "has no summary for cluster '1', and has cluster '2'"),
        ("missing.jsonl", "missing.jsonl: No such file"),
        ("data.jsonl", "data.jsonl, line 1"),
        (".", "holds no summaries"),
        ("a.jsonl --metrics bleu", "not 'bleu'"),
    ],
)
def test_bad_input_gets_one_line_and_no_table(run, arguments, cause):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert cause in line
