import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import fasttopic as ft
from fasttopic.cli import cli

EXAMPLES = Path(__file__).parents[2] / "examples"
HARBOUR = EXAMPLES / "harbour"


def run(*arguments, stdin=None):
    return CliRunner().invoke(cli, ["topics", *map(str, arguments)], stdin, catch_exceptions=False)


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_the_saved_model_has_the_printed_topics_and_reads_new_text(tmp_path, model):
    result = run(HARBOUR, "-k", 3, "--words", 4, "--model", model, "-o", tmp_path / "model")
    saved = ft.load_model(tmp_path / "model")
    printed = re.findall(r"Topic (\d) \((.*)%\): (.*)\n    \S.* \[.*\.md\]", result.stdout)
    assert type(saved).__name__ == model.upper()
    assert [words.split(", ") for *_, words in sorted(printed)] == saved.top_words(n_words=4)
    assert sum(float(share) for _, share, _ in printed) == pytest.approx(100, abs=0.2)
    assert saved.transform(saved.vocabulary_.count(["The sea wall"])).shape == (1, 3)


def test_one_file_gives_the_same_topics_as_its_text_on_standard_input(tmp_path):
    text = ft.read_cluster(HARBOUR).documents[0].text
    (tmp_path / "stdin").write_text(text, "utf-8")
    assert run(tmp_path / "stdin").stdout == run("-", stdin=text).stdout != ""


def test_a_data_set_is_one_corpus():
    path = EXAMPLES / "clusters.jsonl"
    n_documents = sum(len(cluster.documents) for cluster in ft.read_dataset(path))
    assert f"documents: {n_documents};" in run(path, "-k", 4).stderr


def test_a_file_is_replaced_only_when_asked(tmp_path):
    output = tmp_path / "model"
    output.write_text("precious")
    refused = run(HARBOUR, "-o", output)
    assert (refused.exit_code, refused.stdout, output.read_text()) == (1, "", "precious")
    assert "--overwrite" in refused.stderr
    assert run(HARBOUR, "-o", output, "--overwrite").exit_code == 0
    assert ft.load_model(output).vocabulary_ is not None


def test_a_file_that_appears_during_the_fit_is_kept_and_the_topics_are_shown(tmp_path, monkeypatch):
    output, fit = tmp_path / "model", ft.PLSA.fit

    def fit_while_another_writes(*arguments, **options):
        output.write_text("precious")
        return fit(*arguments, **options)

    monkeypatch.setattr(ft.PLSA, "fit", fit_while_another_writes)
    result = run(HARBOUR, "-o", output)
    assert (result.exit_code, output.read_text()) == (1, "precious")
    assert result.stdout.startswith("Topic")


def test_set_reaches_the_model_and_the_text_pass(tmp_path):
    run(HARBOUR, "--set", "max_iter=7", "--set", "stemmer=none", "--seed", 5, "-o", tmp_path / "m")
    saved = ft.load_model(tmp_path / "m")
    assert (saved.n_iter_, saved.seed_, saved.vocabulary_.options.stemmer) == (7, 5, "none")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt"),
        ([HARBOUR, "-k", 0], "n_topics"),
        ([HARBOUR, "--set", "colour=red"], "colour"),
        ([HARBOUR, "--set", "documents=1"], "documents"),
        ([HARBOUR, "-o", "missing/model"], "missing/model"),
        ([HARBOUR, "-o", ".", "--overwrite"], "regular file"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
