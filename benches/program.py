"""Building and running the oddsmith program, for the benchmark scripts."""

import json
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@cache
def target_folder() -> Path:
    command = ["cargo", "metadata", "--format-version=1", "--no-deps"]
    return Path(json.loads(subprocess.check_output(command, cwd=ROOT))["target_directory"])


@cache
def binary() -> str:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return str(target_folder() / "release" / "oddsmith")


def rule(name: str) -> str:
    return str(ROOT / "benches" / "rules" / f"{name}.rule")


def print_table(rows: list[list[str]]) -> None:
    """Prints Markdown. The first row is the heading."""
    for row in [rows[0], ["---"] + ["---:"] * (len(rows[0]) - 1), *rows[1:]]:
        print("| " + " | ".join(row) + " |")
    print()
