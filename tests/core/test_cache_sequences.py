"""A short run of what `tests/benchmarks/cache.py` does at length."""

from sequences import first_difference, start, steps_of


def test_no_sequence_of_edits_and_git_commands_lets_the_cache_change_a_result(repo, tmp_path):
    start(repo)
    assert first_difference(repo, steps_of(seed=133, count=7), tmp_path / "cache") is None
    assert any((tmp_path / "cache").iterdir())


def test_an_edit_is_seen_in_an_included_file_of_any_name(repo, tmp_path):
    start(repo)
    repo.commit({"Makefile": "include tools.mak\n", "tools.mak": "seed:\n\tx\n"})
    steps = [("write", {"tools.mak": "other:\n\tx\n"}, [])]
    assert first_difference(repo, steps, tmp_path / "cache") is None
