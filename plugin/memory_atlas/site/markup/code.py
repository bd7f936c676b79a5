"""Highlighted code, in the markup that Material styles."""

from functools import cache, lru_cache
from itertools import starmap

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

from memory_atlas.site.text import as_html

# Lexers are regular expressions that we do not control, so only well-worn ones run, and on modest input.
_MAX_LENGTH = 20_000
_MAX_LINE = 400
_LANGUAGES = frozenset(
    "bash c c# c++ clojure console cpp cs csharp css dart diff docker dockerfile elixir go golang graphql"  # noqa: SIM905
    " groovy haskell hcl html http ini java javascript js json jsx kotlin lua make makefile nix php powershell"
    " proto protobuf py python r rb rs ruby rust scala scss sh shell sql swift terraform toml ts tsx"
    " typescript xml yaml zig zsh".split()
)
_ALIASES = {"yml": "yaml", "jsonc": "json", "kt": "kotlin", "mjs": "js", "env": "bash"}
_WIDE = 36  # Columns, past which a block may have to scroll on a phone.


def highlighted(code: str, language: str) -> str:
    """Code as HTML, highlighted if its language is known and it is not too large."""
    language = _ALIASES.get(language, language)
    if language not in _LANGUAGES or len(code) > _MAX_LENGTH or _width(code) > _MAX_LINE:
        return as_html(code)
    return "".join(starmap(_token_html, _lexer(language).get_tokens(code)))


def code_block(html: str, code: str, attributes: str = "") -> str:
    """The block around some highlighted code. One that may scroll can take the focus."""
    focusable = ' tabindex="0"' if _width(code) > _WIDE else ""
    return (
        f'<div class="highlight"{attributes}><pre><span></span><code{focusable}>{html}</code></pre></div>\n'
    )


def _width(code: str) -> int:
    return max(map(len, code.split("\n")))


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


@lru_cache(maxsize=4096)
def _token_html(token: _TokenType, text: str) -> str:
    style = _style(token)
    return f'<span class="{style}">{as_html(text)}</span>' if style else as_html(text)


@cache
def _style(token: _TokenType) -> str:
    """The class of a token, or none for those that have the colour of plain code."""
    while token not in STANDARD_TYPES and token.parent is not None:
        token = token.parent
    style = STANDARD_TYPES[token]
    return "" if style in ("w", "n", "nx", "p", "err") else style
