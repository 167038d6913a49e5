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
        ("var deck = [{gold: 1}, {gold: 2}, {gold: 3, curse: \"slow\"}]  output won = choose(deal(2, deck)).gold".into(), 8.0 / 3.0),
        ("let x = roll([{v: 1, tag: \"a\"}, {v: 2}, {v: 3, more: {w: 1}}])  output won = choose(1..3) == x.v".into(), 1.0),
        ("let hand = draw(2, [{v: 1, tag: \"a\"}, {v: 1}, {v: 2}, {v: 2, tag: \"b\"}])  output won = choose(2..4) == sum(hand).v".into(), 1.0),
        ("var deck = [{v: 1, tag: \"a\"}, {v: 1}, {v: 2}]  let gone = deal(2, deck)  output won = choose(1..2) == deal(deck).v".into(), 1.0),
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

#[test]
fn a_choice_sees_what_is_written_before_it_and_nothing_after() {
    let games = [
        ("choose(1..6) in sorted(2d6)", 11.0 / 36.0),
        ("choose(1..6) in [d6, d6]", 11.0 / 36.0),
        ("d6 in [choose(1..6)]", 1.0),
        ("choose([\"a\", \"b\"]) in draw(1, [\"a\", \"b\"])", 0.5),
        ("count(choose(1..6) == sorted(2d6))", 1.0 / 3.0),
        ("count(choose(1..6) == 2d6)", 1.0 / 3.0),
        ("count((choose(1..6)) == d6)", 1.0 / 6.0),
        ("count(sorted(2d6) == choose(1..6))", 7.0 / 6.0),
        ("count(2d6 == choose(1..6))", 7.0 / 6.0),
        ("count(2d6 ≠ # whichever is not there\n choose(1..6))", 2.0),
        ("any(d6 == (choose(1..6)))", 1.0),
        ("sum(highest(choose(0..1), [d6 - 3.5]))", 0.0),
        ("sum(highest(choose(1..2), (d2)d1)) - 1.5", 0.0),
        ("sum(draw(choose(0..1), [d6 - 3.5]))", 0.0),
        ("sum(roll(choose(0..1), [d6 - 3.5]))", 0.0),
        ("sum(choose(0..1) * [d6 - 3.5])", 0.0),
        ("sum([d6 - 3.5] * choose(0..1))", 0.75),
        ("[d2, d2][choose(1..2)]", 1.75),
        ("{z: choose(1..2), a: d2} == {z: 1, a: 1}", 0.5),
    ];
    for (value, worth) in games {
        best(&format!("output won = {value}\nmaximise won")).assert_worth(worth, value);
    }
}

/// The options differ by less and less, down to 2^-50.
#[test]
fn near_ties_do_not_add_up_over_a_long_game() {
    let text = "var hits = 0  repeat 60 { hits += any((choose(1..50))d6 >= 4) }
        output hits  maximise hits";
    let played = best(text);
    let (policy, followed) = (played.policy(), played.solved().unwrap()[0]);
    assert!((60.0 - followed).abs() <= policy.error && policy.error < 1e-8, "{followed}");
}

/// A new d3 is worth 2, so a 2 may as well be kept.
#[test]
fn keeping_items_one_by_one_is_listed_as_one_choice() {
    let text = "let dice = sorted(2d3)  let kept = [die for die in dice if choose([true, false])]
        output score = sum(kept) + (2 - len(kept))d3  maximise score";
    let expected = [
        "dice=[1, 1] best=[] 1.0000 0.1111",
        "dice=[2, 1] best=[2] 0.0000 0.2222",
        "dice=[2, 2] best=[2, 2] 0.0000 0.1111",
        "dice=[3, 1] best=[3] 1.0000 0.2222",
        "dice=[3, 2] best=[3, 2] 0.0000 0.2222",
        "dice=[3, 3] best=[3, 3] 1.0000 0.1111",
    ];
    let played = best(text);
    assert_eq!(rows(&played.policy().choices[0]), expected);
    assert_eq!(played.policy().choices[0].name, "kept");
}

#[test]
fn the_same_items_in_another_order_are_no_other_option() {
    let text = "let kept = [x for x in roll(3, [1, 6]) if choose([true, false])]
        output won = sum(kept) == 7  maximise won";
    let played = best(text);
    let margins = &played.policy().choices[0].margins;
    // Only three 1s and three 6s cannot make 7.
    assert_eq!(margins.iter().filter(|margin| **margin == Some(1.0)).count(), margins.len() - 2);
}

#[test]
fn a_record_goes_by_its_name_if_no_other_option_has_it() {
    let chosen = |other: &str| {
        let cards = format!("[{{suit: \"{other}\", rank: 2}}, {{suit: \"hearts\", rank: 9}}]");
        let played = best(&format!("output rank = choose({cards}).rank  maximise rank"));
        played.policy().choices[0].best.values[0].to_string()
    };
    assert_eq!([chosen("clubs"), chosen("hearts")], ["hearts", "{suit: hearts, rank: 9}"]);
}

#[test]
fn terms_that_cancel_leave_nothing_behind() {
    let even = "output profit = crates * 1.1 - crates * 0.7 - crates * 0.4 + d6  maximise profit";
    let played = best(&format!("output crates = choose([0, 1000])  {even}"));
    assert_eq!(played.solved().unwrap()[0], 0.0);
    let endless =
        format!("var crates = 0  while choose([false, true]) {{ crates += 1000 }}  {even}");
    best(&endless).assert_worth(3.5, &endless);
    let large = "let n = choose(0..5)  let luck = d6
        output s = n * 100000000000000000 + n - n * 100000000000000000 + luck  maximise s";
    best(large).assert_worth(8.5, large);
}
