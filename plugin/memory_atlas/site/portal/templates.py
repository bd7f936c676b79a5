"""The portal's templates, styles and scripts. They add to those of a repository's own site."""

from collections.abc import Iterator

from jinja2 import Environment, nodes

from memory_atlas.site import templating
from memory_atlas.site.assets import OVERRIDES, script, stylesheet
from memory_atlas.site.shards import as_json

# The other components need an atlas.
_SHARED_MACROS = ("badge", "bar", "callout", "empty", "filters", "kind", "option", "severity", "table")


def environment() -> Environment:
    """The portal's templates, with the components that it shares with a repository's site as `ui`."""
    templates = templating.environment("portal")
    templates.filters["as_json"] = as_json
    components = templates.parse(_read("templates/components.html"))
    components.body = [macro for macro in components.find_all(nodes.Macro) if macro.name in _SHARED_MACROS]
    templates.globals["ui"] = templates.from_string(components).module
    return templates


def assets() -> Iterator[tuple[str, str]]:
    """The name and text of each file that the pages load."""
    listing = f'(() => {{\n"use strict";\n{_read("scripts/base.js")}{_read("portal/portal.js")}}})();\n'
    yield "assets/portal.js", f"{{\n{_read('standalone/assets/standalone.js')}}}\n{script()}{listing}"
    yield "assets/portal.css", f"{stylesheet()}\n{_read('portal/portal.css')}"
    yield "assets/theme.js", _read("portal/theme.js")
    yield "assets/favicon.svg", _read("standalone/assets/favicon.svg")


def _read(path: str) -> str:
    return (OVERRIDES / path).read_text("utf-8")
