"""The great book, the furniture, and the surfaces that the game's shaders draw on."""

from math import cos, pi, sin

from shapes import Clip, Model, Paint, Pose, Shape

OAK, WALNUT = Paint("Oak", 0xA87C4E), Paint("Walnut", 0x5E3F2A, 0.55)
BRASS, IRON = Paint("Brass", 0xE0AC4C, 0.4, 0.6), Paint("Iron", 0x34323A, 0.5, 0.3)
PAPER, INK = Paint("Paper", 0xF0E2BE), Paint("Ink", 0x4A3428)
FLAME, PLAIN = Paint("Flame", 0xFFA648, glow=12), Paint("Plain", 0xFFFFFF)
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def great_book() -> Model:
    """Lies on its back with its spine along Z. The front half and three leaves turn about the spine."""
    shape, leather = Shape("Book"), Paint("Binding", 0x7C1F2C, 0.5)
    width, height, half = 0.9, 1.25, 0.11

    def writing(y: float) -> None:
        for line in range(9):
            length = 0.62 - 0.2 * (line % 4 == 3)
            shape.box(INK, (-0.14 - length / 2, y, 0.44 - line * 0.11), (length, 0.003, 0.028))

    for bone, side in [("Spine", -1), ("Cover", 1)]:
        shape.bone = bone
        shape.box(PAPER, (-width / 2 + 0.01, side * (half / 2 + 0.005), 0), (width - 0.06, half - 0.01, height - 0.08))
        shape.box(leather, (-width / 2, side * (half + 0.02), 0), (width, 0.04, height), 0.01)
        shape.box(leather, (0, side * (half / 2 + 0.02), 0), (0.03, half + 0.04, height))
        for x, z in CORNERS:
            shape.box(BRASS, (-width / 2 + x * 0.38, side * (half + 0.022), z * 0.555), (0.16, 0.06, 0.16), 0.012)
        writing(side * 0.009)
    with shape.at((-width / 2, half + 0.045, 0)):
        shape.hoop(BRASS, 0.25, 0.04, 0.02)
        shape.lathe(Paint("Gem", 0x58E0FF, 0.2, glow=2), [(0.13, 0), (0.07, 0.05), (0, 0.05)], 4)
    leaves = [f"Leaf{number}" for number in range(3)]
    for leaf in leaves:
        shape.bone = leaf
        shape.box(PAPER, (-width / 2 + 0.02, 0, 0), (width - 0.08, 0.002, height - 0.1))
        writing(0)

    def opened(share: float) -> dict[str, Pose]:
        def swing(start: float, degrees: float) -> Pose:
            along = min(max((share - start) / 0.55, 0), 1)
            return Pose((0, 0, -degrees * along * along * (3 - 2 * along)))

        turns = {leaf: swing(0.15 * (at + 1), [164, 152, 14][at]) for at, leaf in enumerate(leaves)}
        # The shut book lies in the middle of its stand, and so does the open one.
        slide = width / 2 * (1 + swing(0, 1).turn[2])
        return {"Spine": Pose(move=(slide, 0, 0)), "Cover": swing(0, 174), **turns}

    model = Model([shape], {"Spine": (None, (0, 0, 0))})
    model.bones |= {name: ("Spine", (0, 0, 0)) for name in ["Cover", *leaves]}
    model.clips = [Clip("Open", 1.5, opened)]
    return model


def lectern() -> Model:
    shape = Shape("Lectern")
    shape.lathe(WALNUT, [(0.7, 0), (0.7, 0.1), (0.35, 0.22), (0.18, 0.4), (0.26, 0.6), (0.16, 0.75), (0.3, 1)], 8)
    with shape.at((0, 0.6, 0)):
        shape.hoop(BRASS, 0.26, 0.05, 0.06, 8)
    with shape.at((0, 1.1, 0), (-42, 0, 0)):
        shape.box(WALNUT, (0, 0, 0), (1.5, 0.08, 1.3), 0.02)
        shape.box(BRASS, (0, 0.06, -0.67), (1.5, 0.14, 0.04), 0.01)
    return Model([shape])


def brazier() -> Model:
    shape = Shape("Brazier")
    shape.lathe(IRON, [(0.36, 0), (0.34, 0.08), (0.1, 0.2), (0.07, 0.6), (0.13, 0.68), (0.07, 0.76), (0.1, 0.95)], 8)
    shape.lathe(BRASS, [(0.1, 0.95), (0.34, 1.05), (0.45, 1.25), (0.39, 1.25)], 8)
    shape.lathe(Paint("Coals", 0x902800, glow=1.5), [(0.39, 1.24), (0, 1.3)], 8)
    return Model([shape])


