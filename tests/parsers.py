"""Every parser that we wrote, with samples of its input and seeded ways to damage them."""

import json
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

import note_parsers
from memory_atlas.agents.hooks import HOOKS, read_event
from memory_atlas.checks.registry import RULES
from memory_atlas.claims.commands.command_lines import find_commands
from memory_atlas.claims.commands.runners import RUNNERS
from memory_atlas.claims.paths.tree_listings import read_tree
from memory_atlas.core.config import load_config
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.verify.batch import parse_batch, read_request
from memory_atlas.notes.agents_remember.ledger import LedgerRow, first_ledger, read_ledger
from memory_atlas.pins.evidence import FormatError
from memory_atlas.pins.passages.files import read_verdicts, to_bytes
from memory_atlas.repo.manifests import is_manifest, read_manifest
from memory_atlas.repo.manifests.locks import LOCK_FORMATS, locked_versions
from memory_atlas.repo.manifests.ranges import parse_ranges
from memory_atlas.repo.owners import Owners
from memory_atlas.repo.paths import PathIndex, name_of
from memory_atlas.repo.source import parse
from memory_atlas.repo.source.modules import family_at, imports_from
from memory_atlas.review.baseline_file import format_baseline, parse_baseline
from memory_atlas.site.portal.members import name_members
from memory_atlas.site.portal.reading import SiteReader
from memory_atlas.site.portal.texts import search_records, shown_blocks
from memory_atlas.text import jsonc
from memory_atlas.text.frontmatter import read_front_matter
from memory_atlas.text.markdown import Document
from memory_atlas.text.secrets import mask

PIECES = [
    *" \t\n\\\"'`{}[]()<>,.:;=#$%*/@|&!^~-_0a\0\x0c\x85\u2028\ufeff²٣İ😀", "\\\n", "//", "/*", "::", "\\ud800",
    "\\u0000", "9" * 5000, "1e999", "-1", "NaN", "null", "true", "[]", "{}", '""', "[" * 2000, "&a ", "*a", "? ",
    "!!a ", "2020-01-01", "../", "\n<<<<<<< ours\n",
]  # fmt: skip
_TOKEN = re.compile(r'"[^"\n]*"|\w+|\s+|.', re.DOTALL)


class Parser(NamedTuple):
    """`read` takes a path and a text, and may raise only `refusal`."""

    takes: Callable[[str], object]
    read: Callable[[str, str], object]
    refusal: type[Exception] | tuple = ()

    def run(self, path, text):
        with suppress(self.refusal):
            self.read(path, text)


def mutated(chance, text):
    """The text with a few tokens or runs of them dropped, repeated, moved or replaced."""
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, other, size = *chance.choices(range(len(tokens) + 1), k=2), chance.choice((0, 1, 1, 1, 3, 20))
        piece = chance.choice(PIECES)
        tokens[at : at + size] = chance.choice(
            [[], [piece], [f'"{piece}"'], tokens[other : other + size + 1]]
        )
    return "".join(tokens)


def stretcher(chance, text):
    """A function from a length to the text, with one or two places repeated until it is about that long."""
    tokens = _TOKEN.findall(text) or [""]
    first = chance.randrange(len(tokens))
    last = min(len(tokens), first + chance.choice((0, 1, 1, 2, 3, 5, 9, 20)))
    second = min(len(tokens), last + chance.choice((0, 0, 1, 2, 5)))
    unit = "".join(tokens[first:last]) + chance.choice(["", "", chance.choice(PIECES)[:9]]) or " "
    other = chance.choice(["", "", "".join(tokens[second : second + chance.randint(1, 4)])])
    head, middle, tail = map("".join, (tokens[:first], tokens[last:second], tokens[second:]))
    tail = chance.choice([tail, tail, ""])

    def of_length(length):
        count = length // len(unit + other)
        # Some work grows only with the number of different names.
        units = (unit.replace(word, f"{word}{number}") if word else unit for number in range(count))
        return head + "".join(units) + middle + other * count + tail

    word = chance.choice(["", *re.findall("[a-z]+", unit)[-1:]])
    return of_length


