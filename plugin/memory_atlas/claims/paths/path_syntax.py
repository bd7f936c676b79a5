"""What a word looks like: a path, a glob, a placeholder, or none of them."""

import re

from memory_atlas.repo.paths import extension_of, name_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, MARKDOWN_EXTENSIONS, words

MAX_PATH_LENGTH = 400

_FILE_EXTENSIONS = (
    CODE_EXTENSIONS
    | MARKDOWN_EXTENSIONS
    | words(
        """.adoc .bat .cfg .conf .csproj .css .csv .example .gif .gql .gradle .graphql .hcl .htm .html .ini .ipynb
        .j2 .jinja .jpeg .jpg .json .json5 .jsonc .jsonl .less .lock .mk .mod .pdf .plist .png .prisma .properties
        .erb .haml .twig .props .targets .xaml .xcconfig .xcodeproj
        .rst .sass .scss .sln .snap .svg .tmpl .toml .tpl .txt .webp .xml .yaml .yml"""
    )
)
# What may follow a path: a line, an anchor, a test or a symbol.
_TAIL = re.compile(r"(?::L?(\d+)(?:[-–:]L?(\d+))?|::?[\w.:\[\]()-]+|#([\w%.-]+))$")
_NOT_IN_PATH = re.compile(r"""[\x00-\x1f|"`;=:?!^&]|//|^-""")
_HOST = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|sh|in)/|localhost\b")
_BLANK = re.compile(r"[<>$%…]|\.\.\.(?!\w+\])|\{[^,{}]*\}")
_STAND_IN = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|qux|x{3,}|xyz|your|my|some|example|sample|name|filename|whatever)(?:$|[/_.\d-]|(?-i:[A-Z]))"
    r"|path/to/|(?-i:NNN|YYYY|XX|Name(?:Here)?\.|(?:^|/)(?:[A-Z]|file\d?)\.\w+$)|1234?\b",
    re.IGNORECASE,
)
_GLOB = re.compile(r"\*|\{[^{}]*,")
_HOME = re.compile(r"(?:file:/{0,2})?(?:/(?:Users|home)|/?[A-Za-z]:/Users)/[^/]+/")
_CLOSERS = {")": "(", "]": "[", "}": "{"}


def trim(word: str) -> tuple[int, str]:
    """A word of prose or code without the punctuation around it, and how much was cut from its front."""
    start, end = 0, len(word)
    while start < end:
        first, last, inner = word[start], word[end - 1], word[start:end]
        is_unopened = last in _CLOSERS and inner.count(last) > inner.count(_CLOSERS[last])
        if is_unopened or last in ",;:!?" or (last == "." and not inner.endswith(("/.", "/..", "..."))):
            end -= 1
        elif first in "([{" and inner.count(first) > inner.count(")]}"["([{".index(first)]):
            start += 1
        elif _CLOSERS.get(last) == first and inner.find(last) == len(inner) - 1:
            start, end = start + 1, end - 1
        else:
            break
    return start, word[start:end]


def split_tail(word: str) -> tuple[str, str]:
    """The path in `a.py:10-20`, `a.py::test` or `a.md#part`, and the fragment that the rest means."""
    match = _TAIL.search(word) if ":" in word or "#" in word else None
    if not match or not match.start():
        return word, ""
    return word[: match.start()], f"L{match[1]}" if match[1] else match[3] or ""


def could_be_path(word: str) -> bool:
    if not 1 < len(word) <= MAX_PATH_LENGTH or _NOT_IN_PATH.search(word) or _HOST.match(word):
        return False
    return any(map(str.isalnum, word))


def has_file_name(path: str) -> bool:
    """Whether a path ends in a name with a familiar extension."""
    return extension_of(path) in _FILE_EXTENSIONS


def has_placeholder(path: str) -> bool:
    """Whether a path holds a part that the reader is to fill in."""
    return bool(_BLANK.search(path))


def has_made_up_name(path: str) -> bool:
    """Whether a path holds a word that people use for made-up names."""
    return bool(_STAND_IN.search(path))


def is_in_home_folder(path: str) -> bool:
    """Whether a path starts in one person's home folder."""
    return bool(_HOME.match(path))


def is_glob(path: str) -> bool:
    return bool(_GLOB.search(path))


def is_suffix(path: str) -> bool:
    """Whether a word such as `.test.ts` or `*.py` names a type of file, and no place."""
    return "/" not in path and (
        path.startswith("*") or (path.startswith(".") and has_file_name(f"a{name_of(path)}"))
    )
