"""Finding secrets in text, and masking them before anything else sees it.

Every note, commit subject and diff comes through here. Patterns are tried only around the rare long runs of
letters and digits, which a byte search finds, and each has a bounded length.
"""

import binascii
import math
import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from memory_atlas.text.secret_formats import SOMETIMES_PUBLIC, TOKEN_FORMATS
from memory_atlas.text.unescape import unescaped

_SHAPES = bytes(
    ord("a" if chr(code) in f"{string.ascii_letters}{string.digits}_-+/.=~" else " ") for code in range(256)
)
_LONG_RUN = b"a" * 20
_PREFIX_LEAD = 48  # Room before a long run for a token's prefix,
_NAME_LEAD = 160  # and for the name that a value is assigned to.
_WORD_END = re.compile(r"\S*")
_COMMIT_ID = re.compile(r"[0-9a-f]{40}\W{0,4}")
_UNLIKE_A_PATH = re.compile(r"[0-9][A-Za-z]|[A-Z][a-z]{0,3}+[A-Z0-9]")
# `token: x`, `| Token | x |`, "the token is `x`" and `--token x`.
_ASSIGNED = r"""["'`*]{0,3}+(?:[ \t]{0,80}+(?:=>|:=|[:=|]|is:? )[*]{0,2}[ \t]{0,40}+|[ ])[*]{0,2}["'`]?"""
_NAMED_VALUE = (
    rf"(?i:(?:(?:api|access|auth|private|secret|encryption|signing)[ -]?key|_key|secret|token|passw(?:or)?d){_ASSIGNED}"
    r"|bearer |authorization: (?:basic|token) )([\w+/-]{20,500}+={0,2})(?![\w(]|\.[\w.])"
)
_HARMLESS_NAME = re.compile(
    r"(?i:public|publishable|(?<![a-z])(?:vite|react_app|pub|anon|site|search|client.?(?:key|token)|browser|license"
    r"|idempotency|cache|partition|primary|foreign|sort|row|object|routing|project|(?:next)?page|next|continuation|sync|csrf)"
    r"(?:(?![a-z])|(?=key|token)))"
)
_PUBLIC_PREFIXES = ("pk_", "pk-", "phc_", "sb_publishable_", "0x")
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}+:([^\s/@<>{}\[\]$]{8,200}+)@([\w.-]{1,200})")
_NOBODYS_HOST = re.compile(r"^[^.]*$|^127\.|^0\.|example|\bhost|\.(?:test|invalid|local|localhost)$")
_KEY_OPENING = re.compile(r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----")
_KEY_LINES = re.compile(r"[A-Za-z0-9+/]{40,}+=*(?:(?:\\n|[\s>\"'#-]){1,20}+[A-Za-z0-9+/]{16,}+=*)*")
_MAX_KEY_LENGTH = 20_000
_STAND_IN = re.compile(
    r"(?i:example|sample|placeholder|changeme|redacted|dummy|password|xxxxx)|your|YOUR|fake|FAKE|_here|_HERE|12345678"
    # Parts of the tokens that jwt.io, Supabase and Azure's emulator print in their manuals.
    r"|eyJzdWIiOiIxMjM0NTY3ODkw|c3VwYWJhc2UtZGVtb|InN1cGFiYXNlLWRlbW8|Eby8vdM02xNO"
)
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]*\d{0,4}|[A-Z]+\d{0,4}")
_CAMEL_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
_PHRASE = re.compile(rb"[A-Za-z]+(?:[ _-][A-Za-z]+){3,}[.!]?")
_LEAST_ENTROPY = 2.8  # Bits for each character.


@dataclass(frozen=True, slots=True)
class Secret:
    """Where a secret stands in a text. The value itself is not kept."""

    label: str
    start: int
    end: int
    is_sure: bool = True
    """False for the kinds that are often public by design, or are ids."""


def find_secrets(text: str) -> tuple[Secret, ...]:
    """The secrets in order. None overlaps another."""
    found = _written_secrets(text)
    # A page or a parser undoes escapes, and would show what they hide.
    if plain := unescaped(text):
        shown, source_of = plain
        found += [
            replace(secret, start=source_of(secret.start)[0], end=source_of(secret.end - 1)[1])
            for secret in _written_secrets(shown)
        ]
    kept: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, not secret.is_sure, -secret.end)):
        if not kept or secret.start >= kept[-1].end:
            kept.append(secret)
        elif secret.end > kept[-1].end:
            kept[-1] = Secret(kept[-1].label, kept[-1].start, secret.end, kept[-1].is_sure)
    return tuple(kept)


