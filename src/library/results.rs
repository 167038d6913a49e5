//! The results of a sweep.

use std::borrow::Cow;
use std::sync::Arc;

use oddsmith_model::estimate::quantile;
use oddsmith_model::{
    CellResults, Distribution, Error, Estimate, Literal, Note, Number, Outcome, Result, Summary,
    SweepResults, Value,
};

/// What a [`Sweep`](crate::Sweep) found.
#[derive(Debug)]
pub struct Results(pub(crate) Arc<SweepResults>);

/// The results for one combination of parameter values.
#[derive(Debug, Clone, Copy)]
pub struct Cell<'a> {
    results: &'a SweepResults,
    index: usize,
}

impl Results {
    /// The cells that meet the rule's requirements, the parameter named last varying fastest.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        self.0.cells.indices().map(|index| Cell { results: &self.0, index })
    }

    /// The trials rolled in all cells together.
    pub fn trials(&self) -> u128 {
        self.0.trials()
    }

    /// Sentences on skipped cells, conditions, readings, assumptions, and what could not be done.
    pub fn notes(&self) -> Vec<String> {
        self.0.notes().iter().map(Note::to_string).collect()
    }

    /// Under [`Method::Both`](crate::Method::Both), a sentence saying that the simulation agrees with the exact odds.
    ///
    /// # Errors
    /// If it does not, at a significance of 1e-6 over all the distributions together.
    pub fn cross_check(&self) -> Result<Option<String>> {
        Ok(self.0.cross_check()?.map(|note| note.to_string()))
    }
}

