"""`.gitignore` files are read as git reads them."""

import subprocess
from itertools import product
from random import Random

from memory_atlas.repo.ignore import IgnoreRules

NAMES = ["a", "b.py", "out", "a b", "#a", "!a", "*", "a "]
SEGMENTS = [
    *NAMES,
    "**",
    "*.py",
    "?",
    "[ab]",
    "[!a]*",
    "[^a]",
    "[z-a]",
    r"\#a",
    r"\!a",
    r"\*",
    r"a\ ",
    ".",
    "x\\",
]
PATHS = ["/".join(names) for depth in (1, 2) for names in product(NAMES, repeat=depth)]
PATHS += [f"a/{path}" for path in PATHS]


def random_file(random):
    def line():
        glob = "/".join(random.choices(SEGMENTS, k=random.choice([1, 1, 2, 3])))
        return random.choice(["", "", "/", "!", "!/"]) + glob + random.choice(["", "", "/", "  "])

    return "\n".join(line() for _ in range(random.randint(1, 5)))


def test_random_patterns_ignore_what_git_does(repo):
    random = Random(1)
    # A path counts as ignored if it would be as a file, or if a file in it would be.
    asked = "".join(f"./{path}\0./{path}/_\0" for path in PATHS)
    for _ in range(60):
        files = {".gitignore": random_file(random), "a/.gitignore": random_file(random)}
        repo.write({path: text.encode() for path, text in files.items()})
        command = ["git", "check-ignore", "--stdin", "-z"]
        answer = subprocess.run(command, cwd=repo.root, input=asked, capture_output=True, text=True).stdout
        expected = {path[2:].removesuffix("/_") for path in answer.split("\0") if path}
        # On disk, git can see that `a` is a folder.
        assert set(filter(IgnoreRules(files.get).ignores, PATHS)) - {"a"} == expected - {"a"}, files


def test_posix_classes_ignore_what_git_does(repo):
    classes = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit".split()  # noqa: SIM905
    forms = ["[[:{}:]]", "[![:{}:]]", "[^[:{}:]]", "[][:{}:]-]", "[é[:{}:][:digit:]]", "[:{}:]"]
    patterns = [f"{at}_{form.format(name)}" for at, (name, form) in enumerate(product(classes, forms))]
    # Git does not count a vertical tab or a form feed as space.
    characters = [chr(code) for code in range(1, 128) if chr(code) not in "/\v\f"]
    paths = [f"{at}_{character}" for at in range(len(patterns)) for character in characters]
    repo.write({".gitignore": "\n".join(patterns).encode()})
    command, asked = ["git", "check-ignore", "--stdin", "-z"], "\0".join(paths).encode()
    answer = subprocess.run(command, cwd=repo.root, input=asked, capture_output=True).stdout.decode()
    rules = IgnoreRules({".gitignore": "\n".join(patterns)}.get)
    assert set(filter(rules.ignores, paths)) == set(answer.split("\0")[:-1])


def test_a_pattern_of_many_stars_is_matched_without_backtracking():
    rules = IgnoreRules({".gitignore": "*a" * 30 + "*b*\n" + "**/a/" * 30 + "b\n"}.get)
    assert not rules.ignores("b" + "a" * 100)
    assert rules.ignores("src/" + "a" * 100 + "b")
    assert not rules.ignores("b/" + "a/" * 60 + "c")
    assert rules.ignores("a/" * 60 + "b")


def test_a_very_deep_path_is_judged_by_its_first_folders_and_its_name():
    asked = []
    rules = IgnoreRules(lambda file: asked.append(file) or {".gitignore": "/out/\n*.pyc\n"}.get(file))
    deep = "a/" * 2000
    assert not rules.ignores(f"src/{deep}b.py")
    assert len(asked) < 100
    assert rules.ignores(f"src/{deep}b.pyc")
    assert rules.ignores(f"out/{deep}b.py")
