//! One cell, from its parameter values to its distributions and measures.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::engines::{Findings, Run};
use super::{Options, Sweep};
use crate::base::{Result, Value};
use crate::kernel::Pairing;
use crate::plan::{Operand, Plan, Planner, Pools};
use crate::rule::Kind;
use crate::stats::{Distribution, Estimate, Evidence, estimate_measure};

#[derive(Debug)]
pub struct CellData {
    /// In the order of the sweep's outputs.
    pub outputs: Vec<Distribution>,
    pub measures: Vec<Estimate>,
    /// 0 without a simulation.
    pub trials: u64,
    pub solved: bool,
    /// The precision that was asked for was not reached.
    pub imprecise: bool,
    /// The outputs and terms whose exact mean has not settled.
    pub unsettled: Vec<String>,
    /// If both engines ran, the record on which they agree least.
    pub cross_check: Option<CrossCheck>,
}

#[derive(Debug)]
pub struct CrossCheck {
    pub tests: usize,
    /// By its position among the outputs and then the terms.
    pub worst_record: usize,
    pub p_value: f64,
}

/// The records are the outputs, then each measure's terms. Each term is paired with those before it.
fn plan(sweep: &Sweep, outputs: &[usize], values: &[Value], pools: Pools) -> Result<Plan> {
    let mut planner = Planner::new(sweep.rule(), values, pools)?;
    for output in outputs {
        planner.record_output(&sweep.rule().outputs[*output]);
    }
    for measure in &sweep.measures {
        let records: Vec<usize> =
            measure.terms.iter().map(|term| planner.record_term(term)).collect::<Result<_>>()?;
        for (position, later) in records.iter().enumerate().filter(|_| pools == Pools::Rolled) {
            records[..position].iter().for_each(|earlier| _ = planner.relate(*earlier, *later));
        }
    }
    Ok(planner.finish())
}

impl Run<'_> {
    /// Works through a list in parallel. Of several errors, it is always the first that is returned.
    pub fn each<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        self.expect_cells(items.len());
        let first_failure = AtomicUsize::new(usize::MAX);
        let visit = |(index, item)| {
            (index <= first_failure.load(Relaxed))
                .then(|| work(item).inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed)))
        };
        let outcomes: Vec<_> = self.install(|| items.par_iter().enumerate().map(visit).collect());
        outcomes.into_iter().flatten().collect()
    }
}

impl Sweep {
    /// The measures alone, at any parameter values.
    pub(crate) fn measure_cell(&self, values: &[Value], run: &Run<'_>) -> Result<CellData> {
        evaluate(self, &[], values, run)
    }

    /// A plan that records each measure's terms in turn, and nothing else.
    pub(crate) fn plan_measures(&self, values: &[Value], pools: Pools) -> Result<Plan> {
        plan(self, &[], values, pools)
    }

    /// The name and kind of each record of a cell's plan.
    pub(super) fn records<'a>(
        &'a self,
        outputs: &'a [usize],
    ) -> impl Iterator<Item = (&'a str, &'a Kind)> {
        let outputs = outputs
            .iter()
            .map(|output| &self.rule().outputs[*output])
            .map(|output| (output.name.text(), &output.kind));
        let terms = self.measures.iter().flat_map(|measure| &measure.terms);
        outputs.chain(terms.map(|term| {
            (term.span.text(), if term.is_chance { &Kind::Truth } else { &Kind::Number })
        }))
    }
}

pub fn evaluate(
    sweep: &Sweep,
    outputs: &[usize],
    values: &[Value],
    run: &Run<'_>,
) -> Result<CellData> {
    let margin = |findings: &Findings| widest_margin(sweep, outputs, findings, run.options);
    let findings =
        run.find(&|pools| plan(sweep, outputs, values, pools), Pairing::Independent, &margin)?;
    let (trials, solved) = (findings.trials(), findings.solved.is_some());
    // The terms' own distributions are needed only to check one engine against the other.
    let described = if solved && trials > 0 { usize::MAX } else { outputs.len() };
    let distributions: Vec<Distribution> = sweep
        .records(outputs)
        .enumerate()
        .take(described)
        .map(|(record, (_, kind))| findings.distribution(record, kind))
        .collect();
    let p_values = distributions
        .iter()
        .enumerate()
        .filter_map(|(record, distribution)| Some((record, distribution.agreement(trials)?)));
    let cross_check = p_values.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(worst_record, p_value)| {
        CrossCheck { tests: distributions.len(), worst_record, p_value }
    });
    let unsettled = sweep.records(outputs).enumerate().filter(|(record, (_, kind))| {
        solved && **kind == Kind::Number && findings.evidence(*record).has_unsettled_mean()
    });

    let (mut record, mut pair) = (outputs.len(), 0);
    let measures = sweep.measures.iter().map(|measure| {
        let count = measure.terms.len();
        let terms: Vec<Evidence<'_>> =
            (record..record + count).map(|record| findings.evidence(record)).collect();
        let estimate = estimate_measure(
            &measure.formula,
            values,
            &terms.iter().collect::<Vec<_>>(),
            |earlier, later| findings.joint(pair + later * (later - 1) / 2 + earlier),
        );
        (record, pair) = (record + count, pair + count * (count - 1) / 2);
        estimate
    });
    Ok(CellData {
        outputs: distributions
            .into_iter()
            .take(outputs.len())
            .map(|distribution| distribution.viewed(run.options.view))
            .collect(),
        measures: measures.collect(),
        trials,
        solved,
        imprecise: findings.imprecise,
        unsettled: unsettled.map(|(_, (name, _))| name.to_owned()).collect(),
        cross_check,
    })
}

/// The widest margin of any probability, those of values not yet seen included.
fn widest_margin(sweep: &Sweep, outputs: &[usize], findings: &Findings, options: &Options) -> f64 {
    let can_be_recorded =
        |record: &usize| findings.evidence(*record).record.when != Operand::Const(0);
    let margins = sweep
        .records(outputs)
        .enumerate()
        .filter(|(record, _)| can_be_recorded(record))
        .flat_map(|(record, (_, kind))| {
            let distribution = findings.distribution(record, kind).viewed(options.view);
            let unseen = Estimate::share(0, distribution.trials.unwrap_or(0));
            let chances: Vec<Estimate> =
                distribution.outcomes.iter().map(|outcome| distribution.chance(outcome)).collect();
            chances.into_iter().chain([unseen]).map(|chance| chance.margin().unwrap_or(1.0))
        });
    margins.fold(0.0, f64::max)
}
