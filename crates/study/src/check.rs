//! Balance targets, as a test suite for a game.

use std::sync::Arc;

use oddsmith_engine::stats::confidence_bounds;
use oddsmith_language::rule::{Formula, Measure};
use oddsmith_model::studies::{
    Aim, CheckAnswer, Found, JudgedTarget, Judgement, TargetRequest, Verdict,
};
use oddsmith_model::{Blame, Error, Estimate, Literal, Method, Note, Result, Value};
use rustc_hash::FxHashSet;

use crate::entry::{EXAMPLE_MEASURE, each_item, optional};
use crate::run::Run;
use crate::sweep::{Sweep, Visit, plan_records};

/// The chance that any target is wrongly called missed, over all cells and looks together.
const FALSE_MISSES: f64 = 0.001;
/// A cell that is too close to call is rolled again, with so many times the trials.
const LOOKS: [u64; 4] = [1, 4, 16, 64];

#[derive(Debug, Clone, Default)]
pub struct Check {
    targets: Vec<Target>,
}

#[derive(Debug, Clone)]
struct Target {
    title: Option<String>,
    /// It has the one measure.
    sweep: Sweep,
    aim: Aim,
}

impl Check {
    pub(crate) fn add_request(&mut self, request: &TargetRequest, sweep: &Sweep) -> Result<()> {
        let sweep = sweep.at(&request.at)?;
        let measure = optional("measure", &request.measure, |text| sweep.find_measure(text))?;
        let measure = measure.ok_or_else(|| Error::missing_key("measure", EXAMPLE_MEASURE))?;
        let bound = |given: &Literal| {
            let error = Error::input("this bound is no number");
            given.to_f64().ok_or(error.help("write `0.25`, `\"25%\"` or `\"1/4\"`"))
        };
        let low = optional("at_least", &request.at_least, bound)?;
        let high = optional("at_most", &request.at_most, bound)?;
        let (key, ends) = match (&request.between, low.or(high)) {
            (Some(between), None) => match each_item("between", between, bound)?[..] {
                [low, high] => ("between", (low, high)),
                _ => {
                    let error = Error::input("`between` takes two bounds");
                    return Err(error.help("list the lower and the upper one, as in `[0.2, 0.3]`"))
                        .under_key("between");
                }
            },
            (None, Some(_)) => {
                let ends = (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY));
                (if low.is_some() { "at_least" } else { "at_most" }, ends)
            }
            _ => {
                return Err(Error::input(
                    "a target takes either `between`, or `at_least` and `at_most`",
                )
                .help(
                    "give `between` two bounds, or give one or both of `at_least` and `at_most`",
                ));
            }
        };
        self.add(&sweep, measure, ends, request.title.clone()).under_key(key)
    }

    /// Adds a target. Its bounds are inclusive, and either may be infinite.
    pub fn add(
        &mut self,
        sweep: &Sweep,
        measure: Measure,
        (low, high): (f64, f64),
        title: Option<String>,
    ) -> Result<()> {
        sweep.grid.checked_len()?;
        let aim = Aim::between(low, high)?;
        let above_one = [low, high].into_iter().find(|end| end.is_finite() && *end > 1.0);
        if let Some(end) = above_one.filter(|_| measure.info(&sweep.rule).is_one_chance) {
            return Err(Error::input(format!("a chance cannot be {end}"))
                .help(format!("write `{}`, or \"{end}%\" in quotes", end / 100.0)));
        }
        let target = Target { title, sweep: sweep.measuring(vec![measure]), aim };
        for earlier in &self.targets {
            if let Some(cell) = target.clash(earlier) {
                return Err(aim
                    .contradiction(earlier.aim, &target.sweep.measures[0].name)
                    .note(format!("both hold {}", sweep.grid.cell_phrase(cell))));
            }
        }
        self.targets.push(target);
        Ok(())
    }

    /// Over all its targets.
    pub fn cells(&self) -> usize {
        self.targets.iter().map(|target| target.sweep.grid.len()).sum()
    }

    /// `all_cells` share the risk of a false miss: its own, and those of any checks beside it.
    pub fn run(
        &self,
        analysis: &str,
        all_cells: usize,
        run: Run<'_>,
    ) -> Result<Found<CheckAnswer>> {
        let risk = FALSE_MISSES / (all_cells * LOOKS.len()) as f64;
        let judge = |(position, target): (usize, &Target)| {
            let cells = target.judge(position, risk, run).under_item("target", position)?;
            let Target { title, sweep, aim } = target;
            Ok(JudgedTarget { title: title.clone(), design: sweep.design(), aim: *aim, cells })
        };
        let targets: Vec<_> = self.targets.iter().enumerate().map(judge).collect::<Result<_>>()?;
        let trials = targets
            .iter()
            .flat_map(|target| &target.cells)
            .map(|cell| u128::from(cell.trials))
            .sum();
        let notes = Note::on_figures(targets.iter().flat_map(|target: &JudgedTarget| {
            target.cells.iter().map(|cell| (&*target.design.measures[0].name, &cell.estimate))
        }));
        Ok(run.found(CheckAnswer { analysis: analysis.to_owned(), targets }, trials, notes))
    }
}

