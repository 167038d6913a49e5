"""Times the exact solver against icepool: `python benches/exact.py`.

Every timing is in a fresh process, since icepool caches, and leaves out start-up on both sides.
Both run on one thread, and must give the same answer. Where icepool has two good ways, the
faster counts.
"""

import csv
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import icepool
from program import binary, print_table, rule

RUNS = 5
MORALE_CHANGE = [
    [-1, 0, 0, 1, 1, 1, 1, 1, 2, 3],
    [-1, 0, 0, 0, 1, 1, 1, 1, 1, 1],
    [-1, 0, 0, 0, 0, 1, 1, 1, 1, 1],
]
# After so many checks under 1e-15 is still climbing, which is as far as oddsmith goes.
MORALE_CHECKS = 230


def sum_of_100d20() -> float:
    return float((100 @ icepool.d20).probability(1050))


def best_5_of_20d10() -> float:
    return float(icepool.d10.highest(20, 5).probability(45))


@cache
def risk_round(attack: int, defence: int) -> Any:
    """How many of the compared pairs the attacker wins."""
    pools = [icepool.d6.pool(dice).highest(min(attack, defence)) for dice in (attack, defence)]
    return pools[0].sort_pair(">", pools[1]).size()


def risk_battle() -> float:
    """By recursion, which is a hundred times as fast as `map` with `repeat="inf"`."""

    @cache
    def wins(attacking: int, defending: int) -> Any:
        if attacking == 0 or defending == 0:
            return defending == 0
        attack, defence = min(3, attacking), min(2, defending)
        pairs = min(attack, defence)
        fought = risk_round(attack, defence)
        return fought.map(lambda won: wins(attacking - pairs + won, defending - won))

    return float(wins(30, 30).probability(True))


@cache
def morale_check(tenths: int) -> Any:
    if tenths >= 40:
        return 40
    return icepool.Die([min(40, max(10, tenths + by)) for by in MORALE_CHANGE[tenths // 10 - 1]])


def morale_with_time() -> float:
    ends = icepool.Die([10]).map_and_time(morale_check, star=False, time_limit=MORALE_CHECKS)
    return float(ends.marginals[1].probability(50))


def morale_check_by_check() -> float:
    morale, finished = icepool.Die([10]), [0.0]
    for _ in range(MORALE_CHECKS):
        morale = morale.map(morale_check, star=False)
        finished.append(morale.quantity(40) / morale.denominator())
    return finished[50] - finished[49]


def intelligence_sweep() -> float:
    def result(rome: int, enemy: int) -> int:
        if rome == enemy:
            return 0
        if rome > enemy:
            return 2 if rome >= 2 * enemy else 1
        return -2 if enemy >= 2 * rome else -1

    cells = [
        icepool.map(result, icepool.d6 + (roman_lh + ground), icepool.d6 + enemy_lh)
        for roman_lh in range(9)
        for enemy_lh in range(13)
        for ground in (0, 2, -2)
    ]
    return float(sum(cell.probability(2) for cell in cells))


INTELLIGENCE = "sweep dba/intelligence roman_lh=0..8 enemy_lh=0..12 territory=all --output result"

# A name, oddsmith's arguments, the value whose chances are summed as a check, and icepool's ways.
PROBLEMS: list[tuple[str, list[str], str, list[Callable[[], float]]]] = [
    ("`100d20`", ["roll", "100d20"], "1050", [sum_of_100d20]),
    ("`20d10kh5`", ["roll", "20d10kh5"], "45", [best_5_of_20d10]),
    (
        "`risk.rule`, 30 against 30",
        ["sweep", rule("risk"), "attackers=30", "defenders=30"],
        "true",
        [risk_battle],
    ),
    ("`morale.rule`", ["sweep", rule("morale")], "50", [morale_with_time, morale_check_by_check]),
    ("Intelligence, 351 cells", INTELLIGENCE.split(), "rome_initiative", [intelligence_sweep]),
]


def time_icepool(way: Callable[[], float]) -> tuple[float, float]:
    seconds, answer = subprocess.check_output([sys.executable, __file__, way.__name__]).split()
    return float(seconds), float(answer)


def time_oddsmith(arguments: list[str], value: str) -> tuple[float, float]:
    command = [binary(), *arguments, "--method=exact", "--threads=1", "--format=csv"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    number, unit = re.findall(r"solved exactly in ([\d.]+) (m?s)", ran.stderr)[0]
    rows = csv.DictReader(ran.stdout.splitlines())
    answer = sum(float(row["exact"]) for row in rows if row["value"] == value)
    return float(number) / (1000 if unit == "ms" else 1), answer


def compare() -> None:
    rows = [["Problem", "oddsmith (ms)", "icepool (ms)", "Ratio"]]
    for name, arguments, value, ways in PROBLEMS:
        ours, answer = min(time_oddsmith(arguments, value) for _ in range(RUNS))
        timings = [time_icepool(way) for way in ways for _ in range(RUNS)]
        if any(abs(other - answer) > 1e-11 for _, other in timings):
            sys.exit(f"{name}: oddsmith gives {answer}, and icepool {timings}")
        theirs, _ = min(timings)
        rows.append([name, f"{ours * 1e3:.2f}", f"{theirs * 1e3:.1f}", f"{theirs / ours:.0f}"])
    print_table(rows)


def run_one(name: str) -> None:
    way = next(way for *_, ways in PROBLEMS for way in ways if way.__name__ == name)
    start = time.perf_counter()
    answer = way()
    print(time.perf_counter() - start, answer)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_one(sys.argv[1])
    else:
        compare()
