"""Small sounds and spectrograms."""

import numpy as np


def noise(*shape, seed=0):
    return np.random.default_rng(seed).uniform(-0.5, 0.5, shape).astype(np.float32)


def voice(length, rate, pitch=140):
    """Harmonics whose pitch and level waver, as in a sung vowel."""
    time = np.arange(length) / rate
    turns = pitch * (time + np.sin(2 * np.pi * 3 * time) / 400)
    harmonics = sum(np.sin(2 * np.pi * k * turns) / k for k in range(1, int(rate / 2.2 / pitch)))
    return (harmonics * (0.2 + 0.1 * np.sin(2 * np.pi * 2 * time))).astype(np.float32)


STEREO = noise(2, 150)
POWERS = (2 * noise(2, 9, 11, seed=1)) ** 4
PAIRS = noise(2, 9, 11, 2, seed=2)


def utterance(rate=8000):
    """Rising noise, a faint syllable, a pause, and then a voice that swells."""
    time = np.arange(4 * rate) / rate
    syllable = np.where((time > 1.5) & (time < 1.65), 0.02, 0)
    swell = np.where(time > 2, np.minimum(0.002 * 30 ** (time - 2), 1), 0)
    return (noise(len(time)) * (0.001 + time / 400) + voice(len(time), rate) * (syllable + swell)).astype("f")
