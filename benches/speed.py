"""Prints the kernel's tables of docs/performance.md: `python benches/speed.py`.

It runs the criterion benchmarks, the NumPy and Numba versions and whole sweeps, one after
another, so that every ratio is of one run on one machine. Nothing else should be running.
"""

import csv
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from statistics import geometric_mean

import by_numba
import by_numpy
from by_numpy import BATCH, Array
from program import ROOT, binary, print_table, rule, target_folder

Batch = Callable[[], list[Array]]
SETS = ["avx512", "avx2", "baseline"]
RULES = [*by_numpy.RULES, "siege", "mishap", "hand", "fight", "symbol_dice", "deck"]
CLIFFS = {
    "A loop of uneven length, against an even one": ("siege", "siege_even"),
    "A costly branch taken once in 1,000, against a plain one": ("mishap", "mishap_plain"),
    "A sorted pool that is only counted, against nested counts": ("counts_sorted", "counts_nested"),
}


def run_criterion() -> dict[str, float]:
    """Elements a second in each benchmark's fastest sample, which other work has slowed least."""
    command = "cargo bench -q -p oddsmith --no-default-features --features internals --bench kernel"
    started = time.time()
    subprocess.run(command.split(), cwd=ROOT, check=True, stdout=sys.stderr)
    rates = {}
    for path in (target_folder() / "criterion").glob("**/new/benchmark.json"):
        if path.stat().st_mtime >= started:
            about = json.loads(path.read_text())
            sample = json.loads(path.with_name("sample.json").read_text())
            runs = zip(sample["times"], sample["iters"], strict=True)
            nanoseconds = min(total / count for total, count in runs)
            rates[about["full_id"]] = about["throughput"]["Elements"] / nanoseconds * 1e9
    return rates


def check_odds(name: str, batch: Batch) -> None:
    """Holds a Python version to the exact odds, within five deviations."""
    command = [binary(), "sweep", rule(name), "--method=exact", "--format=csv"]
    table = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    rows = list(csv.DictReader(table.splitlines()))
    for output, counts in zip(dict.fromkeys(row["output"] for row in rows), batch(), strict=True):
        for position, row in enumerate(row for row in rows if row["output"] == output):
            index = int(row["value"]) if row["value"].isdigit() else position
            count = counts[index] if index < len(counts) else 0
            expected = float(row["exact"]) * counts.sum()
            if abs(count - expected) > 5 * math.sqrt(expected) + 3:
                sys.exit(
                    f"{name}: {output} = {row['value']} came {count} times, not {expected:.0f}"
                )


def python_rate(name: str, batch: Batch) -> float:
    """Trials a second in the fastest batch of a second's worth."""
    check_odds(name, batch)
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        batch()
        times.append(time.perf_counter() - start)
    return BATCH / min(times)


def print_rules(rates: dict[str, float], sets: list[str]) -> None:
    rows = [["Rule", "Kernel", "By hand", *(f"× by hand, {name}" for name in sets)]]
    all_ratios = []
    for name in RULES:
        kernel, by_hand = rates[f"{name}/{sets[0]}"], rates[f"{name}/by_hand"]
        ratios = [rates[f"{name}/{each}"] / by_hand for each in sets]
        millions = [f"{rate / 1e6:,.1f}" for rate in (kernel, by_hand)]
        rows.append([name, *millions, *(f"{ratio:.1f}" for ratio in ratios)])
        all_ratios.append(ratios)
    for label, summary in (("Worst", min), ("Geometric mean", geometric_mean)):
        columns = zip(*all_ratios, strict=True)
        rows.append([label, "", "", *(f"{summary(column):.1f}" for column in columns)])
    print_table(rows)


def print_python(rates: dict[str, float], best: str) -> None:
    rows = [["Rule", "NumPy", "Numba", "Kernel × the better"]]
    for name in by_numpy.RULES:
        python = [python_rate(name, versions.RULES[name]) for versions in (by_numpy, by_numba)]
        ratio = rates[f"{name}/{best}"] / max(python)
        rows.append([name, *(f"{rate / 1e6:,.1f}" for rate in python), f"{ratio:.1f}"])
    print_table(rows)


