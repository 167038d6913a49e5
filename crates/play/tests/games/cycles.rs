//! Games that can come round again, against plain value iteration and known formulas.

use crate::support::{Random, best, seeds};

/// What an option gains, and where each face of a d4 leads. The place 0 is the end.
type Move = (i64, [usize; 4]);

#[test]
fn random_games_with_cycles_equal_value_iteration() {
    for seed in seeds(150) {
        let mut random = Random::new(seed);
        let count = 2 + random.below(6);
        let mut place = |_| {
            let by_opponent = seed % 2 == 0 && random.below(2) == 0;
            let moves = (0..2 + random.below(2)).map(|_| {
                let next = [0; 3].map(|_| 1 + random.below(count));
                (random.below(7) as i64 - 3, [0, next[0], next[1], next[2]])
            });
            (by_opponent, moves.collect::<Vec<Move>>())
        };
        let places: Vec<(bool, Vec<Move>)> = (0..count).map(&mut place).collect();
        let mut values = vec![0.0; count + 1];
        for _ in 0..200 {
            for (index, (by_opponent, moves)) in places.iter().enumerate() {
                let worths = moves.iter().map(|(gain, next)| {
                    *gain as f64 + next.iter().map(|it| values[*it] / 4.0).sum::<f64>()
                });
                values[index + 1] =
                    worths.reduce(if *by_opponent { f64::min } else { f64::max }).unwrap();
            }
        }
        let mut text = "var at = 1  var gold = 0\nwhile at > 0 {\nlet here = at\n".to_owned();
        for (index, (by_opponent, moves)) in places.iter().enumerate() {
            let by = if *by_opponent { "opponent" } else { "player" };
            text += &format!(
                "if here == {} {{\nlet way = choose(1..{}, by = \"{by}\")\n",
                index + 1,
                moves.len()
            );
            for ((gain, next), way) in moves.iter().zip(1..) {
                text += &format!("if way == {way} {{ gold += {gain}  at = {next:?}[d4] }}\n");
            }
            text += "}\n";
        }
        let played = best(&(text.clone() + "}\noutput gold\nmaximise gold"));
        let (policy, (mean, error)) = (played.policy(), played.rolled(20_000));
        assert!(
            (policy.value - values[1]).abs() <= policy.error + 1e-13 && policy.error < 1e-10,
            "{policy:?}\n{text}"
        );
        assert!(
            (mean - values[1]).abs() <= 6.0 * error + 1e-9,
            "{mean} against {}\n{text}",
            values[1]
        );
        // Every round ends the game once in four times.
        let rounds: f64 = policy.choices.iter().flat_map(|it| &it.visits).flatten().sum();
        assert!((rounds - 4.0).abs() < 1e-9, "{rounds} rounds\n{text}");
    }
}

/// Dubins and Savage: against the odds, stake all that is needed. From a quarter that takes two wins.
#[test]
fn bold_play_is_best_in_an_unfair_casino() {
    let text = "var gold = 4
        while gold > 0 and gold < 16 {
            let stake = choose(1..min(gold, 16 - gold))
            gold += if happens(40%) then stake else -stake
        }
        output rich = gold == 16  maximise rich";
    best(text).assert_worth(0.4 * 0.4, text);
}

/// With the odds it is timid play, whose chance is that of the gambler's ruin. The chain mixes slowly.
#[test]
fn timid_play_is_best_in_a_generous_casino() {
    let text = "var gold = 10
        while gold > 0 and gold < 600 {
            let stake = choose([min(gold, 2), 1])
            gold += if happens(501 / 1000) then stake else -stake
        }
        output rich = gold >= 600  maximise rich";
    let odds = 499.0_f64 / 501.0;
    let policy = best(text).policy.unwrap();
    assert!(
        (policy.value - (1.0 - odds.powi(10)) / (1.0 - odds.powi(600))).abs() < 1e-9,
        "{}",
        policy.value
    );
}

/// Neller and Presser give 12.545 turns for solitaire Pig.
#[test]
fn a_count_of_turns_needs_no_cap() {
    let text = "var score = 0  var turns = 0
        while score < 100 {
            turns += 1
            var pot = 0
            while score + pot < 100 and choose([true, false]) {
                let die = d6
                if die == 1 { pot = 0  break }
                pot += die
            }
            score += pot
        }
        output turns  minimise turns";
    let played = best(text);
    assert!((played.policy().value - 12.545).abs() < 5e-4, "{}", played.policy().value);
    let names: Vec<_> = played.policy().choices[0].variables.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["score", "pot"]);
}

/// Rolling on at a pot of `p` gains 20/6 and risks p/6.
#[test]
fn a_pot_without_a_cap_is_solved_if_going_bust_is_all_but_sure() {
    let text = "var pot = 0
        while choose([false, true]) { let die = d6  if die == 1 { pot = 0  break }  pot += die }
        output pot  maximise pot";
    let mut worth: Vec<f64> = (0..26).map(f64::from).collect();
    (0..20).rev().for_each(|pot| worth[pot] = worth[pot + 2..=pot + 6].iter().sum::<f64>() / 6.0);
    let played = best(text);
    played.assert_worth(worth[0], text);
    assert!(played.policy().is_cut_off);
}

/// Every place of this cube can be reached from every other in a few steps, so elimination fills up.
#[test]
fn a_dense_component_is_iterated() {
    let text = "var at = 0  var gold = 0
        while d10 > 1 {
            gold += choose([mod(at, 2), 0])
            at = mod(at * 6 + d6, 4999)
        }
        output gold  maximise gold";
    let mut values = vec![0.0; 4999];
    for _ in 0..400 {
        let later = |at: usize| (1..=6).map(|die| values[(at * 6 + die) % 4999] / 6.0).sum::<f64>();
        values = (0..4999).map(|at| 0.9 * ((at % 2) as f64 + later(at))).collect();
    }
    let policy = best(text).policy.unwrap();
    assert!(
        (policy.value - values[0]).abs() <= policy.error + 1e-13 && policy.error < 1e-9,
        "{} ± {}",
        policy.value,
        policy.error
    );
    let rounds: f64 = policy.choices[0].visits.iter().flatten().sum();
    assert!((rounds - 9.0).abs() < 1e-9, "{rounds}");
}

#[test]
fn a_tie_goes_to_the_first_option_that_ends_the_game() {
    for by in ["player", "opponent"] {
        let text = format!(
            "var way = \"wait\"  var waits = -1
            while way == \"wait\" {{ way = choose([\"wait\", \"left\", \"right\"], by = \"{by}\")  waits += 1 }}
            output roll = d6  output waits  output left = way == \"left\"  maximise roll"
        );
        assert_eq!(best(&text).solved().unwrap()[1..], [0.0, 1.0]);
    }
}

#[test]
fn an_opponent_breaks_a_cycle_that_would_gain_for_ever() {
    let text = "var gold = 0
        while choose([false, true]) {
            gold += 1
            if choose([false, true], by = \"opponent\") { gold += 10  break }
        }
        output gold  maximise gold";
    best(text).assert_worth(11.0, text);
}
