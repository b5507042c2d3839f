"""The record of the rows that weights have learnt from: writing it, and finding those rows in a table.

A table that is unchanged, or only longer, is matched by the rows' places. In any other, a row is known by
its keys. They share no column, so a changed cell or column spoils only one. A row in doubt counts as seen,
and all are in doubt where the keys fail on a table that has the old one's profile.
"""

import zlib
from collections.abc import Sequence
from functools import partial

import numpy as np

from neurodraw.core.tasks import checksums
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import RowKey, Seen, SeenRows
from neurodraw.core.tasks.sample_profile import MOST_COLUMNS, has_profile, profile

MOST_KEYS = 3
MOST_MARKS = 16_384
"""For a key. Of a longer table it tracks the rows with the lowest checksums, and the others stay in doubt."""
BYTES_A_MARK = 32
"""Before packing. One new row in 256 meets a mark by chance."""
MOST_SPARED = 4096
ROWS_TO_CHOOSE_KEYS_BY = 100_000
MOST_BYTES = 1 << 20


def rows_seen(data: Dataset, record: Seen) -> np.ndarray:
    """A mask of the rows that the weights may have learnt from."""
    seen = np.zeros(len(data), bool)
    for entry in record:
        try:
            found, spared = _recognise(data, entry)
        except (zlib.error, ValueError, IndexError):  # A record that was damaged by hand vouches for no row.
            found, spared = np.ones_like(seen), np.zeros_like(seen)
        # A row that was spared then had not been seen earlier either.
        seen = (seen | found) & ~spared
    return seen


def rows_of_spared_groups(data: Dataset, record: Seen) -> np.ndarray:
    """A mask of the rows whose groups were held out the last time."""
    if data.groups is None or not record:
        return np.zeros(len(data), bool)
    return np.isin((data.groups >> 16).astype(np.int64), record[-1].spared_groups)


def recorded(record: Seen, data: Dataset, seen: np.ndarray) -> Seen:
    """`record`, and these rows too. The mask must hold all that `rows_seen` finds."""
    entry = entry_for(data, seen)
    entries = [old for old in record if not _is_within(old, entry, data)] + [entry]
    forgotten: dict[str, None] = {}
    while len(entries) > 1 and sum(map(_size, entries)) > MOST_BYTES:
        forgotten |= dict.fromkeys(entries.pop(0).columns)
    return (SeenRows(tuple(forgotten)), *entries) if forgotten else tuple(entries)


def entry_for(data: Dataset, seen: np.ndarray) -> SeenRows:
    whole = checksums.of_rows(data, range(len(data.columns)))
    spared = np.unique(whole[~seen])[:MOST_SPARED]
    spared = spared[~np.isin(spared, whole[seen & (whole <= spared.max(initial=0))])]
    order = sorted(range(len(data.columns)), key=lambda column: -_variety(data, [column]))
    # The points of a formula are not edited, and any even sample of them has one profile.
    numeric = [column for column in order if data.noisy and data.columns[column].categories is None]
    profiled = tuple(numeric[:MOST_COLUMNS])
    return SeenRows(
        tuple(column.name for column in data.columns),
        len(data),
        checksums.of_columns(data, len(data)),
        _packed(seen),
        spared.astype("<u8").tobytes(),
        tuple(_key(data, columns, seen) for columns in _key_columns(data, order)),
        () if data.groups is None else tuple((np.unique(data.groups[~seen])[:MOST_SPARED] >> 16).tolist()),
        profiled,
        profile(data, profiled) if profiled else b"",
    )


def _size(entry: SeenRows) -> int:
    return len(entry.places) + len(entry.spared) + sum(len(key.marks) for key in entry.keys)


def _is_within(old: SeenRows, new: SeenRows, data: Dataset) -> bool:
    if old.columns != new.columns or not 0 < old.count <= new.count:
        return False
    return old.checksums == (
        new.checksums if old.count == new.count else checksums.of_columns(data, old.count)
    )


