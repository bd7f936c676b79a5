"""A path that does not exist as written, and the facts that tell a false claim from a harmless one."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from memory_atlas.claims.claim import Form
from memory_atlas.claims.cues import Cue, is_pointed_at
from memory_atlas.claims.kind import Candidate, Codebase
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.arguments import ArgumentRole
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.near_matches import NearMatches
from memory_atlas.claims.paths.resolver import Resolver, bare
from memory_atlas.repo.paths import is_within, relative_to
from memory_atlas.repo.roles import is_built

_MAX_DEPTH = 20


@dataclass(frozen=True, kw_only=True)
class UnresolvedPath:
    """What `removed` and `never_existed` need to know of a path to judge it."""

    candidate: Candidate[PathMention]
    path: str
    """The mention's path, with the rows above it for one in a drawing."""
    now: Resolver
    gone: Resolver
    near: NearMatches
    has_peers: bool = False
    """Whether it stands in a list or set most of whose other members exist."""

    @property
    def mention(self) -> PathMention:
        return self.candidate.mention

    @property
    def code(self) -> Codebase:
        return self.candidate.code

    @property
    def cues(self) -> Cue:
        return self.candidate.cues

    @property
    def is_one_name(self) -> bool:
        return "/" not in self.path.removeprefix("./").rstrip("/")

    @property
    def is_pointed_at(self) -> bool:
        """Whether the note sends its reader there."""
        mention = self.mention
        return self.role is ArgumentRole.NEEDED or (
            mention.form in (Form.CODE, Form.PROSE)
            and is_pointed_at(self.candidate.note.document, mention.block, mention.start, mention.end)
        )

    @property
    def opens_item(self) -> bool:
        block = self.mention.block
        return block.kind == "item" and self.mention.start - block.start <= len("- **`")

    @property
    def role(self) -> ArgumentRole | None:
        """What a shell command does with it."""
        return self.mention.argument.role if self.mention.argument else None

    @cached_property
    def real_depth(self) -> int:
        """How many folders at the start of the path exist, counted from where the path would start."""
        segments = self.path.rstrip("/").split("/")[:-1][:_MAX_DEPTH]
        for length in range(len(segments), 0, -1):
            names = [name for name in segments[:length] if name not in ("", ".", "..")]
            if names and self.now.exact("/".join(segments[:length])):
                return len(names)
        return 0

    @property
    def is_made_up(self) -> bool:
        unknown = [name for name in bare(self.path).split("/") if not self.now.paths.named(name)]
        return "path/to/" in self.path or any(
            path_syntax.has_made_up_name(name) or "[" in name for name in unknown
        )

    @property
    def is_outside_git(self) -> bool:
        """Whether the path is built, ignored or in a submodule, so that git would not list it."""
        snapshot = self.code.snapshot
        places = [place.path for place in self.now.places(self.path.replace("*", "_"))]
        return is_built(self.path) or any(snapshot.is_unlisted(p) for p in places)

    @property
    def is_package_import(self) -> bool:
        """Whether it reads as `package/export`, for a package of this repository."""
        name, _, export = self.path.partition("/")
        if not export or export.endswith("/") or path_syntax.has_file_name(export) or self.mention.is_link:
            return False
        snapshot = self.code.snapshot
        manifests = ["package.json", *(f"{folder}/package.json" for folder in snapshot.paths.named(name))]
        declares = re.compile(rf'"name"\s*:\s*"{re.escape(name)}"').search
        return any(declares(snapshot.text(manifest) or "") for manifest in manifests)

    def spell(self, path: str, base: str | None) -> str:
        """A path of the repository in the mention's style, counted from `base` where it is written in full."""
        written, is_link = self.mention.written, self.mention.is_link
        if base is None:
            ending = "/".join(path.split("/")[-len(bare(self.path).split("/")) :])
            text = ending if self.now.paths.ending_in(ending) == [path] else path
        elif written.startswith("/"):
            text = f"/{path}"
        elif (
            is_within(path, base)
            or is_link
            or written.startswith(("./", "../"))
            or self.mention.form is Form.IMPORT
        ):
            text = relative_to(path, base)
            text = f"./{text}" if written.startswith("./") and not text.startswith("../") else text
        else:
            text = path
        if is_link and ("%" in written or re.search(r"[ #?%<>]", text) or text.count("(") != text.count(")")):
            text = quote(text, errors="surrogateescape")
        elif self.mention.form is Form.IMPORT:
            text = text.replace(" ", "\\ ")
        return f"{text}/" if written.endswith("/") else text
