//! Packing a batch's lanes loses no trial, favours none, and leaves each with its own values.

use std::collections::BTreeMap;

use oddsmith_engine::kernel::{CHUNK, InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Pools, plan_outputs};
use oddsmith_language::rule::Rule;
use oddsmith_model::Result;

/// Several batches, and a last one that is no multiple of anything.
const TRIALS: u64 = 4 * CHUNK + 12_345;

type Counts = BTreeMap<i64, u64>;

/// Each output's counts, and the work for each trial.
fn rolled(text: &str, set: InstructionSet, trials: u64) -> Result<(Vec<Counts>, u64)> {
    let rule = Rule::parse(&(), "packed", text)?;
    let program = Program::for_trials(
        &plan_outputs(&rule, &[], Pools::Rolled)?,
        Pairing::Independent,
        set,
        trials,
    )?;
    let mut machine = Machine::new(&program, set, 7);
    for chunk in 0..trials.div_ceil(CHUNK) {
        machine.run_chunk(chunk, CHUNK.min(trials - chunk * CHUNK))?;
    }
    let tallies = machine.into_tallies();
    let counts = tallies.counts.iter().map(|counts| counts.sorted().into_iter().collect());
    Ok((counts.collect(), tallies.work / trials))
}

/// The same on every instruction set.
fn counts(text: &str) -> (Vec<Counts>, u64) {
    let mut all =
        InstructionSet::available().into_iter().map(|set| rolled(text, set, TRIALS).unwrap());
    let first = all.next().unwrap();
    all.for_each(|other| assert_eq!(other.0, first.0, "{text}"));
    first
}

#[track_caller]
fn assert_near(count: u64, chance: f64) {
    let expected = chance * TRIALS as f64;
    let deviation = (expected * (1.0 - chance)).sqrt();
    assert!((count as f64 - expected).abs() <= 4.5 * deviation + 1.0, "{count}, not {expected}");
}

#[test]
fn neither_short_nor_long_trials_are_favoured() {
    let (counts, work) = counts("var weeks = 0  while d100 > 2 { weeks += 1 }  output weeks");
    assert_eq!(counts[0].values().sum::<u64>(), TRIALS);
    // The longest of a batch takes some 570 passes, so this shows that lanes were packed.
    assert!(work < 1_000, "{work}");
    for weeks in [1, 2, 5, 10, 25, 50, 100, 200, 300, 400, 500] {
        let as_long: u64 = counts[0].range(weeks..).map(|(_, count)| count).sum();
        assert_near(as_long, 0.98_f64.powi(weeks as i32));
    }
}

#[test]
fn a_trial_keeps_its_own_values_through_loops_and_branches_inside_one_another() {
    let (counts, _) = counts(
        "let mark = d1000000  let small = d100  var echo = mark  var passes = 0  var owed = 0
        var huge = mark * 10000000000
        while d20 > 1 {
            passes += 1
            echo += small
            huge -= mark
            if d50 == 1 {
                var inner = 0
                while d4 > 1 { inner += 1  owed += mark + 0 * 8d6kh3 }
                owed -= inner * mark
            }
        }
        output whole = echo == mark + passes * small and owed == 0 and huge == mark * (10000000000 - passes)",
    );
    assert_eq!(counts[0], Counts::from([(1, TRIALS)]));
}

#[test]
fn a_costly_branch_is_taken_as_often_as_it_should_be_however_rare() {
    for sides in [2, 7, 50, 1_000, 100_000] {
        let rule = format!(
            "let mark = d6  var best = 0  if d{sides} == 1 {{ best = 10 * 9d4kh1 + mark }}
            output taken = best > 0  output four = best > 40  output own = best == 0 or mod(best, 10) == mark"
        );
        let (counts, _) = counts(&rule);
        let trues = |output: usize| counts[output].get(&1).copied().unwrap_or(0);
        assert_near(trues(0), 1.0 / f64::from(sides));
        assert_near(trues(1), (1.0 - 0.75_f64.powi(9)) / f64::from(sides));
        assert_eq!(trues(2), TRIALS);
    }
}

#[test]
fn a_loop_of_thousands_of_passes_finishes_every_trial() {
    let rule =
        "let extra = d4  var n = 0  var sum = 0  while n < 4500 + extra { n += 1  sum += extra }
        output extra  output own = sum == extra * (4500 + extra)";
    let (counts, _) = rolled(rule, InstructionSet::from_environment().unwrap(), 20_001).unwrap();
    assert_eq!(counts[1], Counts::from([(1, 20_001)]));
    assert!(counts[0].values().all(|count| count.abs_diff(5_000) < 300), "{counts:?}");
}

#[test]
fn the_limit_on_passes_holds_for_each_trial_of_a_packed_batch() {
    // Half of the trials that get so far make the first long loop, and the others the second.
    let rule = |second: &str| {
        format!(
            "let lot = d300  var n = 0  if lot == 1 {{ while n < 600000 {{ n += d{{1, 1}} }} }}
            var m = 0  if {second} {{ while m < 600000 {{ m += d{{1, 1}} }} }}  output long = n + m > 0"
        )
    };
    let set = InstructionSet::from_environment().unwrap();
    assert!(rolled(&rule("lot == 2"), set, 5_000).unwrap().0[0][&1] > 10);
    let error = rolled(&rule("lot <= 2"), set, 5_000).unwrap_err();
    assert!(error.message().contains("passes"), "{error}");
}

/// Of the first output.
fn mean(text: &str) -> f64 {
    counts(text).0[0].iter().map(|(value, count)| *value as f64 * *count as f64).sum::<f64>()
        / TRIALS as f64
}

#[test]
fn a_wide_variable_stays_wide_when_it_is_counted_under_a_guard_that_narrows_it() {
    for counting in ["if d6 >= 5 { g += 1 }", "g += d6 >= 5", "g += count(1d6 >= 5)"] {
        let found = mean(&format!("var g = d200  if g < 100 {{ {counting} }}  output g"));
        assert!((found - (100.5 + 99.0 / 200.0 / 3.0)).abs() < 0.5, "{counting}: {found}");
    }
}

#[test]
fn an_item_that_rises_until_its_list_is_empty_does_not_bound_a_loop() {
    for burning in [
        "fuses = [f + 1 for f in fuses if f < 3]",
        "fuses = if len(fuses) > 0 and fuses[1] < 3 then [fuses[1] + 1] else []",
    ] {
        let rule = format!(
            "var fuses = [0]  var g = 0  while d20 > 1 {{ {burning}  g += d6 }}  output g  output fuses"
        );
        assert!((mean(&rule) - 19.0 * 3.5).abs() < 0.6, "{burning}");
    }
}
