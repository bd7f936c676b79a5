"""The templates, styles and scripts in `overrides/`."""

from collections.abc import Iterator
from pathlib import Path

from memory_atlas.site.records import Download

_PACKAGE = Path(__file__).parent.parent
# A wheel has the folder inside the package, and a checkout has it at the top.
OVERRIDES = (
    _PACKAGE / "overrides" if (_PACKAGE / "overrides").is_dir() else _PACKAGE.parent.parent / "overrides"
)


def bundles(section: str, mermaid: Path | None) -> Iterator[Download]:
    """The styles and scripts that pages load."""
    yield Download(f"{section}/atlas.css", stylesheet())
    yield Download(f"{section}/atlas.js", script())
    if mermaid:
        yield Download(f"{section}/mermaid.js", mermaid.read_text("utf-8"))


def stylesheet() -> str:
    """All styles as one sheet."""
    return "\n".join(_read("styles", "base.css"))


def script() -> str:
    """All scripts as one. Each has a scope of its own, and sees what `base.js` declares."""
    base, *others = _read("scripts", "base.js")
    return "\n".join(['(() => {\n"use strict";', base, *(f"{{\n{text}}}" for text in others), "})();\n"])


def _read(folder: str, first: str) -> list[str]:
    files = (OVERRIDES / folder).glob(f"*{Path(first).suffix}")
    return [
        file.read_text("utf-8") for file in sorted(files, key=lambda file: (file.name != first, file.name))
    ]
