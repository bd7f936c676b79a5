"""`memory-atlas build`."""

import argparse
from dataclasses import replace
from pathlib import Path

from memory_atlas.core.errors import AtlasError
from memory_atlas.plugin.output import choose_output
from memory_atlas.plugin.standalone import Job, build_site
from memory_atlas.repo.git import Git
from memory_atlas.reports.trend import MAX_POINTS
from memory_atlas.site.health import tally
from memory_atlas.text.terminal import one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write it (default: .memory-atlas/site)"
    )
    parser.add_argument(
        "--home", metavar="URL", help="link every page back to this site; a relative URL counts from --out"
    )
    add_site_arguments(parser)


def add_site_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="add a page on what this branch changed since REF")
    parser.add_argument(
        "--history", type=int, default=0, metavar="N", help="chart health at the end of N earlier weeks"
    )
    parser.add_argument(
        "--mermaid",
        metavar="FILE",
        help="a local mermaid.min.js, or `off` (default: fetch it from unpkg.com)",
    )


def check_site_options(options: argparse.Namespace) -> None:
    """Refuse a `--mermaid` or `--history` that no build could use."""
    if options.mermaid not in (None, "off") and not Path(options.mermaid).is_file():
        raise AtlasError(
            f"{options.mermaid} is not a file. Give --mermaid a copy of mermaid.min.js, or `off`."
        )
    if not 0 <= options.history <= MAX_POINTS:
        raise AtlasError(f"--history takes a number of weeks from 0 to {MAX_POINTS}, such as 12.")


def job_from(options: argparse.Namespace) -> Job:
    check_site_options(options)
    mermaid: bool | str = options.mermaid != "off"
    if mermaid and options.mermaid is not None:
        mermaid = str(Path(options.mermaid).resolve())
    root = Git.containing(options.repo).root
    return Job(root=root, memory=options.memory, base=options.base, mermaid=mermaid, history=options.history)


def run(options: argparse.Namespace) -> int:
    job = replace(job_from(options), home=options.home)
    out = choose_output(job.root, options.out)
    atlas = build_site(job, out)
    print(one_line(f"Built the site of {tally(atlas)}: {out / 'index.html'}"))
    return 0
