"""What holds of the parser for any text."""

from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_atlas.edits.new.forms import NYGARD, Facts, filled, reading_of
from memory_atlas.notes.decisions.dates import find_date
from memory_atlas.notes.decisions.entries import split_entries
from memory_atlas.notes.decisions.names import read_name
from memory_atlas.notes.decisions.statuses import read_status

WORDS = (
    "Status|status:|**Status:**|Date:|Title|Accepted|Proposed|Superseded by|supersedes|ADR-7|ADR 9|0009|in part"
    "|2024-03-05|31/02/2024|Mar 5th, 2024|[x](0009-x.md)|[ ]|[x]|~~|**|<!--|-->|```|---|===|→|Decision|Context"
    "|:doc:`a`|<<a>>|é|İ|承認|٣|(|)|.|,"
)
PIECES = [
    *WORDS.split("|"),
    "|",
    "|-|-|",
    " ",
    " ",
    "\n",
    "\n",
    "\n\n",
    "\n# ",
    "\n## ",
    "\n- ",
    "\n> ",
    "\n| ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
paths = st.sampled_from(["a.md", "a.rst", "a.adoc"])
prose = st.lists(st.sampled_from(["Orders", "pile", "up", "accepted", "status", "here."]), min_size=3).map(
    " ".join
)
FORMS = ("Status: {}", "* Status: {}", "**Status**: {}", "## Status\n\n{}", "| | |\n|-|-|\n| Status | {} |")


@settings(max_examples=400)
@given(texts, paths)
def test_any_text_is_read_and_every_range_lies_inside_it(text, path):
    whole = reading_of(text, path)
    for reading in (whole, *split_entries(whole.layout.outline)):
        assert "\n" not in reading.title
        assert reading.date is None or any(reading.date)
        for found in (*reading.statements, *(each.mention for each in reading.relations)):
            assert reading.layout.start <= found.start <= found.end <= len(text)


@given(st.sampled_from(FORMS), st.sampled_from(["accepted", "rejected", "proposed"]), prose, texts)
def test_neither_prose_nor_code_changes_a_status(form, status, words, code):
    fenced = f"{'`' * 200}\n{code}\n{'`' * 200}"
    text = f"# Queues\n\n{form.format(status.title())}\n\n## Context\n\nSo {words}\n\n{fenced}\n"
    assert reading_of(text, "a.md").statement.status == status


@given(prose)
def test_a_status_is_never_guessed_from_prose(words):
    assert reading_of(f"# Queues\n\n## Context\n\nSo {words}\n", "a.md").statement is None


@given(st.permutations(["2023-01-05 Proposed", "2023-06-01 Rejected", "2024-03-05 Accepted"]))
def test_the_latest_step_of_a_history_wins_in_any_order(steps):
    assert read_status("".join(f"- {step}\n" for step in steps)).status == "accepted"


@given(
    st.dates(date(1990, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_a_date_reads_back(day, form):
    assert find_date(f"Decided {day.strftime(form)}.").certain == day.isoformat()


@given(st.text(max_size=30) | texts)
def test_a_name_splits_without_loss(stem):
    name = read_name(stem)
    assert name.head + name.slug == stem


@given(
    st.lists(st.sampled_from(["Use", "C++", "naïve", "a/b", "v2:", "キュー", "50%"]), min_size=1, max_size=9)
)
def test_a_new_record_reads_back(words):
    facts = Facts(title=" ".join(words), digits="0012", day="2026-01-02", status="Proposed")
    reading = reading_of(filled(NYGARD, "a.md", facts, None), "a.md")
    assert (reading.title, reading.statement.status, reading.date.certain) == (
        facts.title,
        "proposed",
        facts.day,
    )


def test_a_month_in_turkish_capitals_is_no_date():
    assert find_date("JUİN 2024") is None
