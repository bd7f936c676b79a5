"""The table of runners, and of the programs that call on each. A new runner needs a reader and its rows here."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from memory_atlas.claims.commands import manifests
from memory_atlas.claims.commands.manifests import Reader, Targets, in_tables
from memory_atlas.core.vocabulary import Severity
from memory_atlas.repo.manifests.records import read_or_problem
from memory_atlas.repo.paths import name_of, parent_of
from memory_atlas.repo.roles import words
from memory_atlas.text.secrets import find_secrets, mask


def _whole(target: str) -> list[str]:
    return [target]


def _last_part(target: str) -> list[str]:
    """`docs:build` is `build` in an included Taskfile, in a Hatch environment or in a Gradle module."""
    return [target.rpartition(":")[2]]


def _tox_factors(target: str) -> list[str]:
    return [part for part in target.split("-") if not re.fullmatch(r"(?:py|pypy|cpython)?[\d.]*t?", part)]


@dataclass(frozen=True, slots=True, eq=False)
class Runner:
    """One kind of target, and the manifests that define it."""

    noun: str
    file_names: str
    """A pattern for the names of its manifests."""
    reader: Reader
    folders: frozenset[str] = frozenset()
    """Names of folders in which further files are manifests, if their path matches `paths`."""
    paths: str = ""
    parts: Callable[[str], list[str]] = _whole
    """The names that together define a target which is not defined whole."""
    built_in: str = ""
    """A pattern for the targets that need no definition."""
    is_extensible: bool = False
    """Whether plugins or installed programs supply targets, so that only a removal shows one to be missing."""
    severity: Severity = Severity.WARNING
    """Of a target that was removed."""

    def read(self, path: str, text: str) -> Targets:
        """What one of its manifests defines."""
        found = read_or_problem(path, text, lambda: self.reader(path, text))
        if isinstance(found, str):
            return Targets(is_open=True, problem=found)
        if find_secrets(text):  # A finding may suggest any of the names.
            return replace(found, definitions={mask(name): body for name, body in found.definitions.items()})
        return found

    def is_manifest(self, path: str) -> bool:
        return bool(re.fullmatch(self.file_names, name_of(path))) or (
            not self.folders.isdisjoint(parent_of(path).split("/")) and bool(re.search(self.paths, path))
        )


_PYPROJECT = r"pyproject\.toml"
_PACKAGE_JSON = r"package\.json"
_PROJECT_SCRIPTS = ("project.scripts", "project.gui-scripts", "tool.poetry.scripts", "tool.pdm.scripts")

MAKE = Runner(
    "target", r"(?:GNUm|M|m)akefile(?:\.\w+)?|.+\.mk", manifests.read_makefile, severity=Severity.ERROR
)
JUST = Runner(
    "recipe",
    r"(?i)\.?justfile|.+\.just",
    manifests.read_justfile,
    parts=lambda target: target.split("::")[:1],
    severity=Severity.ERROR,
)
TASK = Runner(
    "task",
    rf"(?i)taskfile(?:[._-]\w+)?\.ya?ml|{_PYPROJECT}",
    manifests.read_taskfile,
    parts=_last_part,
    severity=Severity.ERROR,
)
NODE = Runner("script", _PACKAGE_JSON, manifests.read_scripts, severity=Severity.ERROR)
NODE_PACKAGE = Runner("package", _PACKAGE_JSON, manifests.read_package_name)
DENO = Runner("task", rf"deno\.jsonc?|{_PACKAGE_JSON}", in_tables("scripts", "tasks"))
TURBO = Runner("task", r"turbo\.jsonc?", manifests.read_turbo)
NX = Runner(
    "target",
    r"(?:project|package|nx)\.json",
    in_tables("targetDefaults", "scripts", "nx.targets", "targets"),
    parts=lambda target: target.split(":")[1:2] or [target],
    built_in=r"(?:.*:)?(?:build|test|lint|serve|dev|start|preview|e2e|typecheck|storybook)",  # Inferred.
    is_extensible=True,
)
MISE = Runner(
    "task",
    r"\.?mise(?:\.[\w.-]+)?\.toml",
    manifests.read_mise,
    folders=words("mise .mise mise-tasks .mise-tasks"),
    paths=rf"{manifests.MISE_TASK_FILE.pattern}|mise/(?:config[\w.]*|conf\.d/[^/]+)\.toml$",
)
TOX = Runner(
    "environment",
    rf"tox\.(?:ini|toml)|setup\.cfg|{_PYPROJECT}",
    manifests.read_tox,
    parts=_tox_factors,
    built_in="ALL",
)
NOX = Runner(
    "session", r"noxfile\.py", manifests.read_noxfile, parts=lambda target: [re.sub(r"-[\d.]+$", "", target)]
)
POE = Runner("task", rf"poe_tasks\.(?:toml|json)|{_PYPROJECT}", manifests.read_poe)
HATCH = Runner(
    "script", rf"hatch\.toml|{_PYPROJECT}", manifests.read_hatch, parts=_last_part, is_extensible=True
)
PYTHON = Runner(
    "script",
    _PYPROJECT,
    in_tables(*_PROJECT_SCRIPTS),
    built_in=r"python[\d.]*|pytest|ruff|mypy|pyright|black|pre-commit|.*\.py",
    is_extensible=True,
)
RAKE = Runner(
    "task",
    r"[Rr]akefile(?:\.rb)?|.+\.rake",
    manifests.read_rakefile,
    built_in=r"test(?::\w+)?|spec|build|release|install|routes|stats|assets:(?:precompile|clean|clobber)"
    r"|db:(?:create|drop|migrate|prepare|reset|rollback|schema|seed|setup|test|version)(?::\w+)?",
    is_extensible=True,
)
COMPOSER = Runner("script", r"composer\.json", manifests.read_composer)
CARGO = Runner(
    "alias",
    "",
    in_tables("alias"),
    folders=words(".cargo"),
    paths=r"\.cargo/config(?:\.toml)?$",
    is_extensible=True,
)
CRATE = Runner("package", r"Cargo\.toml", manifests.read_crate_name)
GRADLE = Runner(
    "task",
    r".+\.gradle(?:\.kts)?",
    manifests.read_gradle_build,
    folders=words("buildSrc build-logic"),
    paths=r"\.(?:kt|java|groovy)$",
    parts=_last_part,
    built_in=r"(?:.*:)?(?:build|clean|test|check|assemble|run|jar|javadoc|publish|tasks|wrapper|lint)",
    is_extensible=True,
)
GRADLE_MODULE = Runner(
    "module",
    r"settings\.gradle(?:\.kts)?",
    manifests.read_gradle_settings,
    parts=_last_part,
    built_in="buildSrc",
)


@dataclass(frozen=True, slots=True)
class Tool:
    """How one program's command line names targets."""

    runner: Runner
    run: Collection[str] = ()
    """The subcommands that a target follows."""
    needs_run: bool = False
    """Whether a target cannot stand in the place of a subcommand."""
    subcommands: Collection[str] = ()
    """Its own, which are no targets."""
    takes_many: bool = False
    target_options: Collection[str] = ()
    """Options whose value is a list of targets."""
    packages: Runner | None = None
    package_options: Collection[str] = ()


