"""Ignore comments that silence nothing."""

import pytest


def comment(words):
    return f"<!-- memory-atlas: {words} -->"


def unused(repo, note, files=()):
    repo.commit({"AGENTS.md": note, "src/old.py": "old", "src/kept.py": "kept", **dict(files)})
    repo.commit({"src/old.py": None})
    return repo.findings("unused-ignore")


@pytest.mark.parametrize(
    ("note", "subject", "words"),
    [
        (f"`src/kept.py` {comment('ignore dead-reference')}", "dead-reference", "finds nothing here"),
        (f"`src/old.py` {comment('ignore dead-reference, secret')}", "secret", "Take the rule out"),
        (f"`src/old.py` {comment('ignore dead-refrence')}", "dead-refrence", "Write `dead-reference`"),
        (f"`src/old.py` {comment('ignore dead-reference as it is old')}", "as", "RULE: reason"),
        (f"`src/old.py` {comment('ignore')}", comment("ignore"), "names no rule"),
        (f"`src/old.py` {comment('ingore secret')}", comment("ingore secret"), "malformed"),
        ("<!-- Memory Atlas ignore secret -->", "<!-- Memory Atlas ignore secret -->", "malformed"),
    ],
)
def test_a_comment_that_silences_nothing_is_reported_at_its_word(repo, note, subject, words):
    (found,) = unused(repo, note)
    assert (found.subject, found.severity) == (subject, "warning")
    assert note[found.column - 1 :].startswith(subject)
    assert words in found.message + found.remedy


@pytest.mark.parametrize(
    ("note", "files"),
    [
        (f"`src/old.py` {comment('ignore dead-reference: kept for 1.x')}", {}),
        (f"Write `{comment('ignore secret')}`.\n\n```\n{comment('ignore x')}\n```", {}),
        ("<!-- memory-atlas -->\n\n<!-- Memory Atlas checks this file. -->", {}),
        (f"Text {comment('ignore secret')}", {"memory-atlas.toml": '[rules]\nsecret = "off"'}),
        (f"Text {comment('ignore secret, unused-ignore')}", {}),
        (f"Text {comment('ignore worth-a-review')}", {}),
        (f"Use `StripeGateway`. {comment('ignore dead-identifier')}", {}),
    ],
    ids=["used", "quoted", "no directive", "rule off", "itself ignored", "comes with time", "for a review"],
)
def test_other_comments_are_left_alone(repo, note, files):
    assert unused(repo, note, files) == []


def test_a_shallow_clone_still_finds_a_typo_and_calls_no_comment_unused(repo, tmp_path):
    unused(repo, f"`src/old.py` {comment('ignore dead-reference')}\n\nText {comment('ignore secrte')}")
    atlas = repo.clone(tmp_path / "shallow", "--depth=1").scan()
    assert [found.subject for found in atlas.findings if found.rule == "unused-ignore"] == ["secrte"]
    assert "unused-ignore" in [item.rule for item in atlas.unchecked]


def test_a_comment_on_a_whole_rule_goes_below_its_front_matter(repo):
    rule = f"---\nglobs: src/old.py\n---\n{comment('ignore orphaned-note')}\nKeep it small.\n"
    assert unused(repo, "# Shop", {".cursor/rules/old.mdc": rule}) == []
    assert repo.findings("orphaned-note") == []


@pytest.mark.parametrize(
    "passage",
    [
        f"{comment('ignore dead-reference: old -> new')}\nSee `src/old.py`.",
        f"{comment('ignore dead-reference')}\n{comment('ignore worth-a-review')}\n- a\n- `src/old.py`",
        f"{comment('ignore dead-reference')}\n\n<!-- prettier-ignore -->\n\nSee `src/old.py`.",
        f"> {comment('ignore dead-reference')}\n> See `src/old.py`.",
    ],
    ids=["angle bracket in the reason", "stacked", "above another tool's", "in a quotation"],
)
def test_a_comment_covers_the_next_passage_and_no_more(repo, passage):
    note = f"# Shop\n\n{passage}\n\nAlso `src/older.py`."
    repo.commit({"AGENTS.md": note, "src/old.py": "old", "src/older.py": "older", "src/kept.py": "kept"})
    repo.commit({"src/old.py": None, "src/older.py": None})
    assert [found.subject for found in repo.findings("unused-ignore", "dead-reference")] == ["src/older.py"]
