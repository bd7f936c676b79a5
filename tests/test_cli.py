"""The command as a whole: where it runs, and what it says when it cannot."""

import json
import os
import pkgutil
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from memory_atlas import commands
from memory_atlas.cli import COMMANDS


@pytest.fixture
def shop(repo):
    repo.commit({"AGENTS.md": "See `src/tax.py`.", "src/tax.py": "a\n", "src/cart.py": "b\n"})
    repo.commit({"src/tax.py": None})
    return repo


def refusal(done):
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    return line


def test_gives_one_result_from_a_subfolder_a_linked_worktree_and_elsewhere(shop, tmp_path):
    shop.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
    expected = shop.run("check", "--format", "json").stdout
    assert "dead-reference" in expected
    for cwd, options in (
        ("src", ()),
        (tmp_path / "linked/src", ()),
        (tmp_path, ("--repo", shop.root / "src")),
    ):
        assert shop.run("check", "--format", "json", *options, cwd=cwd).stdout == expected


def test_refuses_a_folder_that_is_in_no_repository(shop, tmp_path):
    assert "git init" in refusal(shop.run("check", cwd=tmp_path))
    assert "is not a folder" in refusal(shop.run("check", "--repo", "absent"))


@pytest.mark.parametrize(
    "arguments", ["check --repo . --repo=src", "--repo . check --repo src", "check --memory a --memory b"]
)
def test_refuses_a_second_repository(shop, arguments):
    assert "more than once" in refusal(shop.run(*arguments.split()))


@pytest.mark.parametrize("arguments", ["check build", "--repo build check"])
def test_a_path_named_like_a_command_does_not_import_it(shop, arguments):
    shop.commit({"build/make.py": "a\n"})
    done = shop.run(*arguments.split(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode in (0, 1)
    assert "memory_atlas.atlas.scan" in done.stderr
    assert " mkdocs" not in done.stderr


def test_says_that_git_is_absent(shop):
    assert "Install git" in refusal(shop.run("check", env={"PATH": ""}))


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", "HEAD:src"])
def test_refuses_an_unknown_revision(shop, revision):
    assert f"`{revision}` names no commit" in refusal(shop.run("check", f"--at={revision}"))


def test_refuses_an_unknown_option_in_one_line(shop):
    assert "--help" in refusal(shop.run("check", "--format", "yaml"))


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ("exclud = []", "did you mean `exclude`?"),
        ("exclude = 'a'", "must be a list of strings"),
        ("[rules]\ndead-refrence = 'off'", "did you mean `dead-reference`?"),
        ("[rules]\ndead-reference = 'loud'", "use one of error, hint, off, warning"),
        ("[[overrides]]\nrules = {}", "needs `paths`"),
        ("exclude = [", "is not valid TOML"),
    ],
)
def test_refuses_a_wrong_configuration(shop, config, complaint):
    shop.write({"memory-atlas.toml": config})
    assert complaint in refusal(shop.run("check"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_report_that_cannot_be_written_is_not_taken_for_findings(shop):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "memory_atlas", "check"]
        done = subprocess.run(command, cwd=shop.root, stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "free space" in line


def test_a_reader_that_stops_early_gets_no_complaint(shop):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "memory_atlas", "check"]
    done = subprocess.run(command, cwd=shop.root, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "")


def test_an_error_on_another_file_keeps_what_was_printed(tmp_path):
    program = (
        "from memory_atlas import cli; from memory_atlas.commands import demo\n"
        "demo.run = lambda options: print('Wrote one file') or open(options.repo / 'absent')\n"
        "raise SystemExit(cli.main(['demo', 'shop']))"
    )
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=buffered, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "Wrote one file\n")
    assert "cannot be read or written" in done.stderr


def test_help_lists_every_command_once_under_its_use_and_imports_none(repo):
    done = repo.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1", "COLUMNS": "80"})
    assert re.findall(r"^(\w.*):$", done.stdout, re.MULTILINE)[:3] == ["Browse", "Publish from CI", "Review"]
    modules = {module.name for module in pkgutil.iter_modules(commands.__path__)} - {"common"}
    assert sorted(re.findall(r"^  (\w+)  ", done.stdout, re.MULTILINE)) == sorted(modules)
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "memory_atlas.atlas" not in done.stderr


def test_checks_a_repository_with_no_commits(repo):
    report = json.loads(repo.run("check", "--format", "json").stdout)
    assert (report["commit"], [finding["rule"] for finding in report["findings"]]) == (None, ["missing-note"])


def test_check_imports_no_mkdocs(shop):
    imports = shop.run("check", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "memory_atlas" in modules
    assert modules.isdisjoint({"mkdocs", "material", "jinja2", "mcp"})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_repo_and_memory(repo, command):
    done = repo.run(command, "--help")
    assert (done.returncode, "--repo DIR" in done.stdout, "--memory DIR" in done.stdout) == (0, True, True)


def test_long_work_shows_progress_on_a_terminal_and_wipes_it():
    work = "from memory_atlas.text.progress import progress\nwith progress('Reading'): input()"
    terminal, other_end = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [sys.executable, "-c", work], stdin=subprocess.PIPE, stderr=other_end, env=environment
    ) as job:
        shown = b""
        while b"Reading (" not in shown:
            shown += os.read(terminal, 1024)
        job.communicate(b"\n")
    os.write(other_end, b"end")
    while not shown.endswith(b"end"):
        shown += os.read(terminal, 1024)
    assert shown.endswith(b"\r\x1b[Kend")