def _variety(data: Dataset, columns: Sequence[int]) -> int:
    rows = slice(None, None, -(-len(data) // ROWS_TO_CHOOSE_KEYS_BY))
    return 1 + int(np.count_nonzero(np.diff(np.sort(checksums.of_rows(data, columns, rows)))))


def _key_columns(data: Dataset, order: list[int]) -> list[tuple[int, ...]]:
    """Small sets of columns in which most rows differ, so that few new rows pass for seen ones."""
    width, variety = len(data.columns), partial(_variety, data)
    distinct = variety(range(width))
    for share, enough in ((0.99, MOST_KEYS), (0.9, 2), (0.6, 2)):
        keys: list[tuple[int, ...]] = []
        start, size = 0, 1
        while start < width and len(keys) < MOST_KEYS:
            if variety(columns := order[start : start + size]) >= share * distinct:
                keys.append(tuple(columns))
                start, size = start + size, 1
            elif start + size >= width:
                break
            else:
                size += 1 + size // 4
        if len(keys) >= enough:
            return keys
    # A lone key had better outlive a change of the target.
    features = tuple(range(len(data.features)))
    return keys if set(keys[0]) <= set(features) or variety(features) < share * distinct else [features]


def _key(data: Dataset, columns: tuple[int, ...], seen: np.ndarray) -> RowKey:
    sums = np.sort(checksums.of_rows(data, columns)[seen] >> 32)
    sums = sums[np.diff(sums, prepend=sums[:1] + 1) != 0]
    reach = int(sums[MOST_MARKS]) if len(sums) > MOST_MARKS else 2**32
    marks = np.zeros(8 * BYTES_A_MARK * max(1, min(len(sums), MOST_MARKS)), bool)
    marks[sums[:MOST_MARKS] * len(marks) // reach] = True
    return RowKey(columns, reach, _packed(marks))


def _recognise(data: Dataset, entry: SeenRows) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows that may have been seen, and of those that surely were not."""
    now = checksums.of_columns(data, entry.count) if 0 < entry.count <= len(data) else ()
    then, old_rows = set(entry.checksums), slice(entry.count)
    found, spared = np.zeros(len(data), bool), np.zeros(len(data), bool)
    if now and (
        then >= set(now) or then <= set(now)
    ):  # All the old rows are in place, so any others are new.
        found[old_rows] = _unpacked(entry.places, entry.count)[old_rows]
        spared[old_rows] = ~found[old_rows]
        return found, spared
    places = _places_of(entry, data)
    found, doubtful, share = _by_keys(data, entry, places)
    if _was_rewritten(data, entry, places, share):
        doubtful[:] = True
    stayed = [place for place, total in enumerate(now) if total in then]
    if any(_is_telling(data, place, old_rows) for place in stayed):
        by_place = _unpacked(entry.places, entry.count)[old_rows]
        found[old_rows] |= by_place
        doubtful[old_rows] = False
        if 2 * len(stayed) > len(now):
            # Whatever the keys say, a row is new if no seen one had its values in the columns that stayed.
            sums = checksums.of_rows(data, stayed, old_rows)
            found[old_rows] &= np.isin(sums, sums[by_place])
    if entry.spared and len(places) == len(entry.columns):
        whole = checksums.of_rows(data, (places[index] for index in range(len(places))))
        known = np.sort(np.frombuffer(entry.spared, "<u8"))
        spared = known.take(np.searchsorted(known, whole), mode="clip") == whole
    return found | doubtful, spared


def _places_of(entry: SeenRows, data: Dataset) -> dict[int, int]:
    """Where the entry's columns are now: by name, or by place if most were renamed."""
    names = {column.name.casefold(): place for place, column in enumerate(data.columns)}
    places = {i: names[name.casefold()] for i, name in enumerate(entry.columns) if name.casefold() in names}
    renamed = len(entry.columns) == len(data.columns) and 2 * len(places) <= len(entry.columns)
    return {index: places.get(index, index) for index in range(len(entry.columns))} if renamed else places


def _by_keys(data: Dataset, entry: SeenRows, places: dict[int, int]) -> tuple[np.ndarray, np.ndarray, float]:
    """Masks of the rows that meet a mark and that the keys cannot judge; the share that the best knows."""
    related = 2 * len(places) > min(len(entry.columns), len(data.columns))
    marked, doubtful, best = np.zeros(len(data), bool), np.full(len(data), related), -1.0
    for key in entry.keys:
        if places.keys() >= set(key.columns):
            sums = checksums.of_rows(data, (places[column] for column in key.columns)) >> 32
            marks, tracked = _unpacked(key.marks, 8 * BYTES_A_MARK * MOST_MARKS), sums < key.reach
            hits = marks[sums[tracked] * len(marks) // key.reach]
            marked[tracked] |= hits
            # The key that recognises the most rows is the least likely to have been spoilt.
            if (share := hits.sum() / max(len(hits), 1)) > best:
                best, doubtful = share, ~tracked
    return marked, doubtful, best


def _was_rewritten(data: Dataset, entry: SeenRows, places: dict[int, int], share: float) -> bool:
    """Whether the old rows are here, rounded or in other units, though the best key knows only this share."""
    expected = (
        _unpacked(entry.places, entry.count).sum() / max(entry.count, len(data)) if entry.profile else 0
    )
    if len(entry.columns) == len(data.columns):  # A column's name may change with its unit.
        places = dict(enumerate(range(len(data.columns)))) | places
    if not expected or share > expected / 2 or not places.keys() >= set(entry.profiled):
        return False
    return has_profile(data, [places[column] for column in entry.profiled], entry.profile, entry.count)


def _is_telling(data: Dataset, column: int, rows: slice) -> bool:
    """Whether a table with this very column has the same rows. Any may have equal classes in turn."""
    counts = np.unique(data.values(column)[rows], return_counts=True)[1]
    is_class = column >= len(data.features) and data.columns[column].categories is not None
    return len(counts) > 1 and not (is_class and np.ptp(counts) <= 1)


def _packed(bits: np.ndarray) -> bytes:
    return zlib.compress(np.packbits(bits).tobytes())


def _unpacked(packed: bytes, most_bits: int) -> np.ndarray:
    reader = zlib.decompressobj()
    content = reader.decompress(packed, most_bits // 8 + 2)
    if not reader.eof:
        raise ValueError
    return np.unpackbits(np.frombuffer(content, np.uint8)).view(bool)