impl Cell<'_> {
    /// A parameter's value, spelt as on the command line.
    ///
    /// # Errors
    /// If the rule has no such parameter.
    pub fn param(&self, name: &str) -> Result<String> {
        self.value_of(name).map(Value::to_string)
    }

    /// A parameter's value, as a number, truth, text or list.
    ///
    /// # Errors
    /// If the rule has no such parameter.
    pub fn value(&self, name: &str) -> Result<Literal> {
        self.value_of(name).map(Literal::from)
    }

    /// The trials rolled in this cell, which is 0 if it was only solved.
    pub fn trials(&self) -> u64 {
        self.data().trials
    }

    /// Each value of an output, spelt as in the tables, with its chance given that it is recorded.
    ///
    /// # Errors
    /// If no such output was recorded.
    pub fn distribution(&self, output: &str) -> Result<Vec<(String, Estimate)>> {
        let distribution = self.viewed(output)?;
        Ok(distribution
            .outcomes
            .iter()
            .map(|outcome| (format!("{:#}", outcome.value), distribution.chance(outcome)))
            .collect())
    }

    /// The chance of one value of an output, such as `tie`, `true`, `2.5` or `1/3`, given that it is
    /// recorded.
    ///
    /// # Errors
    /// If no such output was recorded, or the value is not of its kind.
    pub fn probability(&self, output: &str, value: &str) -> Result<Estimate> {
        let distribution = self.viewed(output)?;
        Ok(distribution.chance(&self.outcome(&distribution, output, value)?))
    }

    /// The same chance as a fraction in lowest terms, such as `83/720`, if the solver has one.
    ///
    /// # Errors
    /// As for [`probability`](Self::probability).
    pub fn fraction(&self, output: &str, value: &str) -> Result<Option<String>> {
        let distribution = self.viewed(output)?;
        let fraction = distribution.fraction(&self.outcome(&distribution, output, value)?);
        Ok(fraction.map(|fraction| fraction.to_string()))
    }

    /// The mean of a numeric output, given that it is recorded.
    ///
    /// # Errors
    /// If no such output was recorded, or it is no number.
    pub fn mean(&self, output: &str) -> Result<Estimate> {
        Ok(self.summary(output, "mean")?.mean)
    }

    /// The same mean as a fraction, if the solver has one.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean).
    pub fn mean_fraction(&self, output: &str) -> Result<Option<String>> {
        Ok(self.summary(output, "mean")?.fraction.as_ref().map(ToString::to_string))
    }

    /// The standard deviation of a numeric output, if it is known.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean).
    pub fn deviation(&self, output: &str) -> Result<Option<f64>> {
        Ok(self.summary(output, "deviation")?.deviation)
    }

    /// The lowest value of a numeric output at which a share is reached, if that is known: 0.5 gives
    /// the median, 0 the least value and 1 the greatest. As in the table `summary`, it is that of
    /// the simulated trials if there are any.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if the share does not lie from 0 to 1.
    pub fn quantile(&self, output: &str, share: f64) -> Result<Option<f64>> {
        let ([least, .., greatest], distribution) =
            (self.summary(output, "quantiles")?.spread, self.output(output)?);
        match share {
            0.0 => Ok(least),
            1.0 => Ok(greatest),
            0.0..1.0 if distribution.cut_off_tail().is_some_and(|tail| !tail.is_high) => Ok(None),
            0.0..1.0 => {
                let chances = distribution.outcomes.iter().filter_map(|outcome| {
                    Some((outcome.value.as_number()?.to_f64(), distribution.chance(outcome).value?))
                });
                Ok(quantile(chances, share))
            }
            _ => Err(Error::input(format!("{share} is no share"))
                .help("give one from 0 to 1, such as 0.95")),
        }
    }

    /// A measure, by its name or, if it was given none, its text.
    ///
    /// # Errors
    /// If the sweep has no such measure.
    pub fn measure(&self, name: &str) -> Result<Estimate> {
        Ok(self.data().measures[self.results.design.measure_position(name)?])
    }

    /// The same measure as a fraction, if the solver has one.
    ///
    /// # Errors
    /// As for [`measure`](Self::measure).
    pub fn measure_fraction(&self, name: &str) -> Result<Option<String>> {
        let position = self.results.design.measure_position(name)?;
        Ok(self.data().fractions[position].as_ref().map(ToString::to_string))
    }

    fn outcome(&self, distribution: &Distribution, output: &str, value: &str) -> Result<Outcome> {
        let spelt = |outcome: &Outcome| format!("{:#}", outcome.value);
        // A third is spelt with 16 digits, which are not quite a third.
        let outcome = distribution.outcomes.iter().find(|outcome| spelt(outcome) == value);
        if let Some(number) = Number::parse_fraction(value.trim())
            && outcome.is_none()
            && distribution.summary.is_some()
        {
            return Ok(distribution.outcome(&Value::Number(number), self.results.settings.view));
        }
        outcome.cloned().ok_or_else(|| {
            Error::input(format!("`{output}` cannot be `{value}`"))
                .suggest(value, distribution.outcomes.iter().map(spelt))
        })
    }

    fn value_of(&self, param: &str) -> Result<&Value> {
        let grid = &self.results.design.grid;
        Ok(grid.value(self.index, grid.rule.param_index(param)?))
    }

    fn data(&self) -> Cow<'_, CellResults> {
        self.results.cells.get(self.index).expect("it was not skipped")
    }

    fn output(&self, name: &str) -> Result<Cow<'_, Distribution>> {
        let position = self.results.design.output_position(name)?;
        Ok(self.results.distribution(self.index, position).expect("it was not skipped"))
    }

    fn viewed(&self, output: &str) -> Result<Cow<'_, Distribution>> {
        let view = self.results.settings.view;
        Ok(match self.output(output)? {
            Cow::Borrowed(distribution) => distribution.viewed(view),
            Cow::Owned(distribution) => Cow::Owned(distribution.viewed(view).into_owned()),
        })
    }

    fn summary(&self, output: &str, wanted: &str) -> Result<Box<Summary>> {
        let summary = self.output(output)?.summary.clone();
        summary.ok_or_else(|| Error::input(format!("`{output}` is no number, and has no {wanted}")))
    }
}
