"""`extends` and `--config`: one policy for many repositories."""

import os

import pytest

from memory_atlas.checks.registry import RULES
from memory_atlas.core.config import load_config
from memory_atlas.core.errors import ConfigError
from repos import Repo

OWN = "memory-atlas.toml"
GARBLED = {"AGENTS.md": b"caf\xe9\n"}


def test_a_file_applies_after_those_that_it_extends():
    files = {
        OWN: 'extends = ["policy/team.toml", "policy/base.toml"]\nexclude = ["!old/kept"]\nrules.not-utf8 = "hint"',
        "policy/team.toml": 'extends = "base.toml"\nagents = ["codex"]\nrules.dead-command = "off"',
        "policy/base.toml": 'exclude = ["old"]\nagents = ["claude"]\nlinked = false\n'
        '[rules]\nnot-utf8 = "error"\ndead-command = "error"\ndead-reference = "warning"',
    }
    config = load_config(files.get, RULES)
    assert config.rules == {"not-utf8": "hint", "dead-command": None, "dead-reference": "warning"}
    assert (config.agents, config.linked, config.path) == (("codex",), False, OWN)
    assert ("old/a" in config.exclude, "old/kept" in config.exclude) == (True, False)
    assert load_config((files | {"policy/base.toml": ""}).get, RULES).merged != config.merged


@pytest.mark.parametrize(
    ("extends", "shared", "message"),
    [
        ('"a/b.toml"', 'extends = "../memory-atlas.toml"', f"loop: {OWN} -> a/b.toml -> {OWN}"),
        ('"a/b.toml"', 'extends = "c.toml"', "a/b.toml: `extends` names a/c.toml, which is no file"),
        ('"a/b.toml"', 'rules.dead-referenc = "off"', "a/b.toml: unknown rule"),
        ('"../b.toml"', "", "outside the repository"),
        ('"/b.toml"', "", "outside the repository"),
        ('"https://example.invalid/b.toml"', "", "nothing is fetched"),
        ("3", "", "`extends` must be"),
    ],
)
def test_a_fault_names_its_file_and_cause(extends, shared, message):
    with pytest.raises(ConfigError, match=message):
        load_config({OWN: f"extends = {extends}", "a/b.toml": shared}.get, RULES)


def test_a_symlink_does_not_lead_out_of_the_repository(repo, tmp_path):
    (tmp_path / "outside.toml").write_text("")
    repo.link("shared.toml", tmp_path / "outside.toml")
    repo.commit({OWN: 'extends = "shared.toml"'})
    with pytest.raises(ConfigError, match="no file that git sees"):
        repo.scan()


def test_a_submodule_is_read_at_the_commit_that_is_scanned(repo, tmp_path):
    policy = Repo(repo.root / "policy")
    policy.commit({"shared.toml": 'rules.not-utf8 = "error"'})
    first = repo.commit(GARBLED | {OWN: 'extends = "policy/shared.toml"'})
    policy.commit({"shared.toml": 'rules.not-utf8 = "hint"'})
    for options, severity in (({}, "hint"), ({"at": first}, "error"), ({"staged": True}, "error")):
        assert [finding.severity for finding in repo.findings("not-utf8", **options)] == [severity]
    with pytest.raises(ConfigError, match="git submodule update --init"):
        repo.clone(tmp_path / "clone").scan()


def test_a_file_from_outside_applies_last_and_only_to_that_run(repo, run, tmp_path):
    repo.commit(GARBLED | {"old/AGENTS.md": b"caf\xe9\n", OWN: 'exclude = ["old"]\nrules.not-utf8 = "hint"'})
    (tmp_path / "base.toml").write_bytes('[rules]\r\nnot-utf8 = "error"\r\n'.encode("utf-16"))
    (tmp_path / "policy.toml").write_text('extends = "base.toml"', "utf-8-sig")
    result = run(repo, "check", "--format", "json", "--config", tmp_path / "policy.toml")
    found = [
        (each["path"], each["severity"]) for each in result.json["findings"] if each["rule"] == "not-utf8"
    ]
    assert (result.code, found) == (1, [("AGENTS.md", "error")])
    assert not os.environ.get("MEMORY_ATLAS_CONFIG")
    assert "absent.toml is not a file" in run(repo, "check", "--config", tmp_path / "absent.toml").err


def test_a_rule_that_is_off_names_the_file_that_turned_it_off(repo, run, tmp_path):
    own = 'extends = "team.toml"\nrules.secret = "off"\nrules.not-utf8 = "off"'
    team = '[[overrides]]\npaths = ["old"]\nrules.long-note = "off"'
    repo.commit({"AGENTS.md": "Be brief.", OWN: own, "team.toml": team})
    (tmp_path / "policy.toml").write_text('rules.dead-command = "off"\nrules.not-utf8 = "hint"')
    lines = run(repo, "check", "--config", tmp_path / "policy.toml").out.splitlines()
    assert {line for line in lines if line.startswith("Unchecked")} == {
        f"Unchecked: secret. Turned off in `{OWN}`.",
        "Unchecked: dead-command. Turned off in `policy.toml`.",
        "Unchecked: long-note. Turned off for `old` in `team.toml`.",
    }
