import json

import pytest
from click.testing import CliRunner

import fasttopic as ft
from fasttopic.cli import cli
from fasttopic.summarizers.catalogue import METHODS

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4


def run(*arguments, **options):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)


def test_text_and_json_match_the_library(examples):
    folder = examples / "harbour"
    options = ["--query", "salt marsh", "--words", 60, "--method", "plsa", "--set", "n_topics=8"]
    summary = ft.summarize(folder, "salt marsh", words=60, method="plsa", n_topics=8)
    assert run("summarize", folder, *options).stdout == summary.text + "\n"
    record = json.loads(run("summarize", folder, *options, "--format", "json").stdout)
    assert record == summary.to_record()


def test_standard_input_is_a_document():
    assert run("summarize", "-", input="The wall fell.").stdout == "The wall fell.\n"


def test_explain_adds_reasons_to_text_and_json(examples):
    assert "concepts:" in run("summarize", examples / "harbour", "--explain").stdout
    record = run("summarize", examples / "harbour", "--explain", "--format", "json").stdout
    assert json.loads(record)["sentences"][0]["why"]["concepts"]


@pytest.mark.parametrize("content", [None, b"", b" \n", b"***", PICTURE])
def test_unusable_input_gets_one_line_that_names_the_file(tmp_path, content):
    path = tmp_path / "input.txt"
    if content is not None:
        path.write_bytes(content)
    result = run("summarize", path)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert "input.txt" in line


def test_warnings_go_to_standard_error(tmp_path):
    (tmp_path / "a.txt").write_text("The wall fell.")
    (tmp_path / "b.png").write_bytes(PICTURE)
    result = run("summarize", tmp_path, "--query", "zebra")
    assert (result.exit_code, result.stdout) == (0, "The wall fell.\n")
    assert "b.png" in result.stderr
    assert "Warning: the query shares no word" in result.stderr


def test_set_takes_lists_and_refuses_what_is_no_assignment():
    result = run("summarize", "-", "--set", "stop_words=a,7", "--format", "json", input="A wall.")
    assert json.loads(result.stdout)["settings"]["text"]["stop_words"] == ["7", "a"]
    assert run("summarize", "-", "--set", "swaps", input="A wall.").exit_code == 2


def test_methods_lists_every_method_with_its_options():
    listing = run("methods").stdout
    assert all(f"{name} (" in listing for name in METHODS)
    assert "similarity=js" in listing


def test_tune_writes_weights_for_summarize_and_overwrites_only_when_asked(examples, tmp_path):
    weights = tmp_path / "weights.json"
    tune = ["tune", examples / "clusters.jsonl", "--words", 50, "--output", weights]
    assert "cross-validated" in run(*tune, "--folds", 2).stderr
    assert run("summarize", examples / "harbour", "--set", f"weights={weights}").exit_code == 0
    assert "--overwrite" in run(*tune).stderr
    assert run(*tune, "--overwrite").exit_code == 0
