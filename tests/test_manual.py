"""The manual matches the product."""

import re
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config as load_mkdocs_config

from memory_atlas.checks.registry import RULES
from memory_atlas.cli import COMMAND_GROUPS
from memory_atlas.core.config import load_config
from sites import BuiltSite, serving

PROJECT = Path(__file__).parents[1]
DOCS = PROJECT / "docs"
RELEASED_PAGES = """
    . agents-remember agents api ask ci commands configuration cross-references decisions exports figures notes
    performance pins reports rules rules/audit rules/coverage rules/decisions rules/loading rules/pins
    rules/references safety site
"""


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    """The built manual, without the Memory section."""
    out = tmp_path_factory.mktemp("manual")
    build(load_mkdocs_config(str(PROJECT / "mkdocs.yml"), site_dir=str(out), strict=True, plugins=["search"]))
    return BuiltSite(out)


def test_every_rule_has_one_section_with_its_severity_its_category_and_an_example():
    pages = "".join(page.read_text(encoding="utf-8") for page in sorted(DOCS.glob("rules/*.md")))
    sections = re.findall(r"^## `([\w-]+)`\n\n\*\*(.*?)\*\*(.*?)(?=^## |\Z)", pages, re.MULTILINE | re.DOTALL)
    expected = [(rule.name, f"{rule.severity}, {rule.category}.") for rule in RULES.values()]
    assert sorted((name, opening.lower()) for name, opening, _ in sections) == sorted(expected)
    assert [name for name, _, text in sections if "```" not in text] == []


def test_the_list_of_rules_links_to_every_rule():
    page = (DOCS / "rules/index.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\[`([\w-]+)`\]\(\w+\.md#\1\)", page)) == sorted(RULES)


def test_the_commands_are_grouped_as_in_help():
    rows = re.findall(r"^\| (\w.*?) \| (\[`.*) \|$", (DOCS / "commands.md").read_text("utf-8"), re.MULTILINE)
    listed = [(title, re.findall(r"`(\w+)`", cell)) for title, cell in rows]
    assert listed == [(title, list(group)) for title, group in COMMAND_GROUPS.items()]


def test_the_first_page_leads_with_the_three_uses_of_help():
    headings = re.findall(r"^## (.*)", (DOCS / "index.md").read_text("utf-8"), re.MULTILINE)
    assert headings[1:4] == list(COMMAND_GROUPS)[:3]


def test_every_released_page_keeps_its_address(manual):
    assert [page for page in RELEASED_PAGES.split() if not (manual.root / page / "index.html").exists()] == []


@pytest.mark.parametrize(
    ("anchor", "target"),
    [
        ("", "rules/hygiene/"),
        ("#secret", "rules/hygiene/#secret"),
        ("#personal-file", "rules/hygiene/#personal-file"),
        ("#precision", "accuracy/#false-claims"),
    ],
)
def test_the_old_address_of_the_hygiene_rules_leads_to_the_same_section(manual, chromium, anchor, target):
    with serving(manual.root) as origin, chromium.new_page() as page:
        page.goto(f"{origin}rules/audit/{anchor}", wait_until="commit")
        page.wait_for_url(f"{origin}{target}")


def test_the_sample_configuration_is_valid():
    page = (DOCS / "configuration.md").read_text(encoding="utf-8")
    sample = re.search(r"```toml.*?\n(.*?)```", page, re.DOTALL)[1]
    assert load_config(lambda _: sample, RULES).agents == ("claude", "codex")
