//! Pools, decks and loops as they are written, held to closed forms and to icepool 2.1.3.

use oddsmith::{Fractions, Method, Results, View};

use crate::support::{only, options, solve, sweep};

const WALK: &str = "while x > 0 and x < 1000 { x += d{-1, 1}  n += 1 }  output x  output n";

fn measured(rule: &str, measure: &str, fractions: Fractions) -> Results {
    let mut options = options(Method::Exact, 1);
    options.fractions = fractions;
    sweep(rule, "").measure(&format!("it={measure}")).unwrap().run(&options).unwrap()
}

#[track_caller]
fn assert_fractions(cases: &[(&str, &str, &str)]) {
    for (rule, measure, right) in cases {
        let found = only(&measured(rule, measure, Fractions::Auto)).measure_fraction("it").unwrap();
        assert_eq!(found.as_deref(), Some(*right), "{rule}: {measure}");
    }
}

fn refusal(rule: &str) -> String {
    sweep(rule, "").run(&options(Method::Exact, 1)).unwrap_err().to_string()
}

#[test]
fn a_pool_is_solved_however_it_is_read() {
    let set_of_five = "183514712719522678774144865/423983185084751168711688192";
    let by_faces =
        "let r = sorted(30d12)  var x = 0  for f in 1..12 { x = max(x, count(r == f)) }  output x";
    let by_ranks = "let r = sorted(30d12)  var x = 1  var run = 1
        for i in 2..30 { run = if r[i] == r[i - 1] then run + 1 else 1  x = max(x, run) }  output x";
    let pairs = "let a = sorted(8d6)  let b = sorted(8d6)  var x = 0  for i in 1..8 { x += a[i] > b[i] }  output x";
    assert_fractions(&[
        ("output x = max(sets(30d12))", "chance(x == 5)", set_of_five),
        (by_faces, "chance(x == 5)", set_of_five),
        (by_ranks, "chance(x == 5)", set_of_five),
        ("output x = straight(20d12)", "chance(x == 12)", "791207019277675/15407021574586368"),
        (pairs, "chance(x == 8)", "16023640421/940369969152"),
        (
            "output x = sorted([4d6kh3 for i in 1..6])[1]",
            "chance(x == 18)",
            "606876045137999/6499837226778624",
        ),
        ("output x = 10d10!!kh5", "chance(x >= 50)", "2928098019821/10000000000000"),
        (
            "output x = 50d6",
            "chance(x == 175)",
            "123228004764132146129476197896041391/3742042951225759540014535187298779136",
        ),
    ]);
}

#[test]
fn cards_that_are_never_told_apart_are_one_kind() {
    // The four aces cut the other 48 cards into five parts, which are alike.
    let first_ace = "53/5";
    assert_fractions(&[
        ("output x = count(draw(5, 1..52) <= 4)", "chance(x == 2)", "2162/54145"),
        (
            "var pile = (1..13) * 4  var x = 1  while deal(pile) != 7 { x += 1 }  output x",
            "mean(x)",
            first_ace,
        ),
        (
            "let pile = shuffled(1..52)  var x = 1  while pile[x] > 4 { x += 1 }  output x",
            "mean(x)",
            first_ace,
        ),
        // A second hand is as good as a first: there are 3,744 full houses and 624 fours.
        (
            "var pile = (1..13) * 4  let a = deal(5, pile)  output x = len(sets(deal(5, pile))) + 0 * max(sets(a))",
            "chance(x == 2)",
            "1/595",
        ),
        ("let row = shuffled(1..6)  output x = row[3] - row[1] + row[3]", "mean(x)", "7/2"),
    ]);
}

#[test]
fn loops_are_solved_to_their_ends() {
    let walk = format!("var x = 300  var n = 0  {WALK}");
    let coupons =
        "var have = 0  var n = 0  while have < 50 { n += 1  have += d50 > have }  output n";
    assert_fractions(&[
        (&walk, "chance(x == 1000)", "3/10"),
        // The product of the distances to the two ends.
        (&walk, "mean(n)", "210000"),
        // 50 times the 50th harmonic number.
        (coupons, "mean(n)", "13943237577224054960759/61980890084919934128"),
        ("output x = 3d6! - d4!", "mean(x)", "139/15"),
        ("var n = 0  while d6 > 1 { while d4 > 1 { n += 2 } }  output n", "mean(n) / 4", "15/2"),
        ("var n = 0  while d6 > 1 { n += 1 }  output n", "chance(n == 2 when n < 3)", "25/91"),
    ]);
}

