"""A stranger's note can bring nothing in, and past a limit it is refused while the rest is read."""

import os
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas.claims.paths.mentions import find_mentions
from memory_atlas.core.errors import AtlasError
from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.frontmatter import read_front_matter
from memory_atlas.text.markdown import Document

PRIVATE = "the private marker"
PIECES = [
    *"`*_[]()<>!#|-@/.:\\~ \né料😀",
    "```",
    "\n- ",
    "\n> ",
    "\n# ",
    "a/b.py",
    "](",
    "├── ",
    "---\n",
    "<a href='",
]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def texts(repo):
    return "".join(note.document.text for note in repo.scan().project.notes.values())


@pytest.mark.parametrize("target", ["../private.md", "{outside}/private.md", "ignored.md", ".git/private.md"])
def test_no_symlink_import_or_link_brings_in_a_private_file(repo, tmp_path, target):
    target = target.format(outside=tmp_path)
    repo.write({"../private.md": PRIVATE, "ignored.md": PRIVATE, ".git/private.md": PRIVATE})
    repo.link("CLAUDE.md", target)
    repo.link("out", tmp_path)
    repo.commit({".gitignore": "ignored.md\n", "AGENTS.md": f"Mine. @{target} [a]({target}) @out/private.md"})
    assert "Mine." in texts(repo)
    assert PRIVATE not in texts(repo)


def test_a_folder_swapped_for_a_symlink_is_not_followed(repo, tmp_path):
    repo.commit({"web/AGENTS.md": "Mine."})
    listed_before = Snapshot(Git(repo.root))  # Afterwards, git itself calls the file deleted.
    (repo.root / "web").rename(tmp_path / "elsewhere")
    repo.write({"../elsewhere/AGENTS.md": PRIVATE})
    repo.link("web", tmp_path / "elsewhere")
    assert listed_before.text("web/AGENTS.md") == "Mine."
    assert PRIVATE not in texts(repo)


def test_following_a_very_deep_path_takes_little_memory(repo):
    repo.commit({"AGENTS.md": "Mine."})
    snapshot = repo.scan().project.snapshot
    tracemalloc.start()
    try:
        assert snapshot.follow("a/" * 10_000 + "b.py") is None
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_pipe_in_place_of_a_note_is_not_read(repo):
    repo.commit({"AGENTS.md": "Mine.", "web/AGENTS.md": "Web."})
    (repo.root / "web/AGENTS.md").unlink()
    os.mkfifo(repo.root / "web/AGENTS.md")
    assert "Mine." in texts(repo)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"a" * 3_000_000, "larger than the limit of 2 MiB"),
        (b"PK\3\4\1\0\0\0", "binary data"),
        (b"---\nglobs: " + b"{a,b}" * 30 + b"\n---\n", "more than 1,000 patterns"),
    ],
    ids=["size", "binary", "braces"],
)
def test_a_note_past_a_limit_is_refused_and_the_rest_is_read(repo, content, reason):
    repo.commit({"AGENTS.md": "Mine.", ".cursor/rules/a.mdc": content})
    atlas = repo.scan()
    assert [atlas.state(note) for note in atlas.project.notes.values()] == ["unsupported", "unpinned"]
    assert [reason in f.message for f in atlas.findings if f.rule == "unreadable-note"] == [True]


def test_a_note_about_an_endless_path_is_refused(repo):
    table = f"| Field | Value |\n|---|---|\n| path | {'a/' * 3000} |\n"
    repo.commit({"a.py": "a\n", "ar-memory/onboarding/a.py.md": f"# a\n\n{table}"})
    (finding,) = repo.findings("unreadable-note")
    assert "over 4,096 characters" in finding.message


@pytest.mark.parametrize(
    ("file", "text", "rule"),
    [
        ("CLAUDE.md", "See @{}", "broken-import"),
        (
            "ar-memory/onboarding/entities.md",
            "## Entity Inventory\n\n### A\n\n## Entity Fingerprints\n\n"
            "| Entity | Algorithm | Fingerprint | Evidence Paths |\n|-|-|-|-|\n| A | git-blob-set-v1 | `c` | {} |\n",
            "drifted-note",
        ),
    ],
    ids=["import", "evidence"],
)
def test_an_endless_path_takes_little_memory(repo, file, text, rule):
    repo.commit({"a.py": "a\n", file: text.format("a/" * 20_000 + "b.md")})
    tracemalloc.start()
    try:
        rules = {finding.rule for finding in repo.scan().findings}
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert rule in rules
    assert peak < 100_000_000  # All its folders together take 400 MB.


def test_claims_past_the_limit_are_said_to_be_unchecked(repo):
    lines = (f"`make a{number}` `a{number}_b_cdef` `a{number}.py`\n\n" for number in range(2010))
    repo.commit({"AGENTS.md": "".join(lines)})
    atlas = repo.scan()
    assert {item.rule for item in atlas.unchecked} >= {
        "dead-command",
        "dead-identifier",
        "dead-reference",
        "unresolved-reference",
    }
    assert all("has over 2,000" in item.reason for item in atlas.unchecked)


@pytest.mark.parametrize(
    "source",
    [
        "a: &a [x, x]\n"
        + "".join(f"{b}: &{b} [*{a}, *{a}]\n" for a, b in zip("abcde", "bcdef", strict=True)),
        "a: " + "[" * 9000 + "\n",
    ],
    ids=["aliases", "nesting"],
)
def test_yaml_that_could_multiply_is_read_by_line(source):
    front_matter = read_front_matter(f"---\ntitle: Shop\n{source}---\n")
    assert (front_matter.is_yaml, front_matter.text("title")) == (False, "Shop")


def test_nothing_in_a_note_reaches_git_as_an_option(repo):
    names = ["--output=taken.py", ":(exclude)a.py", "-p/x.py"]
    repo.commit(
        {"AGENTS.md": " ".join(f"`{name}` [a]({name})" for name in names)} | dict.fromkeys(names, "a\n")
    )
    repo.commit(dict.fromkeys(names))
    assert repo.run("check").returncode in (0, 1)
    assert repo.git("status", "--porcelain") == ""


@given(MARKDOWN)
def test_every_span_and_mention_stands_where_it_says(text):
    document = Document(text)
    for span in document.spans:
        assert span.kind in ("link", "image") or text[span.start : span.end] == span.text
    for mention in find_mentions(document):
        assert text[mention.start : mention.end] == mention.written
        assert document.offset(*document.position(mention.start)) == mention.start


@given(st.text("ab:-[]{}&*!|>'\"\n \t#?%@`é", max_size=60))
def test_any_front_matter_is_read_or_left_as_text(source):
    text = f"---\n{source}\n---\nBody"
    assert text[read_front_matter(text).end :].endswith("Body")


@pytest.mark.parametrize(
    ("limit", "value", "text"),
    [("MAX_NOTES", 2, "a"), ("MAX_TOTAL_LENGTH", 250, "a" * 100), ("MAX_TOTAL_LENGTH", 2**22, "a" * 2**22)],
    ids=["number", "length", "oversized"],
)
def test_notes_that_together_pass_a_limit_stop_the_run_with_the_remedy(repo, monkeypatch, limit, value, text):
    monkeypatch.setattr(f"memory_atlas.notes.collector.{limit}", value)
    repo.commit({f"{folder}/AGENTS.md": text for folder in "abc"})
    with pytest.raises(AtlasError, match=r"at `c/AGENTS\.md`, the notes pass the limit .* `exclude`"):
        repo.scan()
    repo.commit({"memory-atlas.toml": 'exclude = ["c"]'})
    assert len(repo.scan().project.notes) == 2
