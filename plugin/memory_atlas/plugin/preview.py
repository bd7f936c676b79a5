"""Serving the site with no `mkdocs.yml`. A change brings a new scan, and each file is rendered when asked for."""

import gc
import re
import threading
import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from mkdocs.livereload import LiveReloadServer

from memory_atlas.atlas.scan import scan
from memory_atlas.core.errors import AtlasError
from memory_atlas.plugin.site_files import SiteFiles
from memory_atlas.plugin.standalone import Job, lay_out
from memory_atlas.plugin.theme import NOT_FOUND
from memory_atlas.plugin.watcher import Watcher
from memory_atlas.text.terminal import notice

_HOST = "127.0.0.1"
_RELOAD_POLL = re.compile(r"/livereload/[0-9]+/[0-9]+")
_RELOAD_SECONDS = 1
_SIGNAL_SECONDS = 0.05  # MkDocs polls only one file, and the watcher has done the waiting.


def serve_site(job: Job, port: int) -> None:
    """Serve on this machine until interrupted."""
    watcher = Watcher()
    server = _Server(job, port, watcher)
    try:
        server.refresh()
        server.watch(str(watcher.signal))
        server.serve()  # type: ignore[no-untyped-call]
    finally:
        server.shutdown()
        watcher.stop()


class _Server(LiveReloadServer):
    """MkDocs' server, which reloads the browser, with its files taken from memory."""

    _files: SiteFiles

    def __init__(self, job: Job, port: int, watcher: Watcher) -> None:
        super().__init__(self._rebuild, _HOST, port, root="", polling_interval=_SIGNAL_SECONDS)
        self.build_delay = 0
        self._job = job
        self._watcher = watcher

    def refresh(self) -> None:
        began = time.time()
        atlas = scan(self._job.root, memory=self._job.memory)
        self._files = lay_out(self._job, atlas)
        self._watcher.follow(atlas.project, began)

    def _rebuild(self) -> None:
        try:
            self.refresh()
            notice("Rebuilt the site.")
        except AtlasError as error:
            notice(f"{error} The last site is still served.")
        # The last scan is full of cycles, and collecting them takes a while, so the browser goes first.
        collector = threading.Timer(_RELOAD_SECONDS, gc.collect)
        collector.daemon = True
        collector.start()

    def _serve_request(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes] | None:
        url = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        if _RELOAD_POLL.fullmatch(url):
            return super()._serve_request(environ, start_response)
        with self._epoch_cond:  # A request that comes during a scan gets its result.
            self._epoch_cond.wait_for(lambda: self._visible_epoch == self._wanted_epoch)
            epoch, files = self._visible_epoch, self._files
        status, path = "200 OK", url.removeprefix("/") + ("index.html" if url.endswith("/") else "")
        if files.has_page(f"{path}/index.html"):
            start_response("302 Found", [("Location", f"{quote(url)}/")])
            return []
        if (data := files.read(path)) is None:
            status, path, data = "404 Not Found", NOT_FOUND, files.read(NOT_FOUND) or b""
        if path.endswith(".html"):  # Also when it is not found, so that a note comes back when its file does.
            data = self._inject_js_into_html(data, epoch)  # type: ignore[no-untyped-call]
        content_type = self._guess_type(path)  # type: ignore[no-untyped-call]
        start_response(status, [("Content-Type", content_type), ("Content-Length", str(len(data)))])
        return [data]

    def server_bind(self) -> None:
        try:
            super().server_bind()
        except (OSError, OverflowError) as error:
            raise AtlasError(
                f"Port {self.server_address[1]} cannot be used ({error}). Choose another with --port."
            ) from None

    def server_activate(self) -> None:
        super().server_activate()
        notice(f"Serving on http://{_HOST}:{self.server_port}/ until you press Ctrl+C.")
