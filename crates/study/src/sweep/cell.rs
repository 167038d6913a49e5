//! One cell, from its parameter values to its distributions and measures.

use oddsmith_engine::Findings;
use oddsmith_engine::plan::{Operand, Plan, Planner, Pools};
use oddsmith_engine::stats::agreement;
use oddsmith_language::rule::{Measure, Rule};
use oddsmith_model::{
    CellResults, CrossCheck, Distribution, Error, Estimate, Kind, Result, Value, View, limits,
};

use super::definition::Sweep;
use crate::run::Run;

/// The records are the outputs, then each measure's terms. The rule must have no open choice.
pub fn plan_records(
    rule: &Rule,
    outputs: &[usize],
    measures: &[Measure],
    values: &[Value],
    pools: Pools,
) -> Result<Plan> {
    let mut planner = Planner::new(rule, values, pools)?;
    outputs.iter().try_for_each(|output| planner.record_output(&rule.outputs[*output]))?;
    for measure in measures {
        let records: Vec<usize> =
            measure.terms.iter().map(|term| planner.record_term(term)).collect::<Result<_>>()?;
        if pools == Pools::Rolled {
            planner.relate_all(&records);
        }
    }
    Ok(planner.finish())
}

/// The records of each measure's terms, where they start at `first`.
pub fn term_records(measures: &[Measure], mut first: usize) -> impl Iterator<Item = Vec<usize>> {
    measures.iter().map(move |measure| {
        first += measure.terms.len();
        (first - measure.terms.len()..first).collect()
    })
}

impl Sweep {
    pub(crate) fn evaluate(
        &self,
        outputs: &[usize],
        values: &[Value],
        run: Run<'_>,
    ) -> Result<CellResults> {
        let margin = |findings: &Findings| self.widest_margin(outputs, findings, run.settings.view);
        let rule = run.played(&self.rule, values)?;
        let plan = |pools| plan_records(&rule, outputs, &self.measures, values, pools);
        let findings = run.find(&plan, &margin)?;
        let (trials, solved) = (findings.trials(), findings.solved.is_some());
        // The terms' own distributions are needed only to check one engine against the other.
        let described = if solved && trials > 0 { usize::MAX } else { outputs.len() };
        let records = || self.records(outputs).enumerate();
        let described = records()
            .take(described)
            .map(|(record, (_, kind))| findings.distribution(record, kind));
        let mut distributions: Vec<Distribution> = described.collect();
        let tested = distributions.iter().zip(self.records(outputs));
        let p_values =
            tested.filter_map(|(found, (name, _))| Some((name, agreement(found, trials)?)));
        let cross_check = p_values.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(worst, p_value)| {
            CrossCheck { tests: distributions.len(), worst: worst.to_owned(), p_value }.into()
        });
        let unsettled = records().filter(|(record, (_, kind))| {
            solved && **kind == Kind::Number && findings.evidence(*record).has_unsettled_mean()
        });
        let effort = run.settings.effort;
        let is_short = |precision| trials >= effort.most_trials() && margin(&findings) > precision;
        distributions.truncate(outputs.len());
        let measures = self.measures.iter().zip(term_records(&self.measures, outputs.len()));
        let fractions = measures
            .map(|(measure, records)| findings.fraction(&measure.formula, values, &records));
        Ok(CellResults {
            outputs: distributions,
            measures: self.estimates(&findings, outputs.len(), values),
            fractions: fractions.collect(),
            lacks_costly_fractions: findings.lacks_costly_fractions(),
            lacks_endless_fractions: records()
                .any(|(record, (_, kind))| findings.lacks_endless_fraction(record, kind)),
            trials,
            solved,
            imprecise: effort.precision().is_some_and(is_short),
            unsettled: unsettled.map(|(_, (name, _))| name.to_owned()).collect(),
            cross_check,
        })
    }

    /// The measures alone, at any parameter values, and the trials rolled for them.
    pub(crate) fn measure(&self, values: &[Value], run: Run<'_>) -> Result<(Vec<Estimate>, u64)> {
        let cell = self.evaluate(&[], values, run.without_fractions())?;
        // The bar is that of the largest sweep, as a study does not know how many cells it will try.
        let bar = limits::FALSE_ALARMS / limits::CELLS as f64;
        match cell.cross_check.map(|check| check.p_value).filter(|p_value| *p_value < bar) {
            Some(p_value) => Err(Error::machine(format!(
                "simulated and exact odds disagree (p = {p_value:.1e})"
            ))),
            None => Ok((cell.measures, cell.trials)),
        }
    }

    /// Each measure's value, where the records of the terms start at `first`.
    pub(crate) fn estimates(
        &self,
        findings: &Findings,
        first: usize,
        values: &[Value],
    ) -> Vec<Estimate> {
        let measures = self.measures.iter().zip(term_records(&self.measures, first));
        measures
            .map(|(measure, records)| findings.estimate(&measure.formula, values, &records))
            .collect()
    }

    /// The name and kind of each record of a cell's plan.
    fn records<'a>(&'a self, outputs: &'a [usize]) -> impl Iterator<Item = (&'a str, &'a Kind)> {
        let outputs = outputs.iter().map(|output| &self.rule.outputs[*output]);
        let terms = self.measures.iter().flat_map(|measure| &measure.terms).map(|term| {
            (term.span.text(), if term.is_chance { &Kind::Truth } else { &Kind::Number })
        });
        outputs.map(|output| (output.name.text(), &output.kind)).chain(terms)
    }

    /// The widest margin of any probability, those of values not yet seen included.
    fn widest_margin(&self, outputs: &[usize], findings: &Findings, view: View) -> f64 {
        let can_be_recorded =
            |record: usize| findings.evidence(record).record.when != Operand::Const(0);
        let records =
            self.records(outputs).enumerate().filter(|(record, _)| can_be_recorded(*record));
        let margins = records.map(|(record, (_, kind))| {
            let distribution = findings.distribution(record, kind);
            let viewed = distribution.viewed(view);
            let unseen = Estimate::share(0, viewed.trials.unwrap_or(0));
            let chances = viewed.outcomes.iter().map(|outcome| viewed.chance(outcome));
            chances.chain([unseen]).map(|chance| chance.margin().unwrap_or(1.0)).fold(0.0, f64::max)
        });
        margins.fold(0.0, f64::max)
    }
}
