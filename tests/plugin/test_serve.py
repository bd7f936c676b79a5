"""`memory-atlas serve` and `mkdocs serve`, each in a process of its own."""

import random
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import pytest

from memory_atlas import cli
from sites import build_site

PATIENCE = 120
OPENER = build_opener(ProxyHandler({}))
COMMANDS = {
    "memory-atlas": (["memory_atlas", "serve", "--port", "{}"], "Rebuilt the site"),
    "mkdocs": (["mkdocs", "serve", "--dev-addr", "127.0.0.1:{}"], "Detected file changes"),
}


@contextmanager
def running(repo, arguments, log):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", *(argument.format(port) for argument in arguments)]
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=repo.root,
            stderr=output,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
        )
    try:
        wait_until(lambda: "Serving on" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}/memory/notes/"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def bytes_at(url):
    try:
        with OPENER.open(url) as response:
            return response.read()
    except HTTPError as error:
        with error:
            return error.read()
    except OSError:
        return b""


def text_at(url):
    return bytes_at(url).decode()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_change_to_a_note_brings_a_rebuild_and_no_loop(repo, tmp_path, command):
    arguments, rebuilt = COMMANDS[command]
    settings = "site_name: Shop\ntheme: material\nplugins: [search, memory-atlas]\n"
    repo.commit({"mkdocs.yml": settings, "docs/index.md": "# Home\n", "AGENTS.md": "# Shop\n\nRound up.\n"})
    log = tmp_path / "log"

    with running(repo, arguments, log) as notes:
        assert "Round up." in text_at(f"{notes}AGENTS.md/")
        for path, text in {"AGENTS.md": "Round down.", "api/AGENTS.md": "A new note."}.items():
            (tmp_path / "draft").write_text(text)
            (repo.root / path).parent.mkdir(exist_ok=True)
            (tmp_path / "draft").replace(repo.root / path)
            wait_until(lambda path=path, text=text: text in text_at(f"{notes}{path}/"))
        repo.write({"build.log": "Not a note.\n"})
        time.sleep(2.5)

    # A save that lands during a scan rightly brings one more. A loop would bring several.
    assert log.read_text().count(rebuilt) in (2, 3)
    assert "Traceback" not in log.read_text()


def test_a_wrong_configuration_is_named_and_the_last_site_stays(repo, tmp_path):
    repo.commit({"AGENTS.md": "Round up.\n"})
    log = tmp_path / "log"

    with running(repo, COMMANDS["memory-atlas"][0], log) as notes:
        repo.write({"memory-atlas.toml": "exclud = []\n"})
        wait_until(lambda: "exclud" in log.read_text())
        assert "Round up." in text_at(f"{notes}AGENTS.md/")


def test_what_is_restored_clears_its_error_and_a_deleted_note_leaves_a_way_on(repo, tmp_path):
    restored = {"Makefile": "seed:\n\ttrue\nall:\n\ttrue\n", "api/tax.py": "RATE = 1\n"}
    repo.commit(restored | {"AGENTS.md": "Run `make seed`, and see `api/tax.py`.\n", "api/app.py": ""})
    repo.commit({"Makefile": "all:\n\ttrue\n", "api/tax.py": None})

    with running(repo, COMMANDS["memory-atlas"][0], tmp_path / "log") as notes:
        page = f"{notes}AGENTS.md/"
        for (path, text), rule in zip(restored.items(), ("dead-command", "dead-reference"), strict=True):
            assert rule in text_at(page)
            repo.write({path: text})
            wait_until(lambda rule=rule: "atlas-prose" in (html := text_at(page)) and rule not in html)
        (repo.root / "AGENTS.md").unlink()
        wait_until(lambda: "No page here" in text_at(page))
        assert "livereload" in text_at(page)


def test_a_shared_configuration_is_watched(repo, tmp_path):
    repo.commit({"AGENTS.md": "Round up.\n", "api/AGENTS.md": "Round down.\n"})
    shared = tmp_path / "shared.toml"
    shared.write_text("")

    with running(repo, [*COMMANDS["memory-atlas"][0], "--config", str(shared)], tmp_path / "log") as notes:
        assert "Round down." in text_at(f"{notes}api/AGENTS.md")  # By way of a redirect.
        shared.write_text('exclude = ["api/**"]\n')
        wait_until(lambda: "No page here" in text_at(f"{notes}api/AGENTS.md/"))


def test_after_each_edit_every_file_served_is_that_of_a_cold_build(repo, tmp_path, monkeypatch):
    chance, areas = random.Random(1), ["api", "web", "jobs"]
    repo.write({f"{area}/{name}.py": f"def {name}(): ...\n" for area in areas for name in ("tax", "fee")})
    repo.write({f"{area}/AGENTS.md": f"# Of {area}\n\nSee `{area}/tax.py`.\n" for area in areas})
    repo.write(
        {"AGENTS.md": "".join(f"- [{area}]({area}/AGENTS.md)\n" for area in areas) + "\n![Plan](plan.gif)\n"}
    )
    repo.commit({"plan.gif": "GIF89a"})

    def any_note():
        return chance.choice(sorted(repo.root.glob("*/AGENTS.md")))

    edits = [
        lambda: repo.write(
            {"docs/adr/0001-round.md": "# 1. Round\n\nStatus: accepted\n\nIn `api/fee.py`.\n"}
        ),
        lambda: any_note().write_text("# Fees\n\n```python\nfee()\n```\n\nSee `web/fee.py`.\n"),
        lambda: any_note().unlink(),
        lambda: (note := any_note()).rename(note.with_name("CLAUDE.md")),
        lambda: (repo.root / chance.choice(areas) / "tax.py").unlink(),
    ]
    chance.shuffle(edits)
    log = tmp_path / "log"

    with running(repo, COMMANDS["memory-atlas"][0], log) as notes:
        origin, earlier = notes.removesuffix("memory/notes/"), {}
        monkeypatch.setenv("MEMORY_ATLAS_CACHE", "off")
        for edit in edits:
            rebuilds = log.read_text().count("Rebuilt")
            edit()
            root = build_site(repo).root
            files = sorted(file for file in root.rglob("[!.]*") if file.is_file())
            chance.shuffle(files)  # No file may depend on another having been asked for.
            built = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
            wait_until(lambda rebuilds=rebuilds: log.read_text().count("Rebuilt") > rebuilds)

            assert built != earlier
            assert any(path.endswith(".gif") for path in built)
            assert [path for path in built if without_reloading(origin + quote(path)) != built[path]] == []
            assert all("No page here" in text_at(origin + quote(path)) for path in earlier.keys() - built)
            earlier = built


def without_reloading(url):
    """A file as it is served, less the script that reloads a page."""
    return re.sub(rb"(?s)<script>\s*var livereload.*?</script>", b"", bytes_at(url))


def test_a_busy_port_is_named(repo, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli.main(["serve", "--repo", str(repo.root), "--port", str(port)]) == 2

    assert f"Port {port} cannot be used" in capsys.readouterr().err
