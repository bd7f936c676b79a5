"""The hook: what it tells and when, that nothing makes it fail, and that the real agents receive it."""

import contextlib
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas import AtlasError
from memory_atlas.agents import hooks
from memory_atlas.agents.hooks import HOOKS, MAX_REPLY_BYTES, read_event
from memory_atlas.answers.hook import building
from memory_atlas.answers.hook.answer import answer
from memory_atlas.core.config import CONFIG_VARIABLE
from real_agents import converse, reading

FILES = {
    "CLAUDE.md": "# Shop\n\nPrices are in dollars.\n",
    "api/overview.md": "# API\n\nNever log a card number.\n",
    ".cursor/rules/sql.mdc": "---\nglobs: **/*.sql\n---\nName every constraint.\n",
    "api/pay.py": "CURRENCY = 'EUR'\n",
    "api/tax.py": "RATE = 1\n",
    "web/app.py": "x = 1\n",
}
NOTE = "Never log a card number."


@pytest.fixture(autouse=True)
def _own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


def event(repo, path, **fields):
    common = {"session_id": str(repo.root), "transcript_path": "", "cwd": str(repo.root)}
    return json.dumps(common | {"tool_input": {"file_path": str(repo.root / path)}} | fields).encode()


def told(repo, path, agent="claude", **fields):
    return answer(agent, read_event(agent, event(repo, path, **fields)), repo.root, None)


def run(repo, data, *arguments):
    command = [sys.executable, *arguments, "-m", "memory_atlas", "hook", "claude"]
    return subprocess.run(command, input=data, cwd=repo.root, capture_output=True)


def test_each_note_is_told_once_in_a_conversation(shop):
    first = told(shop, "api/pay.py")
    assert NOTE in first
    assert "Nothing out of date found" in first
    assert "dollars" not in first
    assert told(shop, "api/tax.py") == ""
    assert NOTE in told(shop, "api/tax.py", session_id="another")
    assert NOTE in told(shop, "api/tax.py", agent_id="subagent")
    assert told(shop, "api/tax.py", hook_event_name="PreCompact") == ""
    assert NOTE in told(shop, "api/tax.py")


def test_editing_and_adding_code_needs_no_scan_but_editing_a_note_does(shop, monkeypatch):
    assert told(shop, "web/app.py") == ""
    with monkeypatch.context() as patch:
        patch.delattr(building, "build_index")
        shop.write({"api/pay.py": "CURRENCY = 'USD'\n", "api/new/first.sql": ""})
        text = told(shop, "api/new/first.sql")
    assert NOTE in text
    assert "Name every constraint." in text
    shop.write({"web/overview.md": "# Web\n\nNo inline styles.\n"})
    assert "No inline styles." in told(shop, "web/app.py")


@pytest.mark.parametrize("file", ["pyproject.toml", "policy/base.toml", "../shared.toml"])
def test_an_edit_to_any_file_of_settings_is_seen(shop, monkeypatch, file):
    table = "[tool.memory-atlas]\n" if file == "pyproject.toml" else ""
    (shop.root / file).parent.mkdir(exist_ok=True)
    (shop.root / file).write_text(table)
    if file.startswith("policy"):
        shop.write({"memory-atlas.toml": f'extends = "{file}"\n'})
    elif file.startswith(".."):
        monkeypatch.setenv(CONFIG_VARIABLE, str(shop.root / file))
    assert NOTE in told(shop, "api/pay.py")
    (shop.root / file).write_text(f'{table}exclude = ["api/overview.md"]\n')
    assert NOTE not in told(shop, "api/pay.py", session_id="later")


def test_a_state_that_an_edit_may_have_overtaken_says_so(shop):
    done = shop.run("verify", "api/overview.md", "--covers", "api/*.py")
    assert done.returncode == 0, done.stderr
    shop.commit()
    assert "(overview, current)" in told(shop, "api/pay.py")
    shop.write({"api/tax.py": "RATE = 2\n"})
    assert "found before these changed: api/tax.py" in told(shop, "api/pay.py", session_id="later")
    shop.commit()
    assert "(overview, STALE)" in told(shop, "api/pay.py", session_id="last")


def test_a_refuted_passage_comes_with_its_correction_even_with_the_rule_off(shop):
    shop.commit({"memory-atlas.toml": '[rules]\nrefuted-claim = "off"\n'})
    assert told(shop, "web/app.py") == ""
    for place, truth in (
        ("CLAUDE.md:3", "They are in euros"),
        ("api/overview.md:3", "Four digits are logged"),
    ):
        shop.run("verify", place, "--wrong", truth, "--evidence", "api/pay.py")
    text = told(shop, "api/pay.py")
    assert text.index("They are in euros") < text.index("in dollars")
    assert text.index("Four digits are logged") < text.index(NOTE)


def test_notes_that_do_not_fit_are_named_and_come_next(shop):
    rule = "---\nglobs: web/**\n---\n"
    shop.commit({f".cursor/rules/{n}.mdc": rule + f"Règle {n} €.\n\n" * 900 for n in range(3)})
    texts = [told(shop, "web/app.py") for _ in range(4)]
    assert [text.count("Cut to fit") for text in texts] == [1, 1, 1, 0]
    assert "did not fit: .cursor/rules/1.mdc, .cursor/rules/2.mdc" in texts[0]
    assert max(len(text.encode()) for text in texts) <= MAX_REPLY_BYTES


