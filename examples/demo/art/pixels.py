"""Pixel art, painted by rule: the blocks, the rose window, the runes and the title."""

import struct
import zlib
from collections.abc import Callable
from math import atan2, cos, hypot, pi, sin
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

SIDE = 32
WOOD, GOLD, STONE, RED = 0x70492E, 0xD9A845, 0x9C958C, 0x861F2B
BINDINGS = [0xA83C34, 0x842C38, 0x3A7478, 0x3C5C8C, 0x5E7F48, 0xC08C3C, 0x946038, 0xD4C49C, 0x6A4A78]


class Canvas:
    """sRGB and alpha from 0 to 255, with rows from the top."""

    def __init__(self, color: int | None, width: int = SIDE, height: int = SIDE) -> None:
        self.pixels: NDArray[np.float64] = np.zeros((height, width, 4))
        if color is not None:
            self.rect(0, 0, width, height, color)

    def rect(self, x: int, y: int, width: int, height: int, color: int, light: float = 1) -> None:
        channels = [byte * light for byte in color.to_bytes(3, "big")]
        self.pixels[max(y, 0) : y + height, max(x, 0) : x + width] = [*channels, 255]

    def slab(self, x: int, y: int, width: int, height: int, color: int, light: float = 1) -> None:
        """A rectangle with a lit upper edge and a dark joint."""
        self.rect(x, y, width, height, color, light * 0.68)
        self.rect(x, y, width - 1, height - 1, color, light * 1.1)
        self.rect(x + 1, y + 1, width - 2, height - 2, color, light)

    def grain(self, amount: float, across: int = 2, down: int = 2) -> "Canvas":
        height, width, _ = self.pixels.shape
        cells = np.random.RandomState(across + down).uniform(-amount, amount, (height // down, width // across))
        self.pixels[..., :3] *= 1 + np.kron(cells, np.ones((down, across)))[..., None]
        return self

    def write(self, path: Path) -> None:
        def chunk(kind: bytes, body: bytes) -> bytes:
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        height, width, _ = self.pixels.shape
        rows = b"".join(b"\0" + row.tobytes() for row in self.pixels.clip(0, 255).round().astype(np.uint8))
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


def shelf(seed: int) -> Canvas:
    canvas, random = Canvas(0x1C120D), Random(seed)
    for floor in (14, 30):
        x, binding, height = 0, random.choice(BINDINGS), 11
        while x < SIDE - 1:
            # Volumes of one work stand together.
            if random.random() < 0.6:
                binding, height = random.choice(BINDINGS), random.randint(9, 13)
            width, light = min(random.choice([3, 3, 4]), SIDE - x), random.uniform(0.85, 1.15)
            if random.random() < 0.93:
                canvas.rect(x, floor - height, width, height, binding, light * 0.6)
                canvas.rect(x, floor - height, width - 1, height, binding, light)
                for band in (height - 2, 3) if height % 2 else (height - 3,):
                    canvas.rect(x, floor - band, width - 1, 1, GOLD, 0.8)
            x += width
        canvas.rect(0, floor, SIDE, 2, WOOD)
        canvas.rect(0, floor, SIDE, 1, WOOD, 1.3)
    return canvas


def courses(color: int, length: int, height: int) -> Canvas:
    """Stones or boards in rows, each row half a length along from the last."""
    canvas, random = Canvas(color), Random(length)
    for row in range(SIDE // height):
        lights = [random.uniform(0.88, 1.08) for _ in range(SIDE // length)]
        for at, light in enumerate(lights + lights[:1]):
            canvas.slab(at * length - row % 2 * length // 2, row * height, length, height, color, light)
    return canvas


def tile(color: int) -> Canvas:
    canvas = Canvas(color)
    canvas.slab(0, 0, SIDE, SIDE, color)
    return canvas.grain(0.035).grain(0.03, 8, 4)


def panel(color: int) -> Canvas:
    canvas = tile(color)
    canvas.rect(5, 5, 22, 22, color, 0.65)
    canvas.slab(7, 7, 19, 19, color, 0.92)
    return canvas


def flutes() -> Canvas:
    canvas = Canvas(STONE)
    for x in range(1, SIDE, 6):
        canvas.rect(x, 0, 2, SIDE, STONE, 0.74)
    return canvas.grain(0.035, 2, 4)


def diamond(canvas: Canvas, x: int, y: int, radius: int, color: int, light: float = 1) -> None:
    for step in range(radius + 1):
        canvas.rect(x - step - 1, y - radius + step - 1, 2 * step + 2, 2 * (radius - step) + 2, color, light)


def carpet(border: int | None) -> Canvas:
    canvas = Canvas(RED)
    for radius, color, light in [(11, RED, 0.75), (8, RED, 1), (2, GOLD, 0.7)]:
        diamond(canvas, 16, 16, radius if border is None else 0, color, light)
    if border is not None:
        canvas.rect(border, 0, 14, SIDE, GOLD, 0.85)
        canvas.rect(border + 2, 0, 10, SIDE, 0x24283F)
        for y in range(4, SIDE, 8):
            diamond(canvas, border + 7, y, 2, GOLD, 0.8)
    return canvas.grain(0.05, 1, 1)


def stars() -> Canvas:
    canvas = Canvas(0x1E2C5C).grain(0.06)
    diamond(canvas, 8, 9, 1, 0xFFD978)
    canvas.rect(23, 24, 1, 1, 0xFFD978)
    return canvas


def lattice() -> Canvas:
    canvas = Canvas(None)
    for at in range(SIDE):
        for x in (at, at + 16, 15 - at, 31 - at):
            canvas.rect(x % SIDE, at, 1, 1, 0x15151C)
    return canvas


def banner() -> Canvas:
    canvas = Canvas(GOLD, 24, 72)
    canvas.rect(2, 3, 20, 69, 0x22487A)
    for radius, color in [(7, GOLD), (5, 0x22487A), (2, GOLD)]:
        diamond(canvas, 12, 34, radius, color)
    for y in (12, 20, 48):
        diamond(canvas, 12, y, 1, GOLD)
    for x in range(24):
        end = 71 - round(abs(x - 11.5))
        canvas.rect(x, end - 2, 1, 3, GOLD)
        canvas.pixels[end + 1 :, x, 3] = 0
    return canvas.grain(0.04, 1, 1)


def page() -> Canvas:
    canvas, random = Canvas(0xF3E3BA, 32, 44), Random(5)
    for y in range(5, 40, 3):
        x = 14 if y < 14 else 4
        while x < 27:
            word = min(random.randint(2, 6), 28 - x)
            canvas.rect(x, y, word, 1, 0x5A4030)
            x += word + 1
    canvas.rect(4, 4, 8, 8, RED)
    diamond(canvas, 8, 8, 2, GOLD)
    return canvas.grain(0.02)


def runes() -> Canvas:
    """Sixteen letters in a row, white on black."""
    canvas, random = Canvas(0, 16 * 12, 16), Random(8)
    for left in range(2, 16 * 12, 12):
        stem = random.choice([0, 3, 3, 6])
        canvas.rect(left + stem, 3, 2, 10, 0xFFFFFF)
        for y in random.sample([3, 6, 9], 2):
            end, slope = random.choice([x for x in (0, 6) if x != stem]), random.choice([0, 1, 1])
            for step in range(7):
                canvas.rect(left + stem + (end - stem) * step // 6, y + slope * step // 2, 2, 1, 0xFFFFFF)
    return canvas


def rose_pane(x: float, y: float) -> int | None:
    """The colour of the glass at a place in the unit circle; none for stone."""
    radius, angle = hypot(x, y), atan2(x, y)

    def turned(count: int, offset: float) -> tuple[float, float]:
        within = (angle * count / (2 * pi) + offset) % 1 - 0.5
        return radius * cos(within * 2 * pi / count), abs(radius * sin(within * 2 * pi / count))

    out, aside = turned(12, 0.5)
    if radius < 0.17:
        return 0xFFF0C0 if radius < 0.09 + 0.035 * cos(12 * angle) else 0xF0A040
    # A petal is a wedge with a round end.
    petal = hypot(out - 0.56, aside) - 0.122 if out > 0.53 else aside - (out * 0.268 - 0.024)
    if petal < 0 and radius > 0.21:
        heart = hypot(out - 0.56, aside)
        return 0xFFE0A0 if heart < 0.04 else 0x8FE0F0 if heart < 0.08 else 0x3F9BE0 if out > 0.38 else 0x3868D8
    out, aside = turned(12, 0)
    roundel = hypot(out - 0.78, aside)
    if roundel < 0.125:
        return 0xFFD080 if abs(out - 0.78) + aside < 0.05 else 0xC04880 if roundel < 0.075 else 0x4A5CE0
    return 0x2A8CB8 if roundel > 0.16 and petal > 0.035 and 0.6 < radius < 0.92 else None


def rose() -> tuple[Canvas, Canvas]:
    """The glass, and the stone that holds it."""
    side = 192
    glass, tracery = Canvas(0, side, side), Canvas(None, side, side)
    for row, column in np.ndindex(side, side):
        x, y = (2 * column + 1) / side - 1, (2 * row + 1) / side - 1
        color, radius = rose_pane(x * 1.2, y * 1.2), hypot(x, y)
        if color is not None:
            glass.rect(column, row, 1, 1, color)
        elif radius < 1:
            is_joint = atan2(x, y) * 18 / pi % 1 < 0.08 or abs(radius - 0.86) < 0.012
            tracery.rect(column, row, 1, 1, STONE, 0.4 if radius < 0.8 else 0.65 if is_joint else 1)
    return glass.grain(0.13, 3, 3), tracery.grain(0.04)


LETTERS = {
    "L": "####.... .##..... .##..... .##..... .##..... .##..... .##..... .##....# .##...## ########",
    "O": "..####.. .##..##. ##....## ##....## ##....## ##....## ##....## ##....## .##..##. ..####..",
    "S": ".####.# ##...## ##....# ###.... .####.. ..####. ....### #....## ##...## #.####.",
    "T": "######## #..##..# #..##..# ...##... ...##... ...##... ...##... ...##... ...##... ..####..",
    "P": "#######. .##...## .##...## .##...## .##...## .######. .##..... .##..... .##..... ####....",
    "A": "...##.... ...###... ...###... ..#.###.. ..#..##.. ..#..##.. .#######. .#....##. .#....##. ###..####",
    "G": "..####.#. .##...##. ##.....#. ##....... ##....... ##...#### ##....##. ##....##. .##...##. ..#####..",
    "E": "######## .##...## .##....# .##..#.. .#####.. .##..#.. .##..... .##....# .##...## ########",
}


def title() -> Canvas:
    canvas = Canvas(None, 47, 25)
    for drop in (1, 0):
        for top, word in [(0, "LOST"), (13, "PAGES")]:
            left = 0
            for rows in (LETTERS[letter].split() for letter in word):
                for y, x in np.argwhere([[mark == "#" for mark in row] for row in rows]):
                    color = 0x2A1408 if drop else [0xFFF2C4, 0xFFD978, 0xF0AE48][y * 3 // 10]
                    canvas.rect(left + x, top + y + drop, 1, 1, color)
                left += len(rows[0]) + 1
    return canvas


def shade() -> Canvas:
    """Darkens the left of the picture, behind the title."""
    canvas = Canvas(0x05040A, 256, 1)
    canvas.pixels[0, :, 3] = 240 * np.cos(np.linspace(0, pi / 2, 256)) ** 2
    return canvas


BLOCKS: dict[str, Callable[[], Canvas]] = {
    "ashlar": lambda: courses(STONE, 32, 16).grain(0.04),
    "boards": lambda: courses(0x80583A, 32, 8).grain(0.05, 8, 1),
    "wood": lambda: Canvas(WOOD).grain(0.08, 8, 1),
    "panel": lambda: panel(WOOD),
    "carved": lambda: panel(STONE),
    "flutes": flutes,
    "pale_tile": lambda: tile(0x9A9690),
    "dark_tile": lambda: tile(0x4C5260),
    "carpet": lambda: carpet(None),
    "carpet_left": lambda: carpet(18),
    "carpet_right": lambda: carpet(0),
    "stars": stars,
    "lattice": lattice,
    "iron": lambda: Canvas(0x2C2622).grain(0.15),
}


def make(folder: Path) -> None:
    for name, paint in BLOCKS.items():
        paint().write(folder / f"blocks/{name}.png")
    for seed in range(4):
        shelf(seed).write(folder / f"blocks/shelf{seed}.png")
    glass, tracery = rose()
    glass.write(folder / "glass.png")
    tracery.write(folder / "tracery.png")
    for paint in (banner, page, runes, title, shade):
        paint().write(folder / f"{paint.__name__}.png")