def print_cliffs(rates: dict[str, float]) -> None:
    rows = [["Rule against its twin", "Time"]]
    for label, (name, twin) in CLIFFS.items():
        rows.append([label, f"{rates[f'cliffs/{twin}'] / rates[f'cliffs/{name}']:.2f} times"])
    print_table(rows)


def print_steps(rates: dict[str, float], sets: list[str]) -> None:
    rows = [["Billion dice a second", *sets]]
    for step in ("generator", "d6", "d20", "tally"):
        rows.append([step, *(f"{rates[f'steps/{step}/{name}'] / 1e9:.1f}" for name in sets)])
    for label, dice in (("opposed", 2), ("piracy", 240)):
        shares = (
            dice * rates[f"{label}/{name}"] / rates[f"steps/generator/{name}"] for name in sets
        )
        rows.append(
            [f"{label}, as a share of the generator", *(f"{share:.0%}" for share in shares)]
        )
    print_table(rows)
    times = sorted(1e6 / rates[f"steps/plan/{name}"] for name in RULES)
    print(f"Planning a cell takes {times[0]:.0f} to {times[-1]:.0f} µs.\n")


def sweep(settings: list[str], trials: str) -> tuple[float, float]:
    """Seconds and peak megabytes of the best of three sweeps of `opposed.rule` to a CSV file.

    The settings may name a folder instead.
    """
    command = [binary(), "sweep", rule("opposed"), *settings, f"--trials={trials}"]
    runs = []
    for _ in range(3):
        with tempfile.TemporaryFile() as table:
            start = time.perf_counter()
            # A child's peak memory starts from its parent's, so the small GNU `time` stands between.
            timed = ["time", "--format=%M", *command, "--threads=1"]
            timed += [] if "--out" in settings else ["--format=csv"]
            environment = os.environ | {"POLARS_MAX_THREADS": "1"}
            ran = subprocess.run(
                timed, stdout=table, stderr=subprocess.PIPE, env=environment, check=True
            )
            runs.append((time.perf_counter() - start, int(ran.stderr.split()[-1]) / 1000))
    return min(runs)


def print_scaling(rates: dict[str, float]) -> None:
    one, longer = sweep([], "1e9"), sweep([], "1e10")
    many = sweep(["rome_bonus=0..99", "enemy_bonus=1..1000"], "1e4")
    fewer = sweep(["rome_bonus=0..99", "enemy_bonus=1..100"], "1e4")
    # Far apart, the bonuses decide the result without dice. In hundredths they never do.
    close = sweep(["rome_bonus=0..3.99:0.01", "enemy_bonus=0..2.49:0.01"], "1e4")
    most = ["rome_bonus=0..9.99:0.01", "enemy_bonus=0..4.99:0.01"]
    with tempfile.TemporaryDirectory() as folder:
        printed, stored = sweep(most, "1e3"), sweep([*most, "--out", folder], "1e3")
    rows = [["Measure", "Found"]]
    for shape in ("one_cell", "many_cells"):
        gain = rates[f"scaling/{shape}/2"] / rates[f"scaling/{shape}/1"]
        rows.append([f"Two threads against one, {shape.replace('_', ' ')}", f"{gain:.2f} times"])
    rows += [
        [
            "100,000 cells of 10,000 trials against one of a billion",
            f"{many[0] / one[0]:.1f} times",
        ],
        ["The same, with bonuses in hundredths", f"{close[0] / one[0]:.1f} times"],
        ["Ten times the trials", f"{longer[0] / one[0]:.1f} times"],
        ["Ten times the cells", f"{many[0] / fewer[0]:.1f} times"],
        ["Peak memory, 1 and 10 billion trials", f"{one[1]:.0f} and {longer[1]:.0f} MB"],
        ["Peak memory, 500,000 cells as CSV", f"{printed[1]:.0f} MB"],
        ["The same into a folder, with Parquet, chart and report", f"{stored[1]:.0f} MB"],
    ]
    print_table(rows)


def main() -> None:
    binary()
    rates = run_criterion()
    sets = [name for name in SETS if f"opposed/{name}" in rates]
    print_rules(rates, sets)
    print_python(rates, sets[0])
    print_cliffs(rates)
    print_steps(rates, sets)
    print_scaling(rates)


if __name__ == "__main__":
    main()
