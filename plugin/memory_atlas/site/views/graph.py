"""The graph page, and the neighbourhood of a note."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from markupsafe import Markup

from memory_atlas.core.vocabulary import Kind, State
from memory_atlas.graph.model import Node
from memory_atlas.notes.records import Note
from memory_atlas.site.data import data_file
from memory_atlas.site.figures.graph_groups import FAULTS, GraphGroups, Scene
from memory_atlas.site.figures.graph_layout import draw_scene, name_of_group, name_of_node
from memory_atlas.site.figures.neighbourhood import draw_neighbourhood
from memory_atlas.site.records import Download, Page
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible
from memory_atlas.text.terminal import one_line


def pages(site: Site) -> Iterator[Page]:
    """The Graph page, if there are notes."""
    notes = site.project.notes.values()
    if not notes:
        return
    kinds, states = {note.kind for note in notes}, set(map(site.atlas.state, notes))
    groups = site.shared(_groups)
    faults = groups.faults()
    yield Page(
        address="graph",
        title="Graph",
        template="graph.html",
        summary="Notes, and the code that they govern or cite. Choose a folder to unfold it.",
        context={
            "drawing": Markup(_drawing(site, faults or next(groups.scenes()))),
            "faults": FAULTS if faults else None,
            "kinds": [kind for kind in Kind if kind in kinds],
            "states": [state for state in State if state in states],
        },
    )


def neighbourhood(site: Site, note: Note) -> Markup:
    """A figure of what a note is linked to."""
    drawing = draw_neighbourhood(site.atlas, note, partial(_href, site))
    if not drawing:
        return Markup()
    return site.render("neighbourhood.html", drawing=Markup(visible(drawing)), name=_shown(note.id))


def data_files(site: Site) -> Iterator[Download]:
    """One file for each scene, and an index that says which scene shows each node."""
    if not site.project.notes:
        return
    groups = site.shared(_groups)
    numbers, scenes = {}, []
    for number, scene in enumerate(chain(groups.scenes(), filter(None, [groups.faults()]))):
        group, above = scene.trail[-1], scene.trail[-2] if scene.trail[1:] else None
        numbers[group] = number
        name = name_of_group(group, above.folder) if above else site.repository
        scenes.append([_shown(group.key or "."), _shown(name), numbers[above] if above else -1])
        yield data_file(site, "graph", f"scenes/{number}", partial(_drawing, site, scene))
    nodes = [
        [
            _shown(name_of_node(node)),
            numbers[trail[-1]],
            _shown(site.project.notes[node.key].title) if node.is_note else "",
        ]
        for node, trail in sorted(groups.trails.items())
    ]
    yield data_file(site, "graph", "scenes/index", lambda: {"scenes": scenes, "nodes": nodes})


def _groups(site: Site) -> GraphGroups:
    return GraphGroups(site.atlas)


def _drawing(site: Site, scene: Scene) -> str:
    return visible(draw_scene(site.atlas, scene, partial(_href, site)))


def _shown(text: str) -> str:
    """Text as it stands in a drawing."""
    return visible(one_line(text))


def _href(site: Site, node: Node) -> str:
    if node.is_note:
        return site.links.note(site.project.notes[node.key])
    return site.links.path(node.key) or site.links.folder(node.key)
