"""Running git so that it fetches nothing, writes nothing and prints the same on every machine.

The one exception is `Git.run_as_user`, for the commands that commit.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path

from memory_atlas.core.errors import GitError
from memory_atlas.repo.objects import ObjectReader, Result
from memory_atlas.text.secrets import mask

OBJECT_ID = re.compile(r"[0-9a-f]{64}|[0-9a-f]{40}")

_SETTINGS = (
    "core.quotepath=false",
    "core.fsmonitor=false",
    "color.ui=false",
    "diff.relative=false",
    f"diff.orderFile={os.devnull}",
    "log.diffMerges=first-parent",
    "log.follow=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
)
_ENVIRONMENT = {
    "GIT_FLUSH": "0",  # Or git writes a log one commit at a time.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # Stops the lazy fetch in versions that lack the variable above.
    "GIT_NO_REPLACE_OBJECTS": "1",  # Replacements are local, so other clones would see another history.
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Git hooks set the first five, which would point every other repository at the hook's own.
_DROPPED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_EXTERNAL_DIFF"}
    | {"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS"}
)
_MAX_COMPLAINT = 1_000


def from_git(output: bytes) -> str:
    """Git's bytes as text, keeping file names that are not UTF-8."""
    return output.decode("utf-8", "surrogateescape")


def to_git(text: str) -> bytes:
    """The inverse of `from_git`."""
    return text.encode("utf-8", "surrogateescape")


def on_disk(root: Path, path: str) -> Path:
    """Where a repository path lies, whatever the locale's encoding."""
    return root / os.fsdecode(to_git(path))


