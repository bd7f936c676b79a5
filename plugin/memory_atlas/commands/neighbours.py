"""`memory-atlas neighbours`."""

import argparse
import os
import sys
from pathlib import Path

from memory_atlas.answers.neighbours import neighbours_text
from memory_atlas.answers.text import json_text
from memory_atlas.api import Repository
from memory_atlas.commands.common import add_format_argument
from memory_atlas.text.terminal import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "node", metavar="NODE", help="a file, a folder, a name in the code, a note or an agent"
    )
    parser.add_argument("--limit", type=int, default=100, metavar="N", help="the most to list; default: 100")
    add_format_argument(parser)


def run(options: argparse.Namespace) -> int:
    repository = Repository(options.repo, memory=options.memory)
    is_here = Path.cwd().is_relative_to(repository.root) and os.path.lexists(options.node)
    found = repository.neighbours(Path.cwd() / options.node if is_here else options.node, limit=options.limit)
    for message in found.notices:
        notice(message)
    sys.stdout.write((json_text if options.format == "json" else neighbours_text)(found))
    return 0
