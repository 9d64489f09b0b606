"""Two characters on one skeleton: the demo's keeper, and the robot of the third-person template."""

from math import cos, pi, sin

from shapes import Clip, Model, Paint, Point, Pose, Shape

SIDES = {"L": 1, "R": -1}
BONES: dict[str, tuple[str | None, Point]] = {
    "Hips": (None, (0, 0.42, 0)),
    "Chest": ("Hips", (0, 0.55, 0)),
    "Head": ("Chest", (0, 0.88, 0)),
    "Tip": ("Head", (0, 1.3, 0)),
    "ArmL": ("Chest", (0.21, 0.8, 0)),
    "ArmR": ("Chest", (-0.21, 0.8, 0)),
    "LegL": ("Hips", (0.1, 0.42, 0)),
    "LegR": ("Hips", (-0.1, 0.42, 0)),
}
LANTERN = (-0.62, 1.42, 0.2)


def clips(right_arm: float) -> list[Clip]:
    """The right arm swings by this share, as it may have something to carry."""

    def idle(share: float) -> dict[str, Pose]:
        breath, sway = sin(4 * pi * share), sin(2 * pi * share)
        return {
            "Chest": Pose((breath, 0, 0), (0, 0.008 * breath, 0)),
            "Head": Pose((-4, 12 * sway, 0)),
            "Tip": Pose((3 * breath, 0, 5 * sway)),
            "ArmL": Pose((0, 0, 3 * breath)),
            "Lantern": Pose((5 * breath, 0, 4 * sway)),
        }

    def run(share: float) -> dict[str, Pose]:
        stride, bounce = sin(2 * pi * share), cos(4 * pi * share)
        return {
            "Hips": Pose((5, 6 * stride, 0), (0, 0.03 - 0.03 * bounce, 0)),
            "Chest": Pose((7, -12 * stride, 0)),
            "Head": Pose((-8, 6 * stride, 0)),
            "Tip": Pose((-14 + 10 * bounce, 0, 0)),
            "ArmL": Pose((50 * stride, 0, 8)),
            "ArmR": Pose((-50 * stride * right_arm, 0, -8 * right_arm)),
            "LegL": Pose((-48 * stride, 0, 0)),
            "LegR": Pose((48 * stride, 0, 0)),
            "Lantern": Pose((12 + 14 * bounce, 0, 8 * stride)),
        }

    def jump(share: float) -> dict[str, Pose]:
        flap = 8 * sin(2 * pi * share)
        return {
            "Tip": Pose((-20 + flap, 0, 0)),
            "ArmL": Pose((0, 0, 75 + flap)),
            "ArmR": Pose((0, 0, (-75 - flap) * right_arm)),
            "LegL": Pose((-40, 0, 0)),
            "LegR": Pose((30, 0, 0)),
        }

    def cheer(share: float) -> dict[str, Pose]:
        hop = sin(pi * share)
        return {
            "Hips": Pose(move=(0, 0.22 * hop, 0)),
            "Head": Pose((-15, 0, 0)),
            "Tip": Pose((20 * cos(2 * pi * share), 0, 0)),
            "ArmL": Pose((0, 0, 95 + 25 * hop)),
            "ArmR": Pose((0, 0, (-95 - 25 * hop) * right_arm)),
            "LegL": Pose((0, 0, 14 * hop)),
            "LegR": Pose((0, 0, -14 * hop)),
        }

    return [Clip("Idle", 3, idle), Clip("Run", 0.5, run), Clip("Jump", 0.5, jump), Clip("Cheer", 0.5, cheer)]


def robot() -> Model:
    shell, trim = Paint("Shell", 0xF2EEE6, 0.45), Paint("Trim", 0xF0603A, 0.5)
    dark, eyes = Paint("Dark", 0x232A38, 0.3), Paint("Eyes", 0x5CE8FF, glow=2)
    body = Shape("Robot")
    body.bone = "Chest"
    body.box(shell, (0, 0.63, 0), (0.4, 0.46, 0.3), 0.06)
    body.box(trim, (0, 0.66, -0.19), (0.28, 0.3, 0.14), 0.04)
    body.bone = "Head"
    body.box(shell, (0, 1.09, 0), (0.56, 0.42, 0.44), 0.08)
    body.box(dark, (0, 1.09, 0.21), (0.38, 0.22, 0.04))
    for side in SIDES.values():
        body.box(eyes, (0.09 * side, 1.1, 0.23), (0.06, 0.1, 0.02))
        body.box(trim, (0.3 * side, 1.09, 0), (0.06, 0.16, 0.16))
    body.bone = "Tip"
    body.box(dark, (0, 1.38, 0), (0.025, 0.18, 0.025))
    body.ball(trim, (0, 1.49, 0), (0.055, 0.055, 0.055), 8)
    for name, side in SIDES.items():
        body.bone = f"Arm{name}"
        body.box(dark, (0.26 * side, 0.7, 0), (0.08, 0.24, 0.08))
        body.box(trim, (0.27 * side, 0.52, 0), (0.12, 0.14, 0.13))
        body.bone = f"Leg{name}"
        body.box(dark, (0.11 * side, 0.28, 0), (0.1, 0.32, 0.1))
        body.box(trim, (0.11 * side, 0.06, 0.03), (0.16, 0.12, 0.24))
    return Model([body], BONES, clips(1))


