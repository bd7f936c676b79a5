"""The real command, driven over stdio by the SDK's own client."""

import json
import os
import re
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from memory_atlas import cli
from memory_atlas.edits.demo.repository import write_demo
from memory_atlas.edits.init.registration import plan_registration
from repos import Repo

TOKEN = "ghp_" + "k7Qm2Zx9Lw4Rt8Vb1Nc6Hj3Fd5Gs0PyAeUo2"


class Session:
    def __init__(self, repo, portal, client):
        self.repo, self.portal, self.client = repo, portal, client

    def call(self, tool, **arguments):
        return self.portal.call(partial(self.client.call_tool, tool, arguments))

    def data(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content


@contextmanager
def connected(repo, arguments, cwd, **options):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "memory_atlas", *arguments], cwd=cwd, env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(command, read_timeout_seconds=120, **options)) as client,
    ):
        yield Session(repo, portal, client)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    repo = Repo(write_demo(tmp_path_factory.mktemp("served") / "shop"))
    with connected(repo, ["mcp"], repo.root / "web") as session:
        yield session


def test_an_editors_entry_works_from_any_folder_and_with_the_older_handshake(repo, tmp_path):
    repo.commit({"AGENTS.md": "Pears."})
    (edit,) = plan_registration(repo.root, ["vscode"])
    arguments = json.loads(edit.after)["servers"]["memory-atlas"]["args"]
    arguments = [word.replace("${workspaceFolder}", str(repo.root)) for word in arguments]
    with connected(repo, arguments, tmp_path, mode="legacy") as session:
        assert session.data("context", paths=["a.py"])["notes"][0]["text"] == "Pears."


def test_the_manual_gives_each_tools_arguments_and_defaults(session):
    manual = (Path(__file__).parents[2] / "docs/ask.md").read_text(encoding="utf-8")
    for tool in session.portal.call(session.client.list_tools).tools:
        cell = re.search(rf"^\| `{tool.name}` \| (.*?) \|", manual, re.MULTILINE)[1]
        assert re.findall("`(.*?)`", cell) == [
            f"{name}={json.dumps(field['default'])}" if "default" in field else name
            for name, field in tool.input_schema["properties"].items()
        ]


def test_every_tool_is_typed_and_read_only(session):
    tools = session.portal.call(session.client.list_tools).tools
    assert sorted(tool.name for tool in tools) == [
        "audit",
        "check",
        "context",
        "explain",
        "neighbours",
        "read",
        "search",
    ]
    for tool in tools:
        assert tool.annotations.read_only_hint
        assert tool.output_schema["properties"]
        assert all(field["description"] for field in tool.input_schema["properties"].values())


def test_every_tool_answers_and_writes_nothing(session):
    before = session.repo.git("status", "--porcelain", "--ignored")
    context = session.call("context", paths=["server/billing/vat.py"])
    assert context.structured_content["notes"][0]["state"] == "stale"
    assert "## server/billing/AGENTS.md (instructions, STALE)" in context.content[0].text
    assert session.data("search", words="redis stream")["hits"][0]["id"].endswith("stream-order-events.md")
    assert (
        session.data("check", paths=["server/billing/AGENTS.md"])["findings"][0]["rule"] == "dead-reference"
    )
    assert session.data("check")["total"] > 5
    (codex,) = session.data("explain", path="web/src/main.tsx", agent="codex", cwd="web")["agents"]
    assert [file["path"] for file in codex["files"]] == ["AGENTS.md", "web/AGENTS.md"]
    neighbours = session.data("neighbours", node="docs/adr/0004-queue-order-events.md")["neighbours"]
    assert {other["direction"] for other in neighbours if other["link"] == "supersedes"} == {"in", "out"}
    assert session.repo.git("status", "--porcelain", "--ignored") == before


def test_a_packet_or_a_note_keeps_within_its_budget_in_both_forms(session):
    packet = session.call("context", paths=["."], budget=900)
    note = session.call("read", note="AGENTS.md", budget=220)
    for result, budget in ((packet, 900), (note, 220)):
        assert result.structured_content["notes"][0]["text"]
        assert len(json.dumps(result.structured_content, ensure_ascii=False).encode()) <= budget * 4
        assert len(result.content[0].text.encode()) <= budget * 4
    cut_at = note.structured_content["notes"][0]["cut_at"]
    assert session.data("read", note="AGENTS.md", start=cut_at)["notes"][0]["lines"][0][0] >= cut_at
    lacking = session.data("context", paths=["web/src/main.tsx"], agent="codex", task="order events")
    assert {"id": "AGENTS.md", "why": "Codex loads it."} in [
        {"id": item["id"], "why": item["why"]} for item in lacking["left_out"]
    ]


