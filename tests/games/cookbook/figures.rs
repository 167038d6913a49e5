//! A figure is any number on a page that has a decimal point or a percent sign. Each test of figures
//! works them out in Rust, in the page's order, and holds both the page and the program to them.

use std::collections::HashMap;

use super::{Page, borrowed};
use crate::common::{Sandbox, number};

#[track_caller]
fn assert_figures(name: &str, expected: &[f64]) {
    let page = Page::of(name);
    let stated = page.figures();
    assert_eq!(stated.len(), expected.len(), "{stated:?}");
    for (stated, value) in stated.into_iter().zip(expected) {
        let percentage = format!("{:.2}%", value * 100.0);
        assert_eq!(stated, if stated.ends_with('%') { percentage } else { format!("{value:.2}") });
    }

    let sweeps = page.commands().into_iter().filter(|command| command[0] == "sweep");
    let rows = sweeps.flat_map(|command| {
        Sandbox::new().ok(&[borrowed(&command), vec!["--format", "csv"]].concat()).rows()
    });
    let printed: Vec<f64> = rows.map(|row| number(&row, "exact")).collect();
    assert_eq!(printed.len(), expected.len());
    for (printed, value) in printed.into_iter().zip(expected) {
        assert!((printed - value).abs() < 1e-9, "the program gives {printed}, not {value}");
    }
}

/// Every way that the dice can fall, each highest first. They are equally likely.
fn throws(dice: usize, sides: usize) -> Vec<Vec<usize>> {
    let throw = |index: usize| {
        let mut faces: Vec<usize> =
            (0..dice).map(|die| index / sides.pow(die as u32) % sides + 1).collect();
        faces.sort_by(|a, b| b.cmp(a));
        faces
    };
    (0..sides.pow(dice as u32)).map(throw).collect()
}

