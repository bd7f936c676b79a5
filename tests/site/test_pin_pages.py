"""The entities page, the ledger and the pin panel, in a browser."""

import pytest

from memory_atlas.cli import main
from remember import catalog, entity_row, file_note, ledger, overview, settings
from repos import Repo
from sites import assert_accessible, build_site

CART, TAX = "src/cart.py", "src/tax.py"
MARKUP = "<b id=loose>Count</b> twice"
PAGES = ("memory/entities/", "memory/ledger/", "memory/notes/AGENTS.md/")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A shop with external memory and a pinned AGENTS.md, whose cart has changed since."""
    repo = Repo(tmp_path_factory.mktemp("pages") / "shop")
    memory = Repo(repo.root.parent / "ar-coordination/memory-repos/ar-shop")
    agents = "# Shop\n\nA Sales Tax is added in `src/cart.py`.\n"
    first = repo.commit({CART: "total = 1\n", TAX: "rate = 2\n", "AGENTS.md": agents}, "Open the shop")
    notes = {
        f"onboarding/{CART}.md": file_note(CART, first).replace("# Notes", "# The cart"),
        "onboarding/src/overview.md": overview("src", first),
        "onboarding/entities.md": catalog(
            [entity_row(repo, "Sales Tax", TAX), entity_row(repo, "Basket", CART, TAX)]
        ),
        "system/tools.md": "# Our tools\n",
        "system/settings.json": settings("memory-repo", {"include": {"paths": "src/**"}}, allow=["billing"]),
    }
    rows = [(first, memory.commit(notes, "Describe the cart"))]
    assert main(["verify", "--repo", str(repo.root), "AGENTS.md"]) == 0
    last = repo.commit({CART: f"total = 2  # {MARKUP}\n"}, MARKUP)
    memory.commit({"memory.md": ledger((last, rows[0][1]), *rows)})
    return build_site(repo)


def test_an_entity_leads_to_its_notes_and_to_what_changed(site, visit):
    page = visit(site, "memory/entities/")
    basket, tax = page.locator(".atlas-entity").all()
    assert basket.locator("[data-label='Defined by'] li").all_inner_texts() == [f"{CART} changed", TAX]
    assert basket.locator("[data-label='Notes on it'] a").all_inner_texts() == ["The cart"]
    assert tax.locator("[data-label='Notes on it'] a").all_inner_texts() == ["Shop"]
    assert tax.locator("td").all_inner_texts()[:2] == ["Sales Tax\n\nAbout it.", "current"]
    basket.get_by_role("link", name="Basket").click()
    assert page.locator(".atlas-pin del").inner_text() == "-total = 1"


def test_the_ledger_pairs_commits_and_lists_the_system_files(site, visit):
    page = visit(site, "memory/ledger/")
    assert page.locator(".atlas-callout-title").inner_text() == "The memory matches this code"
    newest, oldest = page.locator(".atlas-pair").all_inner_texts()
    assert all(words in newest for words in (MARKUP, "this code", "Describe the cart"))
    assert "Open the shop" in oldest
    assert "bare name" in page.get_by_role("region", name="Other repositories").inner_text()
    page.get_by_role("link", name="system/tools.md").click()
    assert page.locator("#atlas-title").inner_text() == "Our tools"


def test_the_panel_shows_the_commits_and_a_diff_that_the_keyboard_folds(site, visit):
    page = visit(site, "memory/notes/AGENTS.md/")
    panel = page.get_by_role("region", name="Pin", exact=True)
    assert MARKUP in panel.locator("dl").inner_text()
    assert panel.locator("ins").inner_text() == f"+total = 2  # {MARKUP}"
    assert "memory-atlas verify AGENTS.md" in panel.inner_text()
    panel.locator("summary").press("Enter")
    assert panel.locator("ins").is_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 375)])
def test_each_page_is_accessible_and_fits_the_screen(site, visit, scheme, width):
    page = visit(site, "", color_scheme=scheme, viewport={"width": width, "height": 900})
    root = page.url
    for path in PAGES:
        page.goto(root + path)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_no_link_is_broken(site):
    assert site.broken_links() == []
