"""Who owns a path, by the repository's CODEOWNERS file."""

import re
from functools import lru_cache
from typing import NamedTuple

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.globs import MAX_LENGTH, Glob, GlobError, GlobList, at_any_depth
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.secrets import mask

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_WORD = re.compile(r"(?:\\.|\S)+")
_GITLAB_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?(?:\s+(.*))?$")


class _Rule(NamedTuple):
    section: int
    owners: tuple[str, ...] | None
    """None excludes the paths from the section, and no later rule of it takes them back."""


class Owners:
    """GitHub's rules, where the last match wins, and GitLab's sections, which each add their own."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.path = next((path for path in _PLACES if path in snapshot.paths.files), None)
        """The CODEOWNERS file, or None where there is none."""
        self.of = lru_cache(maxsize=None)(self._look_up)
        self.names: set[str] = set()
        """Every owner that the file names."""
        lines = [line.strip() for line in ((self.path and snapshot.text(self.path)) or "").split("\n")]
        is_gitlab = _is_for_gitlab(snapshot, self.path or "", lines)
        section, sections, rules = 0, {"": 0}, []
        defaults: tuple[str, ...] = ()
        for line in lines:
            if heading := _GITLAB_SECTION.match(line):
                section = sections.setdefault(heading[1].strip().casefold(), len(sections))
                defaults = _owners_among((heading[2] or "").split())
                self.names.update(defaults)
            elif (words := _WORD.findall(line)) and words[0][0] != "#" and len(words[0]) <= MAX_LENGTH:
                if not line.startswith("!"):
                    owners = _owners_among(words[1:])
                    rules.append((_glob(words[0], is_gitlab=is_gitlab), _Rule(section, owners or defaults)))
                    self.names.update(owners)
                elif is_gitlab:
                    rules.append((_glob(words[0][1:], is_gitlab=True), _Rule(section, None)))
        try:
            self._last_first = GlobList(reversed(rules))
        except GlobError as error:
            raise AtlasError(f"in `{self.path}`, {error}; use fewer") from None

    def _look_up(self, path: str) -> tuple[str, ...]:
        found: dict[int, tuple[str, ...]] = {}
        for glob, (section, owners) in self._last_first.candidates(path):
            if (owners is None or section not in found) and _applies(glob, path):
                found[section] = owners or ()
        return tuple(dict.fromkeys(name for section in sorted(found) for name in found[section]))


def _is_for_gitlab(snapshot: Snapshot, path: str, lines: list[str]) -> bool:
    """Told from the files and not the remote, so that one commit always gives one result."""
    if path.startswith((".github/", ".gitlab/")):
        return path.startswith(".gitlab/")
    if any(line.startswith("!") or _GITLAB_SECTION.match(line) for line in lines):
        return True
    return ".gitlab-ci.yml" in snapshot.paths and ".github/workflows" not in snapshot.paths


def _glob(written: str, *, is_gitlab: bool) -> Glob:
    pattern = re.sub(r"\\(.)", r"\1", written)
    # On GitHub, an inner slash ties a pattern to the root. On GitLab, only a leading one does.
    return Glob(f"**/{pattern}" if is_gitlab and not pattern.startswith("/") else at_any_depth(pattern))


def _applies(glob: Glob, path: str) -> bool:
    # Unlike in `.gitignore`, `docs/*` does not reach into subfolders.
    return glob.matches(path) if glob.pattern.endswith("/*") else glob.covers(path)


def _owners_among(words: list[str]) -> tuple[str, ...]:
    comment = next((at for at, word in enumerate(words) if word.startswith("#")), len(words))
    return tuple(mask(word) for word in words[:comment] if "@" in word)
