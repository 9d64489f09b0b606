"""The models, sounds and world of the games in templates/."""

from math import atan2, cos, hypot, sin
from pathlib import Path
from random import Random

import anvil
import blender
import figures
import synth
from shapes import Model, Paint, Shape


def island() -> Model:
    shape = Shape("Island")
    shape.lathe(Paint("Rock", 0x8A7565), [(0, -1.2), (0.5, -0.85), (0.85, -0.4), (0.96, -0.1)], 9)
    shape.lathe(Paint("Grass", 0x6FB544), [(0.96, -0.1), (1, -0.09), (1, -0.02), (0.97, 0), (0, 0)], 9)
    return Model([shape])


def tree() -> Model:
    shape = Shape("Tree")
    shape.rod(Paint("Bark", 0x7A5236), 0.18, 0, 1, 6)
    for radius, low in [(1.15, 0.9), (0.9, 1.7), (0.62, 2.45)]:
        shape.lathe(Paint("Needles", 0x2E8A57), [(0, low), (radius, low), (0, low + radius * 1.5)], 7)
    return Model([shape])


def coin() -> Model:
    shape = Shape("Coin")
    half = [(0, 0.025), (0.22, 0.025), (0.25, 0.05), (0.32, 0.05)]
    with shape.at(turn=(90, 0, 0)):
        profile = [(radius, -height) for radius, height in half] + half[::-1]
        shape.lathe(Paint("Gold", 0xFFB81F, 0.35, 0.4, glow=0.25), profile, 12)
    return Model([shape])


def plant_tree(world: anvil.World, x: int, ground: int, z: int, wood: str) -> None:
    for reach, low, high in [(2, 4, 5), (1, 6, 6)]:
        for wide, deep in [(reach, reach - 1), (reach - 1, reach)]:
            world.fill((x - wide, ground + low, z - deep), (x + wide, ground + high, z + deep), f"{wood}_leaves")
    world.fill((x, ground + 1, z), (x, ground + 5, z), f"{wood}_log")


def valley() -> anvil.World:
    """A round valley with a pond, in a ring of hills."""
    world, random = anvil.World((24, 9, 10)), Random(3)

    def height(x: int, z: int) -> int:
        angle, out = atan2(z - 22, x - 24), hypot(x - 24, z - 22)
        hills = max(out - 14, 0) * (0.55 + 0.25 * sin(3 * angle + 2.5) + 0.15 * cos(7 * angle))
        pond = max(5.5 - hypot(x - 20, z - 22), 0)
        return round(8 + min(hills, 9) - min(pond * 0.7, 2))

    for x in range(48):
        for z in range(48):
            top, is_shore = height(x, z), hypot(x - 20, z - 22) < 6.3
            world.fill((x, 0, z), (x, top, z), "stone")
            world.fill((x, top - 2, z), (x, top, z), "dirt")
            world.set(x, top, z, "sand" if is_shore else "grass_block")
            if top < 8:
                world.fill((x, top + 1, z), (x, 8, z), "water")
            elif not is_shore and hypot(x - 24, z - 11) > 3.5 and random.random() < 0.14:
                world.set(x, top + 1, z, random.choice(["short_grass"] * 4 + ["poppy", "dandelion", "cornflower"]))
    for x, z in [(35, 19), (12, 27), (19, 35), (8, 17), (27, 41), (39, 34), (10, 39), (36, 6), (13, 5)]:
        plant_tree(world, x, height(x, z), z, "birch" if (x + z) % 3 == 0 else "oak")

    world.fill((27, 8, 25), (33, 8, 30), "cobblestone")
    world.fill((27, 9, 25), (33, 12, 30), "oak_planks")
    for x, z in [(27, 25), (33, 25), (27, 30), (33, 30)]:
        world.fill((x, 9, z), (x, 12, z), "spruce_log")
    for step in range(4):
        world.fill((27 + step, 12 + step, 25), (33 - step, 12 + step, 30), "oak_planks")
        world.fill((26 + step, 12 + step, 24), (26 + step, 12 + step, 31), "brick_stairs[facing=east]")
        world.fill((34 - step, 12 + step, 24), (34 - step, 12 + step, 31), "brick_stairs[facing=west]")
    world.fill((30, 16, 24), (30, 16, 31), "brick_slab")
    world.fill((28, 9, 26), (32, 12, 29), "air")
    world.fill((30, 9, 24), (30, 10, 25), "air")
    for x, y, z in [(30, 13, 25), (27, 10, 27), (27, 10, 28)]:
        world.set(x, y, z, "glass")
    for x, z in [(29, 24), (31, 24), (30, 29)]:
        world.set(x, 11, z, "wall_torch[facing=north]")
    return world


def make(folder: Path) -> None:
    synth.write(folder / "common/assets/sounds/jump.wav", synth.jump(), 0.4)
    synth.write(folder / "first-person/assets/sounds/throw.wav", synth.whoosh())
    synth.write(folder / "third-person/assets/sounds/coin.wav", synth.chime([83, 88], 0.07, 0.35))
    synth.write(folder / "voxel/assets/sounds/block.wav", synth.knock())
    for name, model in {"robot": figures.robot(), "island": island(), "tree": tree(), "coin": coin()}.items():
        blender.export(model, folder / f"third-person/assets/models/{name}.glb")
    valley().write(folder / "voxel/assets/valley")
