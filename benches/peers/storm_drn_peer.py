#!/usr/bin/env python3
"""Answer one query on a DRN file exactly with Storm, and print one JSON line.

    storm_drn_peer.py drn FILE reach|reward none|min|max LABEL [REWARD]

The query is the chance of reaching the label, or the mean reward until then. The direction is none
for a chain. cpu_s is the process CPU time of solving, and load_s that of reading the file.
"""

from __future__ import annotations

import argparse
import json
import time
from pathlib import Path

import stormpy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workload", choices=["drn"])
    parser.add_argument("file", type=Path)
    parser.add_argument("kind", choices=["reach", "reward"])
    parser.add_argument("direction", choices=["none", "min", "max"])
    parser.add_argument("label")
    parser.add_argument("reward", nargs="?")
    args = parser.parse_args()
    if (args.kind == "reward") != (args.reward is not None):
        parser.error("name a reward for the kind `reward`, and only for that")
    operator = "P" if args.reward is None else f'R{{"{args.reward}"}}'
    direction = "" if args.direction == "none" else args.direction

    began = time.process_time()
    model = stormpy.build_model_from_drn[stormpy.Rational](args.file)
    query = stormpy.parse_property(f'{operator}{direction}=? [F "{args.label}"]')
    loaded = time.process_time()
    result = stormpy.model_checking(model, query, only_initial_states=True, environment=stormpy.environments.exact())
    value = result.get_value(model.initial_states[0])
    cpu_s = time.process_time() - loaded
    report = {
        "workload": args.workload,
        "size": args.file.stem,
        "states": model.nr_states,
        "load_s": round(loaded - began, 6),
        "cpu_s": round(cpu_s, 6),
        "answer": [str(value)],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
