"""The manual's examples run, its links lead somewhere, and the README's output is real."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from fasttopic.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run(page, examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    names = {"__name__": "example"}
    for kind, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        elif kind == "console":
            command, _, output = code.partition("\n")
            assert CliRunner().invoke(cli, shlex.split(command)[2:]).stdout == output
        elif kind == "sh":
            for command in re.findall(r"^fasttopic (.*examples/[^>#\n]*)", code, re.M):
                assert CliRunner().invoke(cli, shlex.split(command)).exit_code == 0, command


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
