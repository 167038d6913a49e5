//! The rules as a Rust programmer would write them, rolling each die and recording the same outputs.

use std::hint::black_box;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

type Dice = Xoshiro256PlusPlus;

/// For each output, how often it took each value. A truth is 0 or 1, and a label its position.
pub type Counts = Vec<Vec<u64>>;

/// Runs so many trials.
pub type Baseline = fn(&mut Dice, u64) -> Counts;

/// Each rule's name, file and loop.
pub const RULES: [(&str, &str, Baseline); 12] = [
    ("opposed", "benches/rules/opposed.rule", opposed),
    ("delay", "benches/rules/delay.rule", delay),
    ("revolt", "benches/rules/revolt.rule", revolt),
    ("piracy", "benches/rules/piracy.rule", piracy),
    ("morale", "benches/rules/morale.rule", morale),
    ("risk", "benches/rules/risk.rule", risk),
    ("siege", "benches/rules/siege.rule", siege),
    ("mishap", "benches/rules/mishap.rule", mishap),
    ("hand", "benches/rules/hand.rule", hand),
    ("fight", "tests/rules/outside/as_asked/fight.rule", fight),
    ("symbol_dice", "cookbook/rules/symbol_dice.rule", symbol_dice),
    ("deck", "cookbook/rules/deck.rule", deck),
];

#[inline]
fn d(dice: &mut Dice, sides: i32) -> i32 {
    dice.random_range(1..=sides)
}

fn opposed(dice: &mut Dice, trials: u64) -> Counts {
    let (rome_bonus, enemy_bonus) = black_box((2, 1));
    let mut results = [0; 5];
    for _ in 0..trials {
        let (rome, enemy) = (d(dice, 6) + rome_bonus, d(dice, 6) + enemy_bonus);
        let result = if rome == enemy {
            0
        } else if rome > enemy {
            if rome >= 2 * enemy { 1 } else { 2 }
        } else if enemy >= 2 * rome {
            3
        } else {
            4
        };
        results[result] += 1;
    }
    vec![results.into()]
}

fn delay(dice: &mut Dice, trials: u64) -> Counts {
    let rome_bonus = black_box(2);
    let (mut delays, mut turns_late) = ([0; 2], [0; 32]);
    for _ in 0..trials {
        let (rome, enemy) = (d(dice, 6) + rome_bonus, d(dice, 6));
        let (winner, loser) = (rome.max(enemy), rome.min(enemy));
        let delayed = winner > loser && winner >= 2 * loser && d(dice, 6) + winner - 2 * loser >= 6;
        delays[usize::from(delayed)] += 1;
        if delayed {
            turns_late[(d(dice, 10) + winner - loser) as usize] += 1;
        }
    }
    vec![delays.into(), turns_late.into()]
}

fn revolt(dice: &mut Dice, trials: u64) -> Counts {
    let modifier = black_box(1);
    let (mut revolts, mut all_tries, mut strengths) = ([0; 2], [0; 16], [0; 7]);
    for _ in 0..trials {
        let (mut tries, mut revolt) = (0, false);
        while !revolt && 6 + modifier - tries >= 5 {
            revolt = d(dice, 6) + modifier - tries >= 5;
            tries += 1;
        }
        revolts[usize::from(revolt)] += 1;
        all_tries[tries as usize] += 1;
        if revolt {
            strengths[(d(dice, 6) + modifier).clamp(2, 6) as usize] += 1;
        }
    }
    vec![revolts.into(), all_tries.into(), strengths.into()]
}

fn piracy(dice: &mut Dice, trials: u64) -> Counts {
    let months = black_box(120);
    let mut gains = vec![0; months + 1];
    for _ in 0..trials {
        let mut gain = 0;
        for _ in 0..months {
            if d(dice, 6) <= 2 && d(dice, 6) <= 2 {
                gain += 1;
            }
        }
        gains[gain] += 1;
    }
    vec![gains]
}

