//! How figures were found, in a line: `Simulated, 1,000,000 trials a cell, seed 1; 95% intervals`.

use oddsmith_model::words::counted;
use oddsmith_model::{Estimate, Method, RunSettings, SweepResults, Unit};

const SOLVED: &str = "Solved exactly";
const SOLVED_OR_SIMULATED: &str = "Solved exactly where affordable, else simulated";

fn rolling(how: &str, settings: RunSettings, in_each: &str) -> String {
    let effort = match settings.effort.precision() {
        Some(precision) => format!("to within ±{precision}"),
        None => counted(settings.effort.most_trials(), "trial") + in_each,
    };
    format!("{how}, {effort}, seed {}", settings.seed)
}

/// `None` if no dice were rolled.
fn sweep_rolling(results: &SweepResults) -> Option<String> {
    let how = match (results.has_solved_cell(), results.settings.method) {
        (false, _) => "Simulated",
        (true, Method::Both) => "Simulated and solved exactly",
        (true, _) => SOLVED_OR_SIMULATED,
    };
    (results.trials() > 0).then(|| rolling(how, results.settings, " a cell"))
}

fn with_intervals(rolling: Option<String>) -> String {
    rolling.map_or(SOLVED.into(), |rolling| rolling + "; 95% intervals")
}

pub fn of_sweep(results: &SweepResults) -> String {
    with_intervals(sweep_rolling(results))
}

pub fn of_study(settings: RunSettings, trials: u128) -> String {
    let how = match settings.method {
        Method::Simulate => "Simulated",
        Method::Both => "Simulated, and solved exactly where affordable",
        _ => SOLVED_OR_SIMULATED,
    };
    with_intervals((trials > 0).then(|| rolling(how, settings, "")))
}

pub fn of_policy(settings: RunSettings, trials: u128) -> String {
    with_intervals((trials > 0).then(|| rolling("Solved, and checked by simulation", settings, "")))
}

/// The method, where each figure is shown once and without its interval: exact if it was solved.
pub fn of_best_figures(
    results: &SweepResults,
    estimates: impl Iterator<Item = Estimate>,
    unit: Unit,
) -> String {
    let Some(method) = sweep_rolling(results) else { return SOLVED.into() };
    let (mut widest, mut has_exact) = (None, false);
    for estimate in estimates {
        has_exact |= estimate.exact.is_some();
        match estimate.margin() {
            _ if estimate.exact.is_some() || estimate.value.is_none() => {}
            Some(margin) => widest = Some(margin.max(widest.unwrap_or(margin))),
            None => return format!("{method}; some figures are too uncertain for an interval"),
        }
    }
    let sign = if unit == Unit::Chance { " percentage points" } else { "" };
    match widest.map(|widest| widest * unit.scale()) {
        None if has_exact => format!("{method}; exact values shown"),
        None | Some(0.0) => method,
        Some(widest) => {
            let decimals = (-widest.log10()).ceil().clamp(0.0, 15.0);
            let bound = (widest * 10_f64.powf(decimals)).ceil() / 10_f64.powf(decimals);
            format!("{method}; 95% intervals within ±{bound:.*}{sign}", decimals as usize)
        }
    }
}
