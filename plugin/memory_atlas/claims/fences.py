"""The code blocks of a note that show this repository's code as it should be."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_atlas.repo.roles import words
from memory_atlas.repo.source import SourceFile, language_of, parse
from memory_atlas.text.markdown import Block, Document

SHELL_LANGUAGES = words("bash sh shell zsh fish console terminal shell-session powershell pwsh ps1 cmd bat")
PLAIN_LANGUAGES = words("text txt plain plaintext") | {""}
_EXTENSIONS = {
    "python": "py",
    "typescript": "ts",
    "javascript": "js",
    "golang": "go",
    "rust": "rs",
    "kotlin": "kt",
    "csharp": "cs",
    "c#": "cs",
    "ruby": "rb",
    "elixir": "ex",
    "c++": "cpp",
}
_COMMENT = r"^\s*(?://+|#+|--|/?\*+|<!--)\W{0,4}"
_BAD = r"❌|🚫|✗|✘|(?:bad|wrong|incorrect|avoid|don['’]t|do not|never|before|old|instead of|deprecated|not)\b"
_GOOD = r"✅|✓|✔|(?:good|right|correct|do|after|new|prefer(?:red)?|use|better)\b"
_LABEL = re.compile(rf"{_COMMENT}(?:(?P<bad>{_BAD})|{_GOOD})", re.IGNORECASE)
_BAD_REMARK = re.compile(rf"\s(?://|#)\s*(?:{_BAD})", re.IGNORECASE)


class Fence(NamedTuple):
    """A code block. `lines` holds each line with its offset, and is blank where it shows what not to write."""

    block: Block
    lines: list[tuple[int, str]]

    @property
    def file_name(self) -> str:
        """A name that a file in its language could have."""
        return f"example.{_EXTENSIONS.get(self.block.language, self.block.language)}"

    @property
    def language(self) -> str | None:
        """The parser's name for its language, if it has one."""
        return language.name if (language := language_of(self.file_name)) else None

    def parsed(self) -> SourceFile:
        """Its code, whose line 1 is the first of `lines`."""
        text = "\n".join(line for _, line in self.lines)
        return parse(self.file_name, f"<?php {text}" if self.language == "php" and "<?" not in text else text)


def fences_of(document: Document) -> Iterator[Fence]:
    """Every code block but the diffs, which show old code on purpose."""
    for block in document.blocks if "```" in document.text or "~~~" in document.text else ():
        if block.kind == "fence" and block.language not in ("diff", "patch"):
            yield Fence(block, list(_lines(document, block)))


def _lines(document: Document, block: Block) -> Iterator[tuple[int, str]]:
    is_bad = False
    for span in document.spans_between(block.start, block.end):
        offset = span.start
        for line in span.text.removesuffix("\n").split("\n"):
            if label := _LABEL.match(line[:200]):
                is_bad = bool(label["bad"])
            yield offset, "" if is_bad or _BAD_REMARK.search(line[:500]) else line
            offset += len(line) + 1
