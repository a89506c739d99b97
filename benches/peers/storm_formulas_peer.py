#!/usr/bin/env python3
"""Solve a game with a parameter p with Storm's parametric engine (stormpy 2.0) and print one JSON line.

    storm_formulas_peer.py roulette_formula N       gain a coin with chance p: from N div 2, reach N before 0
    storm_formulas_peer.py relay_polynomial N       three teams of N: team 0, which wins a game with chance p
    storm_formulas_peer.py patterns_formula HTT HHT which pattern comes first, if H has chance p
    storm_formulas_peer.py patterns_formula @FILE   the same, one pattern per line

A formula is printed as its two parts' whole coefficients, constant first: 1 / (2 - p) is "1 / 2 -1".
cpu_s is the process CPU time for building and solving, without start-up, imports and printing.
"""

from __future__ import annotations

import argparse
import json
import math
import sys
import time
from fractions import Fraction
from pathlib import Path

import stormpy
from storm_peer import Model, build, pattern_chain
from stormpy import RationalFunction
from stormpy.environments import EquationSolverType

ROULETTE = """dtmc
const double p; const int N = {n};
module roulette
  x : [0..N] init {start};
  [] x>0 & x<N -> p : (x'=x+1) + 1-p : (x'=x-1);
endmodule
label "o0" = x=N;
"""

# `out` is the team sitting out. Play stops once team 0 is gone.
RELAY = """dtmc
const double p; const int N = {n};
module relay
  a : [0..N] init N; b : [0..N] init N; c : [0..N] init N; out : [0..2] init 2;
  [] out=2 & a>0 & b>0 -> p : (b'=b-1) & (out'=c>0 ? 1 : 2) + 1-p : (a'=a-1) & (out'=c>0 ? 0 : 2);
  [] out=1 & a>0 & c>0 -> p : (c'=c-1) & (out'=b>0 ? 2 : 1) + 1-p : (a'=a-1) & (out'=b>0 ? 0 : 1);
  [] out=0 & a>0 & b>0 & c>0 -> 1/2 : (c'=c-1) & (out'=2) + 1/2 : (b'=b-1) & (out'=1);
endmodule
label "o0" = b+c=0;
"""


def describe(workload: str, size: list[str]) -> tuple[str, int]:
    """Return the text of the model and its number of outcomes."""
    if workload == "patterns_formula":
        return pattern_chain(size, ("p", "1-p"), "p"), len(size)
    if len(size) != 1 or (n := int(size[0])) < 2:
        raise ValueError(f"{workload} takes one integer, at least 2")
    return (ROULETTE if workload == "roulette_formula" else RELAY).format(n=n, start=n // 2), 1


def solve(workload: str, model: Model, outcome: int) -> RationalFunction:
    """Use the fastest exact setting measured for this workload."""
    if not model.labeling.contains_label(f"o{outcome}"):
        return RationalFunction(0)
    env = stormpy.environments.exact()
    query = stormpy.parse_property(f'P=? [F "o{outcome}"]').get_raw_formula()
    if workload == "relay_polynomial":
        env.solver().set_linear_equation_solver_type(EquationSolverType.ACYCLIC)
    if workload == "roulette_formula":
        task = stormpy.developer.CheckTask[RationalFunction](query, True)
        result = stormpy.developer.verify_with_sparse_engine(env, model, task, prefer_elimination_checker=True)
    else:
        result = stormpy.model_checking(model, query, only_initial_states=True, environment=env)
    return result.get_value(model.initial_states[0])


def canonical(formula: RationalFunction) -> str:
    """Scale the coefficients to whole numbers without a common factor, the denominator's first one positive."""
    parts = []
    for part in (formula.numerator, formula.denominator):
        if part.is_constant():
            terms = {0: Fraction(str(part.constant_part()))}
        else:
            terms = {term.tdeg: Fraction(str(term.coeff)) for term in part.polynomial()}
        parts.append([terms.get(power, Fraction(0)) for power in range(max(terms) + 1)])
    every = parts[0] + parts[1]
    scale = Fraction(math.lcm(*(c.denominator for c in every)), math.gcd(*(c.numerator for c in every)))
    if next(c for c in parts[1] if c) < 0:
        scale = -scale
    return " / ".join(" ".join(str(c * scale) for c in part) for part in parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workload", choices=["roulette_formula", "relay_polynomial", "patterns_formula"])
    parser.add_argument("size", nargs="+", help="an integer, or H/T patterns, or @FILE")
    args = parser.parse_args()
    sys.set_int_max_str_digits(0)
    try:
        size = Path(args.size[0][1:]).read_text().split() if args.size[0].startswith("@") else args.size
        start = time.process_time()
        text, outcomes = describe(args.workload, size)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    model = build(text, RationalFunction)
    formulas = [solve(args.workload, model, outcome) for outcome in range(outcomes)]
    cpu_s = time.process_time() - start
    report = {
        "workload": args.workload,
        "size": " ".join(args.size),
        "states": model.nr_states,
        "cpu_s": round(cpu_s, 6),
        "answer": [canonical(formula) for formula in formulas],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
