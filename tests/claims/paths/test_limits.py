"""Large inputs give the same results as small ones, and what a limit leaves out is said to be unchecked."""

import pytest

from memory_atlas.claims.paths import patterns
from memory_atlas.core import globs as core_globs
from memory_atlas.repo.paths import PathIndex

BRACES = "{a,b,c}" * 6


def test_a_misspelt_anchor_is_matched_among_thousands(repo):
    headings = "".join(f"## Chapter {number}\n\n" for number in range(2100))
    repo.commit(
        {"guide.md": f"{headings}## Refund an order\n", "AGENTS.md": "[Refunds](guide.md#refund-a-order)"}
    )
    (finding,) = repo.findings("unresolved-reference")
    assert finding.fix.to == "guide.md#refund-an-order"


def test_each_of_hundreds_of_dead_anchors_is_dated(repo):
    links = "".join(f"[A](guide.md#step-s{number}) [B](guide.md#never-n{number})\n\n" for number in range(80))
    repo.commit({"guide.md": "".join(f"## Step s{number}\n\n" for number in range(80)), "AGENTS.md": links})
    repo.commit({"guide.md": "# Guide\n"})
    assert [f.subject for f in repo.findings("dead-reference")] == [f"guide.md#step-s{n}" for n in range(80)]


def test_a_misspelt_file_is_matched_among_its_many_siblings(repo):
    files = {f"src/lib/part{number}.py": "" for number in range(40)} | {"src/lib/tax_service.py": ""}
    repo.commit(files | {"AGENTS.md": "Read `src/lib/tax_servise.py`."})
    (finding,) = repo.findings("unresolved-reference")
    assert finding.fix.to == "src/lib/tax_service.py"


@pytest.mark.parametrize(
    ("filler", "globs", "limit"),
    [
        (2000, [f"src/x{BRACES}*.py", f"src/y{BRACES}*.py"], "1,000"),
        (2000, [f"src/x{BRACES * 2}*.py"], "1,000"),
        (0, [f"src/x{BRACES}*.py"], "100"),
    ],
)
def test_the_globs_of_a_note_share_one_limit(repo, filler, globs, limit):
    note = "\n\n".join(["a" * filler, *(f"See `{glob}`." for glob in [*globs, "old/tax_*.py"])])
    repo.commit({"old/tax_eu.py": "x"})
    repo.commit({"AGENTS.md": note, "src/AGENTS.md": "See `src/{a,b}*.py`.", "src/a.py": "", "src/b.py": ""})
    repo.commit({"old/tax_eu.py": None})
    atlas = repo.scan()
    assert {item.reason for item in atlas.unchecked} == {
        f"The braces in `AGENTS.md` expand to over {limit} globs. Use fewer."
    }
    assert [finding.subject for finding in atlas.findings if finding.rule == "dead-reference"] == [
        "old/tax_*.py"
    ]


def test_an_ending_is_found_among_hundreds_of_files_with_one_name():
    paths = PathIndex(
        [*(f"src/part{number}/index.ts" for number in range(300)), "part7/index.ts", "index.ts"]
    )
    assert paths.ending_in("part7/index.ts") == ["part7/index.ts", "src/part7/index.ts"]
    assert paths.ending_in("src/part7/index.ts") == ["src/part7/index.ts"]
    assert (paths.ending_in("art7/index.ts"), len(paths.ending_in("index.ts"))) == ([], 302)


def test_the_globs_of_a_rule_share_one_limit(repo):
    globs = "".join(f"  - 'src/{number}{BRACES}*.py'\n" for number in range(300))
    repo.commit({".claude/rules/tests.md": f"---\npaths:\n{globs}---\nTest it.\n", "src/a.py": ""})
    (finding,) = (finding for finding in repo.findings() if finding.note)
    assert finding.rule == "unreadable-note"
    assert "together expand to more than 1,000 patterns" in finding.message


def rule(globs):
    return "---\npaths:\n" + "".join(f"  - '{glob}'\n" for glob in globs) + "---\nTest it.\n"


def unreadable(atlas):
    return {finding.path: finding.message for finding in atlas.findings if finding.rule == "unreadable-note"}


def test_the_globs_of_all_rules_share_one_limit(repo):
    rules = {f".claude/rules/{number:02}.md": rule(["src/{1..1000}.py"]) for number in range(11)}
    last = {".claude/rules/late.md": rule(["lib/*"]), ".claude/rules/plain.md": "Test it.\n"}
    repo.commit(rules | last | {"src/1.py": ""})
    atlas = repo.scan()
    cause = "With the rules before it, it has over 10,000 globs."
    assert unreadable(atlas) == {".claude/rules/10.md": cause, ".claude/rules/late.md": cause}
    assert "misconfigured-rule" not in {finding.rule for finding in atlas.findings}
    standings = atlas.project.loading.surveys[0].standings
    assert standings[".claude/rules/late.md"].is_unknown
    assert standings[".claude/rules/09.md"].when.value == "touch"


@pytest.mark.parametrize(
    ("glob", "refused"), [("**/[{}]?", ["b.md", "c.md"]), ("**/part{}*.py", []), ("**/*.py", [])]
)
def test_rules_are_refused_once_their_globs_would_be_tried_too_often(repo, monkeypatch, glob, refused):
    monkeypatch.setattr(core_globs, "_LEAST_TRIES", 0)
    rules = {
        f".claude/rules/{name}.md": rule(glob.format(number) for number in range(start, start + 100))
        for name, start in (("a", 0), ("b", 100), ("c", 200))
    }
    repo.commit(rules | {f"src/part{number}.py": "" for number in range(200)})
    assert [path.rpartition("/")[2] for path in unreadable(repo.scan())] == refused


def test_a_note_whose_globs_are_tried_too_often_leaves_the_others_their_share(repo, monkeypatch):
    monkeypatch.setattr(patterns, "_TRIES_IN_A_RUN", 4000)
    dead = "See `old/tax_*.py`."
    vague = "".join(f"See `src/*/[{number}]?`.\n\n" for number in range(20))
    repo.commit({"old/tax_eu.py": "x"} | {f"src/part{number}.py": "" for number in range(200)})
    repo.commit({"AGENTS.md": vague + dead, "lib/AGENTS.md": dead, "lib/a.py": ""})
    repo.commit({"old/tax_eu.py": None})
    atlas = repo.scan()
    assert {item.reason for item in atlas.unchecked} == {
        "The globs in `AGENTS.md` must be tried on too many files. Use fewer, or narrower ones."
    }
    assert [f.path for f in atlas.findings if f.rule == "dead-reference"] == ["lib/AGENTS.md"]
