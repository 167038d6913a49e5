//! The difference between two cells or rules: both solved, or both rolled on the same dice, which
//! is the method of common random numbers.

use std::borrow::Cow;

use oddsmith_engine::Findings;
use oddsmith_engine::kernel::Pairing;
use oddsmith_engine::plan::{Plan, Planner, Pools, are_equivalent};
use oddsmith_language::rule::{Formula, Rule};
use oddsmith_language::syntax::tree::Arithmetic;
use oddsmith_model::studies::Difference;
use oddsmith_model::{Estimate, Method, Result, Value};

use crate::run::Run;
use crate::sweep::{Sweep, plan_records, term_records};

/// A rule with its measures, and one cell's values. Both sides have as many measures.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub sweep: &'a Sweep,
    pub values: &'a [Value],
}

/// Each measure's difference, and the trials rolled.
pub fn differences(sides: [Side<'_>; 2], run: Run<'_>) -> Result<(Vec<Difference>, u64)> {
    let trials = PairedTrials::new(sides, run)?;
    if let Some(solved) = trials.solved(run)? {
        run.count_cell();
        return Ok((trials.proving_unchanged(solved)?, 0));
    }
    let plan = |pools| trials.plan(pools);
    let findings = run.simulate(&plan, Pairing::Paired, &|found| trials.widest_margin(found))?;
    let mut found = trials.differences(&findings);
    if run.settings.method == Method::Both {
        for side in sides {
            run.once(|run| side.sweep.measure(side.values, run))?;
        }
        let solved = trials.solved(run.without_cross_check())?;
        for (found, solved) in found.iter_mut().zip(solved.into_iter().flatten()) {
            found.before = found.before.beside(solved.before);
            found.after = found.after.beside(solved.after);
            found.difference = found.difference.beside(solved.difference);
        }
    }
    Ok((trials.proving_unchanged(found)?, findings.trials()))
}

/// A trial of each side, in one plan.
struct PairedTrials<'a> {
    sides: [Side<'a>; 2],
    /// Their rules, as they are played.
    rules: [Cow<'a, Rule>; 2],
    /// For each measure, the records of its terms on either side.
    records: Vec<[Vec<usize>; 2]>,
}

impl<'a> PairedTrials<'a> {
    fn new(sides: [Side<'a>; 2], run: Run<'_>) -> Result<Self> {
        let played = |side: Side<'a>| run.played(&side.sweep.rule, side.values);
        let rules = [played(sides[0])?, played(sides[1])?];
        let [before, after] = sides.map(|side| &side.sweep.measures);
        let terms_before = before.iter().map(|measure| measure.terms.len()).sum();
        let records = term_records(before, 0).zip(term_records(after, terms_before));
        Ok(Self { sides, rules, records: records.map(<[_; 2]>::from).collect() })
    }

    /// One side is solved at a time. If either is too large, both must be rolled together.
    fn solved(&self, run: Run<'_>) -> Result<Option<Vec<Difference>>> {
        let solve = |side: usize| {
            let Side { sweep, values } = self.sides[side];
            let plan = |pools| match pools {
                Pools::Whole(_) => {
                    plan_records(&self.rules[side], &[], &sweep.measures, values, pools)
                }
                _ => self.plan(pools),
            };
            let solved = run.without_fractions().solve_instead(&plan, Pairing::Paired);
            solved.map(|solved| solved.filter(|solved| !run.wants_trials_beside(solved)))
        };
        let Some(before) = solve(0)? else { return Ok(None) };
        let Some(after) = solve(1)? else { return Ok(None) };
        let [earlier, later] = self.sides.map(|side| term_records(&side.sweep.measures, 0));
        let differences = earlier.zip(later).enumerate().map(|(measure, (earlier, later))| {
            let both = [(&before, &earlier[..]), (&after, &later[..])];
            let [before, after] = [0, 1].map(|side| {
                both[side].0.estimate(&self.formula(side, measure, 0), &[], both[side].1)
            });
            Difference::new(before, after, Findings::across(both, &self.change(measure)))
        });
        Ok(Some(differences.collect()))
    }

    fn plan(&self, pools: Pools) -> Result<Plan> {
        let [before, after] = self.sides;
        let mut planner = Planner::new(&self.rules[0], before.values, pools)?;
        for (position, side) in [before, after].into_iter().enumerate() {
            if position > 0 {
                planner.trial(&self.rules[position], side.values)?;
            }
            for term in side.sweep.measures.iter().flat_map(|measure| &measure.terms) {
                planner.record_term(term)?;
            }
        }
        self.records.iter().for_each(|records| planner.relate_all(&records.concat()));
        Ok(planner.finish())
    }

    /// A measure's formula on one side, with its terms numbered from `first`.
    fn formula(&self, side: usize, measure: usize, first: usize) -> Formula {
        let Side { sweep, values } = self.sides[side];
        sweep.measures[measure].formula.substituted(values, first)
    }

    /// The side after less the side before, whose terms come first.
    fn change(&self, measure: usize) -> Formula {
        let after = self.formula(1, measure, self.records[measure][0].len());
        Formula::Arithmetic(Arithmetic::Subtract, after.into(), self.formula(0, measure, 0).into())
    }

    fn differences(&self, findings: &Findings) -> Vec<Difference> {
        let difference = |(measure, records): (usize, &[Vec<usize>; 2])| {
            let [before, after] = [0, 1].map(|side| {
                findings.estimate(&self.formula(side, measure, 0), &[], &records[side])
            });
            let difference = findings.estimate(&self.change(measure), &[], &records.concat());
            Difference::new(before, after, difference)
        };
        self.records.iter().enumerate().map(difference).collect()
    }

    /// Of a measure that is no chance, the margin counts as a share of its size, if that is above 1.
    fn widest_margin(&self, findings: &Findings) -> f64 {
        let margins = self.differences(findings).into_iter().map(|found| {
            let size = found.before.value.unwrap_or(0.0).abs().max(1.0);
            found.difference.margin().map_or(1.0, |margin| margin / size)
        });
        margins.fold(0.0, f64::max)
    }

    /// Takes all doubt from a difference of 0 between sides that are the same.
    fn proving_unchanged(&self, mut found: Vec<Difference>) -> Result<Vec<Difference>> {
        for (measure, Difference { difference, .. }) in found.iter_mut().enumerate() {
            let is_in_doubt = difference.interval.or(difference.bounds).is_some();
            if difference.value == Some(0.0) && is_in_doubt && self.is_unchanged(measure)? {
                let exact = difference.solved_ends().map(|_| 0.0);
                let interval = difference.interval.map(|_| (0.0, 0.0));
                *difference = Estimate::simulated(Some(0.0), interval).with_exact(exact);
            }
        }
        Ok(found)
    }

    /// Whether the two sides compute a measure by the very same steps.
    fn is_unchanged(&self, measure: usize) -> Result<bool> {
        let [before, after] = [0, 1].map(|side| {
            let Side { sweep, values } = self.sides[side];
            plan_records(
                &self.rules[side],
                &[],
                &sweep.measures[measure..=measure],
                values,
                Pools::Rolled,
            )
        });
        Ok(are_equivalent(before?, after?)
            && self.formula(0, measure, 0) == self.formula(1, measure, 0))
    }
}
