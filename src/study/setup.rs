//! What the studies share: their measures, their cells, and their effort.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::{Error, Result, Value, limits};
use crate::rule::{Measure, Rule};
use crate::stats::{Estimate, FALSE_ALARMS};
use crate::sweep::engines::Run;
use crate::sweep::{Effort, Grid, Method, Options, Sweep};
use crate::{syntax, trace};

/// One of the sweep's measures by its name, or else a new one.
pub fn find_measure(sweep: &Sweep, text: &str) -> Result<Measure> {
    let (rule, text) = (sweep.rule(), text.trim());
    let is_mere_name = syntax::is_name(text) && rule.output_index(text).is_err();
    match sweep.measure_position(text) {
        Ok(position) => Ok(sweep.measures[position].clone()),
        Err(error) if is_mere_name && !sweep.measures.is_empty() => Err(error),
        Err(_) => Measure::parse(rule, text),
    }
}

/// The same cells, with these measures and no output.
pub fn measuring(grid: &Grid, measures: Vec<Measure>) -> Sweep {
    let mut sweep = Sweep::new(grid.rule.clone());
    (sweep.grid, sweep.chosen_outputs, sweep.measures) = (grid.clone(), Some(Vec::new()), measures);
    sweep
}

/// A cell's measures, and the trials rolled for them.
pub fn measure(sweep: &Sweep, values: &[Value], run: &Run<'_>) -> Result<(Vec<Estimate>, u64)> {
    let cell = sweep.measure_cell(values, run)?;
    // The bar is that of the largest sweep, as a study does not know how many cells it will try.
    let bar = FALSE_ALARMS / limits::CELLS as f64;
    match cell.cross_check.filter(|check| check.p_value < bar) {
        Some(check) => Err(Error::machine(format!(
            "simulated and exact odds disagree (p = {:.1e})",
            check.p_value
        ))),
        None => Ok((cell.measures, cell.trials)),
    }
}

/// The cell that is nearest to the rule's defaults.
pub fn default_coordinates(grid: &Grid) -> Vec<usize> {
    grid.dimensions.iter().map(|dimension| dimension.default_position(&grid.rule)).collect()
}

/// Sets a parameter, and those that the grid has follow it.
pub fn set(grid: &Grid, values: &mut [Value], param: usize, value: &Value) -> Result<()> {
    let params = &grid.rule.params;
    values[param] = value.clone();

    for (follower, own) in params.iter().enumerate() {
        if grid.followed(follower).is_some_and(|leader| leader.name() == params[param].name()) {
            set(grid, values, follower, &own.parse(&value.to_string())?)?;
        }
    }
    Ok(())
}

/// Why the rule does not allow these values, if it does not.
pub fn objection(rule: &Rule, values: &[Value]) -> Result<Option<String>> {
    Ok(trace::unmet_requirement(rule, values)?.map(|requirement| requirement.reason.to_string()))
}

/// The trials that the effort comes to. For a precision, those that an even chance needs.
pub fn trials_of(effort: Effort) -> u64 {
    match effort {
        Effort::Trials(trials) => trials,
        Effort::Precision(precision) => precision.powi(-2).ceil() as u64,
    }
}

pub fn with_trials(options: &Options, method: Method, trials: u64) -> Options {
    let effort = Effort::Trials(trials.min(limits::TRIALS));
    Options { method, effort, ..options.clone() }
}

/// What is chosen for being best was partly lucky, and other dice take the luck away again.
pub fn with_fresh_dice(options: &Options) -> Options {
    Options { seed: xxh3_64_with_seed(b"fresh", options.seed), ..options.clone() }
}

/// How far apart two exact values of about this size may lie by rounding alone.
pub fn rounding(size: f64) -> f64 {
    1e-12 * size.abs()
}
