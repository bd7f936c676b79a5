"""Reading settings, headers, catalogs and ledgers."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas.claims.paths.mentions import find_mentions
from memory_atlas.core.errors import ConfigError
from memory_atlas.edits.plan import splice
from memory_atlas.edits.verify.stamps import header_changes
from memory_atlas.notes.agents_remember.catalog import read_entities
from memory_atlas.notes.agents_remember.citations import read_citations
from memory_atlas.notes.agents_remember.header import COMMIT, read_header
from memory_atlas.notes.agents_remember.inline import read_block
from memory_atlas.notes.agents_remember.prose import prose_of
from memory_atlas.notes.agents_remember.settings import JSON_FILE, MARKDOWN_FILE, read_settings
from memory_atlas.text.markdown import Document
from remember import catalog, file_note, settings


def storage(text, path, file=JSON_FILE):
    return read_settings({file: text}.get, "shop").storage_of(path)


def texts_of(*lines):
    return st.lists(st.sampled_from(lines), max_size=12).map("\n".join)


@pytest.mark.parametrize(
    ("glob", "path", "matches"),
    [
        ("src/*", "src/a/b.py", True),
        ("*.md", "a/b/c.md", True),
        ("**/gen/**", "gen/a.py", True),
        ("a/**/b/**/c.py", "a/b/c.py", True),
        ("node_modules/**", "web/node_modules/a.js", False),
        *(
            (glob, "src/a.py", False)
            for glob in ("src", "src/", "/src/**", "./src/**", "{src,b}/**", "SRC/**")
        ),
    ],
)
def test_globs_are_those_of_fnmatch(glob, path, matches):
    assert (storage(settings(rules={"include": {"paths": glob}}), path) != "disabled") is matches


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("web/src/a.TS", "inline"),
        ("web/src/gen/a.ts", "disabled"),
        ("web/src/a.js", "repo-sidecar"),
        ("website/src/a.ts", "repo-sidecar"),
        ("lib/BUILD", "repo-sidecar"),
        ("lib/a.build", "memory-repo"),
    ],
)
def test_the_first_rule_that_takes_a_path_decides(path, expected):
    web = {"include": {"paths": ["src/**"], "fileTypes": ["ts"]}, "exclude": {"paths": ["**/gen/**"]}}
    rules = [
        {"path": "shop/web", "storage": "inline"} | web,
        {"repo": "lib", "storage": "memory-repo", "include": {"fileTypes": ["BUILD"]}},
    ]
    assert storage(settings("hybrid", rules, "repo-sidecar"), path) == expected


@pytest.mark.parametrize("paths", ['["*.py"]', "\n        - *.py", '\n        - "*.py"'])
def test_the_last_block_of_markdown_settings_counts(paths):
    block = f"onboarding:\n  storage:\n    layout: inline\n  pathRules:\n    include:\n      paths: {paths}\n"
    text = f"```yaml\nstorage:\n  mode: disabled\n```\n\n```\n{block}```\n\n```\nls\n```\n"
    assert [storage(text, path, MARKDOWN_FILE) for path in ("a.py", "a.js")] == ["inline", "disabled"]


@pytest.mark.parametrize("text", ["{", "[]", "[" * 100_000], ids=["broken", "list", "deep"])
def test_broken_settings_are_an_error_that_names_the_file(text):
    with pytest.raises(ConfigError, match=JSON_FILE):
        storage(text, "a.py")


_KEYS = st.sampled_from(["storage", "pathRules", "mode", "path", "include", "exclude", "paths", "fileTypes"])


@given(
    st.dictionaries(
        _KEYS,
        st.recursive(
            st.none() | st.integers() | st.text("a*[]!-/\\", max_size=6),
            lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
            max_leaves=8,
        ),
        max_size=3,
    )
)
def test_settings_of_any_shape_give_a_storage(value):
    assert isinstance(storage(json.dumps(value), "a/b.py"), str)


def test_evidence_is_split_at_semicolons_and_breaks_but_not_commas():
    first, second = read_entities(catalog([("`A`", "x", "`a,b`; /c/<br>n/a; ./d"), ("A", "y", "None")]))
    assert (first.entry, first.row.evidence) == ("A", ("a,b", "c", "./d"))
    assert (second.entry, second.stamp.state) == ("A (2)", "unverified")


_TABLES = texts_of(
    *(
        "",
        "# Title",
        "## Purpose",
        "Words.",
        "```\n| path | x |\n```",
        "| Field | Value |",
        "| - | - |",
        "|",
        "||",
    ),
    *(
        "| doc_type | `repo-overview` |",
        "|path|a.py",
        f"| {COMMIT} | `old`|",
        f"| {COMMIT} | |",
        f"| {COMMIT}",
    ),
    *(f"  | **{COMMIT}** | old |", f"| {COMMIT} |", f"|{COMMIT}||", f"| {COMMIT} | `` |"),
)


@given(_TABLES, st.sampled_from(["\n", "\r\n"]))
def test_a_restamped_header_reads_back_and_keeps_every_other_line(text, line_end):
    changes = header_changes(text, {COMMIT: "new"})
    after = splice(text.replace("\n", line_end).encode(), changes).decode().replace("\r\n", "\n")
    header = read_header(after)
    assert (header.is_plain(COMMIT), header.value(COMMIT)) == (True, "new")
    rest = iter(after.split("\n"))
    assert all(line in rest for line in text.split("\n") if COMMIT not in line)


@given(
    texts_of(
        *(
            "",
            "# Title",
            "## Logic",
            "Words. More words",
            "- `name` and `other_name`",
            "See `src/a.py`.",
            "a.py",
        ),
        *(
            "`Makefile`",
            "`LICENSE`",
            "[text][label]",
            "\n[label]: docs/a.md\n",
            "```\nsrc\n├── a\n└── b\n```",
        ),
        *('\n<img src="logo">\n', "`make build`", "é [a](b)", "`.env`"),
    )
)
def test_blanking_loses_no_mention_and_moves_none(text):
    document = Document(text)
    assert [found[:4] for found in find_mentions(prose_of(document))] == [
        found[:4] for found in find_mentions(document)
    ]


def test_tables_and_past_updates_are_blanked():
    body = (
        "See `a/b.py`.\n\n| A |\n| - |\n| `c/d.py` |\n\n`e/f.py`\n\n## Update History\n\n- Dropped `g/h.py`."
    )
    mentions = find_mentions(prose_of(Document(file_note("src/cart.py", "abc", body))))
    assert [mention.path for mention in mentions] == ["a/b.py", "e/f.py"]


@given(
    st.lists(st.sampled_from(["\n", "|", "`", " ", "L1-", ":2", ";", "é", "cit:([", "], ", ")", "a"])).map(
        "".join
    )
)
def test_what_is_read_from_any_table_stands_where_it_is_said_to(junk):
    for head in ("| Finding | Anchor | Source |", "| Finding | Citations | Source Path |"):
        text = f"{head}\n| - | - | - |\n| a | {junk} | b.py:1{junk} |\n"
        for citation in read_citations(Document(text)):
            cells = [
                *citation.anchors,
                *(cell for e in citation.excerpts for cell in (e.path, e.written) if cell),
            ]
            assert all(text[cell.start : cell.end] == cell.text for cell in cells)
    text = catalog([("A", junk, junk)])
    for row in filter(None, (entity.row for entity in read_entities(text))):
        assert text[row.fingerprint.start : row.fingerprint.end] == row.fingerprint.text
    text = f"{junk}\n# @ar-onboarding\n# sourceDigest: x{junk}\n# @ar-onboarding-end\n"
    cell = read_block(text.encode()).fields["sourceDigest"]
    assert text[cell.start : cell.end] == cell.text


@pytest.mark.parametrize("globs", [["[" * 2001], ["**/a" * 100] * 20], ids=["one", "together"])
def test_path_rules_past_a_limit_are_refused(globs):
    text = json.dumps({"pathRules": [{"exclude": {"paths": globs}}]})
    with pytest.raises(ConfigError, match="pass the limit"):
        read_settings({JSON_FILE: text}.get, "shop")