class Git:
    """One repository, by the top folder of its working tree."""

    def __init__(self, root: Path, index: Path | None = None) -> None:
        self.root = root
        self._index = {} if index is None else {"GIT_INDEX_FILE": str(index)}
        self._readers: dict[int, ObjectReader] = {}

    @classmethod
    def containing(cls, folder: Path) -> "Git":
        """The repository that holds a folder."""
        if not folder.is_dir():
            raise GitError(f"{folder} is not a folder. Name a git repository with --repo DIR.")
        try:
            top = cls(folder).run("rev-parse", "--show-toplevel")
        except GitError as error:
            if "dubious ownership" in str(error):
                remedy = "If you trust it, add it to git's `safe.directory` setting."
                raise GitError(f"git refuses {folder}, since another user owns it. {remedy}") from None
            if "not a git repository" in str(error) or "work tree" in str(error):
                remedy = "Run this inside one, name one with --repo DIR, or run `git init`."
                raise GitError(f"{folder} is not in a git repository with a working tree. {remedy}") from None
            raise
        return cls(Path(os.fsdecode(top.removesuffix(b"\n"))))

    def with_hook_index(self) -> "Git":
        """This repository with the index that git gave a hook. For `git commit -a`, that is not the usual one."""
        if not (named := os.environ.get("GIT_INDEX_FILE")):
            return self
        index = Path(named).resolve() if Path(named).exists() else self.root / named
        own_folder = self.git_path("--git-dir")
        is_of_another_repository = (index.parent / "HEAD").exists() and not index.parent.samefile(own_folder)
        return self if is_of_another_repository else Git(self.root, index)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Git's output. Raises `GitError` if git fails."""
        process = self._start(arguments, stderr=subprocess.PIPE)
        output, complaint = process.communicate(stdin)
        if process.returncode:
            lines = from_git(complaint).strip().splitlines() or [f"exit code {process.returncode}"]
            reason = next((line for line in lines if line.startswith("fatal:")), lines[0])
            raise GitError(f"`git {arguments[0]}` failed in {self.root} ({reason}). Try it there yourself.")
        return output

    def run_as_user(self, *arguments: str, stdin: bytes = b"") -> None:
        """Run a command that writes, with the user's own identity, settings, hooks and language.

        Hooks inherit git's environment, so nothing that `run` sets is set here. Only the editor is turned off.
        """
        # A pipe would stay open for as long as anything that a hook left running in the background.
        with tempfile.TemporaryFile() as output:
            process = self._spawn(
                arguments, {"GIT_EDITOR": ":"}, stdout=output.fileno(), stderr=output.fileno()
            )
            process.communicate(stdin)
            if process.returncode:
                output.seek(0)
                said = " ".join(mask(from_git(output.read())).split())[-_MAX_COMPLAINT:]
                name = next(word for word in arguments if word[0] != "-" and "=" not in word)
                reason = said or f"exit code {process.returncode}, perhaps from a hook"
                raise GitError(f"`git {name}` failed in {self.root} ({reason}).")

    def ask(self, *arguments: str) -> str | None:
        """Git's output as stripped text, or None if the command has no answer."""
        try:
            return from_git(self.run(*arguments)).strip() or None
        except GitError:
            return None

    def commit_id(self, revision: str) -> str | None:
        """The full id of the commit that a revision names."""
        if "\0" in revision:
            return None
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def git_path(self, option: str = "--git-common-dir") -> Path:
        """The git folder that all worktrees share or, with `--git-dir`, this worktree's own."""
        return (self.root / os.fsdecode(self.run("rev-parse", option).removesuffix(b"\n"))).resolve()

    def ignores_here(self, path: str) -> bool:
        """Whether git would leave a new file out on this machine, where the user's own excludes count too."""
        # This command refuses literal pathspecs. The `./` keeps a leading colon plain.
        return self.ask("--no-literal-pathspecs", "check-ignore", "--", f"./{path}") is not None

    def read_object(self, object_id: str, *, limit: int | None = None) -> bytes | None:
        """An object's bytes, or None if it is absent. At most `limit` bytes are returned."""
        if not self._may_have(object_id):
            return None
        return self._objects.map(lambda data: data[:limit], [object_id.encode()])[0]

    def map_objects(self, function: Callable[[bytes], Result], ids: Iterable[str]) -> dict[str, Result]:
        """The function's result for the bytes of each object that is present. It must not call git itself."""
        wanted = list(filter(self._may_have, dict.fromkeys(ids)))
        results = self._objects.map(function, list(map(str.encode, wanted)))
        return {key: result for key, result in zip(wanted, results, strict=True) if result is not None}

    def _may_have(self, object_id: str) -> bool:
        return object_id.isalnum() and (self._present is None or object_id in self._present)

    @property
    def _objects(self) -> ObjectReader:
        """Each process has its own, since a forked one cannot share its parent's pipes."""
        if (process := os.getpid()) not in self._readers:
            start = partial(Git(self.root)._start, ("cat-file", "--batch"), stderr=subprocess.DEVNULL)
            self._readers.setdefault(process, ObjectReader(start))
        return self._readers[process]

    @cached_property
    def empty_tree(self) -> str:
        """The id of the tree with no files, which a first commit is compared with."""
        return from_git(self.run("hash-object", "-t", "tree", "--stdin")).strip()

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def is_partial(self) -> bool:
        return bool(self.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))

    @cached_property
    def _present(self) -> frozenset[str] | None:
        """The objects of a partial clone, where asking for any other would start a fetch."""
        if not self.is_partial:
            return None
        listing = self.run("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return frozenset(from_git(listing).split())

    def _start(self, arguments: tuple[str, ...], *, stderr: int) -> "subprocess.Popen[bytes]":
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        return self._spawn((*settings, *arguments), _ENVIRONMENT, stdout=subprocess.PIPE, stderr=stderr)

    def _spawn(
        self, arguments: tuple[str, ...], variables: dict[str, str], *, stdout: int, stderr: int
    ) -> "subprocess.Popen[bytes]":
        environment = {key: value for key, value in os.environ.items() if key not in _DROPPED}
        try:
            return subprocess.Popen(
                ["git", *(os.fsdecode(to_git(word)) for word in arguments)],
                cwd=self.root,
                env=environment | variables | self._index,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
            )
        except FileNotFoundError:
            if not self.root.is_dir():
                raise GitError(f"git could not start in {self.root}: the folder is gone.") from None
            raise GitError("git is not on PATH. Install git 2.30 or later.") from None
        except OSError as error:
            raise GitError(f"git could not start in {self.root}: {error.strerror}.") from None
