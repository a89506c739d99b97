"""Runs a peer's script, and adds its peak memory to its report.

The peak that the system tells a parent starts from the parent's own size.
"""

import contextlib
import io
import json
import runpy
import sys
from pathlib import Path

del sys.argv[0]
with contextlib.redirect_stdout(io.StringIO()) as output:
    runpy.run_path(sys.argv[0], run_name="__main__")
peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
print(json.dumps({**json.loads(output.getvalue().splitlines()[-1]), "peak_kb": peak_kb}))
