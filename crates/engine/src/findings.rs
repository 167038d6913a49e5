//! What the kernel and the exact solver found for the same records.

use std::sync::Arc;

use oddsmith_language::rule::Formula;
use oddsmith_model::{Distribution, Estimate, Fraction, Kind, Number, Value};
use rustc_hash::FxHashMap;

use crate::exact::{FractionsGiven, Solution};
use crate::kernel::{Joint, Tallies};
use crate::plan::{Operand, Plan, Range, Record};
use crate::stats::{self, Evidence, Sample};

/// Each engine has a plan of its own. At least one has run.
pub struct Findings {
    pub simulated: Option<(Plan, Tallies)>,
    pub solved: Option<(Plan, Vec<Solution>)>,
    /// Where the joint sums of two records stand among the tallies.
    pairs: FxHashMap<[usize; 2], usize>,
}

impl Findings {
    pub fn of(simulated: Option<(Plan, Tallies)>, solved: Option<(Plan, Vec<Solution>)>) -> Self {
        let pairs = simulated.iter().flat_map(|(plan, _)| &plan.pairs);
        let pairs = pairs.map(|pair| pair.records).zip(0..).collect();
        let mut findings = Self { simulated, solved, pairs };
        findings.align_scales();
        findings.widen_unproved_ranges();
        findings
    }

    /// The two plans may hold a number over different denominators; the simulated one's is used.
    fn align_scales(&mut self) {
        let (Some((rolled, _)), Some((whole, solutions))) = (&self.simulated, &mut self.solved)
        else {
            return;
        };
        let records = rolled.records.iter().zip(&whole.records).zip(solutions);
        for ((to, from), solution) in records.filter(|((to, from), _)| to.scale != from.scale) {
            solution.chances.iter_mut().for_each(|(value, _)| {
                *value = (i128::from(*value) * i128::from(to.scale) / i128::from(from.scale)) as i64
            });
        }
    }

    /// So that no figure is proved by a range that does not hold for all trials.
    fn widen_unproved_ranges(&mut self) {
        let Some((plan, solutions)) = &mut self.solved else { return };
        let records = plan.records.iter_mut().zip(solutions);
        for (Record { range, is_chance_term, .. }, _) in
            records.filter(|(_, it)| it.may_leave_range)
        {
            let wider =
                Range { low: range.low.saturating_sub(1), high: range.high.saturating_add(1) };
            *range = if *is_chance_term { Range { low: 0, high: 1 } } else { wider };
        }
    }

    pub fn trials(&self) -> u64 {
        self.simulated.as_ref().map_or(0, |(_, tallies)| tallies.trials)
    }

    pub fn evidence(&self, record: usize) -> Evidence<'_> {
        let (simulated, solved) = (self.simulated.as_ref(), self.solved.as_ref());
        let plan = simulated.map(|(plan, _)| plan).or(solved.map(|(plan, _)| plan));
        Evidence {
            record: &plan.expect("one engine has run").records[record],
            sample: simulated.map(|(_, tallies)| Sample::new(tallies.counts[record].sorted())),
            solution: solved.map(|(_, solutions)| &solutions[record]),
        }
    }

    pub fn distribution(&self, record: usize, kind: &Kind) -> Distribution {
        fn labels<T>(found: &Option<(Plan, T)>) -> &[Arc<str>] {
            found.as_ref().map_or(&[], |(plan, _)| &plan.labels)
        }
        let labels = [labels(&self.simulated), labels(&self.solved)];
        let solved = self.solved.as_ref().map(|(plan, _)| &plan.records[record]);
        stats::distribution(&self.evidence(record), kind, labels, solved)
    }

    /// Whether the steps of the simulated plan cannot give a record this value, however long they run.
    pub fn rules_out(&self, record: usize, value: &Value) -> bool {
        let Some((plan, _)) = &self.simulated else { return false };
        let Record { range, scale, when, .. } = plan.records[record];
        let raw = match value {
            Value::Label(label) => {
                plan.labels.iter().position(|it| it == label).map(|it| it as i64)
            }
            Value::Number(_) | Value::Truth(_) => {
                value.as_number().and_then(|number| number.times(Number::whole(scale))?.to_whole())
            }
            _ => return when == Operand::Const(0),
        };
        when == Operand::Const(0) || raw.is_none_or(|raw| !range.covers(Range::exactly(raw)))
    }

    /// A formula's value, where its terms are these records. The plan must have related them.
    pub fn estimate(&self, formula: &Formula, cell: &[Value], records: &[usize]) -> Estimate {
        let terms: Vec<_> = records.iter().map(|record| self.evidence(*record)).collect();
        let joint = |a, b| self.joint([records[a], records[b]]);
        stats::estimate_measure(&formula.substituted(cell, 0), &terms, joint)
    }

    /// The same as a fraction, if the solver has one for each term.
    pub fn fraction(
        &self,
        formula: &Formula,
        cell: &[Value],
        records: &[usize],
    ) -> Option<Fraction> {
        self.solved.as_ref()?;
        let mean = |record: &usize| Some(self.evidence(*record).mean_fraction()?.0);
        let means = records.iter().map(mean).collect::<Option<Vec<_>>>()?;
        stats::exact_measure(&formula.substituted(cell, 0), &means).map(Fraction)
    }

    pub fn lacks_costly_fractions(&self) -> bool {
        self.solved
            .iter()
            .flat_map(|(_, solutions)| solutions)
            .any(|it| it.fractions == FractionsGiven::Affordable)
    }

    /// Whether a record's chances or its mean have no fractions, whatever the budget.
    pub fn lacks_endless_fraction(&self, record: usize, kind: &Kind) -> bool {
        self.solved.as_ref().is_some_and(|(plan, solutions)| {
            let (is_term, solution) = (plan.records[record].is_term, &solutions[record]);
            let lacks_mean = (is_term || *kind == Kind::Number) && solution.moments.is_none();
            let lacks_chances = !is_term && solution.ways.is_none();
            let is_open = solution.unsolved > 0.0 && solution.fractions == FractionsGiven::All;
            is_open && plan.records[record].quantile.is_none() && (lacks_mean || lacks_chances)
        })
    }

    /// The value of a formula whose terms are the records of one solved plan, and then another's.
    pub fn across(both: [(&Self, &[usize]); 2], formula: &Formula) -> Estimate {
        let terms =
            both.iter().flat_map(|(side, records)| records.iter().map(|it| side.evidence(*it)));
        stats::estimate_measure(formula, &terms.collect::<Vec<_>>(), |_, _| None)
    }

    /// Whether the budget ran out before some mean was proved.
    pub fn is_cut_short_of_a_mean(&self) -> bool {
        let solutions = self.solved.iter().flat_map(|(_, solutions)| solutions.iter().enumerate());
        let mut cut_short = solutions.filter(|(_, solution)| solution.is_cut_short);
        cut_short.any(|(record, _)| self.evidence(record).has_unsettled_mean())
    }

    pub fn has_unsettled_mean(&self) -> bool {
        let records = self.solved.as_ref().map_or(0, |(_, solutions)| solutions.len());
        (0..records).any(|record| self.evidence(record).has_unsettled_mean())
    }

    fn joint(&self, records: [usize; 2]) -> Option<Joint> {
        self.simulated.as_ref()?.1.joints[*self.pairs.get(&records)?]
    }
}
