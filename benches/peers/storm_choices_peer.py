#!/usr/bin/env python3
"""Find the value of best play exactly with Storm (stormpy 2.0) and print one JSON line.

    storm_choices_peer.py solitaire_pig GOAL TURNS   the highest chance to reach the goal in so many turns
    storm_choices_peer.py pig_turns GOAL             the lowest mean number of turns to reach it
    storm_choices_peer.py bold_play N                any stake on red: from N div 3, reach N before 0

The rules are those in tests/common/decisions.rs. cpu_s is the process CPU time for building and solving.
"""

from __future__ import annotations

import argparse
import json
import sys
import time

import stormpy
from storm_peer import build
from stormpy.environments import EquationSolverType

# All wins are one state.
SOLITAIRE_PIG = """mdp
const int G = {goal}; const int T = {turns};
module pig
  bank : [0..G] init 0; pot : [0..G] init 0; used : [0..T] init 0;
  [] bank<G & used<T -> 1/6 : (pot'=0) & (used'=used+1) & (bank'=used+1<T ? bank : 0) + {gains};
  [] bank<G & used+1<T & pot>0 -> (bank'=bank+pot) & (pot'=0) & (used'=used+1);
endmodule
label "goal" = bank=G;
"""

# A turn is counted at its first roll, the only move made with an empty pot.
PIG_TURNS = """mdp
const int G = {goal};
module pig
  bank : [0..G] init 0; pot : [0..G] init 0;
  [] bank<G -> 1/6 : (pot'=0) + {gains};
  [] bank<G & pot>0 -> (bank'=bank+pot) & (pot'=0);
endmodule
label "goal" = bank=G;
rewards bank<G & pot=0 : 1; endrewards
"""

BOLD_PLAY = """mdp
const int N = {n};
module bold
  x : [0..N] init {start};
{stakes}
endmodule
label "goal" = x=N;
"""


def pig_gains(*, limited: bool) -> str:
    """Return the updates for rolling 2 to 6."""
    updates = []
    for face in range(2, 7):
        won = f"bank+pot+{face}>=G"
        update = f"1/6 : (bank'={won} ? G : bank) & (pot'={won} ? 0 : pot+{face})"
        updates.append(update + (f" & (used'={won} ? 0 : used)" if limited else ""))
    return " + ".join(updates)


def describe(workload: str, size: list[int]) -> tuple[str, str]:
    """Return the text of the model and the query's operator."""
    match workload, size:
        case "solitaire_pig", [goal, turns]:
            return SOLITAIRE_PIG.format(goal=goal, turns=turns, gains=pig_gains(limited=True)), "Pmax"
        case "pig_turns", [goal]:
            return PIG_TURNS.format(goal=goal, gains=pig_gains(limited=False)), "Rmin"
        case "bold_play", [n]:
            stake = "  [] x>={0} & x<=N-{0} -> 18/37 : (x'=x+{0}) + 19/37 : (x'=x-{0});"
            stakes = "\n".join(map(stake.format, range(n // 2, 0, -1)))
            return BOLD_PLAY.format(n=n, start=n // 3, stakes=stakes), "Pmax"
    sys.exit(__doc__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workload")
    parser.add_argument("size", nargs="+", type=int)
    args = parser.parse_args()
    start = time.process_time()
    text, operator = describe(args.workload, args.size)
    model = build(text)
    # Policy iteration, component by component, is Storm's fastest exact method on all three.
    env = stormpy.environments.exact()
    if args.workload == "pig_turns":
        env.solver().set_linear_equation_solver_type(EquationSolverType.ELIMINATION)
    query = stormpy.parse_property(f'{operator}=? [F "goal"]')
    result = stormpy.model_checking(model, query, only_initial_states=True, environment=env)
    value = result.get_value(model.initial_states[0])
    print(json.dumps({"states": model.nr_states, "cpu_s": time.process_time() - start, "answer": [str(value)]}))


if __name__ == "__main__":
    main()
