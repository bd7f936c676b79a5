import json

from memory_atlas.atlas.earlier import EarlierScans
from memory_atlas.edits.demo.repository import write_demo
from memory_atlas.reports.trend import Age, Trend
from repos import Repo

BILLING = "def compute_total():\n    return 1\n\n\ndef apply_discount():\n    return 2\n"
START = {
    "AGENTS.md": "Sum with `compute_total()`, and reduce with `apply_discount()`.\n",
    "web/AGENTS.md": "Pages start in `web/home.py`.\n",
    "web/home.py": "TITLE = 'Home'\n",
    "web/cart.py": "TITLE = 'Cart'\n",
    "billing.py": BILLING,
}


def assert_as_full_scans(repo, weeks):
    trend = Trend(repo.scan(), weeks)
    for point in trend.earlier:
        config = trend._atlas.project.config
        [full] = json.loads(Trend(repo.scan(at=point.commit, config=config)).as_json())["points"]
        assert full in json.loads(trend.as_json())["points"]
    return trend


def test_each_point_of_the_demo_is_what_a_full_scan_finds(tmp_path):
    trend = assert_as_full_scans(Repo(write_demo(tmp_path / "demo")), 12)

    assert len(trend.points) == 13
    assert len({len(point.stale) for point in trend.points}) > 3


def test_a_name_that_left_and_came_back_is_seen_while_it_was_gone(repo):
    repo.commit(START)
    repo.commit({"billing.py": BILLING.replace("compute_total", "add")}, days_later=7)
    repo.commit({"billing.py": BILLING}, days_later=7)
    repo.commit({"billing.py": BILLING.replace("apply_discount", "less")}, days_later=7)
    repo.commit({"web/home.py": None}, days_later=7)

    trend = assert_as_full_scans(repo, 12)

    both = ["AGENTS.md", "web/AGENTS.md"]
    assert [point.stale for point in trend.points] == [[], both[:1], [], both[:1], both]


def test_a_point_does_not_depend_on_the_commit_that_it_is_seen_from(repo, monkeypatch):
    note = {"AGENTS.md": "Run `make seed`."}
    repo.commit(note | {"Makefile": "seed:\n\tplant\n"})
    repo.commit({"Makefile": "sow:\n\tplant seed\n"}, days_later=7)
    repo.commit({"Makefile": "seed:\n\tplant\n"}, days_later=7)
    monkeypatch.setenv("MEMORY_ATLAS_CACHE", "off")

    assert [point.stale for point in assert_as_full_scans(repo, 2).points] == [[], ["AGENTS.md"], []]


def test_the_points_are_the_last_commits_of_earlier_weeks_and_are_cached(repo, monkeypatch):
    repo.commit(START, "A Friday")
    sunday = repo.commit(days_later=2)
    monday = repo.commit()
    repo.commit(days_later=30)
    assert [point.commit for point in Trend(repo.scan(), 5).earlier] == [monday, sunday]
    assert [point.commit for point in Trend(repo.scan(), 1).earlier] == [monday]

    repo.commit({"web/home.py": None})
    monkeypatch.setattr(EarlierScans, "at", None)
    assert [point.date for point in Trend(repo.scan(), 5).earlier] == ["2026-01-05", "2026-01-04"]


def test_every_point_goes_by_todays_configuration(repo):
    repo.commit(START)
    repo.commit(days_later=7)
    assert Trend(repo.scan(), 1).earlier[0].source_files == 3

    repo.write({"memory-atlas.toml": 'sources = ["web/*.py"]\n'})
    assert Trend(repo.scan(), 1).earlier[0].source_files == 2


def test_a_finding_is_as_old_as_its_commit_or_as_the_points_that_have_it(repo):
    repo.commit(START)
    repo.commit({"web/home.py": None, ".cursor/rules/a.md": "Be brief.\n"}, days_later=7)
    repo.commit(days_later=7)
    repo.commit({".cursor/rules/b.md": "Be kind.\n"}, days_later=9)
    atlas = repo.scan()

    trend = Trend(atlas, 12)

    ages = {finding.path: trend.age(finding) for finding in atlas.findings}
    assert ages["web/AGENTS.md"] == Age(16, is_exact=True)
    assert ages[".cursor/rules/a.md"] == Age(16, is_exact=False)
    assert ages[".cursor/rules/b.md"] == Age(0, is_exact=False)


def test_without_history_there_is_one_point_and_a_reason(repo, tmp_path):
    assert Trend(repo.scan(), 3).points == []
    repo.commit(START)
    repo.commit(days_later=7)

    trend = Trend(repo.clone(tmp_path / "shallow", "--depth=1").scan(), 3)

    assert len(trend.points) == 1
    assert "fetch-depth: 0" in trend.problem
