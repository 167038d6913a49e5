//! The difference between two cells or rules: both solved, or both rolled on the same dice.

use std::ops::Range;

use super::sameness::are_same;
use super::setup::{self, measuring, rounding};
use crate::base::{Result, Value};
use crate::kernel::Pairing;
use crate::plan::{Plan, Planner, Pools};
use crate::rule::Formula;
use crate::stats::{Estimate, Evidence, estimate_measure};
use crate::sweep::engines::{Findings, Run};
use crate::sweep::{Grid, Method, Sweep};
use crate::syntax::tree::Arithmetic;

/// A term with more possible values than this is taken to swing as far as it was seen to.
const FEW_VALUES: u64 = 1_000;

/// A measure before and after a change.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Without the change.
    pub before: Estimate,
    /// With it.
    pub after: Estimate,
    /// `after - before`. Its interval is narrower than theirs suggest, as both saw the same dice.
    pub difference: Estimate,
}

impl Difference {
    /// How large it is, in so few digits that values which differ only by rounding are a tie.
    pub(crate) fn size(&self) -> f32 {
        self.difference.best().unwrap_or(0.0).abs() as f32
    }

    /// Whether the dice alone could account for it. A difference that is known to be 0 is not.
    pub fn is_within_noise(&self) -> bool {
        let Estimate { value, interval, exact } = self.difference;
        let may_be_zero = |(low, high): (f64, f64)| low <= 0.0 && high >= 0.0 && low < high;
        exact.is_none() && value.is_some() && interval.is_none_or(may_be_zero)
    }
}

/// A rule with its measures, and one cell's values. Both sides have as many measures.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub sweep: &'a Sweep,
    pub values: &'a [Value],
}

