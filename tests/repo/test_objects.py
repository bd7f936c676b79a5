import pytest

from memory_atlas.repo.git import Git


@pytest.fixture
def blobs(repo):
    """More files than are asked for at a time, and more bytes than a pipe holds."""
    files = {f"{number}.txt": f"{number}\n" * 2000 for number in range(100)}
    repo.commit(files)
    rows = (row.split() for row in repo.git("ls-files", "--stage").splitlines())
    return {blob: files[path].encode() for _, blob, _, path in rows}


def test_a_batch_gives_every_object_but_the_absent_and_the_damaged(repo, blobs):
    first, *rest = blobs
    for blob, size in ((rest[10], 0), (rest[50], 40)):
        file = repo.root / ".git/objects" / blob[:2] / blob[2:]
        file.chmod(0o644)
        file.write_bytes(file.read_bytes()[:size])
        del blobs[blob]

    assert Git(repo.root).map_objects(bytes, [first, "f" * 40, "--all", *rest]) == blobs


def test_an_error_within_a_batch_leaves_no_answer_for_the_next_read(repo, blobs):
    git, last = Git(repo.root), list(blobs)[-1]
    with pytest.raises(ZeroDivisionError):
        git.map_objects(lambda data: 1 / 0, blobs)

    assert git.read_object(last) == blobs[last]
