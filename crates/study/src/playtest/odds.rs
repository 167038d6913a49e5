//! What the rule gives in each of a log's circumstances.

use std::collections::BTreeMap;

use oddsmith_engine::Findings;
use oddsmith_language::rule::{Measure, Rule};
use oddsmith_model::{Distribution, Effort, Kind, Result, Value, View};

use crate::run::Run;
use crate::sweep::plan_records;

/// The rule's odds must be known far better than the log shows them.
const TRIALS_FOR_EACH_ROW: u64 = 1_000;
/// A circumstance with more different rows than this has its outputs judged only one by one.
const MOST_PATTERNS: usize = 400;

/// Some outputs, by their position in the log, each with a value.
pub type Pattern = Vec<(usize, Value)>;

/// The rows that were played with the same parameter values.
pub struct Circumstance {
    pub values: Vec<Value>,
    /// The values that the log gives, as in `territory=enemy`.
    pub settings: String,
    pub rows: usize,
    /// For each output, the values that were logged.
    pub results: Vec<Vec<Value>>,
    /// The results that stood together in a row.
    pub patterns: Vec<Pattern>,
}

#[derive(Debug, Clone, Copy)]
pub struct Chance {
    pub value: f64,
    /// The share of one trial, if it was simulated.
    pub grain: f64,
    pub is_impossible: bool,
}

pub struct Odds {
    pub outputs: Vec<OutputOdds>,
    pub patterns: BTreeMap<Pattern, Chance>,
    pub trials: u64,
}

/// Among the trials that record the output.
pub struct OutputOdds {
    /// Each value that was met. They add up to 1, unless there are none.
    pub chances: Vec<(Value, f64)>,
    /// Of each value that was logged.
    pub logged: BTreeMap<Value, Chance>,
    /// About the most that all other values can have together.
    pub unmet: f64,
    /// It was recorded too seldom to judge the log by.
    pub is_too_rare: bool,
}

impl Circumstance {
    /// `values` are its own, or those of another reading.
    pub fn odds(
        &self,
        rule: &Rule,
        outputs: &[usize],
        values: &[Value],
        run: Run<'_>,
    ) -> Result<Odds> {
        let least = TRIALS_FOR_EACH_ROW * self.rows as u64;
        let run = match run.settings.effort {
            Effort::Trials(trials) if trials >= least => run,
            effort => run.with_trials(effort.usual_trials().max(least)),
        };
        let run = run.without_fractions().without_cross_check();
        let rule = &*run.played(rule, values)?;
        let found = run.find(&|pools| plan_records(rule, outputs, &[], values, pools), &|_| 0.0)?;
        let of_output = |(position, output): (usize, &usize)| {
            self.output_odds(&found, position, &rule.outputs[*output].kind)
        };
        let mut odds = Odds {
            outputs: outputs.iter().enumerate().map(of_output).collect(),
            patterns: BTreeMap::new(),
            trials: found.trials(),
        };
        if (1..=MOST_PATTERNS).contains(&self.patterns.len()) {
            let measure = |pattern: &Pattern| {
                Measure::of_outcomes(
                    pattern.iter().map(|(at, value)| (&rule.outputs[outputs[*at]], value)),
                )
            };
            let measures: Vec<Measure> = self.patterns.iter().map(measure).collect();
            let plan = |pools| plan_records(rule, &[], &measures, values, pools);
            let found = run.once(|run| run.find(&plan, &|_| 0.0))?;
            let chance = |record| {
                let distribution = found.distribution(record, &Kind::Truth);
                chance_of(&found, record, &distribution, &Value::Truth(true))
            };
            odds.patterns = self.patterns.iter().cloned().zip((0..).map(chance)).collect();
            odds.trials += found.trials();
        }
        Ok(odds)
    }

    fn output_odds(&self, found: &Findings, record: usize, kind: &Kind) -> OutputOdds {
        let distribution = found.distribution(record, kind);
        let chance = |value: &Value| chance_of(found, record, &distribution, value);
        let values = distribution.outcomes.iter().map(|outcome| &outcome.value);
        let chances: Vec<_> = values.map(|value| (value.clone(), chance(value).value)).collect();
        let total: f64 = chances.iter().map(|(_, chance)| chance).sum();
        let met = chances.into_iter().filter(|(_, chance)| *chance > 0.0);
        let logged: BTreeMap<_, _> =
            self.results[record].iter().map(|it| (it.clone(), chance(it))).collect();
        // Values that were rolled once tell how much was never rolled, as Good and Turing showed.
        let singles = distribution.outcomes.iter().filter(|outcome| outcome.count == 1).count();
        let unmet = match (&distribution.solved, distribution.trials) {
            (Some(solved), _) if solved.recorded > 0.0 => solved.unsolved / solved.recorded,
            (_, trials) => (singles + 3) as f64 / trials.unwrap_or(0).max(1) as f64,
        };
        let is_thin = |trials| trials < 50 * self.results[record].len() as u64;
        let is_cut_off = distribution.cut_off_tail().is_some_and(|tail| tail.chance > 1e-6);
        let is_too_rare = is_cut_off || distribution.trials.map_or(total == 0.0, is_thin);
        let chances = met.map(|(value, chance)| (value, chance / total)).collect();
        OutputOdds { chances, logged, unmet, is_too_rare }
    }
}

fn chance_of(
    found: &Findings,
    record: usize,
    distribution: &Distribution,
    value: &Value,
) -> Chance {
    let outcome = distribution.outcome(value, View::Exactly);
    let (value, grain) = match distribution.trials {
        Some(trials) => (outcome.count as f64 / trials.max(1) as f64, 1.0 / trials.max(1) as f64),
        None => (outcome.exact, 0.0),
    };
    let is_solved = distribution.solved.as_ref().is_some_and(|solved| solved.unsolved == 0.0);
    let is_impossible =
        value == 0.0 && (is_solved || outcome.ruled_out || found.rules_out(record, &outcome.value));
    Chance { value, grain, is_impossible }
}
