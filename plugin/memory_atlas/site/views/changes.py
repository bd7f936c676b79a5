"""What changed in the memory: a page, and an Atom feed."""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from memory_atlas.repo.history import Commit
from memory_atlas.reports.feed import Feed
from memory_atlas.site.links import ROOT, relative_to
from memory_atlas.site.records import Download, Page
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible
from memory_atlas.text.terminal import one_line

_ATOM = "changes.xml"
_LAST_TIME = 253_402_300_799  # The end of the year 9999. A commit may claim any time.


def feed_of(site: Site) -> Feed:
    """For `site.shared`."""
    return Feed(site.atlas)


def pages(site: Site) -> Iterator[Page]:
    """The What changed page."""
    yield Page(
        address="changes",
        title="What changed",
        summary="The latest commits that changed a note or a decision, or broke one.",
        template="changes.html",
        context=lambda: {"feed": site.shared(feed_of), "atom": _ATOM},
    )


def data_files(site: Site) -> Iterator[Download]:
    """The Atom feed, with an entry for each commit. Its links are relative unless the site's URL is known."""
    entries, links = site.shared(feed_of).entries, site.links
    path = f"{site.section}/{_ATOM}"

    def public(text: str) -> str:
        return text.replace(ROOT, f"{site.url.rstrip('/')}/") if site.url else relative_to(text, path)

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    history = site.project.history
    # The first commit names the repository in every clone, wherever the site is served.
    name = history.commit(len(history) - 1).id or site.repository
    latest = entries[0].commit if entries else history.commit(0)
    _describe(feed, name, f"The memory of {site.repository}", latest, public(links.page("changes")))
    SubElement(feed, "link", rel="self", href=public(links.download(_ATOM)))
    for entry in entries:
        commit, element = entry.commit, SubElement(feed, "entry")
        url = public(links.page("changes", f"atlas-commit-{commit.id[:10]}"))
        _describe(element, f"{name}/{commit.id}", commit.subject or commit.id[:10], commit, url)
        SubElement(SubElement(element, "author"), "name").text = _plain(commit.author or "Unknown")
        content = site.macros("change_parts.html").events(entry)
        SubElement(element, "content", type="html").text = public(str(content))
    xml = tostring(feed, encoding="unicode")
    # XML allows neither of these two, even as a reference.
    yield Download(path, xml.translate(dict.fromkeys((0xFFFE, 0xFFFF))))


def _describe(element: Element, name: str, title: str, commit: Commit, url: str) -> None:
    SubElement(element, "id").text = uuid.uuid5(uuid.NAMESPACE_URL, ascii(f"memory-atlas:{name}")).urn
    SubElement(element, "title").text = _plain(title)
    time = datetime.fromtimestamp(min(max(commit.time, 0), _LAST_TIME), UTC)
    SubElement(element, "updated").text = time.isoformat()
    SubElement(element, "link", href=url)


def _plain(text: str) -> str:
    return visible(one_line(text))
