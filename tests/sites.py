"""Built sites for tests, and a real browser to visit them with."""

import json
import os
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from memory_atlas import cli

PHONE = {"width": 375, "height": 700}
# Loading the address bar's popups is over half the cost of a new window. This list replaces Playwright's, so its
# second part repeats those features that change how pages load, or that use the network.
_CHROMIUM_ARGUMENTS = [
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
]


class BuiltSite:
    """The folder that a build wrote."""

    def __init__(self, root):
        self.root = Path(root)

    def html(self, address=""):
        """The content of one of our pages, without the theme around it."""
        text = (self.root / "memory" / address / "index.html").read_text("utf-8")
        return text[text.index('<div class="atlas atlas-page') :].partition("</article>")[0]

    def has(self, address):
        return (self.root / "memory" / address / "index.html").is_file()

    def search_entries(self):
        return json.loads((self.root / "search/search_index.json").read_text("utf-8"))["docs"]

    def broken_links(self):
        """Each link, image, script or anchor within the site that leads nowhere, with its page."""
        pages = {
            file.relative_to(self.root).as_posix(): _Outline(file)
            for file in self.root.rglob("*.html")
            if file.is_file()
        }
        pages.pop("404.html", None)  # Its links count from the server's root.
        broken = []
        for path, page in sorted(pages.items()):
            for url in sorted(page.urls):
                parts = urlsplit(urljoin(f"http://site/root/{path}", url))
                if parts.netloc != "site":
                    continue
                target = unquote(parts.path).removeprefix("/root/")
                target += "index.html" if not target or target.endswith("/") else ""
                exists = not target.startswith("/") and (target in pages or (self.root / target).is_file())
                if not exists or (
                    parts.fragment and target in pages and unquote(parts.fragment) not in pages[target].ids
                ):
                    broken.append((path, url))
        return broken


class _Outline(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.urls, self.ids = set(), set()
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        for name, value in attrs:
            if name in ("href", "src") and value:
                self.urls.add(value)
            elif name == "id" or (tag, name) == ("a", "name"):
                self.ids.add(value)


def build_site(repo, *arguments):
    """Run `memory-atlas build` on a `Repo`, into a folder beside it."""
    out = repo.root.with_name(repo.root.name + "-site")
    assert cli.main(["build", "--repo", str(repo.root), "--out", str(out), *map(str, arguments)]) == 0
    return BuiltSite(out)


def build_with_mkdocs(repo, *, strict=True):
    """Run `mkdocs build --strict` on a `Repo`'s own mkdocs.yml, into a folder beside it."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    out = repo.root.with_name(repo.root.name + "-site")
    config = load_config(str(repo.root / "mkdocs.yml"), site_dir=str(out), strict=strict)
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    finally:
        config.plugins.on_shutdown()
    return BuiltSite(out)


def search(page, query):
    """Put a query into our search box, and give the URLs of the results."""
    if not page.is_visible(".atlas-search"):
        page.click("[data-atlas-search] button")
    page.fill(".atlas-search input", query)
    page.wait_for_selector("#atlas-hits[aria-busy=false]", state="attached")
    return page.eval_on_selector_all(".atlas-hit", "hits => hits.map(hit => hit.href)")


def assert_accessible(page):
    """Fail on any serious or critical violation that axe-core finds in the page's content."""
    from axe_playwright_python.sync_playwright import Axe

    page.evaluate(Axe().axe_script)
    # Only the violations: the list of all that passed is slow to send.
    violations = page.evaluate(
        "axe.run('.atlas', {resultTypes: ['violations']}).then(results => results.violations)"
    )
    serious = [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
    assert not serious, "\n".join(map(str, serious))


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def demo_site(tmp_path_factory):
    """The site of the demo repository, built once. Do not change it."""
    from repos import Repo

    root = tmp_path_factory.mktemp("demo") / "demo"
    assert cli.main(["demo", str(root)]) == 0
    return build_site(Repo(root), "--history", 12)


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session, since Playwright's event loop would stand in the way of asyncio tests."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # Five seconds are too few on a busy machine.
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        if not installed and not Path(playwright.chromium.executable_path).exists():
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("These tests need Chromium. Put it on PATH, or run `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=installed, args=_CHROMIUM_ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, tmp_path_factory):
    """`visit(site, "memory/graph/", **context_options)` opens a page, served under a sub-path.

    The test fails on a console error, a failed request or a request to another host.
    """
    problems, contexts = [], []
    top = tmp_path_factory.getbasetemp()
    (top / "favicon.ico").touch()  # The browser may ask for it on a page that names no icon.

    def refuse(route):
        problems.append(f"asked another host for {route.request.url}")
        route.abort()

    def open_page(site, path="memory/", **options):
        context = chromium.new_context(**{"viewport": {"width": 1400, "height": 900}} | options)
        contexts.append(context)
        context.route(re.compile(f"^(?!{re.escape(origin)}|file:)"), refuse)
        page = context.new_page()
        page.on(
            "console",
            lambda message: message.type == "error" and problems.append(f"{message.text} {message.location}"),
        )
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(f"{origin}{site.root.relative_to(top).as_posix()}/{path}")
        return page

    with serving(top) as origin:
        yield open_page
        for context in contexts:
            context.close()
    assert not problems
