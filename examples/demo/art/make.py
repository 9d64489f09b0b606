"""Makes every model, image, sound and world of the demo and of the templates, with the same bytes each time.

With Python 3.11: `pip install "bpy==4.5.*"`, and then `python examples/demo/art/make.py`.
"""

import os
import subprocess
import sys
from pathlib import Path

import blender
import figures
import library
import pixels
import props
import sounds
import starters

DEMO = Path(__file__).resolve().parent.parent
# Seconds, position, pitch and yaw. It ends where the game's own camera begins.
FLIGHT = [
    (0.0, (0.0, 9.0, 1.5), 4.0, 0.0),
    (3.0, (-3.0, 7.0, 16.0), 6.0, 10.0),
    (5.5, (-2.5, 4.4, 25.0), 16.0, 26.0),
    (7.5, (1.5, 3.4, 22.0), 8.0, -8.0),
    (10.0, (0.0, 2.635, 13.358), 9.0, 0.0),
]


def main() -> None:
    assets = DEMO / "assets"
    pixels.make(assets / "images")
    sounds.make(assets / "sounds")
    library.make(assets / "library")
    for name, model in {**props.MODELS, "keeper.glb": figures.keeper}.items():
        blender.export(model(), assets / "models" / name)
    blender.export_flight(FLIGHT, 55, assets / "models/flight.dae")
    starters.make(DEMO.parent.parent / "templates")


if __name__ == "__main__":
    # Blender's FBX exporter takes its ids from Python's hashes, which differ between runs unless they are seeded.
    if os.environ.get("PYTHONHASHSEED") != "0":
        sys.exit(subprocess.call([sys.executable, __file__], env={**os.environ, "PYTHONHASHSEED": "0"}))
    main()
