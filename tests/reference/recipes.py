"""Runs the Python blocks of a page, and checks that each states the same results as the C# block after it."""

import ast
import re
import sys
from pathlib import Path

import numpy as np

pairs = re.findall(r"```python\n(.*?)```\s*```csharp\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
assert pairs, "the page has no recipes"
for python, csharp in pairs:
    claims = re.findall(r"^(\w+) = .*# => (.*)$", python, re.MULTILINE)
    assert claims and [claim for _, claim in claims] == re.findall(r"// => (.*)", csharp), python
    variables = {"np": np}
    exec(python, variables)
    for name, claim in claims:
        found = np.shape(variables[name]) if claim.startswith("shape") else variables[name]
        expected = np.array(ast.literal_eval(claim.removeprefix("shape ")), float)
        np.testing.assert_allclose(np.array(found, float), expected, rtol=0, atol=5e-5, strict=True, err_msg=python)
