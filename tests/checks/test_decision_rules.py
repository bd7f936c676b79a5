"""Each rule about decisions, and what it must leave alone."""

import pytest

from memory_atlas.checks import decision_citations, decision_logs, decisions

RULES = [rule.name for family in (decisions, decision_logs, decision_citations) for rule in family.RULES]


def record(title, status="Accepted", more=""):
    return f"# {title}\n\nStatus: {status}\n\n{more}\n\n## Context\n\nWhy.\n\n## Decision\n\nWhat.\n"


LOG = {
    "AGENTS.md": "Decisions are in `adr/`.\n",
    "adr/0001-poll.md": record("Poll", "Superseded by ADR 2"),
    "adr/0002-queue.md": record("Queue", "Superseded by ADR 4", "Supersedes ADR 1"),
    "adr/0004-stream.md": record("Stream", more="It builds on ADR 2."),
    "adr/0005-cron.md": record("Cron", "Deprecated", "It lived in `gone/cron.py`."),
    "adr/0006-search.md": record("Search", "Rejected"),
}
INDEX = """
    | No. | Title | Status |
    |-|-|-|
    | 0001 | [Poll](0001-poll.md) | Superseded |
    | 0002 | [Queue](0002-queue.md) | Superseded |
    | 0004 | [Stream](0004-stream.md) | Accepted |
    | 0005 | [Cron](0005-cron.md) | Deprecated |
    | 0006 | [Search](0006-search.md) | Rejected |
"""


@pytest.fixture
def found(repo):
    def with_files(files):
        repo.commit(LOG)
        repo.commit(files)
        return repo.findings(*RULES)

    return with_files


def brief(findings):
    return [(each.rule, each.severity, each.path) for each in findings]


def test_age_gaps_and_dead_paths_in_retired_records_are_no_faults(repo):
    repo.commit(LOG | {"gone/cron.py": "", "adr/README.md": INDEX})
    repo.commit({"gone/cron.py": None}, days_later=2000)
    repo.commit({"adr/README.md": INDEX, "adr/0007-new.md": record("New", "Proposed", "Add `src/new.py`.")})
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("cited", "suggestion"),
    [("ADR-0001", "ADR-0004"), ("[this](adr/0001-poll.md)", "adr/0004-stream.md"), ("ADR 5", None)],
)
def test_a_retired_decision_cited_as_the_rule(found, cited, suggestion):
    [finding] = found({"AGENTS.md": f"# Rules\n\nFollow {cited}. All are in `adr/`.\n"})
    assert (finding.rule, finding.severity, finding.line) == ("retired-decision", "warning", 3)
    assert finding.suggestion == suggestion


def test_a_citation_that_knows_better_is_left_alone(found):
    lines = (
        "ADR 1 is superseded.",
        "Stream (ADR 2, then ADR 4).",
        "Do not add a search engine (ADR 6).",
        "Name records like `adr/0001-poll.md`.",
        "```\nADR 5\n```",
    )
    assert found({"AGENTS.md": "\n\n".join(lines)}) == []


def test_a_record_that_does_not_know_it_is_superseded(found):
    [finding] = found({"adr/0007-push.md": record("Push", more="Supersedes ADR 4")})
    assert (finding.rule, finding.path, finding.line) == ("conflicting-status", "adr/0004-stream.md", 3)
    assert finding.evidence["superseded_by"] == "adr/0007-push.md"


@pytest.mark.parametrize(("status", "more"), [("Proposed", "Supersedes ADR 4"), ("Accepted", "Amends ADR 4")])
def test_a_proposal_or_an_amendment_retires_nothing(found, status, more):
    assert (
        found({"adr/0007-push.md": record("Push", status, more), "AGENTS.md": "Follow ADR 4 in `adr/`."})
        == []
    )


def test_front_matter_that_disagrees_with_the_body(found):
    findings = found({"adr/0007-push.md": "---\nstatus: proposed\n---\n" + record("Push")})
    assert brief(findings) == [("conflicting-status", "warning", "adr/0007-push.md")]


def test_an_index_that_disagrees_with_a_record(found):
    [finding] = found({"adr/README.md": INDEX.replace("Accepted", "Proposed")})
    assert (finding.rule, finding.path, finding.line) == ("conflicting-status", "adr/README.md", 5)


