"""`memory-atlas audit`."""

import argparse
import sys
from pathlib import Path

from memory_atlas.answers.audit.personal import audit_personal
from memory_atlas.answers.audit.text import audit_text
from memory_atlas.answers.text import json_text
from memory_atlas.api import AUDIT_LIMIT, Repository, require_page
from memory_atlas.atlas.scan import scan
from memory_atlas.commands.common import add_format_argument, current_folder
from memory_atlas.core.errors import AtlasError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="only the notes here, and the passages that name code here"
    )
    parser.add_argument("--limit", type=int, default=AUDIT_LIMIT, metavar="N", help=f"default: {AUDIT_LIMIT}")
    parser.add_argument(
        "--offset",
        type=int,
        default=0,
        metavar="N",
        help="pass over the first N, such as those left undecided",
    )
    parser.add_argument(
        "--personal",
        type=Path,
        metavar="DIR",
        help="list what your own agent's memory has and the team's lacks",
    )
    add_format_argument(parser)


def run(options: argparse.Namespace) -> int:
    if options.personal is None:
        repository = Repository(options.repo, memory=options.memory)
        start = current_folder(repository.root)
        paths = [start / path for path in options.paths]
        audit = repository.audit(paths, limit=options.limit, offset=options.offset)
    elif options.paths:
        raise AtlasError("--personal reads one whole folder. Give no PATH beside it.")
    else:
        require_page(options.limit, options.offset)
        project = scan(options.repo, memory=options.memory).project
        audit = audit_personal(project, options.personal, limit=options.limit, offset=options.offset)
    sys.stdout.write(json_text(audit) if options.format == "json" else audit_text(audit))
    return 0