@cache
def samples():
    """Pairs of a path and a text, most of them from the readers' own tests."""
    tables = (
        ("repo/test_manifests.py", "MANIFESTS"),
        ("repo/test_source.py", "SAMPLES"),
        ("claims/commands/test_runners.py", "DEFINITIONS"),
        ("claims/commands/test_dead_commands.py", "MANIFESTS"),
    )
    manifests, sources, *runners = (
        run_path(str(Path(__file__).parent / file))[name] for file, name in tables
    )
    found = [(path, row[0]) for path, row in (manifests | sources).items()]
    found += [row[:2] for table in runners for row in table.values()]
    found += [("commands.md", f"`cd a && CI=1 {command} # b`") for table in runners for command in table]
    return [*found, *_OWN_SAMPLES.items(), *_SITE.items(), *note_parsers.SAMPLES.items()]


def _named(pattern):
    return lambda path: re.fullmatch(pattern, name_of(path))


def _manifest(path, text):
    return [requirement.ranges for requirement in read_manifest(path, text).requirements]


def _targets(path, text):
    return [runner.read(path, text) for runner in RUNNERS if runner.is_manifest(path)]


def _lock(path, text):
    ecosystem = next(key for key, names in LOCK_FORMATS.items() if name_of(path) in names)
    return locked_versions(ecosystem, name_of(path), text, "react")


def _source(path, text):
    file = parse(path, text)
    return file.declarations, file.tokens(), file.declares("A.f"), imports_from(path, file)


def _jsonc(_, text):
    if isinstance(before := jsonc.read(text), dict) and "added" not in before:
        for start, end, new in reversed(jsonc.insertions(text, ["added"], 1)):
            text = text[:start] + new + text[end:]
        assert list(jsonc.read(text)) == [*before, "added"]


def _verdicts(_, text):
    verdicts = read_verdicts(text.encode())
    assert len(read_verdicts(to_bytes(verdicts))) == len(verdicts)


def _baseline(_, text):
    entries = parse_baseline(text.encode())
    assert parse_baseline(format_baseline(entries, text.encode()).encode()) == entries


def _owners(path, text):
    return Owners(SimpleNamespace(paths=PathIndex(["CODEOWNERS"]), text=lambda _: text)).of("docs/a/b.md")


def _site(path, text):
    with TemporaryDirectory() as root:
        for name, content in (_SITE | {path: text}).items():
            data = content.encode()
            file = Path(root, "memory", name)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(b"#\n" * 4 + zlib.compress(data) if name == "objects.inv" else data)
        site = SiteReader(name_members([Path(root)])[0])
        return list(search_records(site, site.repository())), shown_blocks(text.encode())


