"""Checks the Python of a page's tables against what their C# gave. Usage: porting.py PAGE RESULTS.npz

The archive has the operands, and each row's result under its line number. PyTorch's column runs where it is installed.
"""

import importlib.util
import re
import sys
from pathlib import Path

import numpy as np

results = dict(np.load(sys.argv[2]))
operands = {name: results.pop(name) for name in ("x", "w", "mask", "i")}
columns = [{"np": np, **operands}]
if importlib.util.find_spec("torch"):
    import torch

    columns.append({"torch": torch, "F": torch.nn.functional} | {k: torch.from_numpy(v) for k, v in operands.items()})

tables = Path(sys.argv[1]).read_text().split("\n| NumPy | PyTorch | Densor |\n|---|---|---|\n")
assert len(results) == sum(len(table.split("\n\n")[0].splitlines()) for table in tables[1:]) > 0, "a row was not run"
lines = Path(sys.argv[1]).read_text().splitlines()
for number, actual in results.items():
    for python, variables in zip(re.findall("`(.+?)`", lines[int(number) - 1]), columns, strict=False):
        expected = np.asarray(eval(python, variables), float)
        np.testing.assert_allclose(actual.astype(float), expected, rtol=1e-5, atol=1e-6, strict=True, err_msg=python)