#[test]
fn an_endless_output_has_fractions_in_each_view() {
    for (view, value, right) in
        [(View::Exactly, "8", "1/36"), (View::AtLeast, "13", "1/36"), (View::AtMost, "7", "31/36")]
    {
        let mut options = options(Method::Exact, 1);
        options.view = view;
        let results = sweep("output x = d6!", "").run(&options).unwrap();
        assert_eq!(only(&results).fraction("x", value).unwrap().unwrap(), right);
        assert_eq!(only(&results).mean_fraction("x").unwrap().unwrap(), "21/5");
    }
}

#[test]
fn a_counter_with_too_many_values_has_its_first_ones_and_its_moments() {
    let results = solve("var n = 0  while d40000 > 1 { n += 1 }  output n");
    let (cell, stays) = (only(&results), 1.0 - 1.0 / 40_000.0_f64);
    assert_eq!(cell.mean_fraction("n").unwrap().unwrap(), "39999");
    assert!(
        (cell.deviation("n").unwrap().unwrap() / (40_000.0 * stays.sqrt()) - 1.0).abs() < 1e-12
    );
    let chance = cell.probability("n", "9000").unwrap().exact.unwrap();
    assert!((chance * 40_000.0 / stays.powi(9_000) - 1.0).abs() < 1e-11);
    assert_eq!(cell.probability("n", "50000").unwrap().exact, None);
    assert_eq!([0.5, 1.0].map(|share| cell.quantile("n", share).unwrap()), [None, None]);
}

#[test]
fn nothing_is_proved_by_the_limit_on_passes() {
    // 500 waits of 9,000 passes each come to 4.5 million, give or take 200,000.
    let stages = "var k = 0  var n = 0  while k < 500 { k += d9000 == 1  n += 1 }  output n";
    let rare = "var n = 0  while d9000 > 1 { n += 1 }  output n";
    let streak =
        "var k = 0  var n = 0  while k < 60 { k = if d2 == 1 then k + 1 else 0  n += 1 }  output n";
    let unrecorded = streak.trim_end_matches("output n");
    let far = 10_i64.pow(14);
    for (rule, most) in [(stages, 2_000_000), (rare, 1_000_005), (streak, far), (unrecorded, far)] {
        let solved =
            sweep(&format!("{rule}  output long = n > {most}"), "").run(&options(Method::Exact, 1));
        let chance = solved.ok().map(|results| only(&results).probability("long", "true").unwrap());
        assert!(chance.is_none_or(|chance| chance.exact != Some(0.0)), "{rule}: {chance:?}");
    }
    let vast =
        "var k = 0  var n = 0  while k < 9 { k = if d6 == 1 then k + 1 else 0  n += 1000000000000 }
        output long = n > 2000000000000000000";
    assert!(refusal(vast).contains("too many to count"));
    assert_fractions(&[
        (stages, "mean(n)", "4500000"),
        ("var n = 0  while d40000 > 1 { n += 1000000 }  output n", "mean(n)", "39999000000"),
    ]);
}

#[test]
fn a_value_in_a_cut_off_tail_is_only_bounded() {
    let mut options = options(Method::Exact, 1);
    options.view = View::AtMost;
    let results =
        sweep("var n = 0  while d40000 > 1 { n += 5000 }  output n", "").run(&options).unwrap();
    let [below, listed, beyond] =
        ["-1", "3000", "20000"].map(|it| only(&results).probability("n", it).unwrap());
    let at_most = |passes| 1.0 - (1.0 - 1.0 / 40_000.0_f64).powi(passes);
    assert_eq!((below.exact, beyond.exact), (Some(0.0), None));
    assert!((listed.exact.unwrap() / at_most(1) - 1.0).abs() < 1e-9);
    assert!(beyond.bounds.is_some_and(|(low, high)| low < at_most(5) && at_most(5) < high));
    assert!(results.notes().iter().any(|note| note.contains("too many values")));
}

