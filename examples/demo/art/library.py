"""The library: a nave along +Z, with alcoves below and galleries above on each side, and a dais at its far end."""

from itertools import product
from math import hypot
from pathlib import Path
from random import Random

from anvil import Cell, World

# The game's [import] table has the same origin, so the numbers here are the level's.
ORIGIN = (16, 64, 4)
END = 35
PILLARS = range(5, END, 6)
GALLERY = 4
# The height of the ceiling at each block from the middle of the nave.
VAULT = [17, 17, 16, 16, 15, 13]


class Library:
    def __init__(self) -> None:
        self.world, self.random = World((0, 0, 16)), Random(1)

    def both(self, corner: Cell, other: Cell, block: str) -> None:
        """Fills a box on the left of the nave, and its mirror image."""
        self.world.fill(corner, other, block)
        mirrored = block.replace("east", "west") if "east" in block else block.replace("west", "east")
        self.world.fill((-1 - corner[0], *corner[1:]), (-1 - other[0], *other[1:]), mirrored)

    def torches(self, x: int, y: int, z: int, facing: str = "west") -> None:
        self.both((x, y, z), (x, y, z), f"library:torch[facing={facing}]")
        self.both((x, y + 1, z), (x, y + 1, z), "oak_sign")

    def shell(self) -> None:
        self.both((0, -1, -1), (12, 11, END + 1), "library:ashlar")
        self.both((0, 12, -1), (6, 18, END + 1), "library:ashlar")
        self.both((0, 0, 0), (11, 10, END), "air")
        self.both((7, 11, 0), (11, 11, END), "library:panel")
        for x, height in enumerate(VAULT):
            self.both((x, 11, 0), (x, 17, END), "library:stars")
            self.both((x, 11, 0), (x, height - 1, END), "air")
            for z in PILLARS:
                self.both((x, min(height, VAULT[min(x + 1, 5)]) - 1, z), (x, height, z), "library:ashlar")
        for x, z in product(range(-6, 6), range(END + 1)):
            self.world.set(x, -1, z, "library:dark_tile" if (x + z) % 2 else "library:pale_tile")
        self.both((7, -1, 0), (11, -1, END), "library:boards")
        for x, y in product(range(5), range(6, 16)):
            if hypot(x + 0.5, y + 0.5 - 11) < 4.4:
                self.both((x, y, END + 1), (x, y, END + 1), "barrier")
        self.both((0, 0, -1), (1, 4, -1), "library:panel")

    def galleries(self) -> None:
        self.both((7, GALLERY, 0), (11, GALLERY, END), "library:boards")
        self.both((6, GALLERY, 0), (6, GALLERY, END), "library:panel")
        self.both((6, 5, 0), (6, 5, 31), "library:railing[facing=west]")
        # The flying books cross here.
        self.both((6, 5, 13), (6, 5, 15), "air")
        for low, high in [(0, 3), (5, 9)]:
            self.both((11, low, 0), (11, high, END), "shelf[facing=west]")
            self.both((6, low, END), (10, high, END), "shelf[facing=north]")
            self.both((3, low, 0), (10, high, 0), "shelf[facing=south]")
        for z in PILLARS:
            self.both((7, 0, z), (10, 3, z), "shelf[facing=north]")
            self.both((9, 5, z), (10, 9, z), "shelf[facing=north]")
            self.both((6, 0, z), (6, 10, z), "library:pillar")
            for y in (0, GALLERY, 5, 10):
                self.both((6, y, z), (6, y, z), "library:carved")
            for step, facing in [(-1, "south"), (1, "north")]:
                for y, kind in [(3, "wood"), (10, "ashlar")]:
                    self.both((6, y, z + step), (6, y, z + step), f"library:{kind}_stairs[facing={facing},half=top]")
            self.torches(5, 2, z)
            self.torches(7, 7, z, "east")
        for z in range(2, END, 6):
            self.both((11, 6, z), (11, 9, z), "air")
            self.both((12, 6, z), (12, 9, z), "library:window")
            self.torches(10, 2, z)

    def dais(self) -> None:
        self.both((0, 0, 28), (5, 0, END), "library:pale_tile")
        self.both((6, 0, 30), (10, 0, END - 1), "library:boards")
        self.both((0, 0, 27), (5, 0, 27), "library:ashlar_stairs[facing=south]")
        self.both((0, 1, END), (5, 5, END), "shelf[facing=north]")
        for x in range(2, 6):
            self.both((x, 0, 32), (x, x - 2, 34), "library:carved")
            self.both((x, x - 1, 32), (x, x - 1, 34), "library:ashlar_stairs[facing=east]")
        self.both((0, 1, END), (1, 5, END), "library:stars")
        self.both((2, 1, END), (2, 5, END), "library:pillar")
        self.torches(4, 5, 34, "north")
        for x, name in zip(range(-2, 2), ["carpet_right", "carpet", "carpet", "carpet_left"]):
            self.world.fill((x, -1, 7), (x, -1, 26), f"library:{name}")

    def puzzles(self) -> None:
        # A bookcase that is too high to jump onto.
        self.both((0, 0, 3), (0, 1, 3), "shelf[facing=north]")
        self.both((0, 0, 4), (0, 1, 4), "shelf[facing=south]")
        # A store room, whose door the level blocks with crates.
        for z in (12, 16):
            self.world.fill((-7, 0, z), (-7, 2, z), "library:panel")

    def build(self) -> World:
        for part in (self.shell, self.galleries, self.dais, self.puzzles):
            part()
        placed = World(moved(self.world.spawn))
        for cell, block in self.world.blocks.items():
            placed.set(*moved(cell), block.replace("shelf", f"library:shelf{self.random.randrange(4)}"))
            if block == "oak_sign":
                placed.signs[moved(cell)] = "flame"
        return placed


def moved(cell: Cell) -> Cell:
    return cell[0] + ORIGIN[0], cell[1] + ORIGIN[1], cell[2] + ORIGIN[2]


def make(folder: Path) -> None:
    Library().build().write(folder)
