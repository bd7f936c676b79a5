"""The Jinja environment of our templates."""

from types import CodeType
from urllib.parse import quote

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from memory_atlas.core.vocabulary import counted, percent
from memory_atlas.site.assets import OVERRIDES
from memory_atlas.site.text import age_in_words, breakable, code, dated_prose, excerpt, prose, visible

_FILTERS = {
    "breakable": breakable,
    "code": code,
    "counted": counted,
    "dated_prose": dated_prose,
    "excerpt": excerpt,
    "in_words": age_in_words,
    "number": "{:,}".format,
    "percent": percent,
    "prose": prose,
    "quoted": lambda text: quote(visible(text)),
}


class _CompiledTemplates(BytecodeCache):
    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _CompiledTemplates()  # For all sites in a process, so that `serve` compiles a template once.


def environment(folder: str) -> Environment:
    """The templates in a folder of `overrides/`. They escape every value, and spell out invisible characters."""
    templates = Environment(
        loader=FileSystemLoader(OVERRIDES / folder),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=_COMPILED,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(_FILTERS)
    return templates


def _shown(value: object) -> object:
    return visible(value) if type(value) is str else "" if value is None else value