#[test]
fn dice_that_are_picked_out_or_rolled_again_stay_a_pool() {
    let yahtzee = "var dice = sorted(5d6)
        repeat 2 {
            let counts = [count(dice == f) for f in 1..6]
            let kept = [x for x in dice if x == position(counts, max(counts))]
            dice = sorted(kept + roll(5 - len(kept), 1..6))
        }
        output x = sets(dice)[1]";
    let cortex = "let p = sorted([d12, d10, d10, d8, d8, d6, d6, d4])  output x = len(highest(2, [x for x in p if x > 1]))";
    // A die ends on 10 in 1 + 0.2 of 10 cases.
    let again = "output x = max([if x <= 2 then d10 else x for x in sorted(8d10)])";
    assert_fractions(&[
        (yahtzee, "chance(x == 5)", "347897/7558272"),
        (cortex, "chance(x == 0)", "1/11059200"),
        (again, "chance(x < 10)", "54875873536/152587890625"),
    ]);
}

#[test]
fn a_very_rare_way_out_keeps_its_digits_in_floats() {
    let uphill = "var x = 1  while x > 0 and x < 200 { x += if d10 == 1 then 1 else -1 }  output x";
    let results = measured(uphill, "chance(x == 200)", Fractions::Never);
    // The gambler's ruin, at odds of 9 to 1.
    let found = only(&results).measure("it").unwrap().exact.unwrap();
    assert!((found * 9.0_f64.powi(200) / 8.0 - 1.0).abs() < 1e-11, "{found}");
    assert_eq!(only(&results).measure_fraction("it").unwrap(), None);
}

#[test]
fn fractions_that_cost_too_much_give_way_to_floats_with_a_note() {
    let square = "var x = 20  var y = 20  while min(x, y) > 0 and max(x, y) < 40 {
        if d2 == 1 { x += d{-1, 1} } else { y += d{-1, 1} } }  output top = y == 40";
    let results = solve(square);
    assert!(
        (only(&results).probability("top", "true").unwrap().exact.unwrap() - 0.25).abs() < 1e-12
    );
    assert_eq!(only(&results).fraction("top", "true").unwrap(), None);
    assert!(results.notes().iter().any(|note| note.contains("decimals only")));
}

#[test]
fn a_note_tells_of_the_endless_sums_that_have_no_fraction() {
    let is_noted = |text| solve(text).notes().iter().any(|note| note.contains("endless sums"));
    for without in ["output a = d6! > d6!", "output a = d6! - d6!", "output a = max(d10!, d6!)"] {
        assert!(is_noted(without), "{without}");
    }
    for with in ["output a = 3d6!", "output a = max(d10!, d6!) >= 4", "output a = 2d6"] {
        assert!(!is_noted(with), "{with}");
    }
}

#[test]
fn a_list_of_any_length_is_refused_at_its_line() {
    let message = refusal("let a = d4\noutput b = sorted(2d6!)");
    assert!(message.contains("--> test:2") && message.contains("any length"), "{message}");
}

#[test]
fn states_with_no_way_out_prove_that_a_loop_may_never_end() {
    // From 3, a fair walk gets to 5 before 0 in three trials of five.
    let message =
        refusal("var x = 3  while x != 0 { x = if x > 4 then 5 + d2 else x + d{-1, 1} }  output x");
    assert!(message.contains("may never end") && message.contains("60.00%"), "{message}");
    // Each pass traps 100 trials in 10,000, and frees 99.
    let message = refusal(
        "var x = 3  while x != 0 { if x != -1 { x += if d100 == 1 then -x - 1 else if d100 == 1 then -x else 1 } }  output x",
    );
    assert!(message.contains("50.25%"), "{message}");
}

#[test]
fn a_rule_that_is_too_large_is_told_its_line_and_its_variables() {
    let message = refusal(
        "let wide = 100d100\nlet tall = 100d100\nlet small = d2\noutput x = wide * tall + small",
    );
    let has = |part: &str| message.contains(part);
    assert!(
        has("test:4:")
            && has("`wide` (9,901")
            && has("`tall`")
            && has("would help")
            && !has("`small`"),
        "{message}"
    );
}
