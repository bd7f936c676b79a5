"""`Cargo.toml` and Rust's toolchain file."""

from collections.abc import Iterator

from memory_atlas.core.structured import read_toml
from memory_atlas.repo.manifests.records import Requirement, entries, pin, platform, table_at, text_at


def read_cargo(text: str) -> Iterator[Requirement]:
    data = read_toml(text)
    for holder in (table_at(data, "workspace"), *table_at(data, "target").values(), data):
        yield from platform("rust", text_at(holder, "package", "rust-version"), ">=")
        yield from platform("rust edition", text_at(holder, "package", "edition"))
        for section in ("build-dependencies", "dev-dependencies", "dependencies"):
            yield from entries(table_at(holder, section), operator="^")


def read_toolchain(text: str) -> list[Requirement]:
    return pin("rust", text_at(read_toml(text), "toolchain", "channel") if "[" in text else text.strip())
