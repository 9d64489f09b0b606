"""A small synthesiser: every sound is a sum of decaying sines and filtered noise."""

import wave
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

RATE = 22050
Samples: TypeAlias = NDArray[np.float64]


def times(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def envelope(seconds: float, attack: float, decay: float) -> Samples:
    """Rises in `attack` seconds, falls by 1/e in each `decay`, and ends at zero so that it does not click."""
    t = times(seconds)
    shape: Samples = np.minimum(t / attack, 1) * np.exp(-t / decay) * np.minimum((seconds - t) / 0.03, 1)
    return shape


def hertz(note: float) -> float:
    """Of a MIDI note."""
    return float(440 * 2 ** ((note - 69) / 12))


def sweep(seconds: float, start: float, end: float, decay: float) -> Samples:
    pitch = start * (end / start) ** (times(seconds) / seconds)
    samples: Samples = np.sin(2 * np.pi * np.cumsum(pitch) / RATE) * envelope(seconds, 0.004, decay)
    return samples


def bell(note: float, seconds: float) -> Samples:
    pitch = hertz(note)
    partials = [(1, 1, 4), (2, 0.3, 7), (3.01, 0.12, 11), (5.4, 0.04, 20)]
    samples = np.zeros_like(times(seconds))
    for ratio, gain, haste in partials:
        if pitch * ratio < RATE / 2:
            samples += gain * sweep(seconds, pitch * ratio, pitch * ratio, seconds / haste)
    return samples


def noise(seconds: float, low: float, high: float, seed: int) -> Samples:
    """Between two frequencies. It is filtered as a whole, so it loops without a seam."""
    count = len(times(seconds))
    pitch = np.fft.rfftfreq(count, 1 / RATE) + 1
    band = 1 / (1 + (low / pitch) ** 4) / (1 + (pitch / high) ** 4)
    samples = np.fft.irfft(np.fft.rfft(np.random.RandomState(seed).randn(count)) * band, count)
    scaled: Samples = samples / np.abs(samples).max()
    return scaled


def mix(seconds: float, parts: list[tuple[float, Samples]]) -> Samples:
    """Each part starts at its time. What passes the end comes round to the start, as a loop needs."""
    samples = np.zeros_like(times(seconds))
    for start, part in parts:
        np.add.at(samples, (round(start * RATE) + np.arange(len(part))) % len(samples), part)
    return samples


def jump() -> Samples:
    return sweep(0.18, 230, 520, 0.08)


def whoosh() -> Samples:
    return noise(0.25, 400, 1800, 1) * envelope(0.25, 0.06, 0.06)


def knock() -> Samples:
    return sweep(0.18, 190, 95, 0.04) + 0.7 * noise(0.18, 300, 1600, 2) * envelope(0.18, 0.001, 0.025)


def chime(notes: list[int], gap: float, ring: float) -> Samples:
    return mix(gap * len(notes) + ring, [(gap * at, bell(note, ring)) for at, note in enumerate(notes)])


def write(path: Path, samples: Samples, peak: float = 0.6) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(np.round(samples / np.abs(samples).max() * peak * 32767).astype("<i2").tobytes())
