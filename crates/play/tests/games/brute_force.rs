//! Random games against expectimax over their whole histories.

use crate::random_game::{Event, Game};
use crate::support::{play, seeds};

const MANNERS: [&str; 3] = ["best", "habit", "random"];
const ROUNDING: f64 = 1e-9;

/// The means of the aim and of `c`. `tape`, if there is one, holds the dice to come.
fn expectimax(
    game: &Game,
    manners: [&str; 2],
    answers: &mut Vec<usize>,
    tape: Option<&[usize]>,
) -> [f64; 2] {
    let event = match game.run(answers) {
        Ok(outputs) => return outputs.map(|it| it as f64),
        Err(event) => event,
    };
    let mut after = |answer, tape| {
        answers.push(answer);
        let means = expectimax(game, manners, answers, tape);
        answers.pop();
        means
    };
    let mean = |all: Vec<[f64; 2]>| {
        [0, 1].map(|it| all.iter().map(|means| means[it]).sum::<f64>() / all.len() as f64)
    };
    match (event, tape) {
        (Event::Die(sides), Some(tape)) => after(tape[0] % sides, Some(&tape[1..])),
        (Event::Die(sides), None) => mean((0..sides).map(|face| after(face, None)).collect()),
        (Event::Choice { options, by_opponent }, _) => match manners[usize::from(by_opponent)] {
            "habit" => after(options - 1, tape),
            "random" => mean((0..options).map(|option| after(option, tape)).collect()),
            _ => {
                let sign = if game.maximises == by_opponent { -1.0 } else { 1.0 };
                let better = |best: [f64; 2], other: [f64; 2]| {
                    if sign * (other[0] - best[0]) > ROUNDING { other } else { best }
                };
                (0..options).map(|option| after(option, tape)).reduce(better).unwrap()
            }
        },
    }
}

#[test]
fn random_games_equal_expectimax_with_ties_going_to_the_first() {
    let mut solved = 0;
    for seed in seeds(250) {
        let game = Game::random(seed, 9, seed % 3 != 0);
        let text = game.to_string();
        for manners in [["best"; 2], [MANNERS[seed as usize % 3], MANNERS[seed as usize / 3 % 3]]] {
            let about = format!("seed {seed}, {manners:?}\n{text}");
            let [aim, other] = expectimax(&game, manners, &mut Vec::new(), None);
            let played = play(&text, manners).unwrap_or_else(|error| panic!("{error}\n{about}"));
            played.assert_worth(aim, &about);
            let found = played.solved().unwrap()[1];
            assert!((found - other).abs() < ROUNDING, "`c` is {found}, not {other}: {about}");
            solved += usize::from(played.policy.is_some_and(|it| !it.choices.is_empty()));
        }
    }
    assert!(solved > 200, "only {solved} games had a choice to solve");
}

#[test]
fn best_play_lies_between_other_play_and_foresight() {
    const EVENTS: usize = 5;
    let (mut gains, mut wishes) = (0, 0);
    for seed in seeds(120) {
        let (game, opponent) = (Game::random(seed, EVENTS, true), MANNERS[1 + seed as usize % 2]);
        let (text, sign) = (game.to_string(), if game.maximises { 1.0 } else { -1.0 });
        let [best, habit, random] = MANNERS
            .map(|manner| sign * play(&text, [manner, opponent]).unwrap().solved().unwrap()[0]);
        // A number below 6 is a fair die of 1, 2 or 3 sides.
        let tapes = 6_usize.pow(EVENTS as u32);
        let foreseen = |number: usize| {
            let tape: Vec<usize> =
                (0..EVENTS as u32).map(|die| number / 6_usize.pow(die) % 6).collect();
            expectimax(&game, ["best", opponent], &mut Vec::new(), Some(&tape))[0]
        };
        let foresight = sign * (0..tapes).map(foreseen).sum::<f64>() / tapes as f64;
        assert!(
            habit.max(random) <= best + ROUNDING && best <= foresight + ROUNDING,
            "{habit}, {random}, {best}, {foresight}\n{text}"
        );
        gains += usize::from(best > habit + ROUNDING);
        wishes += usize::from(foresight > best + ROUNDING);
    }
    assert!(gains >= 10 && wishes >= 3, "the games tell too little: {gains} and {wishes}");
}

/// The exact solver would gladly roll these dice first, or merge them with earlier ones.
#[test]
fn a_choice_cannot_profit_from_a_later_roll() {
    let games = [
        ("let guess = choose(1..6)  output won = guess == d6", 1.0 / 6.0),
        ("output won = choose(1..6) == d6", 1.0 / 6.0),
        ("output won = d6 == choose(1..6)", 1.0),
        ("let one = d6  let guess = choose(2..12)  output won = one + d6 == guess", 1.0 / 6.0),
        (
            "let guess = choose(1..6)  let a = d6  let b = d6  output won = max(a, b) == guess",
            11.0 / 36.0,
        ),
        ("let dice = [d2, d2, choose([1, 2]), d2, d2]  output won = dice[3] == dice[4]", 0.5),
        ("let dice = [d2, d2, choose([1, 2]), d2, d2]  output won = dice[3] == dice[2]", 1.0),
        (
            "var hits = 0  repeat 9 { let guess = choose([1, 2])  if d2 == guess { hits += 1 } }  output won = hits / 9",
            0.5,
        ),
        (
            "var deck = [1, 1, 2, 2]  let first = deal(deck)  output won = choose([1, 2]) == deal(deck)",
            2.0 / 3.0,
        ),
        ("fn same(a, b) = a == b  output won = same(choose(1..4), d4)", 0.25),
        (
            "table t {\n| key | v |\n| 1 | d2 |\n| 2 | 1 |\n}\noutput won = choose([2, 1]) == t[d2]",
            0.75,
        ),
    ];
    for (text, chance) in games {
        crate::support::best(&format!("{text}\nmaximise won")).assert_worth(chance, text);
    }
}
