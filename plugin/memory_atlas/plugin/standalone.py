"""Building the site with no `mkdocs.yml`."""

from dataclasses import dataclass
from pathlib import Path

from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.scan import scan
from memory_atlas.core.errors import AtlasError
from memory_atlas.plugin.output import replacing
from memory_atlas.plugin.site_files import SiteFiles
from memory_atlas.plugin.theme import site_title
from memory_atlas.review.compare import compare
from memory_atlas.site.site import Site
from memory_atlas.text.progress import progress
from memory_atlas.text.terminal import notice


@dataclass(frozen=True, kw_only=True)
class Job:
    """The arguments that `build` and `serve` share."""

    root: Path
    memory: Path | None
    base: str | None
    mermaid: bool | str
    history: int = 0
    home: str | None = None
    """The URL of a site that this one is published in."""


def build_site(job: Job, out: Path) -> Atlas:
    """Scan, and replace the content of `out` with the site."""
    atlas = scan(job.root, memory=job.memory)
    files = lay_out(job, atlas)
    try:
        with replacing(out) as folder:
            files.write(folder)
    except OSError as error:
        raise AtlasError(
            f"The site cannot be written to {out} ({error}). Name another folder with --out."
        ) from None
    return atlas


def lay_out(job: Job, atlas: Atlas) -> SiteFiles:
    """The site of a scan, not yet rendered. Prints what its reader must know."""
    review = compare(atlas, job.base) if job.base else None
    with progress("Laying out the site") as step:
        site = Site(
            atlas=atlas,
            name=site_title(Site(atlas=atlas, name="").repository),
            review=review,
            history=job.history,
            step=step,
            diagrams=job.mermaid is not False,
        )
        for message in site.notices:
            notice(message)
        mermaid = Path(job.mermaid) if isinstance(job.mermaid, str) else None
        return SiteFiles(site, home=job.home, mermaid=mermaid)
