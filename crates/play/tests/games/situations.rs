//! Every kind of value that a choice can go by, and what the listing says of it.

use oddsmith_model::studies::ChoicePolicy;

use crate::support::best;

#[test]
fn a_choice_can_go_by_any_kind_of_value() {
    let cards = "[{name: \"axe\", cost: 2}, {name: \"bow\", cost: 1}, {name: \"cap\", cost: 1}]";
    let games = [
        ("let sky = roll([\"sun\", \"rain\", \"fog\"])  output won = choose([\"fog\", \"rain\"]) == sky".to_owned(), 2.0 / 3.0),
        ("let x = d6 / 4  output won = choose([true, false]) == (x > 1)".into(), 1.0),
        ("let x = d6 * 1000003 - 3000000  output won = choose([true, false]) == (mod(x, 2) == 0)".into(), 1.0),
        ("let x = {a: d2, b: [d2, d2]}  output won = choose(3..6) == x.a + x.b[1] + x.b[2]".into(), 1.0),
        ("let x = roll(d3, [1, 2])  output won = choose(1..2) == x[len(x)]".into(), 1.0),
        ("let x = draw(3, [1, 1, 2, 3, 3])  output won = choose(0..2) == count(x == 3)".into(), 1.0),
        (format!("let hand = draw(2, {cards})  output won = choose(2..3) == sum(hand.cost)"), 1.0),
        (format!("let hand = draw(2, {cards})  output won = choose(hand).cost"), 5.0 / 3.0),
        (format!("var deck = {cards}  let top = deal(deck)  output won = choose(1..2) == deal(deck).cost"), 2.0 / 3.0),
        ("var deck = [1, 2, 1]  let top = deal(deck)  output won = choose(1..2) == deck[1]".into(), 1.0),
        ("let x = pick([1, 3])  let y = happens(1 / 3)  output won = choose([1, 2]) == x and y".into(), 1.0 / 3.0),
        ("var x = d6!  if choose([true, false]) { x = d6! }  output won = x".into(), 16.0 / 3.0),
        ("let x = count(30d2 == 1)  output won = choose([true, false]) == (x > 15)".into(), 1.0),
        ("var deck = shuffled(1..4)  let top = deal(deck)  output won = choose(1..4) == deal(deck)".into(), 1.0 / 3.0),
        ("let top = shuffled(1..4)[1]  output won = choose(1..4) == top".into(), 1.0),
        ("var dice = roll(3, [1, 2])  dice = [if choose([false, true]) then d2 else x for x in dice]  output won = sum(dice)".into(), 5.25),
    ];
    for (text, worth) in games {
        best(&format!("{text}\nmaximise won")).assert_worth(worth, &text);
    }
}

#[test]
fn a_choice_can_go_by_an_output_that_only_some_trials_record() {
    let text = "let hit = d2 == 1  output damage = d4 when hit
        output won = choose(0..4) == (if hit then damage else 0)  maximise won";
    let played = best(text);
    assert_eq!((played.policy().value, played.solved().unwrap()[1]), (1.0, 1.0));
}

fn rows(choice: &ChoicePolicy) -> Vec<String> {
    let row = |row: usize| {
        let values = choice
            .variables
            .iter()
            .chain([&choice.best])
            .map(|it| format!("{}={}", it.name, it.value(row)));
        let figures =
            format!("{:.4} {:.4}", choice.margins[row].unwrap(), choice.visits[row].unwrap());
        values.chain([figures]).collect::<Vec<_>>().join(" ")
    };
    (0..choice.situations()).map(row).collect()
}

/// A new d3 is worth 2. Neither `noise` nor what is banked bears on the choice.
#[test]
fn only_the_variables_that_matter_are_listed() {
    let text = "let noise = d6  var bank = d10  var die = d3
        let again = choose([false, true, true])
        if again { die = d3 }
        bank += die
        output bank  output loud = noise + die > 5  maximise bank";
    let expected = [
        "die=1 best=true 1.0000 0.3333",
        "die=2 best=false 0.0000 0.3333",
        "die=3 best=false 1.0000 0.3333",
    ];
    let played = best(text);
    assert_eq!(rows(&played.policy().choices[0]), expected);
    assert_eq!(played.policy().choices[0].name, "again");
}

#[test]
fn a_function_that_is_called_twice_makes_two_choices() {
    let text =
        "fn better(die) { let again = choose([false, true])  return if again then d4 else die }
        output lead = better(d4) - better(d6)  maximise lead";
    let played = best(text);
    let names: Vec<&str> = played.policy().choices.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["again in better(d4)", "again in better(d6)"]);
    played.assert_worth((2.5 + 2.5 + 3.0 + 4.0) / 4.0 - (1.0 + 2.0 + 4.0 * 2.5) / 6.0, text);
}

#[test]
fn a_rare_win_is_still_played_for() {
    let text = "output won = count((choose([20, 21]))d6 == 6) >= 20  maximise won";
    let exact = (21.0 * 5.0 + 1.0) / 6.0_f64.powi(21);
    assert!((best(text).policy().value / exact - 1.0).abs() < 1e-12);
}
