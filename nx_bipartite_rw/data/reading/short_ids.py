"""Number the ids of a long column of short text, which is most of the work of reading it.

Arrow's hash table waits for memory on every row. Here an id is a few 64-bit words, and a whole
chunk looks them up at once. The words themselves are compared, so no two ids are ever confused.
"""

from typing import Any

import numpy as np

from ...support.arrays import slices
from ...support.types import Array
from ..tables import Ids

FEWEST_ROWS = 200_000
MOST_WORDS = 3
# UTF-8 has neither the byte FF, which pads an id, nor FE, which marks a free slot.
PADDING = np.array([2**64 - 256**used for used in range(9)], np.uint64)
FREE = np.uint64(0xFE)
MIXER = np.uint64(0x9E3779B97F4A7C15)


def encode_short(column: Any) -> Ids | None:
    """For a chunked Arrow column of ``string`` without nulls. None if it would not pay."""
    if len(column) < FEWEST_ROWS:
        return None
    chunks = [chunk for chunk in column.chunks if len(chunk)]
    width = max(1, (max(np.diff(_offsets(chunk)).max() for chunk in chunks) + 7) // 8)
    if width > MOST_WORDS:
        return None
    slots, start = np.empty(len(column), np.int32), 0
    table = _HashTable(width, 1)
    for chunk in chunks:
        if (room := 3 * (table.size + len(chunk)) // 2) >= len(table.words):
            table, moved = table.grown(room)
            _translate(slots[:start], moved)
        end = start + len(chunk)
        slots[start:end] = table.slots(_words(chunk, width), np.arange(start, end))
        start = end
    used = table.used()
    used = used[np.argsort(table.first_row[used])]
    codes = np.empty(len(table.words), np.int32)
    codes[used] = np.arange(len(used))
    _translate(slots, codes)
    rows, labels = table.first_row[used].astype(np.int64), []
    del table, codes, used  # before the labels take their room
    for chunk in chunks:
        own = rows.searchsorted(len(chunk))
        labels += chunk.take(rows[:own]).to_pylist()
        rows = rows[own:] - len(chunk)
    return Ids(slots, labels)


def _translate(values: Array, new: Array) -> None:
    for part in slices(len(values), 1 << 16):
        values[part] = new.take(values[part])


def _offsets(chunk: Any) -> Array:
    return np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, 4 * chunk.offset)


def _words(chunk: Any, width: int) -> Array:
    offsets = _offsets(chunk).astype(np.intp)
    text = bytes(chunk.buffers()[2] or b"") + bytes(8 * width)
    from_each_byte: Array = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    words, lengths = np.empty((len(chunk), width), np.uint64), np.diff(offsets)
    for at in range(width):
        padding = PADDING.take(lengths - 8 * at, mode="clip")
        words[:, at] = from_each_byte[8 * at :][offsets[:-1]] | padding
    return words


class _HashTable:
    """Open addressing. It remembers the first row that each id came in."""

    def __init__(self, width: int, room: int) -> None:
        self.bits, self.size = room.bit_length(), 0
        self.words = np.full((1 << self.bits, width), FREE)
        self.first_row = np.full(1 << self.bits, np.iinfo(np.int32).max, np.int32)

    def used(self) -> Array:
        return np.flatnonzero(self.words[:, 0] != FREE)

    def grown(self, room: int) -> tuple["_HashTable", Array]:
        """A larger table, and each slot's place in it."""
        other, used = _HashTable(self.words.shape[1], room), self.used()
        moved = np.empty(len(self.words), np.int32)
        moved[used] = other.slots(self.words[used], self.first_row[used])
        return other, moved

    def slots(self, words: Array, rows: Array) -> Array:
        mixed = np.zeros(len(words), np.uint64)
        for word in words.T:
            mixed ^= word
            mixed ^= mixed >> np.uint64(32)
            mixed *= MIXER
        slots = (mixed >> np.uint64(64 - self.bits)).view(np.int64)
        waiting, tried = np.arange(len(words)), slots
        while len(waiting):
            stored = self.words.take(tried, axis=0)
            free = np.flatnonzero(stored[:, 0] == FREE)
            # Of several ids that want one slot the first gets it, and the others move on.
            wanted, own = tried[free], rows[waiting[free]].astype(np.int32)
            np.minimum.at(self.first_row, wanted, own)
            winners = free[self.first_row[wanted] == own]
            self.words[tried[winners]] = words[winners]
            self.size += len(winners)
            stored[free] = self.words.take(wanted, axis=0)
            differs = np.zeros(len(words), bool)
            for theirs, ours in zip(stored.T, words.T, strict=True):
                differs |= theirs != ours
            others = np.flatnonzero(differs)
            waiting, words = waiting[others], words.take(others, axis=0)
            slots[waiting] = tried = (tried[others] + 1) % len(self.words)
        return slots
