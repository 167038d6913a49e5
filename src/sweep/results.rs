//! The results of a sweep.

use std::sync::Arc;

use super::{CellData, Options, Sweep};
use crate::base::{Error, Number, Result, Value};
use crate::rule::{Kind, Output};
use crate::stats::{Distribution, Estimate, Outcome};

/// What a [`Sweep`] found.
#[derive(Debug)]
pub struct Results {
    pub(crate) sweep: Sweep,
    pub(crate) options: Options,
    /// By their index in the rule.
    pub(crate) outputs: Vec<usize>,
    /// By their index in the grid. `None` where a requirement is not met.
    pub(crate) cells: Vec<Option<CellData>>,
    pub(crate) skipped: Vec<(Arc<str>, usize)>,
    pub(crate) seconds: f64,
}

/// The results for one combination of parameter values.
#[derive(Debug, Clone, Copy)]
pub struct Cell<'a> {
    results: &'a Results,
    pub(crate) index: usize,
    pub(crate) data: &'a CellData,
}

impl Results {
    /// The cells that meet the rule's requirements, the parameter named last varying fastest.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        self.cells
            .iter()
            .enumerate()
            .filter_map(|(index, data)| Some(Cell { results: self, index, data: data.as_ref()? }))
    }

    /// The trials rolled in all cells together.
    pub fn trials(&self) -> u128 {
        self.cells().map(|cell| u128::from(cell.data.trials)).sum()
    }

    /// The recorded outputs, in the order of each cell's distributions.
    pub(crate) fn recorded(&self) -> impl Iterator<Item = &Output> + Clone {
        self.outputs.iter().map(|output| &self.sweep.rule().outputs[*output])
    }
}

impl Cell<'_> {
    /// A parameter's value, spelt as on the command line.
    ///
    /// # Errors
    /// If the rule has no such parameter.
    pub fn param(&self, name: &str) -> Result<String> {
        let grid = &self.results.sweep.grid;
        Ok(grid.value(self.index, grid.rule.param_index(name)?).to_string())
    }

    /// The trials rolled in this cell, which is 0 if it was only solved.
    pub fn trials(&self) -> u64 {
        self.data.trials
    }

    /// Each value of an output, spelt as in the tables, with its chance given that it is recorded.
    ///
    /// # Errors
    /// If no such output was recorded.
    pub fn distribution(&self, output: &str) -> Result<Vec<(String, Estimate)>> {
        let distribution = self.output(output)?;
        Ok(distribution
            .outcomes
            .iter()
            .map(|outcome| (format!("{:#}", outcome.value), distribution.chance(outcome)))
            .collect())
    }

    /// The chance of one value of an output, such as `tie`, `true` or `2.5`, given that it is recorded.
    ///
    /// # Errors
    /// If no such output was recorded, or the value is not of its kind.
    pub fn probability(&self, output: &str, value: &str) -> Result<Estimate> {
        let position = self.results.sweep.output_position(output)?;
        let distribution = &self.data.outputs[position];
        let is_number = self.results.sweep.recorded(position).kind == Kind::Number;
        if let Some(number) = Number::parse(value).filter(|_| is_number) {
            return Ok(distribution
                .chance(&distribution.outcome(&Value::Number(number), self.results.options.view)));
        }
        let spelt = |outcome: &Outcome| format!("{:#}", outcome.value);
        let outcome = distribution.outcomes.iter().find(|outcome| spelt(outcome) == value);
        let refusal = || {
            Error::input(format!("`{output}` cannot be `{value}`"))
                .suggest(value, distribution.outcomes.iter().map(spelt))
        };
        outcome.map(|outcome| distribution.chance(outcome)).ok_or_else(refusal)
    }

    /// The mean of a numeric output, given that it is recorded.
    ///
    /// # Errors
    /// If no such output was recorded, or it is no number.
    pub fn mean(&self, output: &str) -> Result<Estimate> {
        let summary = self.output(output)?.summary.as_ref();
        summary
            .map(|summary| summary.mean)
            .ok_or_else(|| Error::input(format!("`{output}` is no number, and has no mean")))
    }

    /// A measure, by its name or, if it was given none, its text.
    ///
    /// # Errors
    /// If the sweep has no such measure.
    pub fn measure(&self, name: &str) -> Result<Estimate> {
        Ok(self.data.measures[self.results.sweep.measure_position(name)?])
    }

    fn output(&self, name: &str) -> Result<&Distribution> {
        Ok(&self.data.outputs[self.results.sweep.output_position(name)?])
    }
}
