//! Code that a message proposes is run, and gives what the writer was after.

use oddsmith::{Method, Rule};

use crate::support::{only, options, rule, solve, sweep};

/// What stands between backticks.
fn proposals(message: &str) -> Vec<&str> {
    message.split('`').skip(1).step_by(2).collect()
}

fn help_for(text: &str) -> String {
    let error = Rule::parse("test", text).expect_err(text);
    error.advice().unwrap_or_else(|| panic!("no help for {text}")).to_owned()
}

#[track_caller]
fn assert_mean(text: &str, expected: f64) {
    let found = only(
        &sweep(text, "").measure("m=mean(x)").unwrap().run(&options(Method::Exact, 1)).unwrap(),
    )
    .measure("m")
    .unwrap();
    assert!((found.value.unwrap() - expected).abs() < 1e-9, "{text}: {found:?}, not {expected}");
}

#[test]
fn each_proposed_expression_works_in_place_of_the_wrong_one() {
    // The rule, the part to replace, which proposal replaces it, and then the mean of `x`.
    let highest_of_two = 161.0 / 36.0;
    let cases = [
        ("let pool = 6d10  output x = count(pool >= 8)", "6d10", 1, 1.8),
        ("var pool = 6d10  let same = pool  output x = count(same >= 8)", "6d10", 1, 1.8),
        ("fn hits(pool) = count(pool >= 8)  output x = hits(6d10)", "6d10", 1, 1.8),
        ("let pool = 2d6  output x = max(pool)", "2d6", 1, highest_of_two),
        ("let pool = 2d6  output x = pool[1]", "2d6", 1, highest_of_two),
        ("let pool = 2d6  output x = 6 in pool", "2d6", 1, 11.0 / 36.0),
        ("let all = 2d6  var x = 0  for die in all { x += die > 3 }  output x", "2d6", 1, 1.0),
        ("output x = max(2d6)", "2d6", 0, highest_of_two),
        ("output x = sum(sorted(5d6) >= 4)", "sum(sorted(5d6) >= 4)", 0, 2.5),
        ("output x = len(5d6 >= 4)", "len(5d6 >= 4)", 0, 2.5),
        ("output x = sorted(5d6) >= 4", "sorted(5d6) >= 4", 0, 2.5),
        ("output x = sorted(2d6) - 0", "sorted(2d6)", 0, highest_of_two),
        ("output x = sum([1] + 5)", "5", 0, 6.0),
        ("output x = sum([1, 2] - [1])", "[1, 2] - [1]", 0, 2.0),
        ("output x = roll(2, [{hit: 1}, {}]) - 0", "roll(2, [{hit: 1}, {}])", 0, 1.0),
        ("output x = 0 + ([1, 2] in [2, 3])", "[1, 2] in [2, 3]", 0, 1.0),
        ("output x = abs(if d2 == 1 then [1] else [3])", "if d2 == 1 then [1] else [3]", 0, 2.0),
        ("output x = count(5d10 + 1 >= 8)", "count(5d10 + 1 >= 8)", 1, 2.0),
        ("output x = median(3d6)", "median(3d6)", 0, 3.5),
        ("output x = d6!>=5", "d6!>=5", 0, 1.0 / 3.0),
        // Each die and those that follow it make 10/9 dice, of which a fifth pass.
        ("output x = 2d10!>=9", "2d10!>=9", 1, 2.0 * 10.0 / 9.0 / 5.0),
        ("output x = d6!=6", "d6!=6", 0, 5.0 / 6.0),
        ("output x = d6!=6", "d6!=6", 1, 0.0),
        ("output x = 2d6r1", "2d6r1", 0, 2.0 * (3.5 / 6.0 + 20.0 / 6.0)),
        ("output x = 2d6r", "2d6r", 1, 8.0),
        ("let low = 2  output x = d6r<=low", "d6r<=low", 1, 4.5),
        ("output x = 2d6d1", "2d6d1", 0, highest_of_two),
        ("output x = 2d6d(2 - 1)", "2d6d(2 - 1)", 1, 7.0),
        ("output x = 2 * d66", "d66", 0, 77.0),
        ("output x = 2d666", "2d666", 0, 777.0),
        ("output x = 2d66", "2d66", 1, 67.0),
        ("output x = d100 <= 45%", "d100 <= 45%", 0, 0.45),
        ("output x = d100 > 45%", "d100 > 45%", 0, 0.55),
        ("output x = 45% < d100", "45% < d100", 0, 0.55),
        ("param n = 2  output x = nd6", "nd6", 0, 7.0),
        ("output x = if d6 - 1 then 1 else 0", "d6 - 1", 0, 5.0 / 6.0),
        ("output x = flor(d6 / 2)", "flor", 0, 1.5),
    ];
    for (text, wrong, which, mean) in cases {
        assert_mean(&text.replace(wrong, proposals(&help_for(text))[which]), mean);
    }
}

#[test]
fn the_proposed_term_explodes_on_the_faces_that_were_written() {
    // A die that goes on with a chance of p is rolled 1 / (1 - p) times.
    for (term, mean) in
        [("6d10!>=9", 6.0 * 5.5 / 0.8), ("d6!5", 4.2), ("(n)d6rr1!>4", 2.0 * 4.0 / 0.6)]
    {
        let help = help_for(&format!("let n = 2  output x = {term}"));
        let proposed = proposals(&help).pop().unwrap();
        assert_mean(&format!("let n = 2  output x = {proposed}"), mean);
    }
}

