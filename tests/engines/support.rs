use std::sync::Arc;

use oddsmith::{Cell, Effort, Method, Options, Results, Rule, Sweep};

pub fn options(method: Method, trials: u64) -> Options {
    let mut options = Options::default();
    (options.method, options.effort) = (method, Effort::Trials(trials));
    options
}

/// A built-in rule, a file of this project, or a rule's text.
pub fn rule(source: &str) -> Arc<Rule> {
    match source {
        text if text.contains("output ") => Rule::parse("test", text),
        path if path.ends_with(".rule") => {
            Rule::load(&format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        }
        name => Rule::load(name),
    }
    .unwrap()
}

/// `settings` are separated by spaces.
pub fn sweep(source: &str, settings: &str) -> Sweep {
    settings
        .split_whitespace()
        .fold(Sweep::new(rule(source)), |sweep, setting| sweep.vary(setting).unwrap())
}

pub fn solve(source: &str) -> Results {
    sweep(source, "").run(&options(Method::Exact, 1)).unwrap()
}

pub fn only(results: &Results) -> Cell<'_> {
    results.cells().next().unwrap()
}

/// Holds the solver to a measure's expected value, and the simulator too, within five deviations.
#[track_caller]
pub fn assert_figure(source: &str, settings: &str, measure: &str, expected: f64, tolerance: f64) {
    let sweep = sweep(source, settings).measure(&format!("figure={measure}")).unwrap();
    let estimate =
        |method| only(&sweep.run(&options(method, 200_000)).unwrap()).measure("figure").unwrap();
    let (solved, simulated) = (estimate(Method::Exact), estimate(Method::Simulate));
    assert!(
        (solved.exact.unwrap() - expected).abs() <= tolerance,
        "{source} {settings} {measure}: {solved:?}, not {expected}"
    );
    let allowed = 2.6 * simulated.margin().unwrap() + tolerance;
    assert!(
        (simulated.value.unwrap() - expected).abs() <= allowed,
        "{source} {settings} {measure}: {simulated:?}, not {expected}"
    );
}

#[track_caller]
pub fn assert_exactly(source: &str, settings: &str, measure: &str, expected: f64) {
    assert_figure(source, settings, measure, expected, 1e-12 * expected.abs().max(1.0));
}
