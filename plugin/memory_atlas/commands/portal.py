"""`memory-atlas portal`."""

import argparse
import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from memory_atlas.checks.registry import RULES
from memory_atlas.commands.build import check_site_options
from memory_atlas.core.config import load_config
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import counted
from memory_atlas.plugin.output import choose_output, replacing
from memory_atlas.site.portal.join import join_sites
from memory_atlas.site.portal.members import built_sites, name_members
from memory_atlas.site.portal.records import Member
from memory_atlas.text.progress import progress
from memory_atlas.text.terminal import notice, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a repository, or a built site")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write the portal")
    parser.add_argument(
        "--history", type=int, default=0, metavar="N", help="as for `build`, for each repository"
    )
    parser.add_argument("--mermaid", metavar="FILE", help="as for `build`, for each repository")


def run(options: argparse.Namespace) -> int:
    if options.memory or options.repo != Path():
        raise AtlasError(
            "--repo and --memory are for one repository. Build its site, and name that as a DIR."
        )
    members = name_members(options.folders)
    out = _checked_output(members, options.out)
    for_build = _build_options(options)
    try:
        with (
            replacing(out) as folder,
            TemporaryDirectory(prefix="memory-atlas-") as scratch,
            closing(built_sites(members, Path(scratch), for_build)) as sites,
            progress("Joining the sites") as step,
        ):
            joined = join_sites((next(sites) for _ in step.through("Joining the sites", members)), folder)
    except OSError as error:
        raise AtlasError(
            f"The portal cannot be written to {out} ({error}). Name another with --out."
        ) from None
    for failure in joined.failures:
        notice(f"{failure.name}: {failure.label}. {failure.reason}")
    total = counted(len(members), "repository", "repositories")
    share = f"{len(joined.repositories):,} of {total}" if joined.failures else total
    print(one_line(f"Built the portal of {share}: {out / 'index.html'}"))
    return 1 if joined.failures else 0


def _build_options(options: argparse.Namespace) -> list[str]:
    """The options for each build, checked first, so that a slip does not publish a portal of failures."""
    load_config(lambda _: None, RULES)
    check_site_options(options)
    return [f"--{name}={value}" for name in ("history", "mermaid") if (value := getattr(options, name))]


def _checked_output(members: list[Member], named: Path) -> Path:
    out = named.resolve()
    for member in members:
        folder = Path(os.path.realpath(member.folder))
        choose_output(folder, named)
        if out.is_relative_to(folder) and not (folder / ".git").exists():
            raise AtlasError(
                f"{out} lies in {folder}, so it would be copied into itself. Name another with --out."
            )
    return out
