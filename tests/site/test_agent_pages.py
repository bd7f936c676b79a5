"""The agents page, the layers page and the loading panel, in a real browser."""

import json

import pytest

from repos import Repo
from sites import assert_accessible, build_site

PHONE = {"viewport": {"width": 375, "height": 700}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("agents") / "shop")
    issues = (json.dumps({"id": f"bd-{number:03}", "title": "Task"}) for number in range(100))
    repo.commit(
        {
            "AGENTS.md": ("x" * 99 + "\n") * 300,
            "CLAUDE.md": "@AGENTS.md\n",
            "api/AGENTS.md": "Frozen until 2020-01-01. Pay \u202eecila \U0001f469\u200d\U0001f4bb\n"
            + "y\n" * 2000,
            "api/main.py": "",
            ".cursor/rules/py.mdc": "---\nglobs: api/*.py, <b>\n---\nUse ruff.\n",
            ".cursor/rules/ask.mdc": "---\ndescription: Releases\n---\nTag it.\n",
            ".cursor/rules/<b>.md": "Never read.\n",
            ".claude/skills/ship/SKILL.md": "# Ship\n",
            "docs/adr/0001-queue.md": "# 1. Queue\n\n## Status\n\nDeprecated\n",
            "HANDOFF.md": "- [x] Done\n",
            ".beads/issues.jsonl": "\n".join(issues),
            "CODEOWNERS": "/api/ @shop/api\n",
        }
    )
    return build_site(repo)


def row(page, label, note):
    table = page.get_by_role("region", name=label, exact=True)
    cells = table.locator("tr", has=page.get_by_role("link", name=note, exact=True)).first.locator("td")
    return [" ".join(text.split()) for text in cells.all_inner_texts()]


def test_all_notes_are_set_against_all_agents(site, visit):
    page = visit(site, "memory/agents/")
    matrix = "Every note, by agent"
    assert row(page, matrix, "AGENTS.md")[1:] == ["at launch"] * 4 + ["– not read"]
    first, *cells = row(page, matrix, "api/AGENTS.md")
    assert cells[:4] == ["cut", "hidden", "on touch", "on touch"]
    assert "Claude Code: CLAUDE.md switches off" in first
    assert row(page, matrix, ".cursor/rules/<b>.md")[3] == "hidden"
    assert row(page, matrix, ".claude/skills/ship/SKILL.md")[2:] == ["on request"] * 3 + ["– not read"]
    page.get_by_label("Kind").select_option("skill")
    assert page.locator(".atlas-matrix tbody tr:visible").count() == 1


def test_a_folder_shows_what_loads_what_is_cut_and_what_is_hidden(site, visit):
    page = visit(site, "memory/folders/api/")
    assert row(page, "Files loaded by Codex", "AGENTS.md")[1:] == ["at launch", "300", "30,000", "7,500", "0"]
    assert "Cut at line 1,361" in row(page, "Files loaded by Codex, started in api", "api/AGENTS.md")[0]
    claude = page.locator(".atlas-sessions details", has_text="Claude Code").first
    assert "api/AGENTS.md · CLAUDE.md switches off" in claude.inner_text()
    assert row(page, "Files loaded by Cursor", ".cursor/rules/py.mdc")[:2] == [
        ".cursor/rules/py.mdc for api/*.py",
        "on touch",
    ]
    assert page.get_by_role("link", name="1 rule", exact=True).is_visible()
    copilot = page.locator(".atlas-sessions details", has_text="Copilot")
    assert not copilot.locator("table").is_visible()
    copilot.locator("summary").press("Enter")
    assert copilot.locator("table").is_visible()


def test_each_layer_gives_owner_policy_size_and_expiry(site, visit):
    page = visit(site, "memory/layers/")
    assert page.locator(".atlas-layers b").all_inner_texts() == ["5", "101", "1", "1"]
    assert row(page, "Durable rules", "api/AGENTS.md")[1:] == [
        "@shop/api", "on touch Cursor", "2,001", "1,013", "passed 2020-01-01",
    ]  # fmt: skip
    assert row(page, "History", "docs/adr/0001-queue.md")[-1] == "deprecated"
    page.get_by_role("link", name="See all 101").click()
    page.wait_for_url("**/layers/task-1/")
    assert row(page, "Task state", "HANDOFF.md")[1:] == [
        "no owner last edit by Test",
        "if looked up",
        "1",
        "3",
        "finished",
    ]


def test_invisible_characters_are_spelled_out_and_emoji_are_left_whole(site, visit):
    page = visit(site, "memory/notes/api/AGENTS.md/")
    assert "Pay ⟨U+202E⟩ecila \U0001f469\u200d\U0001f4bb" in page.locator(".atlas-prose").inner_text()
    assert "\u202e" not in page.content()


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark"} | PHONE], ids=["desktop", "dark phone"])
def test_the_pages_are_accessible_and_fit_the_screen(site, visit, options):
    page = visit(site, **options)
    section = page.url
    for address in ("agents/", "layers/", "folders/api/"):
        page.goto(section + address)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
        assert_accessible(page)


def test_no_link_is_broken(site):
    assert site.broken_links() == []


def test_a_repository_without_notes_says_so(repo):
    repo.commit({"main.py": ""})
    site = build_site(repo)
    assert "No agent loads anything here" in site.html("agents")
    assert site.html("layers").count("This repository has none.") == 4