def keeper() -> Model:
    robe, gold = Paint("Robe", 0x2C8FA0), Paint("Braid", 0xF0B84A, 0.5)
    leather, skin = Paint("Leather", 0x6B3D22, 0.6), Paint("Skin", 0xF0B890)
    hair, red, dark = Paint("Hair", 0xF4F0E8), Paint("Scarf", 0xD8502E), Paint("Eyes", 0x18141C, 0.3)
    body = Shape("Keeper")

    def hem(point: Point) -> dict[str, float]:
        legs = min(max((0.5 - point[1]) * 1.6, 0), 0.6)
        left = min(max(0.5 + point[0] * 3, 0), 1)
        return {"Chest" if point[1] > 0.6 else "Hips": 1 - legs, "LegL": legs * left, "LegR": legs * (1 - left)}

    def crown(point: Point) -> dict[str, float]:
        bend = min(max((point[1] - 1.25) * 3.5, 0), 1)
        return {"Head": 1 - bend, "Tip": bend}

    def hat(u: float, v: float) -> Point:
        radius = 0.2 * (1 - v) ** 1.15
        lean = 1.5 * v**2
        ahead = radius * cos(2 * pi * u)
        x = radius * sin(2 * pi * u) + 0.16 * v**3
        return x, 0.5 * sin(v * 1.8) + ahead * sin(lean), ahead * cos(lean) - 0.24 * v**3

    body.bone = hem
    body.lathe(robe, [(0.3, 0.21), (0.25, 0.38), (0.2, 0.55), (0.19, 0.74), (0.12, 0.88)], 16, True)
    body.lathe(gold, [(0, 0.2), (0.32, 0.16), (0.303, 0.215)], 16)
    body.lathe(leather, [(0.2, 0.5), (0.22, 0.51), (0.212, 0.57), (0.19, 0.58)], 16)
    body.bone = "Chest"
    body.lathe(red, [(0.17, 0.78), (0.215, 0.82), (0.19, 0.89), (0.1, 0.92)], 16, True)
    with body.at((0, 0.62, -0.25), (6, 0, 9)):
        body.box(hair, (0, 0, 0), (0.24, 0.29, 0.07))
        for offset in (-0.04, 0.04):
            body.box(red, (0, 0, offset), (0.26, 0.32, 0.016))
        body.box(leather, (0, 0, 0), (0.275, 0.05, 0.11))
        body.box(gold, (0, 0, -0.055), (0.06, 0.07, 0.015))
    body.bone = "Head"
    body.ball(skin, (0, 1.02, 0.01), (0.18, 0.17, 0.17))
    body.ball(hair, (0, 1.01, -0.04), (0.195, 0.15, 0.17))
    body.ball(skin, (0, 1.01, 0.19), (0.045, 0.04, 0.045), 8)
    with body.at((0, 0.96, 0.11), (-22, 0, 0), (1, 1, 0.65)):
        body.lathe(hair, [(0, -0.3), (0.09, -0.17), (0.15, -0.04), (0.13, 0.02), (0, 0.02)], 12, True)
    for side in SIDES.values():
        body.ball(dark, (0.07 * side, 1.06, 0.16), (0.02, 0.028, 0.015), 8)
    with body.at((0, 1.14, -0.01), (-10, 0, 0)):
        body.lathe(robe, [(0, -0.01), (0.37, -0.045), (0.38, -0.03), (0.28, 0.005), (0.18, 0.02)], 20, True)
        body.lathe(gold, [(0.208, 0.01), (0.186, 0.085), (0.15, 0.085)], 16)
        body.bone = crown
        body.sheet(robe, 16, 10, hat, True)
        body.ball(gold, hat(0, 1), (0.035, 0.035, 0.035), 8)
    for (name, side), turn in zip(SIDES.items(), [(0, 0, 24), (-35, 0, -40)]):
        body.bone = f"Arm{name}"
        with body.at((0.18 * side, 0.8, 0), turn):
            body.lathe(robe, [(0, -0.24), (0.095, -0.27), (0.07, -0.1), (0.055, 0), (0, 0.04)], 10, True)
            body.ball(skin, (0, -0.3, 0), (0.055, 0.06, 0.055), 8)
        body.bone = f"Leg{name}"
        body.box(leather, (0.1 * side, 0.18, 0), (0.09, 0.24, 0.09))
        body.ball(leather, (0.1 * side, 0.055, 0.04), (0.075, 0.06, 0.13), 10)

    body.bone = "ArmR"
    with body.at((-0.37, 0.6, 0.14), (3, 0, 3)):
        body.rod(leather, 0.02, -0.52, 0.88, 6)

    def crook(u: float, v: float) -> Point:
        reach = 0.105 + 0.018 * sin(2 * pi * u)
        return -0.52 + reach * cos(v * 3.5), 1.47 + reach * sin(v * 3.5), 0.19 + 0.018 * cos(2 * pi * u)

    body.sheet(leather, 6, 8, crook, True)
    # Its own object, so that the level can keep it from shading its own light.
    lantern = Shape("Lamp")
    lantern.bone = "Lantern"
    with lantern.at(LANTERN):
        lantern.lathe(leather, [(0, -0.09), (0.085, -0.09), (0.02, -0.03), (0, 0.02)], 6)
        lantern.lathe(Paint("Flame", 0xFFB050, glow=7), [(0.05, -0.23), (0.068, -0.09)], 6)
        lantern.rod(leather, 0.062, -0.25, -0.23, 6)
    return Model([body, lantern], {**BONES, "Lantern": ("ArmR", LANTERN)}, clips(0.15))
