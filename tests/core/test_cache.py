"""The cache never changes a result."""

from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def check(repo, tmp_path):
    """Runs `check` on a repository that is large enough to be cached."""
    code = {f"src/part{number}.py": f"value = {number}\n" for number in range(320)}
    notes = {
        "AGENTS.md": "Call `chargeCard` in `src/pay.py`. See `src/part3.py` and [how](guide.md#paying).",
        "guide.md": "# Paying\n\nIt is in `src/pay.py`.\n",
    }
    settings = {".gitignore": "out/\n", "memory-atlas.toml": ""}
    repo.commit(code | notes | settings | {"src/pay.py": "def chargeCard(): ...\n"})
    repo.commit({"src/pay.py": None})

    def run(cache=tmp_path / "cache"):
        done = repo.run("check", "--format", "json", env={"MEMORY_ATLAS_CACHE": str(cache)})
        assert done.stderr == ""
        return done.stdout

    return run


def test_is_safe_to_share_damage_and_lose(check, tmp_path):
    expected = check("off")
    assert "dead-identifier" in expected
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: check(), range(3))) == {expected}
    entries = list((tmp_path / "cache").iterdir())
    assert entries
    for damage in (lambda data: data[: len(data) // 2], lambda data: data.replace(b"p", b"q")):
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert check() == expected
    assert check(entries[0] / "not a folder") == expected


@pytest.mark.parametrize(
    "edit",
    [
        {"src/part1.py": "def chargeCard(): ...\n"},
        {"AGENTS.md": b"\n\nCall `chargeCard` in `src/pay.py`, and see `src/part2.py:9`."},
        {"guide.md": "# Another heading\n"},
        {".gitignore": "pay.py\n"},
        {"src/pay.py": "back\n"},
        {"src/part3.py": None},
        {"memory-atlas.toml": '[notes]\n"guide.md" = "history"\n'},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_sees_an_edit_and_its_undoing(check, repo, edit):
    before = check()
    repo.write(edit)
    assert before != check() == check("off")
    repo.git("stash", "-q", "--include-untracked")
    assert check() == before


def test_sees_an_edit_at_the_end_of_a_large_lock_file(check, repo):
    def lock(version):
        return {"yarn.lock": "# filler\n" * 300_000 + f'"react@>=17":\n  version "{version}.0.0"\n'}

    manifest = '{"dependencies": {"react": ">=17"}}'
    repo.commit(lock(17) | {"package.json": manifest, "AGENTS.md": "## Stack\n\n- React 18\n"})
    repo.write(lock(18))
    before = check()
    repo.write(lock(19))

    assert before != check() == check("off")
