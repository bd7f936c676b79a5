"""Links to the code where it is hosted."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from memory_atlas.core.config import ForgeSettings
from memory_atlas.repo.git import to_git
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.secrets import mask

_SCP_STYLE = re.compile(r"(?:[^/]*@)?([^/:@]+):(?!//)(.+)")
_HOST = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*")
# People name a second SSH key `github.com-work` or `work.github.com`. No top-level domain has a hyphen but `xn--`.
_PUBLIC_HOST = re.compile(r"(?:.*[._-])?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:[_-].*)?")
_SSH_ONLY = re.compile(r"^(?:alt)?ssh\.")
_ALIAS_SUFFIX = re.compile(r"(\.(?!xn--)[a-z]+)[_-][\w-]*$")
_AZURE_SSH_PATH = re.compile(r"v3/([^/]+/[^/]+)/([^/]+)")
_BITBUCKET_SERVER_PATH = re.compile(r"(.*/|)scm/(~?)([^/]+)/([^/]+)")
_BITBUCKET_SERVER_PORT = 7999


@dataclass(frozen=True, slots=True)
class _Routes:
    file: str
    folder: str
    commit: str
    edit: str | None
    line: str = "#L{}"
    source: str = ""
    """What asks for the source of a Markdown file, whose lines are numbered only then."""


_AZURE_FILE = "?version=GC{}&path=/{}"
_BY_KIND = {
    "github": _Routes("/blob/{}/{}", "/tree/{}/{}", "/commit/{}", "/edit/{}/{}", source="?plain=1"),
    "gitlab": _Routes("/-/blob/{}/{}", "/-/tree/{}/{}", "/-/commit/{}", "/-/edit/{}/{}", source="?plain=1"),
    "gitea": _Routes(
        "/src/commit/{}/{}", "/src/commit/{}/{}", "/commit/{}", "/_edit/{}/{}", source="?display=source"
    ),
    "bitbucket": _Routes("/src/{}/{}", "/src/{}/{}", "/commits/{}", "/src/{}/{}?mode=edit", "#lines-{}"),
    "bitbucket-server": _Routes("/browse/{1}?at={0}", "/browse/{1}?at={0}", "/commits/{}", None, "#{}"),
    "azure": _Routes(
        _AZURE_FILE,
        _AZURE_FILE,
        "/commit/{}",
        None,
        "&line={0}&lineEnd={0}&lineStartColumn=1&lineEndColumn=999&_a=contents",
    ),
}
_SIGNS = {
    "azure": re.compile(r"/_git/[^/]+$"),
    "bitbucket": re.compile(r"^\w+://bitbucket\.org/"),
    "bitbucket-server": re.compile(r"/(?:projects|users)/[^/]+/repos/[^/]+$"),
    "gitlab": re.compile(r"^\w+://[^/]*gitlab"),
    "gitea": re.compile(r"^\w+://[^/]*(?:codeberg|forgejo|gitea)"),
}
_OTHER_ROUTES = ("amazonaws.com", "googlesource.com", "sr.ht")


@dataclass(frozen=True, kw_only=True)
class Forge:
    """A hosted repository, at the scanned commit."""

    home: str
    revision: str
    branch: str | None
    routes: _Routes

    def file(self, path: str, line: int | None = None) -> str:
        anchor = self.routes.line.format(line) if line else ""
        plain = self.routes.source if line and path.lower().endswith((".md", ".mdc", ".mdx")) else ""
        return self._at(self.routes.file, self.revision, path) + plain + anchor

    def folder(self, path: str) -> str:
        return self._at(self.routes.folder, self.revision, path).removesuffix("/")

    def commit(self, commit_id: str) -> str:
        return self._at(self.routes.commit, commit_id)

    def edit(self, path: str) -> str | None:
        """The forge's editor for a file, if the default branch is known."""
        return self._at(self.routes.edit, self.branch, path) if self.branch and self.routes.edit else None

    def _at(self, route: str, *parts: str) -> str:
        return self.home + route.format(*(quote(to_git(part)) for part in parts))


def find_forge(
    snapshot: Snapshot, fallback_url: str | None = None, settings: ForgeSettings | None = None
) -> Forge | None:
    """The forge of the settings, else of `origin` or the first remote. An unknown host is taken for GitHub."""
    git, settings = snapshot.git, settings or ForgeSettings()
    remotes = (git.ask("remote") or "").split("\n")
    remote = "origin" if "origin" in remotes else remotes[0]
    urls = settings.url, git.ask("config", "--get", f"remote.{remote}.url"), fallback_url
    home = next(filter(None, (web_address(url or "") for url in urls)), None)
    if home is None or snapshot.commit is None or settings.kind == "none":
        return None
    if not settings.kind and (urlsplit(home).hostname or "").endswith(_OTHER_ROUTES):
        return None
    default = git.ask("symbolic-ref", "--quiet", f"refs/remotes/{remote}/HEAD") or ""
    branch = default.removeprefix(f"refs/remotes/{remote}/") or git.ask("branch", "--show-current")
    kind = settings.kind or next((kind for kind, sign in _SIGNS.items() if sign.search(home)), "github")
    return Forge(home=home, revision=snapshot.commit, branch=branch and mask(branch), routes=_BY_KIND[kind])


def web_address(remote: str) -> str | None:
    """The web page of a remote. It is built from the host and path alone, so it holds no credentials."""
    if scp := _SCP_STYLE.fullmatch(remote):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(remote)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    path = parts.path.strip("/").removesuffix(".git")
    is_web = parts.scheme in ("http", "https")
    if not is_web:
        if parts.scheme not in ("ssh", "git", "git+ssh"):
            return None
        host, path = _from_ssh(host, port, path)
    # An `@` after the host is the rest of a password that held a slash.
    if not _HOST.fullmatch(host) or not path or "@" in path + parts.query + parts.fragment:
        return None
    if "." not in host and not is_web:  # An alias that only the user's SSH settings know.
        return None
    if "gitlab" not in host and (server := _BITBUCKET_SERVER_PATH.fullmatch(path)):
        path = f"{server[1]}{'users' if server[2] else 'projects'}/{server[3]}/repos/{server[4]}"
    origin = f"{parts.scheme}://{host}{f':{port}' if port else ''}" if is_web else f"https://{host}"
    return f"{origin}/{quote(to_git(path), safe='/%~')}"


def _from_ssh(host: str, port: int | None, path: str) -> tuple[str, str]:
    """The host and path that an SSH remote has over HTTPS."""
    if public := _PUBLIC_HOST.fullmatch(host):
        return public[1], path
    host = _ALIAS_SUFFIX.sub(r"\1", _SSH_ONLY.sub("", host))
    if host.endswith(("dev.azure.com", "visualstudio.com")) and (azure := _AZURE_SSH_PATH.fullmatch(path)):
        return "dev.azure.com", f"{azure[1]}/_git/{azure[2]}"
    return host, f"scm/{path}" if port == _BITBUCKET_SERVER_PORT or "bitbucket" in host else path
