"""The demo's music and effects."""

from pathlib import Path
from random import Random

import numpy as np
import synth
from synth import Samples, bell, chime, envelope, mix, noise, sweep

BAR = 3.6
# In D minor, from the bass up.
CHORDS = [(50, 57, 62, 65), (46, 53, 62, 65), (53, 57, 60, 65), (48, 55, 60, 64)] * 2
TUNE = [(81, 77), (74, 77), (72, 81), (79, 76), (77, 81), (82, 81), (77, 72), (76, 73)]


def music() -> Samples:
    parts = []
    for bar, (chord, tune) in enumerate(zip(CHORDS, TUNE)):
        for note in chord[:2]:
            pitch = synth.hertz(note)
            swell = np.sin(np.pi * synth.times(BAR * 1.4) / (BAR * 1.4))
            parts.append((bar * BAR, 0.3 * sweep(BAR * 1.4, pitch, pitch, BAR) * swell))
        parts += [((bar + beat / 6) * BAR, 0.25 * bell(chord[at], 3)) for beat, at in enumerate([0, 1, 2, 3, 2, 1])]
        parts += [((bar + beat / 2) * BAR, 0.3 * bell(note, 4)) for beat, note in enumerate(tune)]
    dry = mix(BAR * len(CHORDS), parts)
    return mix(BAR * len(CHORDS), [(0, dry), (0.45, 0.3 * dry), (0.9, 0.12 * dry)])


def fire() -> Samples:
    random = Random(4)
    cracks = [
        (
            random.uniform(0, 3),
            random.uniform(0.1, 1) ** 2 * noise(0.04, 1200, 5000, seed) * envelope(0.04, 0.001, 0.005),
        )
        for seed in range(40)
    ]
    return mix(3, [(0, 0.25 * noise(3, 60, 400, 1)), *cracks])


def make(folder: Path) -> None:
    rustle = [(0.2 * at, noise(0.3, 1500, 5000, at) * envelope(0.3, 0.08, 0.05)) for at in range(5)]
    effects = {
        "music": music(),
        "fire": fire(),
        "step": sweep(0.09, 130, 80, 0.02) + 0.4 * noise(0.09, 300, 1200, 3) * envelope(0.09, 0.002, 0.015),
        "jump": synth.whoosh(),
        "knock": synth.knock(),
        "book": mix(1.5, [(0, synth.knock()), *rustle]),
        "page": chime([74, 81, 86], 0.08, 1.2),
        "ending": chime([62, 66, 69, 74, 78, 81, 86], 0.16, 3),
    }
    for name, samples in effects.items():
        synth.write(folder / f"{name}.wav", samples)