def test_verify_is_offered_on_request_and_its_preview_is_what_it_writes(repo):
    repo.commit({"a.py": "HOURS = 24\n", "AGENTS.md": "Tokens last an hour.\n"})
    verdict = {"passage": "AGENTS.md:1", "verdict": "wrong", "comment": "A day.", "evidence": ["a.py::HOURS"]}
    with connected(repo, ["mcp", "--write"], repo.root) as session:
        assert session.data("audit")["passages"][0]["text"] == "Tokens last an hour."
        refused = session.call("verify", verdicts=[verdict | {"evidence": ["b.py"]}], model="m1")
        assert (refused.is_error, "`b.py` is not in" in refused.content[0].text) == (True, True)
        preview = session.data("verify", verdicts=[verdict], model="m1", preview=True)
        assert (preview["written"], repo.git("status", "-s")) == (False, "")
        assert session.data("verify", verdicts=[verdict], model="m1") == preview | {"written": True}
        assert session.data("audit")["passages"] == []
    assert repo.findings("refuted-claim")[0].evidence["reader"] == "model"


def test_an_edit_is_seen_by_the_next_call(session):
    assert session.data("search", words="pallets")["hits"] == []
    session.repo.write({"shipping/AGENTS.md": "Pallets go by freight."})
    assert session.data("search", words="pallets")["hits"][0]["id"] == "shipping/AGENTS.md"


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("context", {}, "paths"),
        ("context", {"paths": ["../elsewhere"]}, "outside the repository"),
        ("context", {"paths": ["."], "budget": -1}, "budget"),
        ("search", {"words": "?"}, "nothing to search for"),
        ("search", {"words": "cart", "limit": "many"}, "limit"),
        ("explain", {"path": ".", "agent": "claud"}, "did you mean `claude`"),
        ("explain", {"path": ".", "cwd": ".."}, "outside the repository"),
        ("neighbours", {"node": "no\0such"}, "is no note, path or agent"),
        ("delete", {}, "delete"),
    ],
)
def test_bad_arguments_get_an_error_and_the_server_carries_on(session, tool, arguments, message):
    result = session.call(tool, **arguments)
    assert result.is_error
    assert message in result.content[0].text
    assert session.data("search", words="cart")["hits"]


def test_a_broken_configuration_is_reported_until_it_is_mended(session):
    session.repo.write({"memory-atlas.toml": "sourcse = []"})
    assert "did you mean `sources`" in session.call("check").content[0].text
    session.repo.git("checkout", "memory-atlas.toml")
    assert session.data("check")["findings"]


def test_no_secret_and_no_outside_or_ignored_text_is_served(session):
    repo = session.repo
    (repo.root.parent / "outside.md").write_text("Private giraffe.")
    repo.link("scripts/CLAUDE.md", repo.root.parent / "outside.md")
    note = f"# Deploy {TOKEN}\n\nRun `scripts/old.sh`.\n\n@../../outside.md @../.venv/mine.md\n"
    repo.commit({"scripts/AGENTS.md": note, "scripts/old.sh": "old", ".venv/mine.md": "Private giraffe."})
    repo.commit({"scripts/old.sh": None}, f"Remove the script that held {TOKEN}")
    answers = [
        session.data("context", paths=["scripts", "scripts/CLAUDE.md", ".venv/mine.md"]),
        session.data("search", words="deploy private giraffe"),
        session.data("check", paths=["scripts"]),
        session.data("explain", path="scripts/dev.sh"),
        session.data("neighbours", node="scripts/AGENTS.md"),
    ]
    assert all("scripts/AGENTS.md" in str(answer) for answer in answers)
    assert TOKEN[4:] not in str(answers)
    assert "giraffe" not in str(answers)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_name_that_is_not_utf8_is_spelled_out(session):
    session.repo.write({"caf\udce9/AGENTS.md": "Espresso only."})
    assert session.data("search", words="espresso")["hits"][0]["id"] == "caf\\udce9/AGENTS.md"


def test_without_the_extra_the_error_says_how_to_install_it(repo, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "memory_atlas.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    assert cli.main(["mcp", "--repo", str(repo.root)]) == 2
    message = capsys.readouterr().err
    assert "pip install '.[mcp]'" in message
    assert "mkdocs-memory-atlas[mcp] @ URL" in message
