"""Where a new decision goes: its log, its number and its file name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from memory_atlas.core.errors import AtlasError
from memory_atlas.notes.decisions.catalog import Catalog, decision_of, record_name
from memory_atlas.notes.decisions.finder import declared_logs, is_log_name, log_folder_of
from memory_atlas.notes.decisions.mentions import DecisionMention
from memory_atlas.notes.decisions.names import is_template, read_name, stem_of
from memory_atlas.notes.decisions.outline import EXTENSIONS
from memory_atlas.notes.records import Note
from memory_atlas.repo.arguments import repository_path
from memory_atlas.repo.paths import extension_of, folders_above, is_within, name_of, parent_of
from memory_atlas.repo.roles import foreign_role, is_test_folder
from memory_atlas.repo.snapshot import Snapshot

_DEFAULT_LOG = "docs/adr"
_MAX_SLUG_BYTES = 80


def choose_log(snapshot: Snapshot, catalog: Catalog) -> str:
    """The decision log nearest to the current folder. A folder of records wins over a single-file log."""
    logs = {*catalog.logs, *declared_logs(snapshot)} or {
        parent_of(path)
        for path in snapshot.paths.ordered
        if is_log_name(name_of(parent_of(path)))
        and (extension_of(path) in EXTENSIONS or name_of(path) == ".gitkeep")
        and not foreign_role(parent_of(path))
        and not is_test_folder(parent_of(path))
    }
    here = repository_path(snapshot, ".")

    def rank(log: str) -> tuple[bool, int]:
        return log in snapshot.paths.files, log.count("/")

    for folder in (here, *folders_above(here)):
        if inside := sorted(log for log in logs if is_within(log, folder)):
            best = [log for log in inside if rank(log) == min(map(rank, inside))]
            if len(best) > 1:
                names = ", ".join(best[:8])
                raise AtlasError(f"There are several decision logs: {names}. Name one with --log.")
            return best[0]
    return _DEFAULT_LOG


def records_of(catalog: Catalog, place: str) -> list[Note]:
    """The records of the log at `place`, or of the log that contains it, from oldest to newest."""
    parent_logs = (folder for folder in folders_above(place) if folder and folder in catalog.logs)
    records = catalog.logs.get(place) or catalog.logs.get(next(parent_logs, place), [])
    if 2 * sum(decision_of(record).number is not None for record in records) >= len(records):
        return sorted(records, key=lambda record: decision_of(record).number or 0)
    return sorted(records, key=lambda record: (decision_of(record).date or "", record.start))


def record_named(snapshot: Snapshot, catalog: Catalog, typed: str, log: str | None) -> Note:
    """The record that a number, a label, an id or a path names."""
    records = [record for members in catalog.logs.values() for record in members]
    name = read_name(typed)
    if name.digits and not name.slug:
        log = choose_log(snapshot, catalog) if log is None else log
        mention = DecisionMention(typed, 0, 0, prefix=name.prefix, digits=name.digits + name.suffix)
        found = list(catalog.look_up(mention, f"{log}/", log).records)
        found = [record for record in found if record in records_of(catalog, log)]
    else:
        path = repository_path(snapshot, typed)
        found = [record for record in records if record.id in (typed, path) or record.path == path]
    if not found:
        where = f" in {log}" if log else ""
        raise AtlasError(f"{typed} is no decision{where}. Give --supersedes a record's number or path.")
    if len(found) > 1:
        choices = " or ".join(record.id for record in found[:5])
        raise AtlasError(f"{typed} could mean {choices}. Give --supersedes one of those.")
    return found[0]


def next_number(records: Sequence[Note]) -> tuple[Note | None, str]:
    """The newest record with the commonest prefix, and the next number (empty in an unnumbered log)."""
    if not records:
        return None, "0001"
    if decision_of(records[-1]).number is None or not (
        numbered := [record for record in records if decision_of(record).label]
    ):
        return records[-1], ""
    prefix = Counter(decision_of(record).prefix for record in reversed(numbered)).most_common(1)[0][0]
    series = [record for record in numbered if decision_of(record).prefix == prefix]
    numbers = [
        {decision_of(r).number or 0 for r in numbered if (r in series) is own} for own in (True, False)
    ]
    # If prefixes have no number in common, they share one sequence.
    highest = max(numbers[0] if numbers[0] & numbers[1] else numbers[0] | numbers[1])
    width = min(len(read_name(decision_of(record).label).digits) for record in series[-3:])
    return series[-1], str(highest + 1).zfill(width)


def file_name(model: str, title: str, digits: str, day: str) -> str:
    """A file name in the style of the record `model`, in its own folder if `model` has one."""
    name = record_name(model)
    separator = max("-_ ", key=name.slug.count)
    folded = "".join(c for c in unicodedata.normalize("NFKD", title.lower()) if not "\u0300" <= c <= "\u036f")
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", re.sub("['’]", "", folded)))
    slug = separator.join(words).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").rstrip(separator)
    if name.digits:
        before, _, after = name.head.rpartition(name.digits + name.suffix)
        head = before + digits + after
    else:
        head = re.sub(r"\d{4}([-_.]?)\d\d\1\d\d", lambda old: day.replace("-", old[1]), name.head)
    stem = head + slug if name.slug else head
    extension = extension_of(model)
    if log_folder_of(model) == parent_of(model):
        return stem + extension
    return f"{stem}/{stem + extension if read_name(stem_of(model)).head else name_of(model)}"


def templates_of(snapshot: Snapshot, folder: str) -> list[str]:
    """The template files in a log's folder or its `templates/`, shortest name first."""
    found = [
        path
        for path in snapshot.paths.under(folder)
        if parent_of(path) in (folder, f"{folder}/templates")
        and extension_of(path) in EXTENSIONS
        and is_template(stem_of(path))
        and path not in snapshot.symlinks
    ]
    return sorted(found, key=lambda path: (len(name_of(path)), path))
