"""What a view hands to the site."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from memory_atlas.notes.records import Note


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Page:
    """One page, which is rendered only when it is written."""

    address: str
    """Its folder within the section, such as `graph`. The dashboard's is empty."""
    title: str
    template: str
    context: Mapping[str, object] | Callable[[], Mapping[str, object]] = field(default_factory=dict)
    """The template's variables or, where they take long to work out, a function that gives them."""
    summary: str = ""
    """A sentence that stands under the title, and in search results."""
    parent: str | None = None
    """For a page that is not in the navigation: the address of the page that it belongs under."""
    note: Note | None = None
    """The note that it shows."""
    is_redirect: bool = False
    """Whether its template is a whole document, which leads to another page."""


@dataclass(frozen=True, slots=True)
class Download:
    """A file that is published as it is. Its path counts from the root of the whole site."""

    path: str
    content: str | bytes | Callable[[], str]
    """Or, where it takes long to make, a function that gives it."""

    @property
    def data(self) -> bytes:
        content = self.content() if callable(self.content) else self.content
        return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
