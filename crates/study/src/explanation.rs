//! One trial of one cell, found by its outcome and told step by step.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oddsmith_language::rule::{self, Rule};
use oddsmith_language::syntax;
use oddsmith_language::trace::{self, SeededDice, Trial};
use oddsmith_model::{Error, Result, Span, Value};

use crate::control::Control;
use crate::sweep::Sweep;

/// Trials that are searched side by side, and so many of them in one task.
const ROUND: u64 = 4_096;
const STRETCH: u64 = 64;

pub struct Explanation<'a> {
    /// As it is played.
    rule: Cow<'a, Rule>,
    values: Vec<Value>,
    seed: u64,
}

pub struct Story {
    /// Each line's number, and what happened there, indented by its depth.
    pub steps: Vec<[String; 2]>,
    /// Each output's name and value.
    pub outputs: Vec<[String; 2]>,
}

impl<'a> Explanation<'a> {
    pub fn of(sweep: &'a Sweep, cell: usize, seed: u64) -> Result<Self> {
        let (rule, values) = (&*sweep.rule, sweep.grid.values(cell)?);
        if let Some(requirement) = trace::unmet_requirement(rule, &values)? {
            let message = format!("these values break a requirement: {}", requirement.reason);
            return Err(Error::at(&requirement.condition.span, message));
        }
        Ok(Self { rule: sweep.played(&values)?, values, seed })
    }

    /// The first of `most` trials in which the condition holds, or which goes wrong. Messages call
    /// the condition `name`.
    pub fn search(
        &self,
        name: &str,
        condition: &str,
        most: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        let condition = syntax::parse_expression(&Span::snippet(name, condition))?;
        let condition = rule::condition(&self.rule, &condition)?;
        let test = |number| {
            let mut dice = SeededDice::new(self.seed, number);
            let mut trial = Trial::new(&self.rule, &self.values, &mut dice);
            if trial.run().is_err() {
                return Some(Ok(number));
            }
            // A condition on an output that this trial lacks does not hold in it.
            match trial.meets(&condition) {
                Err(_) if trial.missed_an_output() => None,
                holds => holds.map(|holds| holds.then_some(number)).transpose(),
            }
        };
        // Trials that go wrong can take a second each, so none is started after one that is found.
        let earliest = AtomicU64::new(u64::MAX);
        let test = |number| test(number).inspect(|_| _ = earliest.fetch_min(number, Relaxed));
        for start in (0..most).step_by(ROUND as usize) {
            let stretch = |offsets: &mut dyn Iterator<Item = u64>| {
                let numbers = offsets.map(|it| start + it);
                Ok(numbers.take_while(|it| *it < earliest.load(Relaxed)).find_map(test))
            };
            let round = || {
                control.fold(ROUND.min(most - start), STRETCH, stretch, |first, later| {
                    Ok(first.or(later))
                })
            };
            if let Some(found) = control.install(round)? {
                return found.map(Some);
            }
        }
        Ok(None)
    }

    /// The story as far as the trial got, and how it ended.
    pub fn tell(&self, number: u64) -> (Story, Result<()>) {
        let mut dice = SeededDice::new(self.seed, number);
        let mut trial = Trial::new(&self.rule, &self.values, &mut dice).with_journal();
        let ending = trial.run();
        let steps = trial.take_journal().into_iter().map(|entry| {
            let (source, line) = (&entry.span.source.name, entry.span.line());
            let line = if source == self.rule.name() {
                line.to_string()
            } else {
                format!("{source}:{line}")
            };
            [line, format!("{}{}", "  ".repeat(entry.depth), entry.text)]
        });
        let steps = steps.collect();
        let outputs = self.rule.outputs.iter().map(|output| {
            let when = || output.when.as_ref().map_or(String::new(), |when| when.span.one_line());
            let missing = || format!("not recorded (only when {})", when());
            [
                output.name.text().to_owned(),
                trial.output(output).map_or_else(missing, |value| value.to_string()),
            ]
        });
        (Story { steps, outputs: outputs.collect() }, ending)
    }
}
