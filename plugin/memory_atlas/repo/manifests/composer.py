"""`composer.json`."""

from collections.abc import Iterator

from memory_atlas.core.structured import read_json
from memory_atlas.repo.manifests.records import Requirement, entries, platform, table_at


def read_composer(text: str) -> Iterator[Requirement]:
    data = read_json(text)
    for section in ("require-dev", "require"):
        for entry in entries(table_at(data, section)):
            # Composer's tilde is Bundler's `~>`, and wider than npm's.
            version = entry.version.replace("~", "~>")
            yield from platform("php", version) if entry.name == "php" else [Requirement(entry.name, version)]
