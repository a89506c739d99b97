#!/usr/bin/env python3
"""Solve three-player ruin in plain floats with SciPy's sparse LU, and print one JSON line.

    scipy_peer.py ruin3 A B C

Nothing is proved. cpu_s covers the factoring and one solve, but not building the matrix.
"""

from __future__ import annotations

import json
import sys
import time

import numpy as np
from scipy.sparse import csc_matrix
from scipy.sparse.linalg import splu

MOVES = [(-1, 1), (1, -1), (-1, 0), (1, 0), (0, -1), (0, 1)]


def main() -> None:
    first, second, third = map(int, sys.argv[2:])
    coins = first + second + third
    states = [(a, b) for a in range(1, coins) for b in range(1, coins - a)]
    number = {state: index for index, state in enumerate(states)}
    entries = [(index, index, 6.0) for index in range(len(states))]
    exits = np.zeros((3, len(states)))
    for (a, b), index in number.items():
        for da, db in MOVES:
            if (a + da, b + db) in number:
                entries.append((number[a + da, b + db], index, -1.0))
            else:
                exits[(a + da, b + db, coins - a - da - b - db).index(0), index] += 1
    rows, columns, values = zip(*entries, strict=True)
    matrix = csc_matrix((values, (rows, columns)))
    start = np.zeros(len(states))
    start[number[first, second]] = 1

    began = time.process_time()
    factors = splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    answer = exits @ factors.solve(start)
    cpu_s = time.process_time() - began
    print(json.dumps({"states": len(states), "cpu_s": cpu_s, "answer": [str(chance) for chance in answer]}))


if __name__ == "__main__":
    main()
