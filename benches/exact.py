"""Times the exact solver: `python benches/exact.py [EARLIER]`.

Every timing is in a fresh process, since icepool caches, and leaves out start-up on both sides.
Both run on one thread, and must give the same fractions. `EARLIER` is another build of oddsmith,
against which the speed in floats is held.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean

from program import ROOT, binary, print_table, rule

RUNS = 9
CELLS = 10
OUTSIDE = ROOT / "tests" / "rules" / "outside"
# One figure, or the chance of each value.
Answer = Fraction | dict[str, Fraction]


def outside(name: str, *more: str) -> list[str]:
    return ["sweep", str(OUTSIDE / "as_asked" / f"{name}.rule"), *more]


def own(name: str, *more: str) -> list[str]:
    return ["sweep", rule(name), *more]


INTELLIGENCE = [
    "sweep",
    "dba/intelligence",
    "roman_lh=0..8",
    "enemy_lh=0..12",
    "territory=all",
]
RISK = own("risk", "attackers=30", "defenders=30")

# A name, oddsmith's arguments, and the function in `by_icepool.py`.
AGAINST_ICEPOOL = [
    ("`100d20`", ["roll", "100d20"], "sum_of_100d20"),
    ("`20d10kh5`", ["roll", "20d10kh5"], "best_5_of_20d10"),
    ("The largest set of 30d12", ["roll", "max(sets(30d12))"], "largest_set"),
    ("The longest straight of 20d12", ["roll", "straight(20d12)"], "longest_straight"),
    ("8d6 against 8d6, die by die", own("exact/pairs"), "pairs"),
    ("11d6 cancelled by 11d6", outside("neon_city"), "neon_city"),
    (
        "The 8th best of 24 `4d6kh3`",
        outside("snake_draft", "--output=second"),
        "snake_draft",
    ),
    (
        "Nine symbol dice",
        outside("genesys", "--measure=chance(success and advantage > 0)"),
        "genesys",
    ),
    ("`10d10!!kh5 >= 50`", ["roll", "10d10!!kh5 >= 50"], "roll_and_keep"),
    (
        "40 attacks, whose sixes roll again",
        outside("wh_lethal_sustained", "attacks=40"),
        "lethal_hits",
    ),
    ("35 cards of 139", outside("wildcard_deck"), "wildcard_deck"),
    ("Sets among 5 cards of 52", own("exact/poker"), "poker"),
    ("Cards dealt up to 17", own("exact/dealer"), "dealer"),
    ("Risk, 30 against 30", RISK, "risk_battle"),
    ("A walk between 0 and 100", own("exact/walk", "start=30", "far_end=100"), "walk"),
    (
        "Morale, the mean of its checks",
        own("morale", "--measure=mean(checks)"),
        "morale",
    ),
    (
        "Intelligence, 351 cells",
        [*INTELLIGENCE, '--measure=chance(result == "rome_initiative")'],
        "intelligence",
    ),
]

LARGE = [
    ("A walk between 0 and 1,000", own("exact/walk")),
    ("`while d40000 > 1`", own("exact/long_wait")),
    ("Aces among 5 cards of 52", ["roll", "count(draw(5, 1..52) <= 4)"]),
]

IN_FLOATS = [
    ("`100d20`", ["roll", "100d20"]),
    ("`20d10kh5`", ["roll", "20d10kh5"]),
    ("Risk, 30 against 30", RISK),
    ("Morale", own("morale")),
    ("Intelligence, 351 cells", [*INTELLIGENCE, "--output=result"]),
]


def solve(program: str, arguments: list[str]) -> tuple[float, list[dict[str, str]]]:
    """The best time in milliseconds, and the table."""
    command = [program, *arguments, "--method=exact", "--threads=1", "--format=csv"]
    times = []
    for _ in range(RUNS):
        ran = subprocess.run(command, capture_output=True, text=True, check=True)
        number, unit = re.findall(r"solved exactly in ([\d.]+) (m?s)", ran.stderr)[0]
        times.append(float(number) * (1 if unit == "ms" else 1000))
    return min(times), list(csv.DictReader(ran.stdout.splitlines()))


def answer_in(rows: list[dict[str, str]]) -> Answer:
    """A measure is added up over all cells."""
    if "measure" in rows[0]:
        return sum((Fraction(row["fraction"]) for row in rows), Fraction())
    return {row["value"]: Fraction(row["fraction"]) for row in rows}


def by_icepool(name: str) -> tuple[float, Answer]:
    command = [sys.executable, str(ROOT / "benches" / "by_icepool.py"), name]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
    time, answer = 1000 * min(seconds for seconds, _ in runs), runs[0][1]
    if isinstance(answer, str):
        return time, Fraction(answer)
    return time, {value: Fraction(chance) for value, chance in answer.items()}


def in_a_sweep(arguments: list[str]) -> float:
    """The time for each of several equal cells, which leaves out the loading of the solver's code."""
    command, subject, *rest = arguments
    if subject == INTELLIGENCE[1]:
        return solve(binary(), arguments)[0]
    text = (
        f"output total = {subject}" if command == "roll" else Path(subject).read_text()
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "again.rule"
        path.write_text(f"{text}\nparam again = 1\n")
        return (
            solve(binary(), ["sweep", str(path), f"again=1..{CELLS}", *rest])[0] / CELLS
        )


def against_icepool() -> None:
    table = [
        ["Problem", "icepool (ms)", "Alone (ms)", "Ratio", "In a sweep (ms)", "Ratio"]
    ]
    ratios = []
    for name, arguments, function in AGAINST_ICEPOOL:
        alone, rows = solve(binary(), [*arguments, "--fractions=always"])
        swept = in_a_sweep([*arguments, "--fractions=always"])
        theirs, answer = by_icepool(function)
        if answer_in(rows) != answer:
            sys.exit(f"{name}: oddsmith gives {answer_in(rows)}, and icepool {answer}")
        ratios.append((theirs / alone, theirs / swept))
        ours = [
            text
            for time in (alone, swept)
            for text in (f"{time:.2f}", f"{theirs / time:.0f}")
        ]
        table.append([name, f"{theirs:.1f}", *ours])
    alone_mean, swept_mean = (
        f"{geometric_mean(column):.0f}" for column in zip(*ratios, strict=True)
    )
    print_table([*table, ["Geometric mean", "", "", alone_mean, "", swept_mean]])


def whole_rules() -> None:
    table = [["Rule", "As asked (ms)", "Rewritten (ms)"]]
    for path in sorted((OUTSIDE / "as_asked").glob("*.rule")):
        forms = [path, OUTSIDE / "rewritten" / path.name]
        times = [solve(binary(), ["sweep", str(form)])[0] for form in forms]
        table.append([f"`{path.stem}`", *(f"{time:.1f}" for time in times)])
    table.extend(
        [name, f"{solve(binary(), arguments)[0]:.1f}", ""] for name, arguments in LARGE
    )
    print_table(table)


def in_floats(earlier: str) -> None:
    table = [["Problem", "In floats (ms)", "The earlier build (ms)", "Ratio"]]
    for name, arguments in IN_FLOATS:
        sides = [(binary(), [*arguments, "--fractions=never"]), (earlier, arguments)]
        turns = [[solve(*side)[0] for side in sides] for _ in range(RUNS)]
        now, before = (min(times) for times in zip(*turns, strict=True))
        table.append([name, f"{now:.2f}", f"{before:.2f}", f"{before / now:.1f}"])
    print_table(table)


if __name__ == "__main__":
    against_icepool()
    whole_rules()
    for earlier in sys.argv[1:]:
        in_floats(earlier)