#[test]
fn each_proposed_measure_works() {
    let text = "param k = 3  output x = d6  output hit = x > 4  output side = [\"a\", \"b\"][d2]";
    let cases = [
        ("max(x + 1)", 0, 4.0 / 6.0),
        ("sd(x - 1)", 0, 35.0 / 12.0),
        ("average(x)", 0, 3.5),
        ("P(x > 4)", 0, 1.0 / 3.0),
        ("chanse(hit)", 0, 1.0 / 3.0),
        ("mean(chance(hit))", 0, 1.0 / 3.0),
        ("mean(3 * chance(x > 4))", 0, 1.0),
        ("chance(mean(x) > 3)", 0, 0.5),
        ("chance(hit) > 0.3", 0, 1.0 / 3.0),
        ("abs(mean(x) - 4)", 0, 3.5),
        ("max(x, 5)", 0, 31.0 / 6.0),
        ("x", 0, 3.5),
        ("x > 4", 0, 1.0 / 3.0),
        ("side", 0, 0.5),
        ("k", 0, 3.0),
    ];
    for (wrong, which, value) in cases {
        let error = sweep(text, "").measure(wrong).expect_err(wrong);
        let proposed = proposals(error.advice().unwrap())[which];
        let results =
            sweep(text, "").measure(proposed).expect(wrong).run(&options(Method::Exact, 1));
        let found = only(&results.unwrap()).measure(proposed).unwrap().exact.unwrap();
        assert!((found - value).abs() < 1e-12, "{wrong}: {proposed} is {found}");
    }
}

#[test]
fn a_term_may_hold_only_parameters() {
    for method in [Method::Simulate, Method::Exact, Method::Both] {
        let sweep =
            sweep("param k = 1  output x = d6", "k=2.5,4").measure("m=mean(k) + chance(k > 3)");
        let results = sweep.unwrap().run(&options(method, 100)).unwrap();
        let found: Vec<_> = results.cells().map(|cell| cell.measure("m").unwrap()).collect();
        assert_eq!([found[0].value, found[1].value], [Some(2.5), Some(5.0)]);
        assert!(found.iter().all(|found| found.margin().is_none_or(|margin| margin == 0.0)));
    }
}

#[test]
fn dice_that_other_rollers_read_otherwise_keep_their_result_and_get_a_note() {
    let top_of_two = |sides: f64| (sides + 1.0) * (4.0 * sides - 1.0) / (6.0 * sides);
    let cases = [
        ("d6ro<2", 3.5 / 6.0 + 20.0 / 6.0, 3.5 / 3.0 + 3.0),
        ("d6rr>5", 3.0, 2.5),
        ("d12k1!", 6.5, 6.5 * 12.0 / 11.0),
    ];
    for (term, as_written, as_proposed) in cases {
        let text = format!("output x = {term}");
        assert_mean(&text, as_written);
        let [note] = &solve(&text).notes()[..] else { panic!("{term}") };
        let followed = format!("output x = {}", proposals(note).pop().unwrap());
        assert_mean(&followed, as_proposed);
        assert!(rule(&followed).notes().is_empty());
    }
    assert_mean("output x = 2d12!kh", top_of_two(12.0));
    assert_eq!(rule("fn f() = 2d12!kh  output x = f() + f()").notes().len(), 1);
    assert!(rule("output x = 5d12!k2 + 2d6!kl1 + d6ro1").notes().is_empty());
}

#[test]
fn a_title_without_an_empty_line_under_it_gets_a_note() {
    let notes = |head: &str| rule(&format!("{head}\noutput x = d6")).notes();
    assert!(notes("## Night attack\nparam bonus = 1")[0].contains("describes `bonus`"));
    assert!(notes("## Night attack\nlet bonus = 1")[0].contains("describes nothing"));
    assert!(notes("## Night attack\n\n## The bonus.\nparam bonus = 1").is_empty());
    assert!(notes("# A draft\n## The bonus.\nparam bonus = 1").is_empty());
}

/// Rolling any of these to the limit on passes would take minutes.
#[test]
fn a_loop_that_cannot_end_is_refused_without_being_rolled() {
    let looping = |start: &str, step: &str| {
        let body = format!("n += count(4000d6 >= 4)  {step}");
        format!("param harm = 0  var hp = {start}  var n = 0  while hp > 0 {{ {body} }}  output n")
    };
    let cases = [
        (looping("10", ""), "nothing in it changes its condition"),
        (looping("d6 - 1", ""), "nothing in it changes its condition"),
        (looping("10", "hp -= harm"), "had not ended"),
        (looping("10", "hp += d6"), "had not ended"),
    ];
    for (text, cause) in cases {
        for method in [Method::Simulate, Method::Auto, Method::Exact] {
            let error = sweep(&text, "").run(&options(method, 100_000)).unwrap_err();
            assert!(error.message().contains(cause), "{text}: {error}");
        }
    }
    assert_mean("param on = false  var x = d6  while on { x += 1 }  output x", 3.5);
}
