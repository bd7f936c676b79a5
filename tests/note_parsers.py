"""The parsers of notes and of the files around them, as `parsers.py` runs them."""

from dataclasses import replace
from functools import cache
from tempfile import TemporaryDirectory

from memory_atlas.agents.directives import find_directives
from memory_atlas.agents.loading import AGENTS, Loading
from memory_atlas.atlas.ignores import _comments_in
from memory_atlas.atlas.scan import scan
from memory_atlas.claims.cues import cues_around
from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.pipeline import KINDS
from memory_atlas.core.globs import GlobError, compile_glob
from memory_atlas.notes.agents_remember.catalog import read_entities
from memory_atlas.notes.agents_remember.citations import read_citations
from memory_atlas.notes.agents_remember.header import read_header
from memory_atlas.notes.agents_remember.inline import read_block
from memory_atlas.notes.agents_remember.prose import prose_of
from memory_atlas.notes.agents_remember.settings import JSON_FILE, MARKDOWN_FILE, read_settings
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.discovery import discover_notes
from memory_atlas.notes.passages import passages_of
from memory_atlas.pins.files import read_pin
from memory_atlas.repo.attributes import generated_or_vendored
from memory_atlas.repo.paths import PathIndex, extension_of, parent_of
from memory_atlas.repo.snapshot import Entry, Snapshot
from memory_atlas.site.markup.body import render_body
from memory_atlas.site.site import Site
from memory_atlas.text.markdown import Document
from repos import Repo

_CODE = "src/a.py"
_SCOPED = "---\ndescription: A\n{}: {}\nalwaysApply: false\n---\nSee @../a.md\n"
_AGENT_FILES = {
    ".claude/rules/a.md": _SCOPED.format("paths", "\n  - 'src/**/*.{py,ts}'\n  - '!src/[ab]?'"),
    ".cursor/rules/a.mdc": _SCOPED.format("globs", "src/*.py, lib/"),
    ".github/instructions/a.instructions.md": _SCOPED.format("applyTo", '"**/*.py,!a"'),
    ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: b\nlicense: c\nmetadata:\n  author: d\n---\n# A\n",
    ".claude/settings.json": '{"claudeMdExcludes": ["**/a.md"], "hooks": {"Stop": [{"hooks": [{"command": "b"}]}]}}',
    ".codex/config.toml": 'project_doc_max_bytes = 10\nproject_doc_fallback_filenames = ["A.md"]\n',
    ".gemini/settings.json": '{"context": {"fileName": ["A.md", "AGENTS.md"]}} // A\n',
    ".beads/issues.jsonl": '{"id": "a-1", "title": "B", "priority": 1, "description": "c"}\n'
    '{"_type": "memory", "key": "d", "value": "e"}\n',
    "CLAUDE.md": "<!-- Generated from a.md. Do not edit. -->\n@AGENTS.md (@src/a.py), `@b`\n",
    ".memory-atlas/pins/AGENTS.md.json": '{"version": 2, "covers": ["{a,b}/**"], "files": {"a": "' + "a" * 40 + '"}, '
    '"declarations": [{"path": "b", "name": "c", "fingerprint": "1:0123456789abcdef"}]}',
}  # fmt: skip
SAMPLES = _AGENT_FILES | {
    ".gitignore": "# a\n/src/**/*.py[co]\n!b\\ \n[^[:digit:]a-c]?/\n{d,e{1..3}}\n",
    ".gitattributes": '"a b/*" linguist-generated\nsrc/[a-c]*.py -linguist-vendored\n',
    "prose.md": "# A {#b}\n\n<!-- memory-atlas: ignore secret -->\n- Never call `load_tax()` in [c](src/a.py#L1-L2), "
    'see "D" in `e.md`.\n- Use React 18 and pnpm until 2026-01-02.[^1]\n\n'
    "| f | `src/*.py` |\n|-|-|\n| ![g](h.png) | i |\n\n"
    "> [!NOTE]\n> <details><a href='j'>k</a></details>\n\n```python\nfrom src.a import b\n```\n\n[^1]: https://l.m\n",
    "adr/0001-a.md": "---\ndate: 2024-03-05\n---\n# 1. A\n\n| Status | Superseded by [ADR-2](0002-b.md) |\n|-|-|\n\n"
    "* Date: 5 March 2024\n\n## Context\n\nIt amends ADR-3 and 4.\n\n## Decision\n\nB.\n",
    "adr/0002-b.rst": "B\n####\n\n:Status: Superseded by :doc:`0001-a`\n\nContext\n-------\n\n`c <d.rst>`_::\n\n  e\n",
    "adr/0003-c.adoc": "= ADR-3 - C\n:status: superseded by <<adr-1>>\n\n== Why\n\n----\nd\n----\nlink:e.adoc[f]\n",
    "decisions.md": "# Log\n\n## ADR-1: A\n\nStatus: Accepted\n\n## 2024-03-05 B\n\n**Decision:** Replaces ADR-1.\n\n"
    "| ID | Decision | Status |\n|-|-|-|\n| D-3 | C | Proposed |\n",
    "ar-memory/a.md": "# A\n\n| Field | Value |\n|---|---|\n| doc_type | `file-level-onboarding` |\n| path | a |\n\n"
    '## B\n\n`c` (L1-L2) cit:([`d`], e:1-2)\n\n| Finding | Anchor | Source |\n|-|-|-|\n| f | "g" | h:3; i:4 |\n',
    "ar-memory/entities.md": "## Entity Inventory\n\n### A\n\n## Entity Fingerprints\n\n"
    "| Entity | Algorithm | Fingerprint | Evidence Paths |\n|-|-|-|-|\n| A | b | `c` | d; e<br>f |\n",
    "ar-memory/a.py": '"""\n# @ar-onboarding\n# sourceDigest: sha256:a\n# B\n# @ar-onboarding-end\n"""\n',
    "ar-memory/settings.json": '{"onboarding": {"storage": {"mode": "hybrid"}, "pathRules": [{"path": "src", '
    '"include": {"paths": ["**/[a]*"], "fileTypes": [".py"]}, "exclude": {"paths": "b"}}]}}',
    "ar-memory/settings.md": "```yaml\nonboarding:\n  pathRules:\n    include:\n      paths:\n        - **/a\n```\n",
}  # fmt: skip


