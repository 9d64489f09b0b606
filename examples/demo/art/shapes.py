"""Meshes put together from boxes and turned profiles, in the engine's axes: +Y is up, +Z ahead and -X right."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from math import cos, pi, radians, sin

import numpy as np

Point = tuple[float, float, float]
Uv = tuple[float, float]
# How much each bone moves a point.
Weights = Callable[[Point], dict[str, float]]
ZERO = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Paint:
    name: str
    color: int  # sRGB, as 0xRRGGBB
    roughness: float = 0.8
    metallic: float = 0
    glow: float = 0


@dataclass
class Face:
    corners: list[int]
    paint: Paint
    is_smooth: bool
    uvs: list[Uv]


class Shape:
    def __init__(self, name: str, has_uvs: bool = False) -> None:
        self.name, self.has_uvs = name, has_uvs
        self.points: list[Point] = []
        self.faces: list[Face] = []
        self.weights: list[dict[str, float]] = []
        # What is added from now on follows this bone, or these.
        self.bone: str | Weights | None = None
        self.place = np.identity(4)

    @contextmanager
    def at(self, position: Point = ZERO, turn: Point = ZERO, scale: Point = (1, 1, 1)) -> Iterator[None]:
        """Places what is added inside it. Degrees are composed as in a level."""
        (sx, cx), (sy, cy), (sz, cz) = ((sin(radians(angle)), cos(radians(angle))) for angle in turn)
        step = np.identity(4)
        step[:3, :3] = (
            np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
            @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
            @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
            @ np.diag(scale)
        )
        step[:3, 3] = position
        outer, self.place = self.place, self.place @ step
        yield
        self.place = outer

    def point(self, x: float, y: float, z: float) -> int:
        x, y, z, _ = (round(float(value), 5) for value in self.place @ (x, y, z, 1))
        self.points.append((x, y, z))
        if self.bone:
            self.weights.append({self.bone: 1} if isinstance(self.bone, str) else self.bone((x, y, z)))
        return len(self.points) - 1

    def sheet(self, paint: Paint, across: int, down: int, place: Callable[[float, float], Point], smooth: bool) -> None:
        """A grid, whose `place` takes two numbers from 0 to 1. They are also its UVs."""
        uvs = {(i, j): (i / across, j / down) for i, j in product(range(across + 1), range(down + 1))}
        welded: dict[Point, int] = {}
        indices = {}
        for cell, uv in uvs.items():
            x, y, z = (round(value, 5) for value in place(*uv))
            if (x, y, z) not in welded:
                welded[x, y, z] = self.point(x, y, z)
            indices[cell] = welded[x, y, z]
        for i, j in product(range(across), range(down)):
            corners = {indices[cell]: uvs[cell] for cell in [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]}
            if len(corners) > 2:
                self.faces.append(Face(list(corners), paint, smooth, list(corners.values())))

    def lathe(self, paint: Paint, profile: list[tuple[float, float]], sides: int = 12, smooth: bool = False) -> None:
        """Turns a list of (radius, height) about +Y. Its outside is on the right of one that rises."""

        def place(u: float, v: float) -> Point:
            radius, height = profile[round(v * (len(profile) - 1))]
            return radius * sin(2 * pi * u), height, radius * cos(2 * pi * u)

        self.sheet(paint, sides, len(profile) - 1, place, smooth)

    def rod(self, paint: Paint, radius: float, low: float, high: float, sides: int = 8) -> None:
        self.lathe(paint, [(0, low), (radius, low), (radius, high), (0, high)], sides)

    def hoop(self, paint: Paint, radius: float, width: float, height: float, sides: int = 24) -> None:
        outer, inner, top = radius + width / 2, radius - width / 2, height / 2
        self.lathe(paint, [(outer, -top), (outer, top), (inner, top), (inner, -top), (outer, -top)], sides)

    def ball(self, paint: Paint, center: Point, radii: Point, sides: int = 12, smooth: bool = True) -> None:
        rings = sides // 2
        with self.at(center, scale=radii):
            profile = [(sin(pi * ring / rings), -cos(pi * ring / rings)) for ring in range(rings + 1)]
            self.lathe(paint, profile, sides, smooth)

    def box(self, paint: Paint, center: Point, size: Point, bevel: float = 0) -> None:
        x, y, z = (side / 2 for side in size)

        def ring(height: float, inset: float) -> list[Point]:
            a, b, c, d = x - inset, z - inset, x - bevel, z - bevel
            half = [(c, b), (a, d), (a, -d), (c, -b)]
            return [(u * side, height, v * side) for side in (1, -1) for u, v in half]

        rings = [ring(-y, bevel), ring(bevel - y, 0), ring(y - bevel, 0), ring(y, bevel)]
        rows = [[(0.0, -y, 0.0)] * 8, *rings, [(0.0, y, 0.0)] * 8] if bevel else []
        with self.at(center):
            if bevel:
                self.sheet(paint, 8, 5, lambda u, v: rows[round(v * 5)][round(u * 8) % 8], False)
                return
            with self.at(scale=(x, y, z)), self.at(turn=(0, 45, 0)):
                self.rod(paint, 2**0.5, -1, 1, 4)


@dataclass
class Pose:
    """Of one bone: degrees about the axes, and metres from its place at rest."""

    turn: Point = ZERO
    move: Point = ZERO


@dataclass
class Clip:
    name: str
    seconds: float
    # Takes the share of the clip that has passed.
    poses: Callable[[float], dict[str, Pose]]


@dataclass
class Model:
    shapes: list[Shape]
    # Each bone's parent, and its place at rest.
    bones: dict[str, tuple[str | None, Point]] = field(default_factory=dict)
    clips: list[Clip] = field(default_factory=list)
