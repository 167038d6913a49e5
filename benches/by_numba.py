"""The six rules in Numba: compiled loops, one trial at a time, with no allocation inside."""

from collections.abc import Callable
from functools import partial

import numpy as np
from by_numpy import BATCH, MORALE_CHANGE, Array
from numba import njit


@njit(inline="always")
def die(sides: int) -> int:
    # Scaling a float is Numba's fastest die; its bias is under 1e-15.
    return int(np.random.random() * sides) + 1


@njit
def opposed(rome_bonus: int, enemy_bonus: int) -> list[Array]:
    results = np.zeros(5, np.int64)
    for _ in range(BATCH):
        rome, enemy = die(6) + rome_bonus, die(6) + enemy_bonus
        ahead = (rome > enemy) * (2 - (rome >= 2 * enemy))
        results[ahead + (rome < enemy) * (4 - (enemy >= 2 * rome))] += 1
    return [results]


@njit
def delay(rome_bonus: int) -> list[Array]:
    delays, turns_late = np.zeros(2, np.int64), np.zeros(32, np.int64)
    for _ in range(BATCH):
        rome, enemy = die(6) + rome_bonus, die(6)
        winner, loser = max(rome, enemy), min(rome, enemy)
        delayed = winner > loser and winner >= 2 * loser and die(6) + winner - 2 * loser >= 6
        delays[int(delayed)] += 1
        if delayed:
            turns_late[die(10) + winner - loser] += 1
    return [delays, turns_late]


@njit
def revolt(modifier: int) -> list[Array]:
    revolts, all_tries = np.zeros(2, np.int64), np.zeros(16, np.int64)
    strengths = np.zeros(7, np.int64)
    for _ in range(BATCH):
        tries, risen = 0, False
        while not risen and 6 + modifier - tries >= 5:
            risen = die(6) + modifier - tries >= 5
            tries += 1
        revolts[int(risen)] += 1
        all_tries[tries] += 1
        if risen:
            strengths[min(max(die(6) + modifier, 2), 6)] += 1
    return [revolts, all_tries, strengths]


@njit
def piracy(months: int) -> list[Array]:
    gains = np.zeros(months + 1, np.int64)
    for _ in range(BATCH):
        gain = 0
        for _ in range(months):
            gain += (die(6) <= 2) & (die(6) <= 2)
        gains[gain] += 1
    return [gains]


@njit
def morale(change: Array) -> list[Array]:
    all_checks = np.zeros(1024, np.int64)
    for _ in range(BATCH):
        tenths, checks = 10, 0
        while tenths < 40:
            tenths = max(10, tenths + change[tenths // 10 * 10 + die(10) - 11])
            checks += 1
        all_checks[checks] += 1
    return [all_checks]


@njit
def risk(attackers: int, defenders: int) -> list[Array]:
    wins = np.zeros(2, np.int64)
    for _ in range(BATCH):
        attacking, defending = attackers, defenders
        while attacking > 0 and defending > 0:
            a, b, c = die(6), die(6) if attacking > 1 else 0, die(6) if attacking > 2 else 0
            x, y = die(6), die(6) if defending > 1 else 0
            pairs = min(2, attacking, defending)
            second = pairs == 2 and max(min(a, b), min(max(a, b), c)) > min(x, y)
            won = int(max(a, b, c) > max(x, y)) + int(second)
            attacking, defending = attacking - (pairs - won), defending - won
        wins[int(defending == 0)] += 1
    return [wins]


RULES: dict[str, Callable[[], list[Array]]] = {
    "opposed": partial(opposed, 2, 1),
    "delay": partial(delay, 2),
    "revolt": partial(revolt, 1),
    "piracy": partial(piracy, 120),
    "morale": partial(morale, MORALE_CHANGE),
    "risk": partial(risk, 10, 10),
}
