"""Files and folders that should have a note, and have none."""

from collections import Counter
from collections.abc import Iterator

from memory_atlas.core.globs import at_any_depth, compile_glob
from memory_atlas.core.vocabulary import Category, Kind, Severity, counted
from memory_atlas.graph.coverage import Coverage, covered_share, has_own_note
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.repo.history import RECENT_DAYS
from memory_atlas.repo.paths import folders_above, is_within, name_of, parent_of
from memory_atlas.repo.roles import MANIFESTS, foreign_role, is_example_folder, is_test_folder

MISSING_NOTE = Rule(
    name="missing-note",
    category=Category.MISSING,
    severity=Severity.HINT,
    summary="A file or folder should have a note, and has none.",
)
RULES = (MISSING_NOTE,)

_MOST_OF_THE_CODE = 0.5
_COVERED_ENOUGH = 0.5
_LEAST_FILES = 20
_LEAST_COMMITS = 10
_LEAST_SHARE_OF_COMMITS = 0.05


def check(project: Project) -> Iterator[RuleFinding]:
    """One finding for each path that lacks a note, from the most severe case that applies."""
    reported: set[str] = set()
    for finding in (*_required(project), *_mirrored(project), *_busy_packages(project)):
        if finding.subject not in reported:
            reported.add(finding.subject)
            yield finding


def _required(project: Project) -> Iterator[RuleFinding]:
    paths = project.snapshot.paths
    for pattern in project.config.require:
        for glob in compile_glob(at_any_depth(pattern)):
            # `pkg/*` and `pkg/*/` name folders. `pkg/**` names the files in them.
            folders = (
                [] if glob.pattern.rstrip("/").endswith("**") else sorted(filter(glob.matches, paths.folders))
            )
            files = (
                [] if pattern.endswith("/") else list(filter(glob.matches, paths.under(parent_of(glob.base))))
            )
            if glob.pattern.endswith("*"):
                files = [path for path in files if path in project.sources.files and not folders]
            for path in (*folders, *files):
                is_required = path in project.config.require and path not in project.config.exclude
                if is_required and not has_own_note(project, path):
                    yield _required_finding(project, path, pattern)


def _required_finding(project: Project, path: str, pattern: str) -> RuleFinding:
    is_folder = path in project.snapshot.paths.folders
    subject = f"{path}/" if is_folder else path
    return MISSING_NOTE.at_path(
        path,
        severity=Severity.ERROR,
        subject=subject,
        message=f'`{subject}` has no note of its own, which `require = ["{pattern}"]` asks for.',
        remedy=f"Write `{path}/AGENTS.md`." if is_folder else f"Run `memory-atlas new note {path}`.",
        evidence={"require": pattern},
        about=(path,),
    )


def _mirrored(project: Project) -> Iterator[RuleFinding]:
    file_notes = [note for note in project.notes.values() if note.kind is Kind.FILE_NOTE]
    if not file_notes:
        return
    noted = {path for note in file_notes for path in note.scope.files}
    # The note of a source that moved is an orphan, not missing: one cause gives one finding.
    noted.update(
        filter(None, (project.moves.destination(path) for path in noted - project.snapshot.paths.files))
    )
    by_path_rules = (
        project.memory.sources(project.snapshot) if project.memory and project.config.sources else None
    )
    for path in (
        project.sources.ordered
        if by_path_rules is None
        else sorted(project.sources.files.intersection(by_path_rules))
    ):
        if path not in noted and project.note_at(path) is None:
            yield MISSING_NOTE.at_path(
                path,
                subject=path,
                message=f"`{path}` has no file note, and this repository keeps one for each source file.",
                remedy=f"Run `memory-atlas new note {path}`.",
                about=(path,),
            )


def _busy_packages(project: Project) -> Iterator[RuleFinding]:
    work = [
        files for paths in project.history.recent_work if (files := project.sources.files.intersection(paths))
    ]
    if len(work) < _LEAST_COMMITS:
        return
    commits: Counter[str] = Counter()
    for files in work:
        commits.update(
            {folder for parent in set(map(parent_of, files)) for folder in (parent, *folders_above(parent))}
        )
    least = max(_LEAST_COMMITS, _LEAST_SHARE_OF_COMMITS * len(work))
    product_files = sum(map(_is_product, project.sources.files))
    active = (folder for folder, count in commits.items() if count >= least)
    busy = sorted(folder for folder in active if _is_package(project, folder, product_files))
    if not busy:
        return
    coverage = Coverage(project)
    for folder in busy:
        inside = project.sources.under(folder)
        holds_packages = any(other != folder and is_within(other, folder) for other in busy)
        if (
            covered_share(coverage.tally(inside)) >= _COVERED_ENOUGH
            or holds_packages
            or has_own_note(project, folder)
        ):
            continue
        yield MISSING_NOTE.at_path(
            folder,
            subject=f"{folder}/",
            message=f"`{folder}/` has no note, yet it holds {counted(len(inside), 'source file')} and saw "
            f"{commits[folder]:,} of the {len(work):,} source commits of the last {RECENT_DAYS} days.",
            remedy=f"Write `{folder}/AGENTS.md`, or run `memory-atlas new overview {folder}`.",
            evidence={
                "files": len(inside),
                "commits": commits[folder],
                "of_commits": len(work),
                "churn": True,
            },
            about=(folder,),
            comes_with_time=True,
        )


def _is_product(path: str) -> bool:
    return not is_test_folder(parent_of(path)) and not is_example_folder(parent_of(path))


def _is_package(project: Project, folder: str, product_files: int) -> bool:
    if not folder or name_of(folder).startswith(".") or foreign_role(folder):
        return False
    if is_example_folder(folder) or is_test_folder(folder):
        return False
    files = len(project.sources.under(folder))
    has_manifest = any(f"{folder}/{name}" in project.snapshot.paths.files for name in MANIFESTS)
    # In a repository with one package, the root's note is enough for `src`.
    is_the_project = not has_manifest and files > _MOST_OF_THE_CODE * product_files
    return files >= _LEAST_FILES and (has_manifest or "/" not in folder) and not is_the_project
