"""Has NumPy write .npy files into a folder, and read back the saved-*.npy there. Usage: npy_files.py FOLDER"""

import io
import sys
import warnings
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
ramp = np.arange(24).reshape(2, 3, 4)
for path in folder.glob("saved-*.npy"):
    expected = ramp.astype(path.stem.removeprefix("saved-"))
    np.testing.assert_array_equal(np.load(path), expected, strict=True)
    same = io.BytesIO()
    np.save(same, expected)
    assert path.read_bytes() == same.getvalue(), f"{path} is not byte for byte what NumPy writes"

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
np.save(folder / "strings.npy", np.array(["text"]))
np.save(folder / "strings-bytes.npy", np.array([b"text"]))
np.save(folder / "dates.npy", np.zeros(3, "M8[ns]"))
np.save(folder / "raw bytes.npy", np.zeros(3, "V3"))
np.savez(folder / "zip.npz", ramp)

# Headers that NumPy reads but does not write, each beside the file that NumPy makes of it.
names = [name for name in (*np.sctypeDict, *np.typecodes["All"]) if name != "a"]
names = [name for name in names if np.dtype(name).kind in "biuf" and np.dtype(name).itemsize <= 8]
names += [order + code for order in ("", "=", "|", "<", ">") for code in ("f4", "u2", "b1", "i1", "d", "h", "?")]
headers = [f"{{'descr': '{name}', 'fortran_order': False, 'shape': (2, 3)}}" for name in names] + [
    "{'descr': '<i4', 'fortran_order': False, 'shape': (2L, 3L), }",
    "{u'descr': u'<i4', u'fortran_order': True, u'shape': (2L, 3L,), }",
    '{"shape":(6,),"fortran_order":False,"descr":"<i4"}',
    " {'descr' : '<i4' ,\r\n\t'fortran_order' : False , # why\n 'shape' : ( 0x2 , +0_0 , ) }  \n",
    "{'descr': '<f8', 'descr': r'>i2', 'fortran_order': False, 'shape': ()}",
]
warnings.simplefilter("ignore")
for number, header in enumerate(headers):
    path = folder / f"odd-{number}.npy"
    path.write_bytes(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + bytes([0, 1, 1] * 16))
    array = np.load(path)
    np.save(folder / f"plain-{number}.npy", array.astype(array.dtype.newbyteorder("<"), order="C"))
