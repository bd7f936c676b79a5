"""The HTML of each note's text, kept from its page for the other views that show it."""

import zlib


class RenderedBodies:
    """Compressed, since there may be tens of thousands."""

    def __init__(self) -> None:
        self.packed: dict[str, bytes] = {}

    def keep(self, note_id: str, html: str) -> None:
        self.packed[note_id] = zlib.compress(html.encode("utf-8", "xmlcharrefreplace"), 1)

    def get(self, note_id: str) -> str:
        return zlib.decompress(self.packed[note_id]).decode("utf-8")
