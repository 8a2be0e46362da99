"""Has NumPy write .npy files into a folder, and read back the saved-*.npy there. Usage: npy_files.py FOLDER"""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
ramp = np.arange(24).reshape(2, 3, 4)
for path in folder.glob("saved-*.npy"):
    expected = ramp.astype(path.stem.removeprefix("saved-"))
    np.testing.assert_array_equal(np.load(path), expected, strict=True)

for code in ("?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"):
    for number, (byte_order, order, version) in enumerate(zip("<><>", "CCFF", (1, 2, 3, 1), strict=True)):
        array = ramp.astype(byte_order + code, order=order)
        with open(folder / f"ramp-{array.dtype.name}-{number}.npy", "wb") as file:
            np.lib.format.write_array(file, array, version=(version, 0))

np.save(folder / "scalar.npy", np.float32(2.5))
np.save(folder / "empty.npy", np.zeros((0, 4), np.int64))
np.save(folder / "pickled.npy", np.array([{}, None]))
np.save(folder / "complex.npy", np.zeros(3, np.complex64))
np.save(folder / "structured.npy", np.zeros(3, [("x", "f4"), ("y", "i2")]))
np.save(folder / "structured-wide.npy", np.zeros(3, [(f"x{i}", "f4", (2,)) for i in range(20)]))
np.save(folder / "element type.npy", np.array(["text"]))
np.savez(folder / "zip.npz", ramp)
