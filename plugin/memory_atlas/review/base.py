"""Finding the commit that a branch is compared with."""

import json
import os
import shlex
from pathlib import Path

from memory_atlas.core.errors import GitError
from memory_atlas.repo.git import OBJECT_ID, Git
from memory_atlas.repo.snapshot import Snapshot

AUTO = "auto"

_FULL_HISTORY = "in CI, set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
# A merged-results pipeline sets the first, and its checkout includes the target's latest commits.
_GITLAB_COMMITS = ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA")


def find_base(snapshot: Snapshot, wanted: str) -> tuple[str, str]:
    """The name of the base, and the id of its merge base with a snapshot."""
    git, head = snapshot.git, snapshot.commit
    if head is None and wanted == AUTO:
        return "an empty repository", git.empty_tree
    if head is None:
        raise GitError("There is no commit yet, so no base to compare with. Commit first, or drop --base.")
    remote = _main_remote(git)
    name = _automatic_base(git, remote) if wanted == AUTO else wanted
    tip = git.commit_id(name)
    if tip is None:
        raise GitError(f"The base `{name}` is not in this clone. {_missing_base_remedy(git, name, remote)}")
    merge_base = git.ask("merge-base", tip, head, *_being_merged(snapshot))
    if merge_base is None and git.is_shallow:
        raise GitError(
            f"This shallow clone does not reach the point where the branch left `{name}`. "
            f"Run `git fetch --unshallow`; {_FULL_HISTORY}."
        )
    if merge_base is None:
        raise GitError(f"`{name}` shares no history with this branch. Name the branch that it started from.")
    return name, merge_base


def default_branch(git: Git) -> str | None:
    """The branch that the remote calls its default, else `main` or `master` where there is one."""
    prefix = f"refs/remotes/{_main_remote(git)}/"
    named = git.ask("symbolic-ref", "--quiet", f"{prefix}HEAD")
    for ref in (named, f"{prefix}main", f"{prefix}master", "refs/heads/main", "refs/heads/master"):
        if ref and git.commit_id(ref):
            return ref.removeprefix(prefix).removeprefix("refs/heads/")
    return None


def _being_merged(snapshot: Snapshot) -> list[str]:
    """The other parents of a merge that is not yet committed, whose changes the files already hold."""
    if not snapshot.is_working_tree or not snapshot.git.commit_id("MERGE_HEAD"):
        return []
    file = snapshot.git.git_path("--git-dir") / "MERGE_HEAD"  # Git itself gives only the first line.
    return OBJECT_ID.findall(file.read_text(encoding="ascii")) if file.is_file() else []


def _remotes(git: Git) -> list[str]:
    return (git.ask("remote") or "").split()


def _main_remote(git: Git) -> str:
    return min(_remotes(git), key=lambda name: name != "origin", default="origin")


def _automatic_base(git: Git, remote: str) -> str:
    event = _github_event()
    if branch := os.environ.get("GITHUB_BASE_REF"):
        return f"{remote}/{branch}"
    for commit in (_nested_string(event, "merge_group", "base_sha"), *map(os.environ.get, _GITLAB_COMMITS)):
        if commit:
            return commit
    if branch := (
        os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
        or os.environ.get("CI_DEFAULT_BRANCH")
        or _nested_string(event, "repository", "default_branch")
    ):
        return f"{remote}/{branch}"
    if branch := default_branch(git):
        return f"{remote}/{branch}" if git.commit_id(f"{remote}/{branch}") else branch
    branches = (git.ask("for-each-ref", "--format=%(refname:short)", "refs/heads") or "").split()
    if len(branches) == 1 and not _remotes(git):
        return branches[0]  # A new repository's only branch.
    raise GitError(
        "--base auto found no pull request and no default branch. "
        f"Name one, as in `--base {remote}/develop`, or run `git remote set-head {remote} --auto`."
    )


def _missing_base_remedy(git: Git, name: str, remote: str) -> str:
    remotes = _remotes(git)
    if git.commit_id(f"{remote}/{name}"):
        return f"Use `--base {remote}/{name}`."
    if not remotes:
        return "Check its spelling against `git branch`."
    owner, _, branch = name.partition("/")
    if owner in remotes:
        source = [owner, f"{branch}:refs/remotes/{name}"]
    else:
        source = [remote, name if OBJECT_ID.fullmatch(name) else f"{name}:{name}"]
    deepen = ["--unshallow"] if git.is_shallow else []
    if not git.ask("check-ref-format", "--normalize", f"refs/heads/{name}"):  # Such as `HEAD~3`.
        return f"Run `git fetch --unshallow`; {_FULL_HISTORY}." if deepen else "Check its spelling."
    return f"Run `{shlex.join(['git', 'fetch', *deepen, *source])}`; {_FULL_HISTORY}."


def _github_event() -> object:
    try:
        return json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    except (KeyError, OSError, ValueError):
        return None


def _nested_string(value: object, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
