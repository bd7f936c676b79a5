"""Whether to report a target that was not defined when the note named it, and how loudly."""

import re

from memory_atlas.claims.commands.command_lines import Command
from memory_atlas.claims.commands.lookup import RunnerManifests
from memory_atlas.claims.commands.runners import CRATE, GRADLE_MODULE, JUST, MAKE, NODE, NODE_PACKAGE
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.fences import SHELL_LANGUAGES
from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.paths.resolver import bare
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.repo.paths import folders_above

_PLACEHOLDER = re.compile(
    r"(?:^|[-_:/@])(?:foo|bar|baz|x+|xyz|my|your|some|name)(?:$|[-_:/])|[-:./]$|\.\.|^[A-Z_]+$|^(?:my|your)[A-Z]"
    r"|^(?:@[\w-]+/)?(?:script|target|task|command|cmd|recipe|package|pkg|module|crate|workspace|project|something)$"
)
_USUAL_SCRIPT = re.compile(
    r".*:.*|(?:build|check|clean|coverage|dev|e2e|fix|fmt|format|generate|lint|migrate|preview|seed|start|test|tests"
    r"|type-?check|validate|verify|watch)(?:-(?!staged)[\w-]+)?"
)


def why_not_reported(candidate: Candidate[Command], index: RunnerManifests) -> str | None:
    """A harmless reading of a command whose target is not defined, if it has one."""
    command, snapshot = candidate.mention, candidate.code.snapshot
    runner, target = command.runner, command.target
    if command.block.language not in {*SHELL_LANGUAGES, ""} or command.may_be_argument:
        return "It may be no target."
    if _PLACEHOLDER.search(target) or _PLACEHOLDER.search(command.package):
        return "It looks like a placeholder."
    if _is_in_skill(candidate):
        return "No manifest here defines it, but a skill may be a manual for any project."
    if _names_a_path(candidate):
        return "It may name a file or folder."
    manifests = index.chosen(command) or index.present(runner)
    if index.defining(command, manifests):
        return "Only a manifest in another folder defines it."
    patterns = (pattern for path in manifests for pattern in index.now(runner, path).patterns)
    names = (target, *runner.parts(target))
    if any(name.startswith(start) and name.endswith(end) for start, end in patterns for name in names):
        return "A rule with a wildcard may define it."
    if not all(index.included(runner).values()):
        return "A manifest includes a file that is not in the repository."
    if runner is MAKE and index.has_makefile_generator:
        return "The build may write a Makefile."
    if target == "env" or (target == "start" and runner is NODE and snapshot.paths.named("server.js")):
        return "npm has a default for it."
    if _runs_elsewhere(candidate):
        return "It runs in a folder that the repository does not hold."
    if cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN | Cue.ELSEWHERE | Cue.OPTIONAL):
        return explain(cues)
    return None


def severity_of_undefined(
    candidate: Candidate[Command], index: RunnerManifests, manifests: list[str], *, was_removed: bool
) -> Severity | None:
    """By the evidence, or None if that is too weak. `manifests` are those that could have defined it."""
    command, note = candidate.mention, candidate.note
    if was_removed:
        return Severity.WARNING
    is_script = command.runner is CRATE or _USUAL_SCRIPT.fullmatch(command.target)
    if command.may_be_program and not is_script:
        return None
    is_about_project = note.traits.max_severity is Severity.ERROR
    if not manifests:
        may_be_private = command.runner is MAKE and candidate.code.snapshot.is_ignored("Makefile")
        return Severity.HINT if is_about_project and not may_be_private else None
    if not is_about_project or candidate.cues & (Cue.EXAMPLE | Cue.TO_BE_MADE):
        return Severity.HINT
    is_partial = any(index.now(command.runner, path).is_partial for path in manifests)
    return Severity.HINT if is_partial else Severity.WARNING


def _is_in_skill(candidate: Candidate[Command]) -> bool:
    files = candidate.code.snapshot.paths.files
    folders = folders_above(candidate.note.path)
    return candidate.note.kind is Kind.SKILL or any(f"{folder}/SKILL.md" in files for folder in folders)


def _names_a_path(candidate: Candidate[Command]) -> bool:
    """make, just and bun take paths, npm a workspace's folder, and Gradle may find a module by its folder."""
    command, paths = candidate.mention, candidate.code.snapshot.paths
    if command.runner is GRADLE_MODULE:
        return any(path in paths.folders for path in paths.named(command.target.rpartition(":")[2]))
    if command.runner is NODE_PACKAGE:
        return command.tool == "npm" and bool(paths.named(command.target))
    return (command.runner in (MAKE, JUST) or command.tool == "bun") and bool(
        re.search(r"[./]", command.target)
    )


def _runs_elsewhere(candidate: Candidate[Command]) -> bool:
    snapshot, folder = candidate.code.snapshot, candidate.mention.folder
    if not bare(folder).strip("."):
        return False
    places = snapshot.paths.ending_in(bare(folder))
    return not any(place in snapshot.paths.folders for place in places)