/// Each measure's difference, and the trials rolled.
pub fn differences(sides: [Side<'_>; 2], run: &Run<'_>) -> Result<(Vec<Difference>, u64)> {
    let pair = Pair::new(sides);
    let mut exact = Vec::new();
    let mut rolled = None;
    for side in sides {
        // One side is solved at a time. If either is too large, both are rolled together.
        let plan = |pools| match pools {
            Pools::Whole if run.options.method != Method::Both => {
                side.sweep.plan_measures(side.values, pools)
            }
            // Under `both` the sides are solved further down, so nothing is recorded here.
            Pools::Whole => Ok(Planner::new(side.sweep.rule(), side.values, pools)?.finish()),
            Pools::Rolled => pair.plan(),
        };
        let mut findings = run.find(&plan, Pairing::Paired, &|found| pair.widest_margin(found))?;
        if findings.simulated.is_some() {
            findings.solved = None;
            rolled = Some(findings);
            break;
        }
        exact.push(solved_measures(side, &findings));
    }
    let Some(findings) = rolled else {
        let solved = exact[0].iter().zip(&exact[1]).map(|(&before, &after)| Difference {
            before: Estimate::solved(before),
            after: Estimate::solved(after),
            difference: Estimate::solved(exact_difference(before, after)),
        });
        return Ok((solved.collect(), 0));
    };
    let mut found = pair.differences(&findings);
    for (measure, Difference { difference, .. }) in found.iter_mut().enumerate() {
        if difference.value == Some(0.0) && pair.is_unchanged(measure)? {
            difference.interval = Some((0.0, 0.0));
        }
    }
    if run.options.method == Method::Both {
        let [before, after] = sides.map(|side| setup::measure(side.sweep, side.values, run));
        for ((found, before), after) in found.iter_mut().zip(before?.0).zip(after?.0) {
            (found.before.exact, found.after.exact) = (before.exact, after.exact);
            found.difference.exact = exact_difference(before.exact, after.exact);
        }
    }
    Ok((found, findings.trials()))
}

fn solved_measures(side: Side<'_>, findings: &Findings) -> Vec<Option<f64>> {
    let mut means = (0..).map(|record| findings.evidence(record).mean().exact);
    let measures = side.sweep.measures.iter().map(|measure| {
        let terms: Vec<_> = means.by_ref().take(measure.terms.len()).collect();
        measure.formula.value(&terms.into_iter().collect::<Option<Vec<_>>>()?, side.values)
    });
    measures.collect()
}

fn exact_difference(before: Option<f64>, after: Option<f64>) -> Option<f64> {
    let difference = after? - before?;
    Some(if difference.abs() <= rounding(before?) { 0.0 } else { difference })
}

/// Two trials in one plan.
struct Pair<'a> {
    sides: [Side<'a>; 2],
    measures: Vec<Paired>,
}

/// One measure on both sides.
struct Paired {
    /// The terms before and then after, by their records.
    records: Vec<usize>,
    terms_before: usize,
    /// Where the joint sums of its records start.
    first_joint: usize,
    /// Before and after, each over its own terms.
    formulas: [Formula; 2],
}

impl<'a> Pair<'a> {
    fn new(sides: [Side<'a>; 2]) -> Self {
        let [before, after] = sides.map(|side| &side.sweep.measures);
        let mut next = [0, before.iter().map(|measure| measure.terms.len()).sum()];
        let mut joints = 0;
        let measures = before.iter().zip(after).map(|(before, after)| {
            let mut take = |side: usize, count: usize| -> Range<usize> {
                next[side] += count;
                next[side] - count..next[side]
            };
            let terms_before = before.terms.len();
            let records: Vec<usize> =
                take(0, terms_before).chain(take(1, after.terms.len())).collect();
            let first_joint = joints;
            joints += records.len() * (records.len() - 1) / 2;
            let formulas = [
                bound(&before.formula, sides[0].values, 0),
                bound(&after.formula, sides[1].values, 0),
            ];
            Paired { records, terms_before, first_joint, formulas }
        });
        Self { sides, measures: measures.collect() }
    }

    fn plan(&self) -> Result<Plan> {
        let [before, after] = self.sides;
        let mut planner = Planner::new(before.sweep.rule(), before.values, Pools::Rolled)?;
        for (position, side) in [before, after].into_iter().enumerate() {
            if position > 0 {
                planner.trial(side.sweep.rule(), side.values)?;
            }
            for term in side.sweep.measures.iter().flat_map(|measure| &measure.terms) {
                planner.record_term(term)?;
            }
        }
        for Paired { records, .. } in &self.measures {
            for (position, later) in records.iter().enumerate() {
                records[..position].iter().for_each(|earlier| _ = planner.relate(*earlier, *later));
            }
        }
        Ok(planner.finish())
    }

    fn differences(&self, findings: &Findings) -> Vec<Difference> {
        self.measures.iter().map(|measure| measure.difference(findings)).collect()
    }

    /// Of a measure that is no chance, the margin counts as a share of its size, if that is above 1.
    fn widest_margin(&self, findings: &Findings) -> f64 {
        let margins = self.differences(findings).into_iter().map(|found| {
            let size = found.before.value.unwrap_or(0.0).abs().max(1.0);
            found.difference.margin().map_or(1.0, |margin| margin / size)
        });
        margins.fold(0.0, f64::max)
    }

    fn is_unchanged(&self, measure: usize) -> Result<bool> {
        let [before, after] = self.sides.map(|side| {
            let own = &side.sweep.measures[measure];
            let formula = format!("{:?}", bound(&own.formula, side.values, 0));
            let alone = measuring(&Grid::new(side.sweep.grid.rule.clone()), vec![own.clone()]);
            alone.plan_measures(side.values, Pools::Rolled).map(|plan| (formula, plan))
        });
        let (before, after) = (before?, after?);
        Ok(before.0 == after.0 && are_same(&before.1, &after.1))
    }
}

impl Paired {
    fn difference(&self, findings: &Findings) -> Difference {
        let evidence: Vec<_> =
            self.records.iter().map(|record| findings.evidence(*record)).collect();
        let terms: Vec<&Evidence<'_>> = evidence.iter().collect();
        let estimate = |formula: &Formula, own: Range<usize>| {
            let joint = |earlier: usize, later: usize| {
                let (earlier, later) = (earlier + own.start, later + own.start);
                findings.joint(self.first_joint + later * (later - 1) / 2 + earlier)
            };
            estimate_measure(formula, &[], &terms[own.clone()], joint)
        };
        let [before, after] = self.formulas.clone();
        let shifted = bound(&after, &[], self.terms_before);
        let change =
            Formula::Arithmetic(Arithmetic::Subtract, shifted.into(), before.clone().into());
        let mut difference = estimate(&change, 0..terms.len());
        difference.interval = widened(&difference, &change, &terms, self.terms_before);
        Difference {
            before: estimate(&before, 0..self.terms_before),
            after: estimate(&after, self.terms_before..terms.len()),
            difference,
        }
    }
}

/// The formula with its parameters filled in, and its terms numbered from `first`.
fn bound(formula: &Formula, values: &[Value], first: usize) -> Formula {
    match formula {
        Formula::Term(term) => Formula::Term(first + term),
        Formula::Arithmetic(operator, a, b) => Formula::Arithmetic(
            *operator,
            bound(a, values, first).into(),
            bound(b, values, first).into(),
        ),
        fixed => Formula::Constant(fixed.value(&[], values).unwrap_or(f64::NAN)),
    }
}

/// Sides that seldom or never differed show no spread, yet may differ in the few trials that a
/// sample of this size misses. What those could add is one more error in the interval.
fn widened(
    difference: &Estimate,
    formula: &Formula,
    terms: &[&Evidence<'_>],
    terms_before: usize,
) -> Option<(f64, f64)> {
    let (centre, (low, high)) = (difference.value?, difference.interval?);
    let means: Vec<f64> = terms.iter().map(|term| term.mean().value).collect::<Option<_>>()?;
    let mut unseen = [0.0; 2];
    for (position, term) in terms.iter().enumerate() {
        let (sample, possible) = (term.sample.as_ref()?, term.record.range);
        let seen = sample.counts.last()?.0.abs_diff(sample.counts.first()?.0).max(1);
        let swing = if possible.size() <= FEW_VALUES { possible.size() - 1 } else { seen };
        let mut moved = means.clone();
        moved[position] +=
            term.in_units(swing as f64) * Estimate::share(0, sample.trials).margin()?;
        unseen[usize::from(position >= terms_before)] +=
            (formula.value(&moved, &[])? - centre).abs();
    }
    let unseen = unseen[0].max(unseen[1]);
    Some((centre - (centre - low).hypot(unseen), centre + (high - centre).hypot(unseen)))
}
