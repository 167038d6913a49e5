use std::sync::Arc;

use oddsmith_engine::exact::{self, Budget, Failure};
use oddsmith_engine::kernel::{InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Pools, plan_outputs};
use oddsmith_language::rule::Rule;
use oddsmith_language::trace::{SeededDice, Trial};
use oddsmith_model::studies::Policy;
use oddsmith_model::{Cancellation, Result, Value};

pub struct Played {
    pub rule: Rule,
    pub cell: Vec<Value>,
    pub policy: Option<Policy>,
}

/// `manners` are those of the player and of the opponent.
pub fn play(text: &str, manners: [&str; 2]) -> Result<Played> {
    let rule: Arc<Rule> = Rule::parse(&(), "game", text)?;
    let mut cell = rule.defaults();
    for (name, manner) in ["play", "opponent"].into_iter().zip(manners) {
        rule.param_index(name).into_iter().for_each(|it| cell[it] = Value::Label(manner.into()));
    }
    let Some(aim) = &rule.aim else {
        return Ok(Played { rule: (*rule).clone(), cell, policy: None });
    };
    let (rule, policy) = oddsmith_play::with_policy(&rule, aim, &cell, &Cancellation::default())?;
    Ok(Played { rule, cell, policy })
}

pub fn best(text: &str) -> Played {
    play(text, ["best"; 2]).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

impl Played {
    pub fn policy(&self) -> &Policy {
        self.policy.as_ref().unwrap()
    }

    /// Each output's mean, by the exact solver.
    pub fn solved(&self) -> Result<Vec<f64>> {
        let plan = |pools| plan_outputs(&self.rule, &self.cell, pools);
        let (plan, solutions) = exact::solve(&plan, Budget::LARGE).map_err(Failure::into_error)?;
        let means = solutions.iter().zip(&plan.records).map(|(solution, record)| {
            let sum: f64 =
                solution.chances.iter().map(|(value, chance)| *value as f64 * chance).sum();
            sum / record.scale as f64
        });
        Ok(means.collect())
    }

    /// The first output's mean and standard error, by the kernel.
    pub fn rolled(&self, trials: u64) -> (f64, f64) {
        let plan = plan_outputs(&self.rule, &self.cell, Pools::Rolled).unwrap();
        let set = InstructionSet::from_environment().unwrap();
        let program = Program::for_trials(&plan, Pairing::Independent, set, u64::MAX).unwrap();
        let mut machine = Machine::new(&program, set, 1);
        machine.run_chunk(0, trials).unwrap();
        let scale = plan.records[0].scale as f64;
        let counts = machine.tallies().counts[0].sorted();
        mean_and_error(counts.iter().map(|(value, count)| (*value as f64 / scale, *count as f64)))
    }

    /// The same by the tracer.
    pub fn traced(&self, trials: u64) -> (f64, f64) {
        mean_and_error((0..trials).map(|number| {
            let mut dice = SeededDice::new(1, number);
            let mut trial = Trial::new(&self.rule, &self.cell, &mut dice);
            trial.run().unwrap();
            (trial.output(&self.rule.outputs[0]).unwrap().as_number().unwrap().to_f64(), 1.0)
        }))
    }

    /// The first output is the aim, and every engine must find this mean for it.
    pub fn assert_worth(&self, expected: f64, about: &str) {
        let close = |found: f64| (found - expected).abs() <= 1e-9 * expected.abs().max(1.0);
        if let Some(policy) = &self.policy {
            assert!(close(policy.value), "solved as {}, not {expected}\n{about}", policy.value);
            assert!(policy.error < 1e-8, "only to within {}\n{about}", policy.error);
        }
        let solved = self.solved().unwrap_or_else(|error| panic!("{error}\n{about}"))[0];
        assert!(close(solved), "followed exactly it is {solved}, not {expected}\n{about}");
        for (trials, (mean, error)) in [(20_000.0, self.rolled(20_000)), (500.0, self.traced(500))]
        {
            // What was never rolled has no part in the standard error.
            let slack = 6.0 * error + 100.0 / trials;
            assert!(
                (mean - expected).abs() <= slack,
                "{trials} trials give {mean}, not {expected}\n{about}"
            );
        }
    }
}

fn mean_and_error(values: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let add = |[n, sum, squares]: [f64; 3], (x, count): (f64, f64)| {
        [n + count, sum + count * x, squares + count * x * x]
    };
    let [n, sum, squares] = values.fold([0.0; 3], add);
    (sum / n, ((squares / n - (sum / n).powi(2)).max(0.0) / n).sqrt())
}

/// A small seeded generator.
pub struct Random(SeededDice);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(SeededDice::new(seed, 0))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        oddsmith_language::trace::Chance::face(&mut self.0, limit as u64) as usize - 1
    }
}

/// `ODDSMITH_RANDOM_GAMES=5000` tries more than usual.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("ODDSMITH_RANDOM_GAMES").map_or(usual, |count| count.parse().unwrap())
}