impl Target {
    /// A cell in which the two cannot both be met.
    fn clash(&self, other: &Self) -> Option<usize> {
        let (grid, others) = (&self.sweep.grid, &other.sweep.grid);
        let [own, theirs] = [self, other].map(|target| target.sweep.measures[0].span.one_line());
        if own != theirs
            || !Arc::ptr_eq(&self.sweep.rule, &other.sweep.rule)
            || !self.aim.excludes(other.aim)
        {
            return None;
        }
        let taken: FxHashSet<_> =
            (0..others.len()).filter_map(|cell| others.values(cell).ok()).collect();
        (0..grid.len()).find(|cell| grid.values(*cell).is_ok_and(|values| taken.contains(&values)))
    }

    fn judge(&self, target: usize, risk: f64, run: Run<'_>) -> Result<Vec<Judgement>> {
        let trials = run.settings.effort.usual_trials();
        let look = |values: &[Value], run: Run<'_>| self.look(values, risk, run);
        let judgement = |(cell, (estimate, verdict, trials))| {
            let settings = self.sweep.grid.settings(cell);
            Judgement { target, settings, estimate, verdict, trials, cell }
        };
        let first = self.sweep.for_each_cell(run.with_trials(trials), look)?;
        let mut judgements: Vec<Judgement> = first.into_found().map(judgement).collect();
        for times in &LOOKS[1..] {
            let is_open = |judged: &&mut Judgement| {
                judged.trials > 0 && matches!(judged.verdict, Verdict::TooClose | Verdict::NoValue)
            };
            let open: Vec<_> = judgements.iter_mut().filter(is_open).collect();
            let visit = |index: usize, run: Run<'_>| self.sweep.visit(open[index].cell, run, look);
            let again = run.with_trials(trials * times).each(open.len(), visit)?;
            for (judged, later) in open.into_iter().zip(again.into_iter().filter_map(Visit::found))
            {
                *judged = judgement((judged.cell, later));
            }
        }
        Ok(judgements)
    }

    /// The measure in one cell, its verdict, and the trials that this rests on.
    fn look(&self, values: &[Value], risk: f64, run: Run<'_>) -> Result<(Estimate, Verdict, u64)> {
        let (sweep, measure) = (&self.sweep, &self.sweep.measures[0]);
        let rule = run.played(&sweep.rule, values)?;
        let plan = |pools| plan_records(&rule, &[], &sweep.measures, values, pools);
        let findings = run.without_fractions().find(&plan, &|_| 0.0)?;
        if run.settings.method == Method::Both {
            run.once(|run| sweep.measure(values, run))?;
        }
        let terms: Vec<_> = (0..measure.terms.len()).map(|term| findings.evidence(term)).collect();
        let estimate = sweep.estimates(&findings, 0, values)[0];
        let judge = |(low, high): (f64, f64)| {
            let is_met = self.aim.miss(low) == 0.0 && self.aim.miss(high) == 0.0;
            let is_missed = self.aim.least_miss((low, high)) > 0.0;
            is_met.then_some(Verdict::Met).or(is_missed.then_some(Verdict::Missed))
        };
        // Rounding is forgiven, but a chance that can fail is no certainty.
        let must_be_certain = matches!(self.aim, Aim::Between(1.0, _))
            && matches!(measure.formula, Formula::Term(_))
            && measure.is_chance();
        if must_be_certain
            && estimate.exact.is_some()
            && terms[0].solution.is_some_and(|it| it.chances.len() > 1)
        {
            return Ok((estimate, Verdict::Missed, 0));
        }
        if let Some(verdict) = estimate.solved_ends().and_then(judge) {
            return Ok((estimate, verdict, 0));
        }
        let has_value = estimate.value.is_some() || estimate.bounds.is_some();
        let bounds = confidence_bounds(&measure.formula.substituted(values, 0), &terms, risk);
        let verdict = bounds.and_then(judge).unwrap_or(Verdict::TooClose);
        Ok((estimate, if has_value { verdict } else { Verdict::NoValue }, findings.trials()))
    }
}
