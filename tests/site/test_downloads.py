import json
import re
import zlib
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from memory_atlas.reports.badge import draw_badge
from memory_atlas.site.downloads import reports
from memory_atlas.site.site import Site


def published(atlas, **options):
    return {file.path: file.content for file in reports(Site(atlas=atlas, name="Shop", **options))}


def rows_of(inventory):
    """An inventory's URLs and titles by role and name. A name may hold spaces, as Sphinx reads it."""
    lines = zlib.decompress(inventory.split(b"\n", 4)[4]).decode().splitlines()
    rows = (re.fullmatch(r"(.+?)\s+(\S+)\s+-?\d+\s+(\S+)\s+(.+)", line).groups() for line in lines)
    return {(role, name): (url, title) for name, role, url, title in rows}


def badge_text(atlas):
    return ElementTree.fromstring(draw_badge(atlas)).findtext("{*}title")


def test_the_report_is_what_check_prints(small_shop, small_shop_atlas):
    report = published(small_shop_atlas)["memory/report.json"]
    assert json.loads(report) == json.loads(small_shop.run("check", "--format", "json").stdout)


def test_the_inventory_names_notes_entities_and_decisions(small_shop_atlas):
    files = published(small_shop_atlas)
    assert files["objects.inv"].startswith(b"# Sphinx inventory version 2\n# Project: Shop\n")
    rows = rows_of(files["objects.inv"])
    assert rows["std:doc", "billing/AGENTS.md"] == ("memory/notes/billing/AGENTS.md/", "Billing")
    assert rows["std:term", "Gift card"] == ("memory/notes/entities.md/Gift%20card/", "Gift card")
    assert rows["std:label", "decision-2"] == ("memory/notes/adr/0002-queue.md/", "Use a queue")
    assert rows_of(files["memory/objects.inv"])["std:doc", "AGENTS.md"][0] == "notes/AGENTS.md/"


def test_the_inventory_survives_names_that_look_like_its_columns(repo):
    entities = "# Entities\n\n## Layer std:doc 3 cache\n\nIn `a.py`.\n"
    repo.commit({"a.py": "", "entities.md": entities, "a\nb/AGENTS.md": "# B\n", "a\nb/b.py": ""})
    rows = rows_of(published(repo.scan())["objects.inv"])
    assert rows["std:term", "Layer%20std:doc%203%20cache"][1] == "Layer std:doc 3 cache"
    assert rows["std:doc", "a b/AGENTS.md"][1] == "B"


def test_llms_txt_gives_each_state_and_sets_history_apart(small_shop_atlas):
    text = published(small_shop_atlas, url="https://example.org/docs/")["llms.txt"]
    needed, optional = text.split("## Optional")
    assert text.startswith("# Shop\n\n> ")
    url = "https://example.org/docs/memory/notes/billing/AGENTS.md/index.md"
    assert f"- [Billing]({url}): billing/AGENTS.md, instructions, stale\n" in needed
    assert "adr/0001-poll.md, decision, superseded by adr/0002-queue.md\n" in optional


@pytest.mark.parametrize("folder", ["", "memory"])
def test_every_listed_address_is_in_the_site(demo_site, folder):
    here = demo_site.root / folder
    urls = re.findall(r"\]\(([^)]+)\)", (here / "llms.txt").read_text("utf-8"))
    urls += [url for url, _ in rows_of((here / "objects.inv").read_bytes()).values()]
    assert len(urls) > 60
    assert [url for url in urls if not (here / unquote(url)).exists()] == []


def test_the_badge_gives_coverage_and_the_worst_findings(small_shop_atlas):
    assert badge_text(small_shop_atlas) == "agent notes: 80% covered, 2 errors"


def test_the_badge_passes_only_what_was_checked(repo, tmp_path):
    repo.commit({"a.py": ""})
    assert badge_text(repo.scan()) == "agent notes: none"
    repo.commit({"AGENTS.md": "# Shop\n\nStart in `a.py`.\n", "CLAUDE.md": "@AGENTS.md\n"})
    assert badge_text(repo.scan()) == "agent notes: 0% covered, passing"
    assert badge_text(repo.clone(tmp_path / "shallow", "--depth=1").scan()).endswith("unchecked")


def test_the_badge_never_rounds_up_to_all(repo):
    files = {f"{area}/f{number}.py": "" for area in "abc" for number in range(70)}
    repo.commit(files | {f"{area}/AGENTS.md": "# Area\n" for area in "abc"} | {"main.py": ""})
    assert ">99% covered" in badge_text(repo.scan())
