"""The Jinja environment of our templates, which leaves out what Jinja does at every call and they have no use for."""

from collections.abc import Callable, MutableMapping
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.runtime import Context

from memory_atlas.site.assets import OVERRIDES
from memory_atlas.site.text import visible


class _DirectContext(Context):
    def call(
        self,
        function: Callable[..., Any],
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Call without asking whether the function wants the context, as none of ours does."""
        return function(*args, **kwargs)


class _CompiledTemplates(BytecodeCache):
    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _CompiledTemplates()  # For all sites in a process, so that `serve` compiles a template once.


class Templates(Environment):
    """Unlike the theme's environment, it escapes, and spells out invisible characters."""

    context_class = _DirectContext

    def __init__(self) -> None:
        super().__init__(
            loader=FileSystemLoader(OVERRIDES / "templates"),
            autoescape=True,
            auto_reload=False,
            bytecode_cache=_COMPILED,
            optimized=False,  # Folding constants takes longer than it saves.
            finalize=_shown,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Not Jinja's chain of mappings, which is slow to copy. No template has globals of its own."""
        return self.globals


def _shown(value: object) -> object:
    return visible(value) if type(value) is str else "" if value is None else value
