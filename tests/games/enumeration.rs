//! An independent way to the odds: play a trial, written in Rust, with every possible run of dice.

use std::collections::BTreeMap;

use oddsmith::{Method, Options, Results, Rule, Sweep};

/// The outputs that one trial records, spelt as in the tables.
pub type Record = Vec<(&'static str, String)>;

macro_rules! record {
    ($($name:ident $(= $value:expr)?),* $(,)?) => {
        vec![$((stringify!($name), record!(@value $name $($value)?).to_string())),*]
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// Counts through the runs of dice like an odometer.
#[derive(Default)]
pub struct Dice {
    /// Each roll of the current run, with its die's sides.
    rolls: Vec<(i32, i32)>,
    rolled: usize,
    chance: f64,
}

impl Dice {
    pub fn d(&mut self, sides: i32) -> i32 {
        self.chance /= f64::from(sides);
        self.next(sides)
    }

    pub fn sum(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.d(sides)).sum()
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        let happened = self.next(2) == 1;
        self.chance *= if happened { chance } else { 1.0 - chance };
        happened
    }

    fn next(&mut self, sides: i32) -> i32 {
        if self.rolled == self.rolls.len() {
            self.rolls.push((1, sides));
        }
        self.rolled += 1;
        self.rolls[self.rolled - 1].0
    }

    fn advance(&mut self) -> bool {
        while self.rolls.pop_if(|(roll, sides)| roll == sides).is_some() {}
        self.rolls.last_mut().map(|(roll, _)| *roll += 1).is_some()
    }
}

/// `settings` are as on the command line, with spaces between them.
pub fn sweep(rule: &str, settings: &str) -> oddsmith::Result<Sweep> {
    settings.split_whitespace().try_fold(Sweep::new(Rule::load(rule)?), Sweep::vary)
}

fn exactly(sweep: Sweep) -> oddsmith::Result<Results> {
    let mut options = Options::default();
    options.method = Method::Exact;
    sweep.run(&options)
}

pub fn try_to_solve(rule: &str, settings: &str) -> oddsmith::Result<Results> {
    exactly(sweep(rule, settings)?)
}

pub fn measure(rule: &str, settings: &str, measure: &str) -> f64 {
    let results = exactly(sweep(rule, settings).unwrap().measure(measure).unwrap()).unwrap();
    results.cells().next().unwrap().measure(measure).unwrap().exact.unwrap()
}

pub fn mean(rule: &str, settings: &str, output: &str) -> f64 {
    measure(rule, settings, &format!("mean({output})"))
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "found {found}, expected {expected}");
}

/// Holds the whole distribution of each output that `trial` records to the rule's.
#[track_caller]
pub fn assert_plays_like(rule: &str, settings: &str, trial: impl Fn(&mut Dice) -> Record) {
    let mut expected: BTreeMap<&str, BTreeMap<String, f64>> = BTreeMap::new();
    let mut dice = Dice::default();
    loop {
        (dice.rolled, dice.chance) = (0, 1.0);
        let record = trial(&mut dice);
        for (output, value) in record.into_iter().filter(|_| dice.chance > 0.0) {
            *expected.entry(output).or_default().entry(value).or_default() += dice.chance;
        }
        if !dice.advance() {
            break;
        }
    }
    assert!(!expected.is_empty(), "the trial recorded nothing");

    let results =
        try_to_solve(rule, settings).unwrap_or_else(|error| panic!("{settings}\n{error}"));
    let cell = results.cells().next().unwrap();
    for (output, chances) in expected {
        let recorded: f64 = chances.values().sum();
        for (value, chance) in chances {
            let (found, chance) =
                (cell.probability(output, &value).unwrap().exact, chance / recorded);
            assert!(
                found.is_some_and(|found| (found - chance).abs() < 1e-9),
                "{rule} {settings}: {output} = {value} has chance {found:?}, not {chance}"
            );
        }
    }
}

/// `rome` above 0, `enemy` below it.
pub fn side(lead: i32) -> &'static str {
    ["enemy", "nobody", "rome"][(lead.signum() + 1) as usize]
}

/// The intelligence result by the default readings: 2 for Rome's initiative down to -2 for the enemy's.
pub fn grade(rome: i32, enemy: i32) -> i32 {
    let doubled = rome.max(enemy) >= 2 * rome.min(enemy);
    (rome - enemy).signum() * (1 + i32::from(doubled))
}

pub fn intelligence(dice: &mut Dice, roman_modifier: i32, enemy_modifier: i32) -> i32 {
    grade(dice.d(6) + roman_modifier, dice.d(6) + enemy_modifier)
}
