"""`memory-atlas context`."""

import argparse
import sys

from memory_atlas.answers.text import context_text, json_text
from memory_atlas.api import Repository
from memory_atlas.commands.common import add_format_argument, current_folder
from memory_atlas.core.vocabulary import AGENT_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders, which need not exist yet")
    parser.add_argument(
        "--agent", metavar="NAME", help=f"leave out what it loads by itself: {', '.join(AGENT_NAMES)}"
    )
    parser.add_argument("--task", metavar="WORDS", help="add the sections that bear on this work")
    parser.add_argument(
        "--cwd", metavar="DIR", help="the folder that the agent started in (default: the root)"
    )
    parser.add_argument("--budget", type=int, metavar="TOKENS", help="trim the least relevant notes to fit")
    add_format_argument(parser)


def run(options: argparse.Namespace) -> int:
    repository = Repository(options.repo, memory=options.memory)
    start = current_folder(repository.root)
    context = repository.context(
        [start / path for path in options.paths],
        budget=options.budget,
        agent=options.agent,
        task=options.task,
        cwd=start / options.cwd if options.cwd else ".",
    )
    sys.stdout.write(json_text(context) if options.format == "json" else context_text(context))
    return 0