fn morale(dice: &mut Dice, trials: u64) -> Counts {
    // In tenths.
    const CHANGE: [[i32; 10]; 3] = [
        [-1, 0, 0, 1, 1, 1, 1, 1, 2, 3],
        [-1, 0, 0, 0, 1, 1, 1, 1, 1, 1],
        [-1, 0, 0, 0, 0, 1, 1, 1, 1, 1],
    ];
    let mut all_checks = vec![0; 1024];
    for _ in 0..trials {
        let (mut morale, mut checks) = (10, 0);
        while morale < 40 {
            morale =
                (morale + CHANGE[(morale / 10 - 1) as usize][(d(dice, 10) - 1) as usize]).max(10);
            checks += 1;
        }
        all_checks[checks] += 1;
    }
    vec![all_checks]
}

fn risk(dice: &mut Dice, trials: u64) -> Counts {
    let (attackers, defenders): (usize, usize) = black_box((10, 10));
    let mut wins = [0; 2];
    for _ in 0..trials {
        let (mut attacking, mut defending) = (attackers, defenders);
        while attacking > 0 && defending > 0 {
            let (mut attack, mut defence) = ([0; 3], [0; 2]);
            let (attack, defence) =
                (&mut attack[..attacking.min(3)], &mut defence[..defending.min(2)]);
            for pool in [&mut *attack, &mut *defence] {
                pool.fill_with(|| d(dice, 6));
                pool.sort_unstable_by(|a, b| b.cmp(a));
            }
            for (attack, defence) in attack.iter().zip(&*defence) {
                if attack > defence { defending -= 1 } else { attacking -= 1 }
            }
        }
        wins[usize::from(defending == 0)] += 1;
    }
    vec![wins.into()]
}

fn siege(dice: &mut Dice, trials: u64) -> Counts {
    let relief = black_box(2);
    let (mut long_sieges, mut costly) = ([0; 2], [0; 2]);
    for _ in 0..trials {
        let (mut weeks, mut supplies) = (0, 0);
        while d(dice, 100) > relief {
            weeks += 1;
            supplies += d(dice, 4);
        }
        long_sieges[usize::from(weeks > 52)] += 1;
        costly[usize::from(supplies > 100)] += 1;
    }
    vec![long_sieges.into(), costly.into()]
}

fn mishap(dice: &mut Dice, trials: u64) -> Counts {
    let crew = black_box(12);
    let (mut all_losses, mut hits) = (vec![0; crew + 1], [0; 2]);
    for _ in 0..trials {
        let mut losses = 0;
        if d(dice, 1000) == 1 {
            for _ in 0..crew {
                let (a, b, c) = (d(dice, 6), d(dice, 6), d(dice, 6));
                losses += usize::from(a + b + c - a.min(b).min(c) < 9);
            }
        }
        all_losses[losses] += 1;
        hits[usize::from(d(dice, 6) >= 4)] += 1;
    }
    vec![all_losses, hits.into()]
}

/// Deals from a deck in which `true` is a land. A shuffled deck need not be put back in order.
fn lands_among(dice: &mut Dice, deck: &mut [bool], cards: usize) -> usize {
    deck.partial_shuffle(dice, cards).0.iter().filter(|is_land| **is_land).count()
}

fn hand(dice: &mut Dice, trials: u64) -> Counts {
    let mut deck: [bool; 60] = std::array::from_fn(|card| card < 24);
    let mut lands = [0; 11];
    for _ in 0..trials {
        lands[lands_among(dice, &mut deck, 10)] += 1;
    }
    vec![lands.into()]
}

#[derive(Clone, Copy)]
struct Unit {
    moves: i32,
    attack_dice: i32,
    armour: i32,
    wounds: i32,
    cost: i32,
}

