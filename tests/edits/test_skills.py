"""The shipped skills, and where they are installed."""

import json

import pytest

from memory_atlas import Repository
from memory_atlas.edits.skills import plan_skills
from memory_atlas.edits.verify.batch import read_request

SKILL = "skills/memory-atlas-audit/SKILL.md"


def audit_skills(plan):
    return [edit for edit in plan.edits if edit.path.endswith(SKILL)]


@pytest.mark.parametrize(
    ("agents", "folders"),
    [
        (["gemini"], [".agents"]),
        (["claude", "cursor"], [".claude"]),
        (["claude", "codex"], [".agents", ".claude"]),
    ],
)
def test_a_skill_goes_where_the_agents_in_use_read_it(repo, agents, folders):
    repo.commit({"memory-atlas.toml": f"agents = {json.dumps(agents)}\n"})
    assert [edit.path for edit in audit_skills(plan_skills(repo.scan().project))] == [
        f"{each}/{SKILL}" for each in folders
    ]


def test_linked_folders_share_one_copy_and_an_edited_copy_is_kept(repo):
    repo.link(".claude/skills", "../.agents/skills")
    repo.commit({"memory-atlas.toml": 'agents = ["claude", "codex"]\n', f".agents/{SKILL}": "Ours.\n"})
    plan = plan_skills(repo.scan().project)
    assert (audit_skills(plan), len(plan.advice)) == ([], 1)


def test_installed_skills_bring_no_finding_and_nothing_to_audit(repo):
    repo.commit({"AGENTS.md": "# Shop\n", "CLAUDE.md": "@AGENTS.md\n", "a.py": "a = 1\n"})
    repo.run("init")
    repo.commit()
    before, plan = repo.findings(), plan_skills(repo.scan().project)
    assert repo.run("init", "--skills").stdout == "".join(f"Created {edit.path}\n" for edit in plan.edits)
    repo.commit()
    assert (repo.findings(), Repository(repo.root).audit(".claude").passages) == (before, ())
    example = audit_skills(plan)[0].after.decode().partition("<<'JSON'")[2].partition("JSON")[0]
    assert {read_request(item).judgment for item in json.loads(example)} == {"holds", "wrong", "no-claim"}


def test_skills_also_reach_the_agents_that_the_same_run_sets_up(repo):
    repo.commit({"a.py": "a = 1\n"})
    assert f"Created .claude/{SKILL}" in repo.run("init", "--skills", "--hooks", "claude").stdout
    assert repo.run("init", "--skills").stdout == ""
