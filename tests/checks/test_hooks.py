import json

import pytest


def hook(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}, indent=1)


SETTINGS = {
    ".claude/settings.json": hook('"$CLAUDE_PROJECT_DIR"/tools/greet.py --loud'),
    ".gemini/settings.json": hook('cd "$GEMINI_PROJECT_DIR" && uv run tools/greet.py'),
    ".codex/hooks.json": hook('/usr/bin/python3 "$(git rev-parse --show-toplevel)/tools/greet.py"'),
    ".cursor/hooks.json": '{"hooks": {"stop": [{"command": "./tools/greet.py"}]}}',
    ".github/hooks/a.json": '{"hooks": {"sessionEnd": [{"bash": "./greet.py", "cwd": "tools"}]}}',
    ".codex/config.toml": '[mcp_servers.a]\ncommand = "python"\nargs = ["tools/greet.py"]\n',
    ".vscode/mcp.json": '// Ours\n{"servers": {"a": {"command": "${workspaceFolder}/tools/greet.py"}}}',
}


def test_each_agents_settings_are_read(repo):
    repo.commit(SETTINGS | {"tools/greet.py": "print(1)\n"})
    assert repo.findings("dead-hook") == []
    removal = repo.commit({"tools/greet.py": None, "bin/greet.py": "print(1)\n"})
    findings = repo.findings("dead-hook")
    assert [finding.path for finding in findings] == sorted(SETTINGS)
    for finding in findings:
        assert (finding.severity, finding.evidence["commit"]) == ("warning", removal)
        assert "`bin/greet.py`" in finding.remedy
        assert finding.subject in SETTINGS[finding.path].split("\n")[finding.line - 1]


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ("bash .claude/hooks/a.sh", True),
        ("npx -y tsx tools/a.ts", True),
        ("uv run --with rich --script tools/a.py", True),
        ("pwsh -ExecutionPolicy Bypass -File tools/a.ps1", True),
        ("npx -y prettier --write src/made.ts", False),
        ("uv run ruff format src/made.py", False),
        ("[ -x tools/a.sh ] && tools/a.sh", False),
        ("~/tools/a.sh; $HOME/a.sh; /opt/a.sh; ../a.sh", False),
        ("./node_modules/.bin/a; ./local/a.sh", False),
        ("cd $OTHER && ./tools/a.sh", False),
        ("echo tools/a.sh > logs/a.txt", False),
        ("jq -r '.a | .b/2'", False),
    ],
)
def test_a_script_that_was_never_committed(repo, command, is_reported):
    repo.commit({".claude/settings.json": hook(command), ".gitignore": "local/\n", ".mcp.json": "{"})
    assert len(repo.findings("dead-hook")) == is_reported


def test_settings_in_an_excluded_folder_are_not_checked(repo):
    repo.commit({"examples/shop/.claude/settings.json": hook("./tools/a.sh")})
    assert len(repo.findings("dead-hook")) == 1
    repo.write({"memory-atlas.toml": 'exclude = ["examples"]'})
    assert repo.findings("dead-hook") == []