_RUN = words("run run-script")
PACKAGE_OPTIONS = words("--filter -F --workspace workspace")
_NODE_SUBCOMMANDS = words(
    """add audit bin cache config create dedupe deploy dlx doctor env exec fetch global help i import info init install
    licenses link list login logout ls node outdated pack patch plugin prune publish rebuild remove rm root set setup
    store uninstall unlink up update upgrade version view why x"""
)
_PNPM = Tool(
    NODE, _RUN, subcommands=_NODE_SUBCOMMANDS, packages=NODE_PACKAGE, package_options=PACKAGE_OPTIONS
)
_GRADLE = Tool(GRADLE, takes_many=True, packages=GRADLE_MODULE)

TOOLS = {
    "make": Tool(MAKE, takes_many=True),
    "just": Tool(JUST),
    "task": Tool(TASK, takes_many=True),
    "npm": Tool(NODE, _RUN, needs_run=True, packages=NODE_PACKAGE, package_options=PACKAGE_OPTIONS | {"-w"}),
    "pnpm": _PNPM,
    "yarn": _PNPM,
    "bun": Tool(
        NODE,
        _RUN,
        subcommands=_NODE_SUBCOMMANDS | words("test build pm repl"),
        packages=NODE_PACKAGE,
        package_options=PACKAGE_OPTIONS,
    ),
    "deno": Tool(DENO, words("task"), needs_run=True),
    "turbo": Tool(
        TURBO,
        words("run watch"),
        subcommands=words(
            "bin boundaries daemon gen generate info link login logout ls prune query scan unlink"
        ),
        takes_many=True,
        packages=NODE_PACKAGE,
        package_options=PACKAGE_OPTIONS,
    ),
    "nx": Tool(
        NX,
        words("run"),
        subcommands=words(
            "add affected format g generate graph list migrate release report reset run-many show"
        ),
        target_options=words("-t --target --targets"),
    ),
    "mise": Tool(
        MISE,
        words("run r"),
        subcommands=words(
            """activate config doctor env exec fmt generate i install lock ls outdated prune set settings shell sync
            task tasks trust up upgrade use version watch which x"""
        ),
    ),
    "tox": Tool(TOX, needs_run=True, target_options=words("-e")),
    "nox": Tool(NOX, needs_run=True, target_options=words("-s -e --session --sessions")),
    "poe": Tool(POE),
    "hatch": Tool(HATCH, _RUN, needs_run=True),
    "uv": Tool(PYTHON, _RUN, needs_run=True),
    "poetry": Tool(PYTHON, _RUN, needs_run=True),
    "pdm": Tool(
        PYTHON,
        _RUN,
        subcommands=words("add build export info init install list lock publish remove sync update use"),
    ),
    "rake": Tool(RAKE, takes_many=True),
    "rails": Tool(RAKE, subcommands=words("c console d dbconsole destroy g generate new r runner s server")),
    "composer": Tool(
        COMPOSER,
        _RUN,
        subcommands=words(
            "audit config dump-autoload exec init install outdated remove require show update validate"
        ),
    ),
    "cargo": Tool(
        CARGO,
        subcommands=words(
            "add bench build check clean clippy doc fix fmt install publish run test tree update"
        ),
        packages=CRATE,
        package_options=words("-p --package"),
    ),
    "gradle": _GRADLE,
    "gradlew": _GRADLE,
}
RUNNERS = tuple(
    dict.fromkeys(runner for tool in TOOLS.values() for runner in (tool.runner, tool.packages) if runner)
)