@cache
def _scanned():
    """A small repository's scan, and its folder, which lasts as long as it is referred to."""
    folder = TemporaryDirectory()
    repo = Repo(folder.name)
    repo.write({"AGENTS.md": "# A\n", _CODE: "b = 1\n", "package.json": '{"dependencies": {"react": "18"}}'})
    return scan(repo.root), folder


@cache
def _unused_snapshot():
    return Snapshot(_scanned()[0].project.snapshot.git)


class _OneFile(Snapshot):
    """One text beside one source file, in memory: a repository for each input would be a hundred times slower."""

    def __init__(self, path, text):
        self._data = {_CODE: b"", path: text.encode()}
        vars(self).update(vars(_unused_snapshot()))
        self.entries = dict.fromkeys(self._data, Entry("100644", ""))
        self.paths = PathIndex(self.entries)

    def read(self, path, *, limit=None):
        return self._data[path][:limit] if path in self._data else None


def _note(text):
    return replace(_scanned()[0].project.notes["AGENTS.md"], document=Document(text))


def _discover(path, text):
    collector = NoteCollector(_OneFile(path, text), _scanned()[0].project.config)
    discover_notes(collector, None)
    return collector


def globs(_, text):
    for line in text.split("\n")[:20]:
        try:
            [(glob.covers(_CODE), glob.trigrams()) for glob in compile_glob(line)]
        except GlobError:
            break
    _OneFile(".gitignore", text).is_ignored("src/b/c.pyc")
    generated_or_vendored(_OneFile(".gitattributes", text))


def prose(_, text):
    note, project = _note(text), _scanned()[0].project
    code = Codebase(project.text_history, {note.id: note}, {})
    for kind in KINDS:
        for mention in list(kind(code).find(note))[:100]:
            cues_around(note.document, mention.block, mention.start, mention.end)
    return passages_of(note), find_directives(note.document), list(_comments_in(note))


def page(_, text):
    return render_body(Site(atlas=_scanned()[0], name="Shop"), _note(text))


def decision(path, text):
    is_log = path.lower().endswith("decisions.md")
    return _discover("decisions.md" if is_log else f"adr/0001-a{extension_of(path)}", text)


def memory(path, text):
    if "settings" in path:
        file = JSON_FILE if path.endswith(".json") else MARKDOWN_FILE
        return read_settings({file: text}.get, "shop").storage_of(_CODE)
    document = Document(text)
    return (
        read_header(text),
        read_entities(text),
        list(read_citations(document)),
        prose_of(document),
        read_block(text.encode()),
    )


def agent_place(path):
    """The sample whose folder and extension a file has."""
    ends = (place for place in _AGENT_FILES if extension_of(place) == extension_of(path))
    return next((place for place in ends if path.startswith(parent_of(place) or place)), None)


def agent_file(path, text):
    collector = _discover(path := agent_place(path), text)
    if "/pins/" in path:
        return read_pin(collector.snapshot, path)
    loading = Loading(collector.snapshot, collector.config, collector.notes)
    return [loading.context(agent, _CODE) for agent in AGENTS.values()]
