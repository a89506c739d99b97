#!/usr/bin/env python3
"""Total the best dice of a pool exactly with icepool, and print one JSON line.

    icepool_peer.py keep_highest COUNT SIDES KEPT     100 20 50 is 100d20kh50

The answer has the chance of each total, in rising order. cpu_s is the process CPU time of counting
the ways and reducing the fractions.
"""

from __future__ import annotations

import json
import sys
import time

import icepool


def main() -> None:
    workload, *size = sys.argv[1:]
    count, sides, kept = map(int, size)
    began = time.process_time()
    answer = icepool.d(sides).highest(count, kept).probabilities()
    cpu_s = time.process_time() - began
    fractions = [f"{p.numerator}/{p.denominator}" for p in answer]
    print(json.dumps({"workload": workload, "size": " ".join(size), "cpu_s": round(cpu_s, 6), "answer": fractions}))


if __name__ == "__main__":
    main()
