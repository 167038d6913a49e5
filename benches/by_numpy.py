"""The six rules in NumPy: narrow arrays that fit the cache, and loops that drop finished trials."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
BATCH = 1 << 16
GENERATOR = np.random.Generator(np.random.SFC64(1))
MORALE_CHANGE = np.array(
    [-1, 0, 0, 1, 1, 1, 1, 1, 2, 3]
    + [-1, 0, 0, 0, 1, 1, 1, 1, 1, 1]
    + [-1, 0, 0, 0, 0, 1, 1, 1, 1, 1],
    dtype=np.int8,
)


def dice(sides: int, count: int) -> Array:
    # Drawing 16 bits is faster than drawing 8, which are rejected more often.
    return GENERATOR.integers(1, sides + 1, count, dtype=np.int16)


def opposed() -> list[Array]:
    rome, enemy = dice(6, BATCH) + 2, dice(6, BATCH) + 1
    ahead, behind = rome > enemy, rome < enemy
    doubling, doubled = ahead & (rome >= 2 * enemy), behind & (enemy >= 2 * rome)
    wins, big_wins, losses, big_losses = map(np.count_nonzero, (ahead, doubling, behind, doubled))
    ties = BATCH - wins - losses
    return [np.array([ties, big_wins, wins - big_wins, big_losses, losses - big_losses])]


def delay() -> list[Array]:
    rome, enemy = dice(6, BATCH) + 2, dice(6, BATCH)
    winner, loser = np.maximum(rome, enemy), np.minimum(rome, enemy)
    excess = winner - 2 * loser
    delayed = np.flatnonzero((winner > loser) & (excess >= 0) & (dice(6, BATCH) + excess >= 6))
    turns_late = dice(10, delayed.size) + (winner - loser)[delayed]
    return [np.array([BATCH - delayed.size, delayed.size]), np.bincount(turns_late)]


def revolt() -> list[Array]:
    modifier, trying, tries = 1, BATCH, [0]
    while 6 + modifier - (len(tries) - 1) >= 5:
        tries.append(int(np.count_nonzero(dice(6, trying) + (modifier - (len(tries) - 1)) >= 5)))
        trying -= tries[-1]
    tries[-1] += trying
    strength = np.clip(dice(6, BATCH - trying) + modifier, 2, 6)
    return [np.array([trying, BATCH - trying]), np.array(tries), np.bincount(strength)]


def piracy() -> list[Array]:
    gain = np.zeros(BATCH, dtype=np.int8)
    for _ in range(120):
        gain += (dice(6, BATCH) <= 2) & (dice(6, BATCH) <= 2)
    return [np.bincount(gain)]


def morale() -> list[Array]:
    tenths: Array = np.full(BATCH, 10, dtype=np.int16)
    finished = [0]
    while tenths.size:
        cell = tenths // 10 * 10 + dice(10, tenths.size) - 11
        tenths = np.maximum(10, tenths + MORALE_CHANGE.take(cell))
        climbing = tenths[tenths < 40]
        finished.append(tenths.size - climbing.size)
        tenths = climbing
    return [np.array(finished)]


def risk() -> list[Array]:
    attacking: Array = np.full(BATCH, 10, dtype=np.int8)
    defending: Array = attacking.copy()
    wins = 0
    while count := attacking.size:
        # A die that is not rolled counts as 0, which sorts last.
        a, b, c = dice(6, count), dice(6, count) * (attacking > 1), dice(6, count) * (attacking > 2)
        x, y = dice(6, count), dice(6, count) * (defending > 1)
        high, low = np.maximum(a, b), np.minimum(a, b)
        first = np.maximum(high, c) > np.maximum(x, y)
        second = np.maximum(low, np.minimum(high, c)) > np.minimum(x, y)
        two_pairs = (attacking > 1) & (defending > 1)
        defending = defending - first - (two_pairs & second)
        attacking = attacking - ~first - (two_pairs & ~second)
        wins += int(np.count_nonzero(defending == 0))
        fighting = (attacking > 0) & (defending > 0)
        if not fighting.all():
            attacking, defending = attacking[fighting], defending[fighting]
    return [np.array([BATCH - wins, wins])]


RULES: dict[str, Callable[[], list[Array]]] = {
    rule.__name__: rule for rule in (opposed, delay, revolt, piracy, morale, risk)
}