def test_a_link_to_a_renamed_record_gets_its_new_name(found):
    [finding] = found({"adr/0007-push.md": record("Push", more="Amends [it](0004-streams.md)")})
    assert (finding.rule, finding.suggestion) == ("missing-decision", "0004-stream.md")


def test_wiki_links_are_read_loosely_and_not_in_code(found):
    assert (
        found({"adr/0007-push.md": record("Push", more="See [[0004 Stream]]. Write `[[0031-foo]]`.")}) == []
    )


@pytest.mark.parametrize(("verb", "severity"), [("Supersedes", "hint"), ("Superseded by", "warning")])
def test_a_predecessor_may_have_been_deleted_but_not_a_successor(found, verb, severity):
    findings = found({"adr/0007-push.md": record("Push", more=f"{verb} ADR 3")})
    assert brief(findings) == [("missing-decision", severity, "adr/0007-push.md")]


def test_a_successor_that_is_no_record_is_not_broken(found):
    assert found({"adr/0007-push.md": record("Push", "Superseded by the vendor's gateway, see #41")}) == []


@pytest.mark.parametrize("lost", [1, 9])
def test_an_index_with_lost_records_gives_one_finding(found, lost):
    rows = "".join(f"    | 002{n} | [Lost](002{n}-lost.md) | Accepted |\n" for n in range(lost))
    assert brief(found({"adr/README.md": INDEX + rows})) == [("missing-decision", "warning", "adr/README.md")]


def test_an_index_is_read_by_its_links_and_not_its_summaries(found):
    summary = "\n    | Status | Records |\n    |-|-|\n    | Accepted | 0003, 0004, 0008, 0009 |\n"
    assert found({"adr/README.md": INDEX.replace("| 0004 |", "| 0004a |") + summary}) == []


def test_superseded_by_nothing(found):
    findings = found({"adr/0007-push.md": record("Push", "Superseded")})
    assert brief(findings) == [("missing-successor", "warning", "adr/0007-push.md")]


def test_the_later_of_two_records_with_one_number_is_reported(found):
    elsewhere = {"web/adr/0005-a.md": record("A"), "adr/0005-cron.fr.md": record("Cron")}
    findings = found({"adr/0005-batch.md": record("Batch")} | elsewhere)
    assert brief(findings) == [("duplicate-decision-number", "warning", "adr/0005-batch.md")]


def test_a_cycle_gives_one_finding(found):
    [finding] = found({"adr/0004-stream.md": record("Stream", "Superseded by ADR 1")})
    assert (finding.rule, len(finding.evidence["records"])) == ("supersession-cycle", 3)


def test_a_record_that_the_index_leaves_out(found):
    findings = found({"adr/README.md": INDEX, "adr/0007-push.md": record("Push")})
    assert brief(findings) == [("unlisted-decision", "warning", "adr/0007-push.md")]


def test_a_log_that_nothing_leads_to(found):
    assert brief(found({"AGENTS.md": "Be brief.\n"})) == [("unlinked-decision-log", "hint", "adr")]


def test_old_proposals_give_one_hint_for_the_log(found):
    old = {f"adr/000{number}-idea.md": record("Idea", "Proposed", "Date: 2024-03-05") for number in (7, 8)}
    assert brief(found(old)) == [("lingering-proposal", "hint", "adr")]


def test_no_status_among_records_that_have_one(found):
    findings = found({"adr/0007-push.md": "# Push\n\n## Decision\n\nPush.\n"})
    assert brief(findings) == [("missing-status", "hint", "adr/0007-push.md")]


def test_a_deleted_path_in_an_accepted_record_is_only_a_hint(repo):
    repo.commit(
        LOG | {"src/a.py": "", "src/b.py": "b", "adr/0007-a.md": record("A", more="See [it](../src/a.py).")}
    )
    repo.commit({"src/a.py": None})
    assert brief(repo.findings()) == [("dead-reference", "hint", "adr/0007-a.md")]


def test_a_readme_that_is_a_symlink_leads_to_a_log(repo):
    repo.link("README.md", "packages/shop/README.md")
    repo.commit({"packages/shop/README.md": "See `adr/`.\n", "adr/0001-poll.md": record("Poll")})
    assert repo.findings("unlinked-decision-log") == []
    repo.write({"packages/shop/README.md": "A shop.\n"})
    assert len(repo.findings("unlinked-decision-log")) == 1