fn average(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn choose(n: usize, k: usize) -> f64 {
    (0..k).map(|i| (n as f64 - i as f64) / (i + 1) as f64).product()
}

fn binomial(tries: usize, chance: f64, successes: usize) -> f64 {
    let failures = tries - successes;
    choose(tries, successes) * chance.powi(successes as i32) * (1.0 - chance).powi(failures as i32)
}

#[test]
fn the_attack_sequences_figures() {
    let mut figures = Vec::new();
    // Strength 4 against toughness 3, 4, 5 and 8.
    for to_wound in [3, 4, 5, 6] {
        for lethal_sixes in [false, true] {
            let gets_through = |roll: i32| {
                let [hit, wound, save] = [roll % 6 + 1, roll / 6 % 6 + 1, roll / 36 + 1];
                hit >= 3 && (wound >= to_wound || lethal_sixes && hit == 6) && save < 4
            };
            figures.push(10.0 * average((0..216).map(gets_through)));
        }
    }
    assert_figures("attack_sequence", &figures);
}

#[test]
fn the_symbol_dices_figures() {
    let [hits, surges, shields] = [[0, 0, 1, 1, 1, 2], [0, 1, 0, 0, 1, 0], [0, 0, 0, 1, 1, 2]];
    let shown = |symbol: [i32; 6], throw: &[usize]| -> i32 {
        throw.iter().map(|face| symbol[face - 1]).sum()
    };
    let mut figures = Vec::new();
    for attacks in (2..=4).map(|dice| throws(dice, 6)) {
        for defences in (1..=3).map(|dice| throws(dice, 6)) {
            figures.push(average(attacks.iter().map(|attack| {
                average(defences.iter().map(|defence| {
                    (shown(hits, attack) - shown(shields, defence)).max(0)
                        + shown(surges, attack) / 2
                }))
            })));
        }
    }
    assert_figures("symbol_dice", &figures);
}

#[test]
fn the_success_pools_figures() {
    // A die gives exactly one success with an 8 or 9, or with a 10 and then a failure.
    let (none, one): (f64, f64) = (0.7, 0.2 + 0.1 * 0.7);
    let figures = (1..=5).flat_map(|dice| {
        let too_few = none.powi(dice) + f64::from(dice) * one * none.powi(dice - 1);
        let glitches =
            |pool: Vec<usize>| 2 * pool.iter().filter(|face| **face == 1).count() >= pool.len();
        [1.0 - too_few, average(throws(dice as usize, 10).into_iter().map(glitches))]
    });
    assert_figures("success_pool", &figures.collect::<Vec<_>>());
}

#[test]
fn the_matching_sets_figures() {
    // The choices of faces, times the orders of the five dice.
    let ways = [
        4 * 120,     // five faces that lack a 2, 3, 4 or 5
        6 * 10 * 60, // a pair
        15 * 4 * 30, // two pairs
        6 * 10 * 20, // a triple
        2 * 120,     // a straight
        6 * 5 * 10,  // a full house
        6 * 5 * 5 + 6,
    ];
    assert_eq!(ways.iter().sum::<i32>(), 7776);
    assert_figures("matching_sets", &ways.map(|ways| f64::from(ways) / 7776.0));
}

#[test]
fn the_ability_scores_figures() {
    let scores = [(3, 0), (4, 0), (2, 6)].map(|(dice, bonus)| {
        let score = |throw: &Vec<usize>| (throw.iter().take(3).sum::<usize>() + bonus) as f64;
        throws(dice, 6).iter().map(score).collect::<Vec<_>>()
    });
    let totals = scores.iter().map(|scores| 6.0 * average(scores.iter().copied()));
    let eighteens = (scores.iter())
        .map(|scores| 1.0 - average(scores.iter().map(|score| *score < 18.0)).powi(6));
    assert_figures("ability_scores", &totals.chain(eighteens).collect::<Vec<_>>());
}

#[test]
fn the_decks_figures() {
    let bad = |cards: usize| {
        let good = (2..=4).map(|lands| choose(16, lands) * choose(24, cards - lands));
        1.0 - good.sum::<f64>() / choose(40, cards)
    };
    let (mut all_bad, mut kept, mut figures) = (1.0, 7.0, Vec::new());
    for cards in [7, 6, 5, 4] {
        all_bad *= bad(cards);
        figures.extend([1.0 - all_bad, kept]);
        kept -= all_bad;
    }
    assert_figures("deck", &figures);
}

#[test]
fn the_modifier_decks_figures() {
    // A card is the damage that it makes of 3. Only the miss makes 0, and only the double 6.
    fn play(deck: &[i32], all: &[i32], attacks: u32) -> [f64; 2] {
        if attacks == 0 {
            return [0.0; 2];
        }
        let draws: Vec<[f64; 2]> = (0..deck.len())
            .map(|at| {
                let (card, rest) = (deck[at], [&deck[..at], &deck[at + 1..]].concat());
                let next = if card == 0 || card == 6 { all } else { &rest };
                let [damage, miss] = play(next, all, attacks - 1);
                [damage + f64::from(card), if card == 0 { 1.0 } else { miss }]
            })
            .collect();
        [0, 1].map(|figure| average(draws.iter().map(|draw| draw[figure])))
    }
    let figures = [0, 2, 4].map(|removed| {
        let deck = [vec![0, 6, 1, 5], vec![2; 4 - removed], vec![3; 6], vec![4; 4]].concat();
        play(&deck, &deck, 4)
    });
    assert_figures("modifier_deck", figures.as_flattened());
}

#[test]
fn the_bags_figures() {
    // The bag is the number of tokens of each worth. A skull is worth 0.
    fn play(bag: [u32; 5], gold: usize, stop_at: usize) -> [f64; 2] {
        if bag[0] == 2 {
            return [0.0, 1.0];
        }
        if gold >= stop_at {
            return [gold as f64, 0.0];
        }
        let mut figures = [0.0; 2];
        for worth in (0..5).filter(|worth| bag[*worth] > 0) {
            let chance = f64::from(bag[worth]) / f64::from(bag.iter().sum::<u32>());
            let mut rest = bag;
            rest[worth] -= 1;
            let [kept, bust] = play(rest, gold + worth, stop_at);
            figures = [figures[0] + chance * kept, figures[1] + chance * bust];
        }
        figures
    }
    let figures = [4, 5, 6, 7, 8].map(|stop_at| play([4, 6, 3, 0, 1], 0, stop_at));
    assert_figures("bag", figures.as_flattened());
}

#[test]
fn pushing_your_lucks_figures() {
    // `rolls_on` gives the chance of rolling again, from the pot and what each way is worth.
    let wins = |rolls_on: fn(usize, f64, f64) -> f64| {
        let mut later = [0.0; 50];
        for _ in 0..4 {
            later = std::array::from_fn(|banked| {
                let mut by_pot = [1.0; 56];
                for pot in (0..50 - banked).rev() {
                    let roll =
                        (later[banked] + by_pot[pot + 2..=pot + 6].iter().sum::<f64>()) / 6.0;
                    let (stop, share) =
                        (later[banked + pot], rolls_on(pot, roll, later[banked + pot]));
                    by_pot[pot] = share * roll + (1.0 - share) * stop;
                }
                by_pot[0]
            });
        }
        later[0]
    };
    let figures = [
        wins(|_, roll, stop| f64::from(roll >= stop)),
        wins(|pot, _, _| f64::from(pot < 20)),
        wins(|_, _, _| 0.5),
    ];
    assert_figures("push_your_luck", &figures);
}

#[test]
fn the_reroll_tokens_figures() {
    fn damage(attacks: usize, tokens: usize, is_best: bool) -> f64 {
        let after = |die: u8| {
            let kept = f64::from(die) + damage(attacks - 1, tokens, is_best);
            let Some(fewer) = tokens.checked_sub(1) else { return kept };
            let spent = 3.5 + damage(attacks - 1, fewer, is_best);
            if (is_best && spent > kept) || (!is_best && die <= 3) { spent } else { kept }
        };
        if attacks == 0 { 0.0 } else { average((1..=6).map(after)) }
    }
    let figures = [0, 1, 2].map(|tokens| [true, false].map(|is_best| damage(4, tokens, is_best)));
    assert_figures("reroll_token", figures.as_flattened());
}

#[test]
fn the_risk_battles_figures() {
    let [open, fortified] = [0, 1].map(|fort| {
        // The attacker's chance, by attackers and defenders.
        let mut wins = [[0.0; 6]; 11];
        for attackers in 1..=10 {
            wins[attackers][0] = 1.0;
            for defenders in 1..=5 {
                let (attacks, defences) =
                    (throws(attackers.min(3), 6), throws(defenders.min(2), 6));
                wins[attackers][defenders] = average(attacks.iter().map(|attack| {
                    average(defences.iter().map(|defence| {
                        let pairs = attack.iter().zip(defence);
                        let won = pairs.clone().filter(|(a, d)| **a > **d + fort).count();
                        wins[attackers - (pairs.len() - won)][defenders - won]
                    }))
                }));
            }
        }
        wins
    });
    let figures = [3, 5, 7, 10].map(|attackers| [open[attackers][5], fortified[attackers][5]]);
    assert_figures("risk_battle", figures.as_flattened());
}

#[test]
fn the_skirmishs_figures() {
    struct Unit {
        figures: usize,
        dice: usize,
        hits: f64,
        fails_save: f64,
        wounds: usize,
    }
    /// The chance of each number of wounds.
    fn blows(attacker: &Unit, wounds_left: usize, defender: &Unit) -> Vec<f64> {
        let dice = wounds_left.div_ceil(attacker.wounds) * attacker.dice;
        (0..=dice).map(|dealt| binomial(dice, attacker.hits * defender.fails_save, dealt)).collect()
    }
    fn fight(us: &Unit, them: &Unit) -> [f64; 3] {
        let start = (us.figures * us.wounds, them.figures * them.wounds);
        let mut ends = HashMap::new();
        for (ours, theirs) in (0..=start.0).flat_map(|a| (0..=start.1).map(move |b| (a, b))) {
            let mut end = [theirs < ours, theirs == ours, theirs > ours].map(f64::from);
            if ours > 0 && theirs > 0 {
                let (dealt, taken) = (blows(us, ours, them), blows(them, theirs, us));
                // A round without a wound changes nothing, so it is left out.
                let some_wound = 1.0 - dealt[0] * taken[0];
                let rounds = (0..dealt.len()).flat_map(|d| (0..taken.len()).map(move |t| (d, t)));
                end = [0, 1, 2].map(|result| {
                    let weighted = rounds.clone().skip(1).map(|(d, t)| {
                        let next: [f64; 3] =
                            ends[&(ours.saturating_sub(t), theirs.saturating_sub(d))];
                        dealt[d] * taken[t] * next[result]
                    });
                    weighted.sum::<f64>() / some_wound
                });
            }
            ends.insert((ours, theirs), end);
        }
        ends[&start]
    }
    // Figures for 60 points, dice, faces that hit, faces that fail to save, and wounds.
    let units =
        [(12, 1, 2, 6, 1), (6, 2, 3, 6, 1), (6, 1, 3, 4, 2), (2, 3, 4, 3, 3), (2, 3, 3, 5, 5)].map(
            |(figures, dice, hits, fails, wounds)| Unit {
                figures,
                dice,
                hits: f64::from(hits) / 6.0,
                fails_save: f64::from(fails) / 6.0,
                wounds,
            },
        );
    let figures = units.each_ref().map(|unit| fight(unit, &units[2]));
    assert_figures("skirmish", figures.as_flattened());
}

#[test]
fn the_armys_figures() {
    // Five spearmen stand before five archers, and face nine spearmen. Each die hits on 4 or more.
    let mut wins = HashMap::new();
    for (ours, theirs) in (0..=15_usize).flat_map(|a| (0..=18_usize).map(move |b| (a, b))) {
        let mut win = f64::from(ours > 0);
        if ours > 0 && theirs > 0 {
            let (spearmen, archers) = (ours.saturating_sub(5).div_ceil(2), ours.min(5));
            let (our_dice, their_dice) = (spearmen + 2 * archers, theirs.div_ceil(2));
            let wounding = if spearmen > 0 { 1.0 / 3.0 } else { 0.5 };
            let chance =
                |d, t| binomial(our_dice, 1.0 / 3.0, d) * binomial(their_dice, wounding, t);
            let rounds = (0..=our_dice).flat_map(|d| (0..=their_dice).map(move |t| (d, t))).skip(1);
            let next = |d, t| -> f64 { wins[&(ours.saturating_sub(t), theirs.saturating_sub(d))] };
            win =
                rounds.map(|(d, t)| chance(d, t) * next(d, t)).sum::<f64>() / (1.0 - chance(0, 0));
        }
        wins.insert((ours, theirs), win);
    }
    assert_figures("army", &[wins[&(15, 18)]]);
}
