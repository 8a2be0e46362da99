"""Has NumPy check ours.npz in a folder, and write its own archives of the same arrays. Usage: npz_files.py FOLDER"""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
arrays = {
    "weights": np.arange(24).reshape(2, 3, 4).astype(">f4", order="F"),
    "layer/\u00e9.npy": np.arange(200_000, dtype=np.int32)[::-1],
    "arr_0": np.array(True),
    "empty": np.zeros((0, 4), np.float16),
}
with np.load(folder / "ours.npz") as ours:
    assert ours.files == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(ours[name], array.astype(array.dtype.newbyteorder("<")), strict=True)

np.savez(folder / "plain.npz", **arrays)
np.savez_compressed(folder / "compressed.npz", **arrays)
np.savez(folder / "none.npz")
np.savez(folder / "strings.npz", ids=np.arange(2), labels=np.array(["cat", "dog"]))
