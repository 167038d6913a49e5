//! The same rule, cell, seed and trials give the same counts, whatever else differs.

use oddsmith::{Effort, Estimate, InstructionSet, Method, Options, Sweep};

use crate::support::{options, sweep};

/// Rules with loops, pools, tables, wide columns and conditional outputs; a setting; an output.
const CASES: [(&str, &str, &str); 7] = [
    ("benches/rules/mishap.rule", "crew=9", "losses"),
    (
        "param n = 1  var a = 0  var b = 0  while d20 > n { a += d6  if d8 == 1 { b += 14d6kh6 } }  output b  output a",
        "n=2",
        "a",
    ),
    ("dba/delay", "roman_lh=2", "turns_late"),
    ("eia/morale", "checks=3", "change"),
    ("benches/rules/risk.rule", "attackers=4", "attacker_wins"),
    ("benches/rules/revolt.rule", "modifier=0", "strength"),
    (
        "param n = 1  output other = d100!  output wide = mod(floor((d(d1000) * 3000000019 + 3d20kh1) / d7), 9 + n)",
        "n=1",
        "wide",
    ),
];

/// More than three chunks, and no multiple of a batch.
const TRIALS: u64 = 200_003;

fn last_cell(sweep: &Sweep, output: &str, options: &Options) -> Vec<(String, Estimate)> {
    sweep.run(options).unwrap().cells().last().unwrap().distribution(output).unwrap()
}

fn for_each_case(test: impl Fn(Sweep, &str, &str, Vec<(String, Estimate)>)) {
    for (source, setting, output) in CASES {
        let expected =
            last_cell(&sweep(source, setting), output, &options(Method::Simulate, TRIALS));
        test(sweep(source, ""), setting, output, expected);
    }
}

#[test]
fn threads_and_instruction_sets_change_no_count() {
    for_each_case(|sweep, setting, output, expected| {
        let sweep = sweep.vary(setting).unwrap();
        let sets = InstructionSet::available().into_iter().map(|set| (2, Some(set)));
        for (threads, set) in sets.chain([(1, None), (7, None)]) {
            let mut options = options(Method::Simulate, TRIALS);
            (options.threads, options.instruction_set) = (Some(threads), set);
            assert_eq!(
                last_cell(&sweep, output, &options),
                expected,
                "{output} on {threads} threads with {set:?}"
            );
        }
    });
}

#[test]
fn other_cells_outputs_and_measures_change_no_count() {
    for_each_case(|sweep, setting, output, expected| {
        let options = options(Method::Simulate, TRIALS);
        let among_others = sweep.clone().vary(&setting.replace('=', "=5,6,")).unwrap();
        assert_eq!(
            last_cell(&among_others, output, &options),
            expected,
            "{output} among other cells"
        );
        let alone = sweep.vary(setting).and_then(|sweep| sweep.output(output)).unwrap();
        assert_eq!(last_cell(&alone, output, &options), expected, "{output} alone");
        let measured =
            alone.measure(&format!("mean({output} * 1000) / mean({output} + 1)")).unwrap();
        assert_eq!(last_cell(&measured, output, &options), expected, "{output} with a measure");
    });
}

#[test]
fn comments_and_layout_change_no_count() {
    let counts = |text| last_cell(&sweep(text, ""), "total", &options(Method::Simulate, 10_000));
    let plain = counts("let a = d6  var b = 0  while d6 > 2 { b += d4 }  output total = a + b");
    assert_eq!(
        plain,
        counts(
            "# One.\nlet a =\n d6 # Two.\n\nvar b = 0\nwhile d6>2 {\n  b += d4\n}\noutput total = a + b"
        )
    );
}

#[test]
fn every_trial_is_counted_once_whatever_their_number() {
    for trials in [1, 2, 255, 256, 257, 2_047, 2_049, 65_535, 65_536, 65_537, 140_001] {
        let outcomes =
            last_cell(&sweep("output x = d6", ""), "x", &options(Method::Simulate, trials));
        let counts: Vec<f64> =
            outcomes.iter().map(|(_, chance)| chance.value.unwrap() * trials as f64).collect();
        assert!(
            counts.iter().all(|count| (count - count.round()).abs() < 1e-6),
            "{trials}: {counts:?}"
        );
        assert_eq!(counts.iter().sum::<f64>().round(), trials as f64);
    }
}

#[test]
fn seeds_give_their_pinned_counts() {
    let sixes = |seed| {
        let mut options = options(Method::Simulate, 100_000);
        options.seed = seed;
        (last_cell(&sweep("output x = d6", ""), "x", &options)[5].1.value.unwrap() * 1e5).round()
    };
    assert_eq!([0, 1, 2].map(sixes), [16_437.0, 16_588.0, 16_706.0]);
}

#[test]
fn a_precision_gives_the_counts_of_the_trials_at_which_it_stopped() {
    let mut to_precision = Options::default();
    to_precision.effort = Effort::Precision(0.002);
    let coin = sweep("output x = d2", "");
    // An even chance needs (1.96 * 0.5 / 0.002)² = 240,100 trials, and the next look is at 2^18.
    assert_eq!(coin.run(&to_precision).unwrap().trials(), 1 << 18);
    assert_eq!(
        last_cell(&coin, "x", &to_precision),
        last_cell(&coin, "x", &options(Method::Simulate, 1 << 18))
    );
}

#[test]
fn the_error_reported_is_that_of_the_first_cell_on_any_number_of_threads() {
    let failing = sweep(
        "param n = 0  output x = [1, 2][if n >= 3 and d1000 == 1 then 2 + d100 else 1]",
        "n=0..40",
    );
    let messages = [1, 2, 7].map(|threads| {
        let mut options = options(Method::Simulate, 300_000);
        options.threads = Some(threads);
        failing.run(&options).unwrap_err().to_string()
    });
    assert!(
        messages[0].contains("in the cell n=3")
            && messages.iter().all(|message| *message == messages[0]),
        "{messages:?}"
    );
}
