"""Where names are in today's code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from memory_atlas.claims.code_search import StringMatcher, code_search
from memory_atlas.claims.names.declared import (
    declares,
    is_configuration,
    plainly_uses,
    seems_to_declare,
    uses,
)
from memory_atlas.core.memo import once_for_each
from memory_atlas.repo.paths import PathIndex, name_of, parent_of
from memory_atlas.repo.roles import is_code, is_example_folder, is_test_folder
from memory_atlas.repo.snapshot import Snapshot

_MAX_HOLDERS = 12
_MAX_PARSED = 3
_TEST_FILE = re.compile(r"^test_|[._](?:test|spec|stories)\.|[a-z]Tests?\.")


def fold(name: str) -> str:
    """A name without its case or separators, so that `TaxRate` meets `tax_rate` and `tax-rate`."""
    return name.lower().replace("_", "").replace("-", "")


def is_test_or_example(path: str) -> bool:
    """Whether a file is a test or an example, whose names are rarely what a note means."""
    folder = parent_of(path)
    return is_test_folder(folder) or is_example_folder(folder) or bool(_TEST_FILE.search(name_of(path)))


def named_after(paths: PathIndex, name: str) -> list[str]:
    """The source files that are called by a name, in any case and with any extension."""
    return list(filter(is_code, _by_stem(paths).get(fold(name), ()))) if fold(name) else []


@once_for_each
def _by_stem(paths: PathIndex) -> dict[str, list[str]]:
    by_stem = defaultdict(list)
    for path in paths.ordered:
        by_stem[fold(name_of(path).partition(".")[0])].append(path)
    return by_stem


class Present:
    """Answers for a set of names, from one pass over the code."""

    def __init__(self, snapshot: Snapshot, names: set[str]) -> None:
        self.search = code_search(snapshot)
        self.holders = self.search.files_holding(names)
        """The files that have each name, in comments too."""
        listing = "\n".join(snapshot.paths.ordered).encode("utf-8", "replace")
        self._in_paths = StringMatcher(names).found_in(listing)
        self._paths = snapshot.paths
        self.plainly_has = cache(self._plainly_has)
        self.has = cache(self._has)
        self.home = cache(self._home)
        self.declarers = cache(self._declarers)

    def namesakes(self, name: str) -> list[str]:
        """The source files that are named after a name."""
        return named_after(self._paths, name)

    def is_declared(self, name: str) -> bool:
        """Whether this repository declares a name, as far as its likeliest files tell."""
        seems_so = any(seems_to_declare(self.search.read(path), name) for path in self._likeliest(name))
        return seems_so or bool(self.declarers(name))

    def is_used_in(self, paths: Iterable[str], name: str) -> bool:
        return any(uses(path, self.search.read(path), name) for path in paths)

    def _plainly_has(self, name: str) -> bool:
        """Whether a name is in a path, or on a line of code that cannot be a comment."""
        return name in self._in_paths or any(
            plainly_uses(self.search.read(path), name) for path in self.holders[name]
        )

    def _has(self, name: str) -> bool:
        """Whether a name is in a path, or in the code outside comments. This may parse files."""
        holders = self.holders[name]
        return self.plainly_has(name) or len(holders) > _MAX_HOLDERS or self.is_used_in(holders, name)

    def _home(self, name: str) -> str | None:
        """The one file that declares a name, where that can be told without parsing."""
        holders = self._likeliest(name)
        found = [path for path in holders if seems_to_declare(self.search.read(path), name)]
        found = found or self.holders[name]
        return found[0] if len(found) == 1 and plainly_uses(self.search.read(found[0]), name) else None

    def _declarers(self, name: str) -> list[str]:
        """Files that the parser finds to declare a name, among the likeliest few."""
        holders = sorted(
            self._likeliest(name), key=lambda path: not seems_to_declare(self.search.read(path), name)
        )
        return [path for path in holders[:_MAX_PARSED] if declares(path, self.search.read(path), name)]

    def configuration_of(self, keys: Sequence[str]) -> str | None:
        """The one configuration file that has most of some keys, and at least two."""
        counts = Counter(
            path
            for key in keys
            for path in self._likeliest(key)
            if is_configuration(path) and declares(path, self.search.read(path), key)
        )
        found = [path for path, count in counts.items() if count >= 2 and count * 2 > len(keys)]
        return found[0] if len(found) == 1 else None

    def _likeliest(self, name: str) -> Sequence[str]:
        holders = self.holders[name]
        if len(holders) <= _MAX_HOLDERS:
            return holders
        return [path for path in self.namesakes(name)[:_MAX_HOLDERS] if path in holders]
