"""Verdicts on passages: recording them, and what makes them lapse."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_atlas.cli import main
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.verify.batch import parse_batch
from memory_atlas.graph.drift import drift
from memory_atlas.graph.model import EdgeType, Node
from memory_atlas.pins.evidence import CodeEvidence, FormatError
from memory_atlas.pins.evidence_diffs import evidence_diff
from memory_atlas.pins.locator import index_of
from memory_atlas.pins.passages.files import read_verdicts, to_bytes
from memory_atlas.reports.report import Report

AUTH, FILE = "src/auth.py", ".memory-atlas/verdicts/AGENTS.md.json"
CODE = """\
import time

LIFETIME = 3600


def issue(user, scopes):
    token = sign(user, 'v1')
    if scopes:
        token.limit(scopes)
    return token


def revoke(token):
    store.delete(token)
"""
NOTE = "# Shop\n\nTokens last an hour,\nand no longer.\n\n- Be kind.\n- Signing is in `src/auth.py`.\n"
REFS = [f"{AUTH}::issue", f"{AUTH}:7-9", AUTH]
TOKEN = "ghp_" + "k7Qm2Zx9Lw4Rt8Vb1Nc6Hj3Fd5Gs0PyAeUo2"


@pytest.fixture
def verify(repo, monkeypatch, capsys, tmp_path):
    """Runs the command, with a list as its batch, and gives what it printed."""
    repo.commit({AUTH: CODE, "src/cart.py": "total = 1\n", "AGENTS.md": NOTE})
    monkeypatch.chdir(repo.root)

    def run(*arguments, code=0):
        if isinstance(arguments[0], list | bytes):
            data = arguments[0] if isinstance(arguments[0], bytes) else json.dumps(arguments[0]).encode()
            (tmp_path / "batch.json").write_bytes(data)
            arguments = ("--from", str(tmp_path / "batch.json"), *arguments[1:])
        before = repo.git("status", "-s", "-uall"), repo.git("diff")
        assert main(["verify", *arguments]) == code, capsys.readouterr().err
        if code or "--dry-run" in arguments:
            assert (repo.git("status", "-s", "-uall"), repo.git("diff")) == before
        return capsys.readouterr()[bool(code)]

    return run


def marks(repo, note="AGENTS.md"):
    atlas = repo.scan()
    return [each.mark for each in atlas.marks(atlas.project.notes[note])]


def diffs(repo):
    store = repo.scan().project.verdicts
    return [evidence_diff(store.locator, each) for each in store.judged["AGENTS.md"][0].changed]


def test_each_judgment_gives_its_mark_finding_and_edge(repo, verify):
    assert marks(repo) == ["unread", "unread", "checked"]
    verify("AGENTS.md:4", "--evidence", f"{AUTH}:3", "--wrong", "They last a day.", "--model", "m1")
    verify("AGENTS.md:6", "--no-claim")
    verify("AGENTS.md:7", "--evidence", f"{AUTH}::issue")
    atlas = repo.scan()
    note = atlas.project.notes["AGENTS.md"]
    assert (marks(repo), atlas.state(note)) == (["refuted", "no-claim", "confirmed"], "stale")
    assert atlas.passages(note) == (3, 1, 1)
    (finding,) = atlas.findings_in(note)
    assert (finding.rule, finding.severity, finding.line) == ("refuted-claim", "warning", 4)
    assert finding.message.startswith("m1 (a model) found this wrong on 20")
    edges = atlas.project.graph.edges_from(Node.of(note), EdgeType.JUDGED_AGAINST)
    assert [(e.evidence["verdict"], drift(atlas, e)) for e in edges] == [
        ("refuted", "stale"),
        ("confirmed", None),
    ]
    verify("AGENTS.md:3", "--evidence", f"{AUTH}:3", "--redundant", "The constant says so.")
    assert [(f.rule, f.severity) for f in repo.findings() if f.note] == [("redundant-claim", "hint")]


def test_a_refutation_leaves_a_decision_fresh_and_an_ignore_comment_denies_it(repo, verify):
    decision = "docs/adr/0001-tokens.md"
    repo.commit({decision: "# 1. Tokens\n\n## Status\n\nAccepted\n\n## Decision\n\nThey last a day.\n"})
    verify(f"{decision}:9", "AGENTS.md:3", "--evidence", f"{AUTH}:3", "--wrong", "No.")
    repo.write({"AGENTS.md": NOTE.replace("Tokens", "<!-- memory-atlas: ignore refuted-claim -->\nTokens")})
    atlas = repo.scan()
    assert {atlas.state(note) for note in atlas.project.notes.values()} == {"unpinned"}
    assert [(f.path, f.severity) for f in repo.findings("refuted-claim")] == [(decision, "hint")]
    assert marks(repo)[0] == "unread"


def test_a_verdict_survives_all_that_leaves_the_code_the_same(repo, verify, tmp_path):
    verify("AGENTS.md:3", "--evidence", *REFS)
    repo.commit()
    restyled = CODE.replace("sign(user, 'v1')", 'sign(\n        user,  # Who.\n        "v1",\n    )')
    repo.move(AUTH, "src/tokens.py")
    repo.move("AGENTS.md", "src/AGENTS.md")
    rewrapped = NOTE.replace(",\nand", ", and").replace("# Shop", "# Store\n\nNew.")
    repo.commit({"src/tokens.py": f"# Tokens.\n\n{restyled}".replace("\n", "\r\n").encode()})
    repo.commit({"src/AGENTS.md": rewrapped})
    assert marks(repo, "src/AGENTS.md")[1] == "confirmed"
    assert marks(repo.clone(tmp_path / "shallow", "--depth=1"), "src/AGENTS.md")[1] == "confirmed"
    repo.git("checkout", "-q", "--orphan", "squashed")
    repo.commit()
    assert marks(repo, "src/AGENTS.md")[1] == "confirmed"
    assert f"Removed {FILE}" in verify("src/AGENTS.md:3", "--no-claim")
    assert marks(repo, "src/AGENTS.md")[:2] == ["no-claim", "confirmed"]


def test_a_lapse_shows_the_cited_code_alone_or_says_that_it_cannot(repo, verify, tmp_path):
    verify("AGENTS.md:3", "--evidence", f"{AUTH}::issue", f"{AUTH}:3", f"{AUTH}::revoke")
    repo.commit()
    repo.commit({AUTH: "import os\n" + CODE.replace("3600", "3600 * 24").replace("v1", "v2")})
    (finding,) = repo.findings("drifted-claim")
    assert finding.evidence["changed"] == [f"{AUTH}::issue", f"{AUTH}:3"]
    declaration, line = diffs(repo)
    assert [text for text in declaration.lines if text[0] != " "] == [
        "@@ -6,5 +7,5 @@",
        "-    token = sign(user, 'v1')",
        "+    token = sign(user, 'v2')",
    ]
    assert line.lines == ("@@ -3,1 +4,1 @@", "-LIFETIME = 3600", "+LIFETIME = 3600 * 24")
    shallow = diffs(repo.clone(tmp_path / "shallow", "--depth=1"))[0]
    assert (shallow.lines, "does not have the code as it was cited" in shallow.remark) == ((), True)


def test_the_summary_counts_what_a_reader_judged(repo, verify):
    verify("AGENTS.md:3", "--evidence", f"{AUTH}::LIFETIME")
    assert "A reader judged 1 passage." in Report(atlas=repo.scan(), findings=[]).overview
    repo.commit({AUTH: CODE.replace("3600", "60")})
    lapsed = "A reader judged 1 passage, and the evidence has since changed for 1."
    assert lapsed in Report(atlas=repo.scan(), findings=[]).overview


def test_an_uncommitted_change_and_its_verdict_go_in_one_commit(repo, verify):
    repo.write({AUTH: CODE.replace("3600", "60")})
    verify("AGENTS.md:3", "--evidence", f"{AUTH}::LIFETIME")
    repo.git("add", "-A")
    assert not repo.findings("drifted-claim", staged=True)
    repo.commit()
    repo.commit({AUTH: CODE})
    assert diffs(repo)[0].lines[1:] == ("-LIFETIME = 60", "+LIFETIME = 3600")


@pytest.mark.parametrize(
    ("path", "before", "lines", "after", "stands"),
    [
        ("a.py", "if a:\n  b()\n  c()\n", (1, 3), "if a:\n  b()\nc()\n", False),
        ("a.py", "if a:\n  b()\n", (1, 2), "if a:\n  b()\n  c()\n", True),
        ("a.py", "f(\n  a=1,\n  b=2,\n)\n", (2, 2), "f(b=2, a=1)\n", True),
        ("a.py", "x = 1\ny = 2\nx = 1\n", (1, 1), "x = 3\ny = 2\nx = 1\n", False),
        ("a.py", "x = 1\n", (1, 1), "# x = 1\n", False),
        ("a.ts", "const a = 'b';\n", (1, 1), 'const a =\n  "b"\n', True),
        ("a.cfg", "kinds = a, b\n", (1, 1), "kinds = a, b, c\n", False),
        ("a.json", '{\n"a": 1\n}\n', (2, 2), '{\n"a": 1,\n"b": 2\n}\n', True),
    ],
)
def test_cited_lines_stand_only_while_they_mean_the_same(path, before, lines, after, stands):
    index = index_of(path, before.encode())
    fingerprint = index.fingerprint(lines)
    cited = CodeEvidence(
        path=path, lines=lines, fingerprint=fingerprint, matches=len(index.occurrences(fingerprint))
    )
    assert index.locate(cited)[0]
    assert index_of(path, after.encode()).locate(cited)[0] is stands


def test_stored_fingerprints_keep_their_values():
    index = index_of(AUTH, CODE.encode())
    assert [index.fingerprint(), index.fingerprint((7, 9))] == ["44:1e064f2ac6432e36", "17:1069c41a1e81657f"]


def test_folders_and_absent_texts_are_evidence(repo, verify):
    verify("AGENTS.md:3", "--evidence", "src", ".", "--absent", "redis", "--covers", "**")
    repo.commit({AUTH: CODE + "x = 1\n", "AGENTS.md": NOTE + "- No redis.\n"})
    repo.write({"src/scratch.py": "import redis\n"})
    assert marks(repo)[0] == "confirmed"
    repo.commit()
    assert [(diff.lines, diff.remark) for diff in diffs(repo)] == [
        (("+scratch.py",), ""),
        ((), "The text is now at src/scratch.py:1."),
    ]


def test_rewording_retires_a_verdict_and_equal_words_go_by_their_heading(repo, verify):
    repo.write({"AGENTS.md": "# A\n\nSame.\n\n# B\n\nSame.\n\nOld.\n"})
    verify("AGENTS.md:3", "AGENTS.md:9", "--evidence", AUTH, "--wrong", "No.")
    repo.write({"AGENTS.md": "# A\n\nSame.\n\n# B\n\nSame.\n\nNew.\n"})
    assert marks(repo) == ["refuted", "unread", "unread"]
    verify("AGENTS.md:7", "--no-claim")
    assert "Old." not in (repo.root / FILE).read_text()


def test_a_deleted_file_is_one_finding_and_a_deleted_note_leaves_its_file_orphaned(repo, verify):
    verify("AGENTS.md:7", "--evidence", AUTH)
    repo.commit()
    repo.commit({AUTH: None})
    assert [finding.rule for finding in repo.findings() if finding.note] == ["dead-reference"]
    assert "dead claim" in verify("AGENTS.md:7", "--evidence", "src", code=2)
    repo.commit({"AGENTS.md": None})
    assert [finding.path for finding in repo.findings("orphaned-note")] == [FILE]


def test_branches_that_judge_different_notes_merge_cleanly(repo, verify):
    repo.commit({"src/AGENTS.md": "Totals are whole.\n"})
    repo.git("branch", "other")
    for branch, passage in (("other", "src/AGENTS.md:1"), ("main", "AGENTS.md:3")):
        repo.git("switch", "-q", branch)
        verify(passage, "--evidence", "src/cart.py")
        repo.commit()
    repo.git("merge", "-q", "other")
    assert (marks(repo)[0], marks(repo, "src/AGENTS.md")) == ("confirmed", ["confirmed"])


def test_a_batch_is_all_or_nothing_and_names_every_fault(repo, verify):
    good = {"passage": "AGENTS.md:3", "verdict": "holds", "evidence": [AUTH]}
    faults = {
        "`src/auth.py` does not declare `isue`. Did you mean `issue`?": {"evidence": f"{AUTH}::isue"},
        "which has 14 lines": {"evidence": f"{AUTH}:9-99"},
        "holds no code of its own": {"evidence": f"{AUTH}:4-5"},
        "Did you mean `src/auth.py`?": {"evidence": "auth.py"},
        "outside the repository": {"evidence": "../batch.json"},
        "no evidence for itself": {"evidence": "AGENTS.md"},
        "it is in `src/auth.py:1`": {"evidence": {"absent": "time", "covers": "src"}},
        "matches no tracked file": {"evidence": {"absent": "time", "covers": "lib/**"}},
        "It has no evidence": {"evidence": []},
        "says what is true": {"verdict": "wrong"},
        "must be one of holds": {"verdict": ["true"]},
        "`wrong` is not a key": {"wrong": "No."},
        "The nearest is `AGENTS.md:3`": {"passage": "AGENTS.md:1"},
        "Did you mean `AGENTS.md`?": {"passage": "AGENT.md:3"},
        "has changed since it was listed": {"id": "0" * 16},
        "An earlier item judges the same passage": {"passage": "AGENTS.md:4", "verdict": "no-claim"},
    }
    lines = verify([good, *(good | fault for fault in faults.values())], code=2).splitlines()
    for number, message in enumerate(faults, 2):
        assert any(message in line and line.split()[2].strip(":") == str(number) for line in lines), message
    assert "not valid JSON" in verify(b"[{", code=2)
    assert f"+++ b/{FILE}" in verify([good], "--dry-run")
    batch = [good, {"passage": ["AGENTS.md:6", "AGENTS.md:7"], "verdict": "no-claim"}]
    assert "3 verdicts: 1 holds, 2 no-claim." in verify(json.dumps(batch).encode("utf-16"))
    assert "Nothing to write" in verify(batch)


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        ("<<<<<<< HEAD\n{}", "unverified-note"),
        ("", "unverified-note"),
        ('{"version": 2}', "unsupported-note"),
    ],
)
def test_a_damaged_or_newer_file_is_reported_and_never_overwritten(repo, verify, content, rule):
    repo.commit({FILE: content})
    assert [finding.path for finding in repo.findings(rule)] == [FILE]
    assert "Nothing was changed" in verify("AGENTS.md:3", "--no-claim", code=2)


def test_verdict_text_is_masked_when_written_and_when_read(repo, verify):
    verify("AGENTS.md:3", "--evidence", AUTH, "--wrong", f"Use {TOKEN} PLACE")
    text = (repo.root / FILE).read_text()
    assert TOKEN not in text
    repo.write({FILE: text.replace("PLACE", f"{TOKEN}\\n\\u001b[2J\\ud800")})
    (finding,) = repo.findings("refuted-claim")
    assert finding.message.isprintable()
    assert TOKEN not in repr(finding)


STORED = {
    "passage": "0123456789abcdef",
    "verdict": "wrong",
    "comment": "Café.",
    "by": "m1",
    "reader": "model",
    "date": "2026-01-01",
    "evidence": [
        {"path": AUTH, "lines": "1-2", "fingerprint": "3:0123456789abcdef"},
        {"folder": ".", "entries": ["src/"]},
        {"absent": "redis", "covers": ["src/**"]},
    ],
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_an_editor_saved_it(encoding):
    text = json.dumps({"verdicts": [STORED], "version": 1, "other": 1}, indent="\t", ensure_ascii=False)
    verdicts = read_verdicts(text.replace("\n", "\r\n").encode(encoding))
    assert json.loads(to_bytes(verdicts)) == {"version": 1, "verdicts": [STORED]}


@pytest.mark.parametrize(
    ("edit", "encoding", "cause"),
    [
        ({}, "cp1252", "not UTF-8 at line 1"),
        (
            {"verdict": "Wrong"},
            "utf-8",
            "one of holds, wrong, redundant, no-claim as the `verdict` of verdict 1",
        ),
        ({"comment": None}, "utf-8", "no valid `comment` in verdict 1"),
    ],
)
def test_a_slip_in_an_edited_file_is_named(edit, encoding, cause):
    text = json.dumps({"version": 1, "verdicts": [STORED | edit]}, ensure_ascii=False)
    with pytest.raises(FormatError, match=cause):
        read_verdicts(text.encode(encoding))


def test_a_batch_in_another_encoding_is_refused_and_not_stored_garbled():
    with pytest.raises(AtlasError, match="not UTF-8 at line 2"):
        parse_batch('[\n{"comment": "Café"}]'.encode("cp1252"))


@given(st.data(), JSON)
def test_any_value_in_any_place_is_refused_or_read_back_the_same(data, value):
    stored = json.loads(json.dumps(STORED))
    place = data.draw(st.sampled_from([stored, *stored["evidence"]]))
    place[data.draw(st.sampled_from([*place, "offset", "name", "matches", "blob"]))] = value
    try:
        verdicts = read_verdicts(json.dumps({"version": 1, "verdicts": [stored]}).encode())
    except FormatError:
        return
    assert to_bytes(read_verdicts(to_bytes(verdicts))) == to_bytes(verdicts)


def test_a_repository_with_no_verdicts_looks_nothing_up(repo, verify):
    assert {"locator", "by_path"}.isdisjoint(vars(repo.scan().project.verdicts))
