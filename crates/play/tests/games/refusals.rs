//! Games that have no best play, or none that can be found.

use crate::support::play;

fn refusal(text: &str, manner: &str) -> String {
    let solved = play(text, [manner; 2]).and_then(|played| played.solved());
    solved.expect_err(text).to_string()
}

#[test]
fn each_mistake_is_named() {
    let standoff = "var won = false
        while true {
            if choose([\"wait\", \"go\"]) == \"go\" { break }
            if choose([\"wait\", \"go\"], by = \"opponent\") == \"go\" { won = true  break }
        }
        output won  maximise won";
    let cases = [
        ("output x = choose([1, 2])", "this choice has no aim"),
        ("output x = choose([])  maximise x", "nothing to choose from"),
        ("let n = d3  output x = choose([i for i in 1..3 if i > n])  maximise x", "`n` is 3"),
        (
            "var g = 0  while choose([false, true]) { g += 1 }  output g  maximise g",
            "`g` has no bound",
        ),
        (
            "var g = 0  while choose([false, true]) { g -= d2 }  output g  minimise g",
            "lower it for ever",
        ),
        (
            "var g = 1  while choose([false, true]) { g = 2 * g }  output g  maximise g",
            "without a bound",
        ),
        (
            "var x = 0  while x < 5 { x = choose([1, 2]) }  output x  maximise x",
            "never ends, whatever is chosen",
        ),
        (standoff, "with best play this game never ends"),
        ("let deck = shuffled(1..4)  output x = deck[choose([1, 2])]  maximise x", "with `deal`"),
        (
            "var x = 0  for card in shuffled(1..4) { x += card * choose([0, 1]) }  output x  maximise x",
            "with `deal`",
        ),
        (
            "fn rest(list) = list[2..4]  let a = rest(shuffled(1..4))  let i = choose([1, 2])  output x = a[i]  maximise x",
            "with `deal`",
        ),
        (
            "let all = [{deck: shuffled(1..3)}]  let me = all[1]  output x = choose(1..3) == me.deck[1]  maximise x",
            "with `deal`",
        ),
        (
            "var all = [{deck: [1]}]  all[1].deck = shuffled(1..3)  let own = [it for it in all][1]  output x = own.deck[choose(1..3)]  maximise x",
            "with `deal`",
        ),
        (
            "var t = 1000000000000000  t += choose([0, 1])  output x = t - 1000000000000000  maximise x",
            "cannot be told from the others",
        ),
        ("let x = choose([1, 2])  maximise x", "`output x`"),
        ("output x = choose([\"a\"], habit = true) == \"a\"  maximise x", "one of the options"),
        ("output x = choose([1, 2], by = opponent)  maximise x", "in quotes"),
        ("output x = 6 - floor(6 / choose([1, 0]))  minimise x", "one of them leads here"),
        ("output x = sum(draw(9, 1..52)[1..choose([8, 9])])  maximise x", "too many outcomes"),
        ("output x = choose([1, 2])  maximise y", "no output is called `y`"),
        ("var y = 1  output x = choose([1, 2])  maximise y", "add `output y`"),
        ("output x = choose([1, 2])  maximise x + 1", "just the name of an output"),
        ("output x = choose([1, 2])  maximise x  minimise x", "only one aim"),
        ("output x = choose([\"a\", \"b\"])  maximise x", "has no mean"),
        ("output x = choose([1, 2]) when d2 == 1  maximise x", "not recorded in every trial"),
        ("output x = choose(1, 2)  maximise x", "as one list"),
        ("output x = choose([1, 2], habbit = 1)  maximise x", "did you mean `habit`"),
        ("output x = choose([1, 2], habit = true)  maximise x", "one of the options"),
        ("output x = choose([1, 2], by = \"enemy\")  maximise x", "\"opponent\""),
        ("param play = 1  output x = choose([1, 2])  maximise x", "choose another name"),
    ];
    for (text, words) in cases {
        let message = refusal(text, "best");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_habit_must_be_there_and_be_an_option() {
    assert!(
        refusal("output x = choose([1, 2])  maximise x", "habit").contains("this choice has none")
    );
    assert!(
        refusal("output x = choose([1, 2], habit = d3)  maximise x", "habit")
            .contains("not among the options")
    );
    for manner in ["habit", "random"] {
        assert!(
            refusal("output x = choose(2..d2, habit = 2)  maximise x", manner)
                .contains("nothing to choose from")
        );
    }
}

#[test]
fn too_large_a_game_names_its_variables_and_still_plays_by_habit() {
    let text = "var gold = 0  var fame = 0
        repeat 3 { if choose([true, false], habit = true) { gold += d1000 } else { fame += d1000 } }
        repeat 3 { gold += d1000  fame += choose([1, 2], habit = 1) }
        output worth = min(gold, fame)  maximise worth";
    let message = refusal(text, "best");
    assert!(
        ["too many situations", "`gold`", "`fame`", "habit"].iter().all(|it| message.contains(it)),
        "{message}"
    );
    assert_eq!(play(text, ["habit"; 2]).unwrap().rolled(100).0, 3.0);
}

#[test]
fn the_new_words_are_not_reserved() {
    let text = "fn choose(a, b) = a + b  var maximise = 1  var habit = 2  var opponent = 3
        maximise += habit  output play = choose(maximise, opponent)  output minimise = 1";
    assert_eq!(play(text, ["best"; 2]).unwrap().solved().unwrap(), [6.0, 1.0]);
}
