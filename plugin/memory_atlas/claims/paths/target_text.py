"""One version of a file that notes point into. What is worked out from it serves every reference to it."""

import re
from collections import Counter
from functools import cached_property

from memory_atlas.text.markdown import Document
from memory_atlas.text.similar import CloseMatches, letters_of

_CUSTOM_ANCHOR = re.compile(r"\{:? ?#([\w-]{1,200}) ?\}")
_UNDERLINE = re.compile(r"\n[ \t>]*[=-]+[ \t]*$", re.MULTILINE)
_FEW_SEARCHES = 100  # Searching the text so often is quicker than parsing it.


class TargetText:
    """A file's anchors, headings and lines, each found on first use."""

    def __init__(self, text: str, parsed: Document | None = None) -> None:
        self._text = text
        self._parsed = parsed
        self._searches = 0

    @cached_property
    def line_count(self) -> int:
        return self._text.count("\n") + (bool(self._text) and not self._text.endswith("\n"))

    @cached_property
    def lines(self) -> list[str]:
        """Without the spaces around each."""
        return [line.strip() for line in self._text.split("\n")]

    @cached_property
    def unique_lines(self) -> dict[str, int]:
        """The index of each line that stands exactly once."""
        counts = Counter(self.lines)
        return {line: at for at, line in enumerate(self.lines) if counts[line] == 1}

    def has_anchor(self, anchor: str) -> bool:
        """Whether it has an anchor by the rules of any tool. They differ over punctuation and accents."""
        return letters_of(anchor) in self._anchor_letters

    def may_have_anchor(self, anchor: str) -> bool:
        """False where it plainly lacks an anchor. At first this needs no parse, so many old versions can be asked."""
        words = (letters_of(word) for word in anchor.split("-") if not word.isdigit())
        self._searches += 1
        if self._searches > _FEW_SEARCHES:
            if not self.has_anchor(anchor):
                return False
            words = (word for word in words if word not in self._words_near_anchors)
        return all(word in self._letters_near_anchors for word in words)

    def anchors_like(self, anchor: str) -> list[str]:
        """Up to two anchors that are spelt nearly the same."""
        return self._close_anchors.find(anchor.lower(), cutoff=0.75)

    def has_words(self, words: str) -> bool:
        """Whether some words stand anywhere in it, whatever their case and punctuation."""
        return letters_of(words) in self._all_letters

    def has_words_in_a_heading(self, words: str) -> bool:
        return letters_of(words) in self._heading_letters

    @cached_property
    def _anchors(self) -> frozenset[str]:
        """GitHub's anchors, and those that site generators let an author set."""
        document = self._parsed or Document(self._text)
        return document.anchors | {name.lower() for name in _CUSTOM_ANCHOR.findall(self._text)}

    @cached_property
    def _near_anchors(self) -> str:
        """Each line or underlined paragraph that may set an anchor."""
        lines = self._text.split("\n")
        found = [line for line in lines if "#" in line or "id=" in line or "name=" in line]
        if _UNDERLINE.search(self._text):
            found += filter(_UNDERLINE.search, self._text.split("\n\n"))
        return "\n".join(found)

    @cached_property
    def _letters_near_anchors(self) -> str:
        return letters_of(self._near_anchors)

    @cached_property
    def _words_near_anchors(self) -> set[str]:
        return set(map(letters_of, self._near_anchors.replace("-", " ").split()))

    @cached_property
    def _anchor_letters(self) -> set[str]:
        return set(map(letters_of, self._anchors))

    @cached_property
    def _close_anchors(self) -> CloseMatches:
        return CloseMatches(self._anchors)

    @cached_property
    def _all_letters(self) -> str:
        return letters_of(self._text)

    @cached_property
    def _heading_letters(self) -> str:
        return "\n".join(letters_of(line) for line in self._text.split("\n") if line.startswith("#"))