def candle(shape: Shape, height: float) -> None:
    shape.rod(BRASS, 0.08, 0, 0.03, 6)
    shape.rod(Paint("Wax", 0xFFE2B0, glow=0.5), 0.035, 0.03, height, 6)
    shape.lathe(FLAME, [(0, height), (0.032, height + 0.05), (0, height + 0.15)], 4)


def chandelier() -> Model:
    shape = Shape("Chandelier")
    shape.hoop(IRON, 1.1, 0.06, 0.1, 12)
    shape.rod(IRON, 0.02, 1.5, 9, 4)
    for at in range(12):
        with shape.at(turn=(0, at * 30, 0)), shape.at((0, 0.05, 1.1)):
            candle(shape, 0.22 + 0.04 * (at % 3))
            if at % 3 == 0:
                with shape.at(turn=(-36.5, 0, 0)):
                    shape.rod(IRON, 0.014, 0, 1.85, 4)
    return Model([shape])


def volume(shape: Shape, binding: Paint) -> None:
    """A shut book that fills a box of 1 by 0.24 by 1.3."""
    shape.box(PAPER, (-0.01, 0, 0), (0.92, 0.18, 1.22))
    shape.box(binding, (0.48, 0, 0), (0.04, 0.2, 1.3))
    for side in (1, -1):
        shape.box(binding, (0, 0.105 * side, 0), (1, 0.03, 1.3))
        shape.box(BRASS, (0.36, 0, 0.4 * side), (0.3, 0.25, 0.07))


def tome() -> Model:
    shape = Shape("Tome")
    volume(shape, Paint("Cover", 0x2F6D72, 0.6, glow=0.5))
    return Model([shape])


def table() -> Model:
    shape = Shape("Table")
    shape.box(WALNUT, (0, 0.76, 0), (1.3, 0.08, 2.4), 0.02)
    for x, z in CORNERS:
        with shape.at((0.5 * x, 0, 1.02 * z)):
            shape.lathe(WALNUT, [(0.04, 0), (0.08, 0.45), (0.04, 0.55), (0.07, 0.72)], 6)
    for place, height in [((0.1, 0.8, 0.1), 0.36), ((-0.08, 0.8, 0), 0.26), ((0.06, 0.8, -0.12), 0.18)]:
        with shape.at(place):
            candle(shape, height)
    for at, color in enumerate([0x8E2F2F, 0x2B4570, 0x4D6B3C]):
        with shape.at((0.15, 0.845 + 0.09 * at, 0.75), (0, 25 * at, 0), (0.37, 0.37, 0.37)):
            volume(shape, Paint(f"Cover{at}", color))
    with shape.at((-0.15, 0.802, -0.7), (0, 20, 0)):
        shape.box(PAPER, (0, 0, 0), (0.5, 0.004, 0.36))
    return Model([shape])


def crate(name: str, boards: Paint, frame: Paint) -> Model:
    """A cube of side 1."""
    shape = Shape(name)
    for at in range(-2, 2):
        shape.box(boards, (0, (at + 0.5) * 0.23, 0), (0.92, 0.225, 0.92), 0.012)
    for turn in [(0, 0, 0), (90, 0, 0), (0, 0, 90)]:
        for x, z in CORNERS:
            with shape.at(turn=turn):
                shape.box(frame, (0.44 * x, 0, 0.44 * z), (0.12, 0.998, 0.12), 0.012)
    return Model([shape])


def surfaces() -> Model:
    """Each has UVs. Those of the rings go once round."""
    band, circle, cloth = (Shape(name, has_uvs=True) for name in ("Band", "Circle", "Cloth"))
    band.sheet(PLAIN, 64, 1, lambda u, v: (sin(2 * pi * u), (v - 0.5) * 0.17, cos(2 * pi * u)), True)
    circle.lathe(PLAIN, [(1, 0), (0.84, 0)], 64)
    cloth.sheet(PLAIN, 6, 10, lambda u, v: (0.5 - u, v - 0.5, 0), True)
    return Model([band, circle, cloth])


MODELS = {
    "book.fbx": great_book,
    "lectern.glb": lectern,
    "brazier.glb": brazier,
    "chandelier.glb": chandelier,
    "tome.glb": tome,
    "table.glb": table,
    "crate.glb": lambda: crate("Crate", OAK, WALNUT),
    "chest.glb": lambda: crate("Chest", Paint("Lacquer", 0x2B5A70, 0.5), BRASS),
    "surfaces.glb": surfaces,
}