def mask(text: str, secrets: tuple[Secret, ...] | None = None) -> str:
    """Hide each secret behind as many characters, so that lines and columns stay right."""
    pieces, at = [], 0
    for secret in find_secrets(text) if secrets is None else secrets:
        lines = text[secret.start : secret.end].split("\n")
        pieces += [text[at : secret.start], "\n".join("•" * len(line) for line in lines)]
        at = secret.end
    return "".join(pieces) + text[at:]


def _written_secrets(text: str) -> list[Secret]:
    return [*_private_keys(text), *_tokens(text), *_url_passwords(text)]


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    formats = "|".join(f"{prefix}({body})" for _, prefix, body in TOKEN_FORMATS)
    boundary = r"(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%[0-9A-F]{2}))(?=[\w.~])"
    return re.compile(f"{boundary}(?:{formats})(?![A-Za-z0-9])", re.ASCII), re.compile(_NAMED_VALUE, re.ASCII)


def _tokens(text: str) -> Iterator[Secret]:
    for start, end in _suspect_stretches(text):
        known, named = _patterns()
        of_known_format = set()
        for match in known.finditer(text, max(0, start - _PREFIX_LEAD), end):
            number = match.lastindex or 0
            if not _is_placeholder(match[number]):
                label = TOKEN_FORMATS[number - 1][0]
                of_known_format.add(match.start())
                yield Secret(label, *match.span(), is_sure=label not in SOMETIMES_PUBLIC)
        for match in named.finditer(text, max(0, start - _NAME_LEAD), end):
            if match.start(1) not in of_known_format and _is_random(match[1]):
                # The name, with the word before it, as in "Public API key".
                before = text[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
                name = " ".join(before.split(" ")[-2:]) + text[match.start() : match.start(1)]
                yield Secret("key or token", *match.span(1), is_sure=not _HARMLESS_NAME.search(name))


def _suspect_stretches(text: str) -> Iterator[tuple[int, int]]:
    shapes = text.encode("ascii", "replace").translate(_SHAPES)
    end = 0
    while (run := shapes.find(_LONG_RUN, end)) >= 0:
        word = _WORD_END.match(text, run)
        end = word.end() if word else len(text)
        if not _COMMIT_ID.fullmatch(text, run, end) and _UNLIKE_A_PATH.search(text, run, end):
            yield run, end


def _url_passwords(text: str) -> Iterator[Secret]:
    for match in _URL_PASSWORD.finditer(text) if "@" in text else ():
        password, host = match.groups()
        is_chosen = any(map(str.isdigit, password)) and not _is_placeholder(password)
        if is_chosen and not _NOBODYS_HOST.search(host):
            yield Secret("password in a URL", *match.span(1))


def _private_keys(text: str) -> Iterator[Secret]:
    for opening in _KEY_OPENING.finditer(text) if "PRIVATE KEY" in text else ():
        limit = opening.end() + _MAX_KEY_LENGTH
        dashes = text.find("-----", opening.end(), limit)
        body = _KEY_LINES.search(text, opening.end(), limit if dashes < 0 else dashes)
        if body and _entropy(body[0]) >= _LEAST_ENTROPY and not text.startswith("...", body.end()):
            is_closed = dashes >= 0 and text.startswith("-----END", dashes)
            end = len(text[body.start() : dashes].rstrip()) + body.start() if is_closed else body.end()
            yield Secret("private key", body.start(), end)


def _is_placeholder(value: str) -> bool:
    """Whether a value is words, a run such as `abc123`, or marked as an example."""
    if _STAND_IN.search(value) or _entropy(value) < _LEAST_ENTROPY:
        return True
    parts = re.split(r"[-_/]", value)
    if len(parts) > 2 and all(map(_PLAIN_WORD.fullmatch, parts)):
        return True
    foreseeable = sum(ord(second) - ord(first) in (0, 1) for first, second in pairwise(value.lower()))
    return foreseeable > 0.6 * len(value)


def _is_random(value: str) -> bool:
    """Whether a value of no known format looks generated, and is neither public nor a commit's id."""
    if value.startswith(_PUBLIC_PREFIXES) or not any(map(str.isdigit, value)) or _is_placeholder(value):
        return False
    if _is_encoded_phrase(value):
        return False
    if all(char in "0123456789abcdef-" for char in value):
        return len(value) in (32, 48, 64) and "-" not in value
    return sum(map(len, _CAMEL_WORD.findall(value))) < len(value) / 2 and not value.isupper()


def _is_encoded_phrase(value: str) -> bool:
    """Whether a value is a few words in Base64, as manuals make their examples."""
    try:
        return bool(_PHRASE.fullmatch(binascii.a2b_base64(f"{value}==")))
    except binascii.Error:
        return False


def _entropy(value: str) -> float:
    return -sum(count / len(value) * math.log2(count / len(value)) for count in Counter(value).values())
