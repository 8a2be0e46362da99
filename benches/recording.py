"""Writes the sound file of the group `files`: python recording.py FILE.

It is 30 s of stereo at 44,100 Hz: chords that swell and fade over a noise floor, so that it compresses as music does.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile

RATE = 44100


def main(path: Path) -> None:
    random, time = np.random.default_rng(0), np.arange(30 * RATE)[:, None] / RATE
    sound = random.normal(0, 0.003, (len(time), 2))
    for hertz in np.geomspace(80, 6000, 12):
        swell = np.sin(random.uniform(1, 9) * time) ** 2
        sound += random.uniform(0.3, 1, 2) * hertz**-0.5 * swell * np.sin(2 * np.pi * hertz * time)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, sound, RATE, "PCM_16")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
