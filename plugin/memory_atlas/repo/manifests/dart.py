"""`pubspec.yaml`."""

from collections.abc import Iterator

from memory_atlas.repo.manifests.records import Requirement, entries, platform, table_at, text_at
from memory_atlas.text.frontmatter import parse_yaml


def read_pubspec(text: str) -> Iterator[Requirement]:
    data = parse_yaml(text)
    yield from platform("dart", text_at(data, "environment", "sdk"))
    yield from platform("flutter", text_at(data, "environment", "flutter"))
    for section in ("dev_dependencies", "dependencies"):
        yield from entries(table_at(data, section))
