"""The view of what applies to a file or folder."""

import re

import pytest
from playwright.sync_api import expect

from memory_atlas.answers.context import gather_context
from memory_atlas.site.site import Site
from memory_atlas.site.views import paths
from memory_atlas.site.views.agents import LoadingPanels
from memory_atlas.site.views.applying import ApplyingNotes, text_name
from repos import Repo
from sites import PHONE, assert_accessible, build_site, search

STYLE = "web/theme/a b#c.css"
FILES = {
    "CLAUDE.md": "# Shop\n\n@A.md\n",
    "A.md": "# Imported\n\nBe kind.\n",
    ".claude/rules/css.md": '---\npaths: ["**/*.css"]\n---\n# Styles\n\nUse tokens.\n',
    "web/CLAUDE.md": "# Web\n\n## Rules\n\nRead [the root](../CLAUDE.md) and [this](#rules).\n",
    "docs/adr/0001-theme.md": "# 1. One theme\n\n## Status\n\nAccepted\n\n## Decision\n\nSee `web/theme/`.\n",
    STYLE: "",
    "web/theme/other.css": "",
    "web/theme/logo.png": "",
    "web/src/deep/app.ts": "",
    "api/a.py": "",
    "api/b.py": "",
}
APPLYING = ["CLAUDE.md", "A.md", ".claude/rules/css.md", "web/CLAUDE.md", "docs/adr/0001-theme.md"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("paths") / "shop")
    repo.commit(FILES)
    repo.git("remote", "add", "origin", "git@github.com:team/shop.git")
    return repo


@pytest.fixture(scope="module")
def site(shop):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "_PATHS_IN_A_FILE", 4)
        return build_site(shop)


def test_every_path_has_the_notes_that_context_gives(shop, small_shop_atlas, demo_site):
    for atlas in (shop.scan(), small_shop_atlas, Repo(demo_site.root.with_name("demo")).scan()):
        site = Site(atlas=atlas, name="")
        applying = ApplyingNotes(site)
        for path in ["", *(path.removesuffix("/") for path in site.links.browsable)]:
            listed = re.findall(r'data-text="([^"]*)"', "".join(applying.pieces(path)))
            wanted = [text_name(atlas.project.notes[note.id]) for note in gather_context(atlas, [path]).notes]
            assert sorted(listed) == sorted(wanted), path


def test_files_of_one_folder_share_a_loading_panel_only_where_they_load_the_same(shop):
    site = Site(atlas=shop.scan(), name="")
    panels = LoadingPanels(site)

    assert [path for path in FILES if panels.of_file(path) != panels.of(path)] == []
    assert panels.of_file(STYLE) != panels.of_file("web/theme/logo.png")


def test_a_repository_with_no_note_says_so_of_each_path(repo):
    repo.commit({"api/app.py": ""})
    applying = ApplyingNotes(Site(atlas=repo.scan(), name=""))

    for path, what in {"": "folder", "api": "folder", "api/app.py": "file"}.items():
        assert f"No note applies to this {what}." in "".join(applying.pieces(path))


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE, "color_scheme": "dark"}], ids=["wide", "phone"])
def test_search_leads_to_a_files_notes_which_are_read_in_place(site, visit, options):
    page = visit(site, **options)
    search(page, STYLE)
    page.keyboard.press("Enter")

    rows = page.locator(".atlas-applying")
    expect(rows.locator("summary .atlas-path")).to_have_text(APPLYING)
    expect(page.locator("h1:visible")).to_have_text("a b#c.css")
    assert page.get_attribute("text=View the code", "href").endswith("/web/theme/a%20b%23c.css")
    expect(page.get_by_label("Files loaded by Claude Code")).to_contain_text(".claude/rules/css.md")
    links = [page.get_by_role("link", name=name, exact=True) for name in ("the root", "this")]
    expect(links[0]).to_have_attribute("href", re.compile(r"-site/memory/notes/CLAUDE.md/$"))
    expect(links[1]).to_have_attribute("href", re.compile(r"-site/memory/notes/web/CLAUDE.md/#rules$"))
    rows.nth(2).locator("summary").press("Enter")
    expect(rows.nth(2)).to_contain_text("Use tokens.")
    page.click("text=Open all")
    expect(rows.nth(1)).to_contain_text("Be kind.")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    field = page.get_by_label("Path of a file or folder")
    field.fill("web/th")
    expect(page.locator("datalist option")).to_have_text(["web/theme/"])
    field.fill("./web/theme/absent.css")
    field.press("Enter")
    expect(page.locator(".atlas-path-status")).to_contain_text("absent.css is not in the repository")
    expect(page.locator(".atlas-files a")).to_have_text(["a b#c.css", "logo.png", "other.css"])
    page.go_back()
    expect(page.locator("h1:visible")).to_have_text("a b#c.css")


def test_the_address_of_a_folder_with_no_note_leads_to_its_view_even_from_disk(site, visit):
    file = site.root / "memory/folders/web/src/deep/index.html"
    page = visit(site, "memory/folders/web/src/deep/")
    expect(page.get_by_label("Source files")).to_contain_text("app.ts")

    page.goto(file.as_uri())
    page.click("a:text-is('app.ts')")

    expect(page.locator(".atlas-applying[open]")).to_contain_text("Read the root")
    assert file.stat().st_size < 500
    assert site.broken_links() == []
