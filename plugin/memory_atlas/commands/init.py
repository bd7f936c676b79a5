"""`memory-atlas init`."""

import argparse
import sys
from importlib.util import find_spec

from memory_atlas.agents.hooks import HOOKS
from memory_atlas.answers.extras import how_to_install
from memory_atlas.atlas.reading import read_project
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.init.files import FORGES, plan_additions, plan_portal
from memory_atlas.edits.init.hooks import with_hooks
from memory_atlas.edits.init.pipelines import Part
from memory_atlas.edits.init.registration import CLIENTS, plan_registration
from memory_atlas.edits.init.source import install_source
from memory_atlas.edits.plan import apply, show
from memory_atlas.edits.skills import SkillPlan, plan_skills
from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.terminal import notice, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ci", choices=FORGES, help="add CI that checks pull requests and publishes to Pages"
    )
    parser.add_argument(
        "--source",
        metavar="SPEC",
        help="what that CI gives to `pip install`; default: where this copy came from",
    )
    parser.add_argument(
        "--portal",
        nargs="+",
        action="extend",
        metavar="OWNER/NAME",
        help="with --ci, add only a scheduled pipeline that builds a portal over these repositories",
    )
    parser.add_argument(
        "--mcp",
        nargs="+",
        action="extend",
        default=[],
        metavar="CLIENT",
        help=f"register the MCP server with {', '.join(CLIENTS)}",
    )
    parser.add_argument(
        "--hooks",
        nargs="+",
        action="extend",
        default=[],
        choices=HOOKS,
        metavar="AGENT",
        help=f"give a file's notes to {', '.join(HOOKS)} as they work on it",
    )
    parser.add_argument("--skills", action="store_true", help="install the shipped skills, such as the audit")
    parser.add_argument(
        "--skip",
        nargs="+",
        action="extend",
        default=[],
        choices=[part.value for part in Part],
        metavar="PART",
        help=f"leave out some of {', '.join(Part)}",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the diff and change nothing")


def run(options: argparse.Namespace) -> int:
    for name in ("source", "portal"):
        if getattr(options, name) is not None and not options.ci:
            raise AtlasError(f"--{name} is for the CI that --ci adds. Add `--ci github` or `--ci gitlab`.")
    source = install_source(options.source) if options.ci else ""
    project = read_project(Snapshot(Git.containing(options.repo)), memory=options.memory)
    if options.portal:
        additions = plan_portal(project.snapshot, options.ci, source, options.portal)
    else:
        skipped = [*map(Part, options.skip)]
        additions = plan_additions(project, forge=options.ci, source=source, skipped=skipped)
    registrations = plan_registration(project.snapshot.root, options.mcp)
    edits = [*additions.edits, *with_hooks(project.snapshot.root, options.hooks, registrations)]
    skills = plan_skills(project, edits) if options.skills else SkillPlan([], [])
    edits += skills.edits
    if options.dry_run:
        sys.stdout.write(show(edits))
    else:
        apply(edits)
        for edit in edits:
            print(one_line(f"{'Created' if edit.before is None else 'Added to'} {edit.path}"), flush=True)
    for advice in (
        *additions.advice,
        *skills.advice,
        *filter(None, (HOOKS[agent].advice for agent in options.hooks)),
    ):
        notice(advice)
    if registrations and not find_spec("mcp"):
        notice(f"The server needs the `mcp` extra. {how_to_install('mcp')}")
    if not edits:
        notice("Nothing to add.")
    return 0
