//! The six rules as a Rust programmer would write them, rolling each die and recording the same outputs.

use std::hint::black_box;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

type Dice = Xoshiro256PlusPlus;

/// For each output, how often it took each value. A truth is 0 or 1, and a label its position.
pub type Counts = Vec<Vec<u64>>;

/// Runs so many trials.
pub type Baseline = fn(&mut Dice, u64) -> Counts;

/// Each rule's name, text and loop.
pub const RULES: [(&str, &str, Baseline); 6] = [
    ("opposed", include_str!("../rules/opposed.rule"), opposed),
    ("delay", include_str!("../rules/delay.rule"), delay),
    ("revolt", include_str!("../rules/revolt.rule"), revolt),
    ("piracy", include_str!("../rules/piracy.rule"), piracy),
    ("morale", include_str!("../rules/morale.rule"), morale),
    ("risk", include_str!("../rules/risk.rule"), risk),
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
