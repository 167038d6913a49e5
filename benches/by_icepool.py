"""The exact solver's problems, as one would write them for icepool.

`python benches/by_icepool.py NAME` prints the seconds that one takes, and its answer in JSON.
"""

import json
import sys
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Any

import icepool
from icepool import Deck, Die, Vector, d6, d10, d12, d20, multiset_function

MORALE_CHANGE = [
    [-1, 0, 0, 1, 1, 1, 1, 1, 2, 3],
    [-1, 0, 0, 0, 1, 1, 1, 1, 1, 1],
    [-1, 0, 0, 0, 0, 1, 1, 1, 1, 1],
]


def sum_of_100d20() -> Any:
    return 100 @ d20


def best_5_of_20d10() -> Any:
    return d10.highest(20, 5)


def largest_set() -> Any:
    return d12.pool(30).largest_count()


def longest_straight() -> Any:
    return d12.pool(20).largest_straight()


def pairs() -> Any:
    return d6.pool(8).sort_pair(">", d6.pool(8)).size()


def neon_city() -> Any:
    def best(face: int, count: int) -> int:
        return 0 if count == 0 else 5 + count if face == 6 else face

    return (d6.pool(11) - d6.pool(11)).highest_outcome_and_count().map(best, star=True)


def snake_draft() -> Any:
    return d6.highest(4, 3).pool(24)[-8]


def genesys() -> Any:
    def symbols(*faces: tuple[int, int]) -> Any:
        return Die([Vector(face) for face in faces])

    ability = symbols((0, 0), (1, 0), (1, 0), (2, 0), (0, 1), (0, 1), (1, 1), (0, 2))
    proficiency = symbols(
        (0, 0), (0, 1), (1, 0), *[(1, 0), (2, 0), (0, 2)] * 2, *[(1, 1)] * 3
    )
    boost = symbols((0, 0), (0, 0), (1, 0), (1, 1), (0, 2), (0, 1))
    difficulty = symbols((0, 0), (1, 0), (2, 0), (0, 2), (1, 1), *[(0, 1)] * 3)
    challenge = symbols((0, 0), (1, 0), *[(1, 0), (2, 0), (0, 1), (1, 1), (0, 2)] * 2)
    setback = symbols((0, 0), (1, 0), (0, 1))
    net = 2 @ ability + 2 @ proficiency + boost - 2 @ difficulty - challenge - setback
    return net.map(lambda s, a: s > 0 and a > 0, star=True).probability(True)


def roll_and_keep() -> Any:
    """Five explosions reach 50 alone, so following no more of them changes nothing."""
    return d10.explode(depth=5).highest(10, 5) >= 50


def lethal_hits() -> Any:
    return (40 @ (d6 == 6)).map(lambda sixes: sixes + sixes @ (d6 >= 5))


def wildcard_deck() -> Any:
    @multiset_function
    def held(hand: Any) -> Any:
        return tuple(hand.keep_outcomes([kind]).size() for kind in "ABCDEW")

    def made(a: int, b: int, c: int, d: int, e: int, w: int) -> bool:
        return (
            a >= 1 and b >= 2 and max(0, 1 - c) + max(0, 2 - d) + max(0, 3 - e) <= w + 1
        )

    deck = Deck({"A": 3, "B": 8, "C": 2, "D": 3, "E": 3, "F": 113, "W": 7})
    return held(deck.deal(35)).map(made, star=True)


def poker() -> Any:
    sets = Deck(range(13), times=4).deal(5).all_counts()
    return sets.map(lambda sizes: 10 * sizes[0] + sizes[1], star=False)


def dealer() -> Any:
    deck = Counter(min(rank, 10) for rank in list(range(1, 14)) * 4)

    @cache
    def ends(hand: tuple[int, ...]) -> Any:
        if sum(hand) >= 17:
            return sum(hand)
        return Die(deck - Counter(hand)).map(
            lambda card: ends(tuple(sorted((*hand, card))))
        )

    return ends(())


@cache
def risk_round(attack: int, defence: int) -> Any:
    """How many of the compared pairs the attacker wins."""
    pools = [d6.pool(dice).highest(min(attack, defence)) for dice in (attack, defence)]
    return pools[0].sort_pair(">", pools[1]).size()


def risk_battle() -> Any:
    """By recursion, which is a hundred times as fast as `map` with `repeat="inf"`."""

    @cache
    def wins(attacking: int, defending: int) -> Any:
        if attacking == 0 or defending == 0:
            return defending == 0
        attack, defence = min(3, attacking), min(2, defending)
        pairs = min(attack, defence)
        fought = risk_round(attack, defence)
        return fought.map(lambda won: wins(attacking - pairs + won, defending - won))

    return wins(30, 30)


def walk() -> Any:
    def step(place: int) -> Any:
        return place + Die([-1, 1]) if 0 < place < 100 else place

    return Die([30]).map(step, repeat="inf") == 100


def morale() -> Any:
    def check(tenths: int) -> Any:
        if tenths >= 40:
            return 40
        return Die(
            [min(40, max(10, tenths + by)) for by in MORALE_CHANGE[tenths // 10 - 1]]
        )

    return Die([10]).mean_time_to_absorb(check)


def intelligence() -> Any:
    def result(rome: int, enemy: int) -> int:
        if rome == enemy:
            return 0
        if rome > enemy:
            return 2 if rome >= 2 * enemy else 1
        return -2 if enemy >= 2 * rome else -1

    cells = [
        icepool.map(result, d6 + (roman_lh + ground), d6 + enemy_lh)
        for roman_lh in range(9)
        for enemy_lh in range(13)
        for ground in (0, 2, -2)
    ]
    return sum(cell.probability(2) for cell in cells)


def main(name: str) -> None:
    start = time.perf_counter()
    answer = globals()[name]()
    seconds = time.perf_counter() - start
    if isinstance(answer, Fraction):
        print(json.dumps([seconds, str(answer)]))
    else:
        chances = {
            str(value).lower(): str(answer.probability(value)) for value in answer
        }
        print(json.dumps([seconds, chances]))


if __name__ == "__main__":
    main(sys.argv[1])