_NOTE = {
    "id": "a",
    "title": "A",
    "kind": "decision",
    "state": "stale",
    "owners": ["@a"],
    "status": "accepted",
}
_FINDING = {"rule": "r", "path": "a", "message": "m", "category": "stale", "severity": "error", "line": 1}
_SITE = {
    "report.json": json.dumps(
        {"schema": 1, "notes": [_NOTE], "findings": [_FINDING], "unchecked": [], "coverage": {"own": 1}}
    ),
    "trend.json": '{"schema": 1, "points": [{"date": "2026-01-02", "stale": 1, "orphaned": 0, "missing": 0}]}',
    "search.jsonl": '{"address": "memory/", "title": "A", "path": "a", "labels": ["b"], "is_current": true, '
    '"passages": [{"anchor": "c", "heading": "C", "text": "d"}]}\n',
    "objects.inv": "a std:doc -1 index.html A\n",
    "index.html": '<body><div class="atlas-prose"><p>A &amp; &#98;</p><div><td>c</td></div></div>',
    "graph.json": "{}",
}
_OWN_SAMPLES = {
    "constraint": ">=1.2.3-beta, <2 || ^3.x | 1.0 - 2.0 || [1.0,2.0) || ~> 4.1",
    "Makefile": "include a.mk\nGO_VERSION ?= 1.2\n.PHONY: a\n$(A)-b %.c: d \\\n e\n\tgo install a/b@v1.2\n",
    "yarn.lock": '\n"react@^18":\n  version "18.2.0"\n',
    "tsconfig.json": '// A\n{"a": ["b\\"", 1,], /* c */ "d": {"e": null},\n}\n',
    "tree.md": "---\ntitle: A\npaths:\n  - 'b/**'\nc: {d: [e]}\n---\nsrc/\n├── a.py  # b\n│   └── c/\n  d\n",
    "secrets.md": "token: aB3dE5gH7jK9mN1pQ3sT5vW7 https://a:b1c2d3e4f5@d.com &#97;\n-----BEGIN PRIVATE KEY-----\n",
    "verdicts.json": '{"version": 1, "verdicts": [{"passage": "a", "offset": 1, "verdict": "wrong", "comment": "b", '
    '"reader": "model", "date": "2026-01-02", "evidence": [{"absent": "c", "covers": ["{d,e}/**"]}, {"folder": ".", '
    '"entries": ["f"]}, {"path": "g", "lines": "1-2", "matches": 2, "fingerprint": "1:0123456789abcdef"}]}]}',
    "batch.json": '[{"passage": ["a.md:1"], "verdict": "wrong", "comment": "b", "id": "c", '
    '"evidence": ["d.py::e", {"absent": "f", "covers": "*"}]}]',
    "baseline.json": '{\n  "version": 1,\n  "findings": [\n\n    {"note": "a", "rule": "b", "subject": "c"},\n\n'
    "    null\n  ]\n}\n",
    "event.json": '{"session_id": "a", "transcript_path": "", "workspace_roots": ["/b"], "hook_event_name": "c", '
    '"tool_input": {"file_path": "d", "command": "*** Update File: e\\n"}}',
    "memory-atlas.toml": 'extends = ["base.toml"]\nexclude = ["{a,b}/**", "!c"]\nagents = ["codex"]\nmemory = "m"\n'
    '[notes]\n"d/*" = "history"\n[rules]\nsecret = "off"\n[[overrides]]\npaths = ["e"]\nrules = {secret = "hint"}\n',
    "memory.md": first_ledger("shop", LedgerRow("a" * 40, "b" * 40)),
    "CODEOWNERS": "* @a # b\n^[Docs][2] @c\n/docs/**/*.md @d e@f.g\n!docs/a\\ b\n",
}
_MARKDOWN = _named(r".+\.mdc?")
PARSERS = {
    "manifests": Parser(is_manifest, _manifest),
    "targets": Parser(lambda path: any(runner.is_manifest(path) for runner in RUNNERS), _targets),
    "locks": Parser(lambda path: any(name_of(path) in names for names in LOCK_FORMATS.values()), _lock),
    "ranges": Parser(_named("constraint"), lambda _, text: [r.allows((1,)) for r in parse_ranges(text)]),
    "sources": Parser(family_at, _source),
    "commands": Parser(_MARKDOWN, lambda _, text: list(find_commands(Document(text)))),
    "trees": Parser(_MARKDOWN, lambda _, text: read_tree(text, "")),
    "front-matter": Parser(_MARKDOWN, lambda _, text: read_front_matter(text)),
    "secrets": Parser(_named(r"secrets\.md|\.env.*"), lambda _, text: mask(text)),
    "jsonc": Parser(_named(r"tsconfig\.json|settings\.json|.+\.jsonc"), _jsonc, ValueError),
    "verdicts": Parser(_named(r"verdicts\.json"), _verdicts, FormatError),
    "batch": Parser(
        _named(r"batch\.json"),
        lambda _, text: list(map(read_request, parse_batch(text.encode()))),
        AtlasError,
    ),
    "baseline": Parser(_named(r"baseline\.json"), _baseline, AtlasError),
    "events": Parser(
        _named(r"event\.json"),
        lambda _, text: [read_event(agent, text.encode()) for agent in HOOKS],
        AtlasError,
    ),
    "config": Parser(
        _named(r"memory-atlas\.toml"),
        lambda _, text: load_config({"memory-atlas.toml": text, "base.toml": ""}.get, RULES),
        AtlasError,
    ),
    "ledger": Parser(
        _named(r"memory\.md"),
        lambda _, text: read_ledger(SimpleNamespace(is_converted=False, text=lambda _: text)),
    ),
    "owners": Parser(_named("CODEOWNERS"), _owners, AtlasError),
    "sites": Parser(_SITE.__contains__, _site, AtlasError),
    "globs": Parser(_named(r"\.gitignore|\.gitattributes"), note_parsers.globs, AtlasError),
    "prose": Parser(_MARKDOWN, note_parsers.prose),
    "pages": Parser(_MARKDOWN, note_parsers.page),
    "decisions": Parser(
        re.compile(r"(?i)(adrs?|decisions)(/.+)?\.(md|rst|adoc)$").search, note_parsers.decision
    ),
    "memory": Parser(lambda path: path.startswith("ar-memory/"), note_parsers.memory, AtlasError),
    "agent-files": Parser(note_parsers.agent_place, note_parsers.agent_file, FormatError),
}
