"""Writes blocks as a save of Minecraft 1.20."""

import gzip
import json
import struct
import zlib
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

Cell = tuple[int, int, int]
# An NBT value: its type's number, and its bytes.
Tag = tuple[int, bytes]
SECTOR = 4096
DATA_VERSION = 3700


def integer(value: int) -> Tag:
    return 3, struct.pack(">i", value)


def text(value: str) -> Tag:
    return 8, struct.pack(">H", len(value.encode())) + value.encode()


def listing(items: list[Tag]) -> Tag:
    return 9, struct.pack(">bi", items[0][0] if items else 0, len(items)) + b"".join(body for _, body in items)


def compound(**fields: Tag) -> Tag:
    return 10, b"".join(bytes([kind]) + text(name)[1] + body for name, (kind, body) in fields.items()) + b"\0"


def document(**fields: Tag) -> bytes:
    return b"\x0a\0\0" + compound(**fields)[1]


def state(block: str) -> Tag:
    """Of a block such as `oak_stairs[facing=east]`."""
    name, _, rest = block.rstrip("]").partition("[")
    fields = {"Name": text(name if ":" in name else f"minecraft:{name}")}
    if rest:
        pairs = (pair.split("=") for pair in rest.split(","))
        fields["Properties"] = compound(**{key: text(value) for key, value in pairs})
    return compound(**fields)


def section(height: int, blocks: list[str]) -> Tag:
    palette = sorted(set(blocks))
    states = {"palette": listing([state(block) for block in palette])}
    if len(palette) > 1:
        bits = max(4, (len(palette) - 1).bit_length())
        indices, per_long = [palette.index(block) for block in blocks], 64 // bits
        longs = [
            sum(index << bits * place for place, index in enumerate(indices[start : start + per_long]))
            for start in range(0, len(indices), per_long)
        ]
        states["data"] = 12, struct.pack(f">i{len(longs)}Q", len(longs), *longs)
    return compound(Y=(1, struct.pack("b", height)), block_states=compound(**states))


def sign(cell: Cell, words: str) -> Tag:
    lines = listing([text(json.dumps(line)) for line in (words, "", "", "")])
    place = {axis: integer(value) for axis, value in zip("xyz", cell)}
    return compound(id=text("minecraft:sign"), front_text=compound(messages=lines), **place)


@dataclass
class World:
    spawn: Cell
    blocks: dict[Cell, str] = field(default_factory=dict)
    signs: dict[Cell, str] = field(default_factory=dict)

    def set(self, x: int, y: int, z: int, block: str) -> None:
        self.blocks[x, y, z] = block

    def fill(self, corner: Cell, other: Cell, block: str) -> None:
        """Both corners are inside, in either order."""
        xs, ys, zs = (range(min(ends), max(ends) + 1) for ends in zip(corner, other))
        self.blocks.update(dict.fromkeys(product(xs, ys, zs), block))

    def chunk(self, x: int, z: int, heights: list[int]) -> bytes:
        def blocks(height: int) -> list[str]:
            cells = product(range(16), repeat=3)
            return [self.blocks.get((x * 16 + i, height * 16 + j, z * 16 + k), "air") for j, k, i in cells]

        sections = listing([section(height, blocks(height)) for height in heights])
        signs = [sign(cell, words) for cell, words in self.signs.items() if (cell[0] >> 4, cell[2] >> 4) == (x, z)]
        return document(
            DataVersion=integer(DATA_VERSION),
            xPos=integer(x),
            zPos=integer(z),
            Status=text("minecraft:full"),
            sections=sections,
            block_entities=listing(signs),
        )

    def write(self, folder: Path) -> None:
        columns: dict[tuple[int, int], list[int]] = {}
        for x, y, z in sorted({(x >> 4, y >> 4, z >> 4) for x, y, z in self.blocks}):
            columns.setdefault((x, z), []).append(y)
        regions: dict[str, bytearray] = {}
        for (x, z), heights in columns.items():
            region = regions.setdefault(f"r.{x >> 5}.{z >> 5}.mca", bytearray(2 * SECTOR))
            packed = zlib.compress(self.chunk(x, z, heights), 9)
            record = struct.pack(">ib", len(packed) + 1, 2) + packed
            record += bytes(-len(record) % SECTOR)
            place = len(region) // SECTOR << 8 | len(record) // SECTOR
            struct.pack_into(">I", region, 4 * (x % 32 + 32 * (z % 32)), place)
            region += record
        (folder / "region").mkdir(parents=True, exist_ok=True)
        for name, region in regions.items():
            (folder / "region" / name).write_bytes(region)
        spawn = {f"Spawn{axis}": integer(value) for axis, value in zip("XYZ", self.spawn)}
        (folder / "level.dat").write_bytes(gzip.compress(document(Data=compound(**spawn)), mtime=0))
