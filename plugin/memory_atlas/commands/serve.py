"""`memory-atlas serve`."""

import argparse
from contextlib import suppress

from memory_atlas.commands.build import add_site_arguments, job_from
from memory_atlas.plugin.preview import serve_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
    add_site_arguments(parser)


def run(options: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt):  # The usual way to stop.
        serve_site(job_from(options), options.port)
    return 0