fn fight(dice: &mut Dice, trials: u64) -> Counts {
    const SPEARMAN: Unit = Unit { moves: 4, attack_dice: 2, armour: 1, wounds: 2, cost: 10 };
    let (units, points, tokens, spend_at) = black_box(([SPEARMAN; 2], 60, 1, [2; 2]));
    let attack = |dice: &mut Dice, count: i32| {
        (0..count).map(|_| d(dice, 6)).fold((0, 0), |(hits, crits), face| {
            (hits + i32::from(face <= 2), crits + i32::from(face == 3))
        })
    };
    let at_start = units.map(|unit| points / unit.cost * unit.wounds);
    let (mut results, mut all_rounds) = ([0; 3], vec![0; 1024]);
    for _ in 0..trials {
        let (mut wounds, mut tokens, mut rounds) = (at_start, [tokens; 2], 0);
        while wounds[0] > 0 && wounds[1] > 0 {
            rounds += 1;
            let mut damage = [0; 2];
            for (side, enemy) in [(0, 1), (1, 0)] {
                let unit = units[side];
                let rolled = (wounds[side] + unit.wounds - 1) / unit.wounds * unit.attack_dice;
                let (mut hits, mut crits) = attack(dice, rolled);
                let missed = rolled - hits - crits;
                if tokens[side] > 0 && missed >= spend_at[side] {
                    tokens[side] -= 1;
                    let again = attack(dice, missed);
                    (hits, crits) = (hits + again.0, crits + again.1);
                }
                let shields = (0..2 * units[enemy].armour).filter(|_| d(dice, 6) == 4).count();
                if rounds > 1 || unit.moves >= units[enemy].moves {
                    damage[enemy] = 2 * crits + (hits - shields as i32).max(0);
                }
            }
            wounds = [0, 1].map(|side| (wounds[side] - damage[side]).max(0));
        }
        results[if wounds[0] > 0 { 0 } else { 1 + usize::from(wounds[1] > 0) }] += 1;
        all_rounds[rounds] += 1;
    }
    vec![results.into(), all_rounds]
}

fn symbol_dice(dice: &mut Dice, trials: u64) -> Counts {
    const HITS_AND_SURGES: [(u32, u32); 6] = [(0, 0), (0, 1), (1, 0), (1, 0), (1, 1), (2, 0)];
    const SHIELDS: [u32; 6] = [0, 0, 0, 1, 1, 2];
    let (attack_dice, defence_dice, surge_cost) = black_box((3, 2, 2));
    let mut damage = [0; 32];
    for _ in 0..trials {
        let (mut hits, mut surges) = (0, 0);
        for _ in 0..attack_dice {
            let face = HITS_AND_SURGES[d(dice, 6) as usize - 1];
            (hits, surges) = (hits + face.0, surges + face.1);
        }
        let shields: u32 = (0..defence_dice).map(|_| SHIELDS[d(dice, 6) as usize - 1]).sum();
        damage[(hits.saturating_sub(shields) + surges / surge_cost) as usize] += 1;
    }
    vec![damage.into()]
}

fn deck(dice: &mut Dice, trials: u64) -> Counts {
    let (hand_size, mulligans, keepable) = black_box((7, 1, 2..=4));
    let mut deck: [bool; 40] = std::array::from_fn(|card| card < 16);
    let (mut good_hands, mut cards_kept, mut all_lands) = ([0; 2], [0; 10], [0; 10]);
    for _ in 0..trials {
        let (mut cards, mut lands) = (hand_size, lands_among(dice, &mut deck, hand_size));
        for _ in 0..mulligans {
            if keepable.contains(&lands) {
                break;
            }
            cards -= 1;
            lands = lands_among(dice, &mut deck, cards);
        }
        good_hands[usize::from(keepable.contains(&lands))] += 1;
        cards_kept[cards] += 1;
        all_lands[lands] += 1;
    }
    vec![good_hands.into(), cards_kept.into(), all_lands.into()]
}
