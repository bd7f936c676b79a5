"""Signs that a project uses a package that no manifest declares: a global tool, or one that another brings along."""

import re
from collections.abc import Collection
from functools import cache, cached_property

from memory_atlas.claims.code_search import code_search
from memory_atlas.claims.packages.names import key_of
from memory_atlas.repo.manifests import is_manifest
from memory_atlas.repo.paths import PathIndex, extension_of, name_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, foreign_role, words
from memory_atlas.repo.snapshot import Snapshot

_MAX_FILES = 200
_PROGRAMS = CODE_EXTENSIONS - words(".sh .bash .zsh .fish .ps1 .nix .kts .groovy")
_DATA = words(".json .jsonc .jsonl .patch .diff .code-workspace .po")
# Editors, bots and agents keep settings for tools that a project has long dropped, or never had.
_NOT_EVIDENCE = re.compile(
    r"(?:^|/)(?:\.(?:vscode|idea|zed|devcontainer|claude|cursor|agents|gemini|codex|kiro)/"
    r"|(?:\.\w*ignore|\.gitattributes|\.editorconfig|\.git-blame[\w-]*|dependabot\.ya?ml|renovate\.json5?)$)"
)
_NAMED_FILE = re.compile(
    r"\.([\w-]+?)(?:rc)?(?:\.|$)|([\w-]+)\.(?:config\.|conf\.|min\.|jsonc?$|toml$|ya?ml$|ini$|neon|xml)"
)
_COMMENT = re.compile(rb"\s*(?:#(?!include|import)|//|/?\*|<!--|--\s)")
_IMPORT = re.compile(
    rb"""\s*(?:@?import|from|(?:pub )?use|using|require|pin)\b|\s*(?:\w+ )?"[^" ]+"\s*$"""
    rb"""|.{0,300}?(?:\bfrom |\brequire\(|\bimport\(|\b(?:src|href)=)["']"""
)


class Usage:
    """Searches the files of one snapshot for packages."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._search = code_search(snapshot)
        self._user = cache(self._find_user)

    def file_named_for(self, key: str) -> str | None:
        """A tool's settings or a copy of a library, such as `.eslintrc.json` or `vendor/jquery.min.js`."""
        return self._files_by_key.get(key)

    @cached_property
    def _files_by_key(self) -> dict[str, str]:
        return _named_files(self._snapshot.paths)

    def prepare(self, spellings: Collection[str]) -> None:
        """Search for many names in one pass."""
        self._search.files_holding(spellings)

    def file_using(self, spellings: Collection[str], *, is_well_known: bool) -> str | None:
        """A file that has one of the spellings outside its comments.

        Programs and data mention well-known packages for many reasons, so there only an import counts.
        """
        return self._user(frozenset(spellings), is_well_known)

    def _find_user(self, spellings: frozenset[str], is_well_known: bool) -> str | None:
        for spelling, paths in sorted(self._search.files_holding(spellings).items()):
            # `eslint-plugin-jest`, `@types/jest` and `@testing-library/jest-dom` outlive Jest.
            word = re.escape(raw := spelling.encode())
            name = re.compile(rb"(?<![A-Za-z0-9-])(?<!@types/)(?!(?<=/)%s-)%s(?![A-Za-z0-9])" % (word, word))
            counted = [path for path in paths if _is_evidence(path, is_well_known)]
            if len(counted) > _MAX_FILES and not is_well_known:
                return counted[0]
            for path in counted[:_MAX_FILES]:
                needs_import = is_well_known and extension_of(path) in _PROGRAMS and not is_manifest(path)
                lines = (
                    line for line in self._search.read(path).splitlines() if raw in line and name.search(line)
                )
                if any(
                    not _COMMENT.match(line) and (not needs_import or _IMPORT.match(line)) for line in lines
                ):
                    return path
        return None


def _named_files(paths: PathIndex) -> dict[str, str]:
    found = ((_NAMED_FILE.match(name_of(path)), path) for path in (*paths.ordered, *sorted(paths.folders)))
    return {
        key_of(match[1] or match[2]): path
        for match, path in found
        if match and not _NOT_EVIDENCE.search(path)
    }


def _is_evidence(path: str, is_well_known: bool) -> bool:
    if is_well_known and extension_of(path) in _DATA and not is_manifest(path):
        return False
    return not _NOT_EVIDENCE.search(path) and foreign_role(parent_of(path)) != "fixtures"


def spellings_of(*names: str) -> set[str]:
    """How code and settings may write a package's name."""
    found = set()
    for name in names:
        last = name if name.startswith("@") else re.split(r"[/:]", re.sub(r"/v\d+$", "", name))[-1]
        parts = re.split(r"[ _-]", last.removesuffix(".js"))
        found |= {name, last, "".join(part.capitalize() for part in parts)}
        found |= {joint.join(parts).lower() for joint in ("", "-", "_")}
    return found