def test_files_outside_and_events_that_another_agent_passes_on_get_nothing(shop):
    assert told(shop, "../elsewhere/api/pay.py") == ""
    assert told(shop, "api/pay.py", cursor_version="3") == ""


def test_a_warm_hook_imports_nothing_of_the_engine(shop):
    told(shop, "web/app.py")
    done = run(shop, event(shop, "api/pay.py"), "-X", "importtime")
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert (list(output), NOTE in output["additionalContext"]) == (
        ["hookEventName", "additionalContext"],
        True,
    )
    assert [
        name for name in ("networkx", "memory_atlas.notes", "pyromark") if name.encode() in done.stderr
    ] == []


@pytest.mark.parametrize("fault", ["no JSON", "configuration", "state folder"])
def test_a_failure_is_one_line_on_stderr_and_exit_code_0(shop, tmp_path, fault):
    if fault == "configuration":
        shop.write({"memory-atlas.toml": "rules = ["})
    elif fault == "state folder":
        (tmp_path / "state").write_text("A file is in the way.")
    done = run(shop, b"\xff{" if fault == "no JSON" else event(shop, "api/pay.py"))
    assert (done.returncode, done.stdout.strip(), len(done.stderr.splitlines())) == (0, b"{}", 1)


PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n+*** Add File: no\n*** Add File: c d.py\n"


@pytest.mark.parametrize(
    ("agent", "fields", "paths"),
    [
        (
            "codex",
            {"session_id": "s", "cwd": "/r", "tool_input": {"command": PATCH}},
            ("a.py", "b.py", "c d.py"),
        ),
        (
            "cursor",
            {"conversation_id": "s", "workspace_roots": ["/r"], "tool_input": {"file_path": "a"}},
            ("a",),
        ),
        ("copilot", {"sessionId": "s", "cwd": "/r", "toolArgs": '{"path": "a"}'}, ("a",)),
        ("copilot", {"sessionId": "s", "cwd": "/r", "toolArgs": PATCH}, ("a.py", "b.py", "c d.py")),
    ],
)
def test_each_agents_event_is_read(agent, fields, paths):
    assert read_event(agent, json.dumps(fields).encode()) == (f"{agent} s ", "/r", paths, False)


def test_an_event_past_the_limit_is_refused():
    with pytest.raises(AtlasError, match="16 MiB"):
        read_event("claude", b" " * hooks.MAX_EVENT_BYTES + b"{}")


KEYS = st.sampled_from(
    [
        "session_id",
        "sessionId",
        "cwd",
        "workspace_roots",
        "tool_input",
        "toolArgs",
        "file_path",
        "path",
        "command",
    ]
)
TEXTS = st.text() | st.sampled_from([PATCH, "a" * 5000, "a\0", "\ud800", "[" * 5000])
PATCHES = st.integers(0, 50).map(lambda count: "".join(f"*** Add File: {n}\n" for n in range(count)))
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS | PATCHES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)
EVENTS = st.fixed_dictionaries({"tool_input": VALUES | st.dictionaries(KEYS, TEXTS | PATCHES)}) | VALUES


@given(st.sampled_from(list(HOOKS)), st.binary() | EVENTS.map(lambda value: json.dumps(value).encode()))
def test_any_event_is_read_within_the_limits_or_refused(agent, data):
    with contextlib.suppress(AtlasError):
        paths = read_event(agent, data).paths
        assert len(set(paths)) == len(paths) <= hooks.MAX_PATHS
        assert all(0 < len(path) <= hooks.MAX_PATH_LENGTH and os.fsencode(path) for path in paths)


def test_any_order_of_paths_tells_a_note_at_most_once(shop):
    names = st.sampled_from(["api", "web", "..", ".", "x.sql", "pay.py", "é\u202e"]) | st.text(max_size=300)
    conversations = iter(range(10**6))

    @given(st.lists(st.lists(names, max_size=4).map("/".join), max_size=3))
    def check(paths):
        name = f"{shop.root} {next(conversations)}"
        texts = [told(shop, "", session_id=name, tool_input={"file_path": path}) for path in paths]
        assert "".join(texts).count(NOTE) <= 1
        assert all(len(text.encode()) <= MAX_REPLY_BYTES for text in texts)

    check()


@pytest.mark.parametrize("agent", ["claude", "copilot", "gemini"])
def test_the_real_agent_receives_a_files_note_once_and_its_edit_goes_through(shop, tmp_path_factory, agent):
    assert shop.run("init", "--hooks", *HOOKS).returncode == 0
    shop.commit()
    new = shop.root / "api/new.sql"
    writing = {
        "claude": ("Write", {"file_path": str(new), "content": "go\n"}),
        "copilot": ("create", {"path": str(new), "file_text": "go\n"}),
        "gemini": ("write_file", {"file_path": str(new), "content": "go\n"}),
    }
    calls = [reading(agent, shop.root / "api/pay.py"), writing[agent]]
    requests = converse(tmp_path_factory.getbasetemp(), agent, shop.root, calls)
    assert [request.count(NOTE) for request in requests] == [0, 1, 1]
    assert [request.count("Name every constraint.") for request in requests] == [0, 0, 1]
    assert new.read_text() == "go\n"
