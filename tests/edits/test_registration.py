import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.init.registration import CLIENTS, plan_registration
from memory_atlas.edits.plan import apply, splice
from memory_atlas.text import jsonc

PLAIN = {"command": "memory-atlas", "args": ["mcp"]}
IN_EDITOR = {"type": "stdio", "command": "memory-atlas", "args": ["mcp", "--repo", "${workspaceFolder}"]}


def register(root, client, path, data):
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_bytes(data)
    apply(plan_registration(root, [client]))
    return (root / path).read_bytes()


def only_adds(before, after):
    rest = iter(after)
    return all(piece in rest for piece in before)


def test_each_client_gets_its_own_format_once(tmp_path):
    apply(plan_registration(tmp_path, [*CLIENTS, "copilot"]))
    expected = {
        ".mcp.json": {"mcpServers": {"memory-atlas": {"type": "stdio", **PLAIN}}},
        ".codex/config.toml": {"mcp_servers": {"memory-atlas": PLAIN}},
        ".cursor/mcp.json": {"mcpServers": {"memory-atlas": IN_EDITOR}},
        ".vscode/mcp.json": {"servers": {"memory-atlas": IN_EDITOR}},
        ".gemini/settings.json": {"mcpServers": {"memory-atlas": PLAIN}},
    }
    for path, settings in expected.items():
        assert (tomllib if path.endswith("toml") else json).loads((tmp_path / path).read_text()) == settings
    assert plan_registration(tmp_path, CLIENTS) == []


@pytest.mark.parametrize(
    ("present", "edited"),
    [
        ([], ".mcp.json"),
        ([".github/mcp.json"], ".github/mcp.json"),
        ([".github/mcp.json", ".mcp.json"], ".mcp.json"),
    ],
)
def test_copilot_is_registered_for_vs_code_and_in_the_one_file_that_its_cli_reads(repo, present, edited):
    repo.write(dict.fromkeys(present, "{}"))
    assert [edit.path for edit in plan_registration(repo.root, ["copilot"])] == [edited, ".vscode/mcp.json"]


def test_the_option_may_be_repeated(repo):
    repo.run("init", "--mcp", "claude", "--mcp", "cursor")
    assert [(repo.root / path).exists() for path in (".mcp.json", ".cursor/mcp.json")] == [True, True]


def test_comments_tabs_and_line_ends_are_kept(tmp_path):
    before = '\ufeff{\n\t// Ours.\n\t"mcpServers": {\n\t\t"db": {"url": "x://y"} // Read-only.\n\t}\n}\n'
    added = (
        ', // Read-only.\n\t\t"memory-atlas": {\n\t\t\t"command": "memory-atlas",\n'
        '\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}'
    )
    after = register(tmp_path, "gemini", ".gemini/settings.json", before.replace("\n", "\r\n").encode())
    assert after.decode() == before.replace(" // Read-only.", added).replace("\n", "\r\n")


@pytest.mark.parametrize(
    "before",
    [
        "",
        "// Nothing yet.",
        "{}",
        '{"servers": {}}',
        '{"servers": { /* } */ }, "inputs": [1,],}',
        '{"other": {"servers": {}}, "note": "\\"servers\\": {,} // é"}',
        '{"servers": {"old": {}}, "servers": {"db": {},\n// The last one counts.\n}}',
    ],
)
def test_json_gains_the_server_and_loses_nothing(tmp_path, before):
    after = register(tmp_path, "vscode", ".vscode/mcp.json", before.encode()).decode()
    old = jsonc.read(before)
    assert jsonc.read(after) == old | {"servers": old.get("servers", {}) | {"memory-atlas": IN_EDITOR}}
    assert only_adds(before, after)


@pytest.mark.parametrize(
    "before",
    [
        'model = "x" # Ours.',
        '[mcp_servers.db]\r\ncommand = "db"\r\n\r\n[profiles.fast]\r\nmodel = "y"\r\n',
        '[mcp_servers]\ndb = { command = "db" }\n',
        'mcp_servers.db.command = "db"\n',
        'mcp_servers = { db = { command = "db" } } # Inline.\nmodel = "x"\n',
    ],
)
def test_toml_gains_the_server_and_loses_nothing(tmp_path, before):
    after = register(tmp_path, "codex", ".codex/config.toml", before.encode()).decode()
    old = tomllib.loads(before)
    assert tomllib.loads(after) == old | {"mcp_servers": old.get("mcp_servers", {}) | {"memory-atlas": PLAIN}}
    assert only_adds(before, after)


@pytest.mark.parametrize("name", ["memory-atlas", "notes"])
def test_the_users_own_registration_is_left_alone(tmp_path, name):
    entry = {"command": "uv", "args": ["run", "memory-atlas", "mcp"]}
    before = json.dumps({"mcpServers": {name: entry}}).encode()
    assert register(tmp_path, "claude", ".mcp.json", before) == before


@pytest.mark.parametrize("before", ["{", "[]", "null", '{"mcpServers": []}', "{} /* open", "[" * 2_000])
def test_a_broken_file_is_named_and_no_other_is_written(tmp_path, before):
    (tmp_path / ".mcp.json").write_text(before)
    with pytest.raises(AtlasError, match=r"^\.mcp\.json .* nothing was changed"):
        apply(plan_registration(tmp_path, CLIENTS))
    assert [file.read_text() for file in tmp_path.iterdir()] == [before]


def test_an_unknown_client_gets_a_suggestion(tmp_path):
    with pytest.raises(AtlasError, match="did you mean `cursor`"):
        plan_registration(tmp_path, ["curser"])


TRICKY = st.text('{}[],:"\\/* é\n', max_size=6)


@given(
    st.dictionaries(TRICKY | st.just("a"), st.dictionaries(TRICKY, TRICKY | st.lists(TRICKY), max_size=2)),
    st.sampled_from(["\n", ' // }, "a": {\n', " /* , */\n"]),
)
def test_an_insertion_changes_nothing_else(document, line_end):
    before = json.dumps(document, indent=1, ensure_ascii=False).replace("\n", line_end)
    after = splice(before.encode(), jsonc.insertions(before, ("a", "new"), 1)).decode()
    assert jsonc.read(after) == document | {"a": document.get("a", {}) | {"new": 1}}
    assert only_adds(before, after)
