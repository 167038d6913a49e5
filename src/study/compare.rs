//! What a change does, cell by cell.

use std::sync::Arc;

use super::change::Change;
use super::paired::{Difference, Side, differences};
use super::setup::{self, measuring};
use crate::base::words::counted;
use crate::base::{Error, Result, Value, limits, words};
use crate::rule::{Kind, Measure, Output, Rule};
use crate::sweep::engines::Run;
use crate::sweep::{Grid, Options, Sweep, for_each_cell};

/// What a change of parameters, or another version of the rule, does in each cell of a sweep.
///
/// It compares the sweep's measures. Without any, it compares the chance of each label and truth
/// and the mean of each number among the sweep's outputs.
///
/// ```
/// use oddsmith::study::Compare;
/// use oddsmith::{Method, Options, Rule, Sweep};
///
/// let rule = Rule::parse("attack", "param bonus = 0  output hit = d6 + bonus >= 5")?;
/// let mut options = Options::default();
/// options.method = Method::Auto;
/// let comparison = Compare::new(Sweep::new(rule)).change("bonus+=1").run(&options)?;
/// let gain = comparison.rows[0].found.difference.exact.unwrap();
/// assert!((gain - 1.0 / 6.0).abs() < 1e-12);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Compare {
    pub(crate) sweep: Sweep,
    pub(crate) changes: Vec<String>,
    pub(crate) against: Option<Arc<Rule>>,
}

/// What a [`Compare`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// One for each cell and measure.
    pub rows: Vec<ComparisonRow>,
    /// Sentences on what was left out.
    pub notes: Vec<String>,
    /// The pairs of trials rolled in all cells together.
    pub trials: u128,
    /// With the measures that were compared.
    pub(crate) sweep: Sweep,
}

/// One measure in one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The cell before the change, as in `roman_lh=3 territory=border`.
    pub settings: String,
    /// The measure's name.
    pub measure: String,
    /// Its values.
    pub found: Difference,
    pub(crate) cell: usize,
}

/// Both sides with their measures, once everything has been checked.
pub(crate) struct Prepared {
    before: Sweep,
    after: Sweep,
    changes: Vec<Change>,
    notes: Vec<String>,
}

impl Compare {
    /// The sweep is the side before the change.
    pub fn new(sweep: Sweep) -> Self {
        Self { sweep, changes: Vec::new(), against: None }
    }

    /// Adds a change: `improved=true`, `bonus+=1` or `bonus-=1`. All changes are made together.
    #[must_use]
    pub fn change(mut self, change: &str) -> Self {
        self.changes.push(change.to_owned());
        self
    }

    /// Makes this rule the side after the change. It keeps its defaults for what the sweep leaves unset.
    #[must_use]
    pub fn against(mut self, rule: Arc<Rule>) -> Self {
        self.against = Some(rule);
        self
    }

    /// Compares every cell that the rules allow both before and after.
    ///
    /// # Errors
    /// If nothing is changed, a change or measure does not fit its rule, or a trial goes wrong.
    pub fn run(&self, options: &Options) -> Result<Comparison> {
        let (prepared, run) = (self.prepare()?, Run::new(options)?);
        let Prepared { before, after, .. } = &prepared;
        let cells = for_each_cell(&before.grid, &run, |values| {
            let changed = match self.changed(&prepared, values)? {
                Ok(changed) => changed,
                Err(reason) => return Ok(Err(reason)),
            };
            let sides = [Side { sweep: before, values }, Side { sweep: after, values: &changed }];
            differences(sides, &run).map(Ok)
        })?;
        let mut skipped: Vec<(String, usize)> =
            cells.skipped.iter().map(|(reason, count)| (reason.to_string(), *count)).collect();
        let (mut rows, mut trials) = (Vec::new(), 0);
        for (cell, outcome) in cells.found.into_iter().enumerate() {
            match outcome {
                Some(Ok((found, rolled))) => {
                    trials += u128::from(rolled);
                    rows.extend(before.measures.iter().zip(found).map(|(measure, found)| {
                        let settings = before.grid.settings(cell);
                        ComparisonRow { settings, measure: measure.name.clone(), found, cell }
                    }));
                }
                Some(Err(reason)) => match skipped.iter_mut().find(|(known, _)| *known == reason) {
                    Some((_, count)) => *count += 1,
                    None => skipped.push((reason, 1)),
                },
                None => {}
            }
        }
        if rows.is_empty() {
            let error = Error::input("the change cannot be made in any cell");
            return Err(skipped.into_iter().fold(error, |error, (reason, _)| error.note(reason)));
        }
        let Prepared { before: sweep, mut notes, .. } = prepared;
        notes.extend(
            skipped
                .iter()
                .map(|(reason, count)| format!("Skipped {}: {reason}", counted(*count, "cell"))),
        );
        Ok(Comparison { rows, notes, trials, sweep })
    }

    pub(crate) fn prepare(&self) -> Result<Prepared> {
        if self.changes.is_empty() && self.against.is_none() {
            return Err(Error::input("there is nothing to compare with")
                .help("give a change, such as `bonus+=1`, or another rule to compare against"));
        }
        let grid = &self.sweep.grid;
        let other = self.against.as_ref().unwrap_or(&grid.rule);
        for param in grid.given() {
            other.param_index(grid.rule.params[param].name())?;
        }
        let mut changes: Vec<Change> = Vec::new();
        for text in &self.changes {
            let change = Change::parse(other, text)?;
            if self.against.is_none() && grid.case_param() == Some(change.param) {
                return Err(Error::input("the case cannot be changed")
                    .help("change a parameter; each case is then compared with itself"));
            }
            if changes.iter().any(|known| known.param == change.param) {
                let name = other.params[change.param].name();
                return Err(Error::input(format!("`{name}` is changed twice"))
                    .help("make one change to each parameter"));
            }
            changes.push(change);
        }
        let mut notes = Vec::new();
        let (before, after): (Vec<_>, _) = self.measures(other, &mut notes)?.into_iter().unzip();
        if grid.checked_len()?.saturating_mul(before.len()) > limits::RESULT_ROWS {
            let limit = words::thousands(limits::RESULT_ROWS);
            return Err(Error::input(format!("the comparison has more than {limit} rows"))
                .help("compare fewer cells or measures"));
        }
        let after = measuring(&Grid::new(other.clone()), after);
        Ok(Prepared { before: measuring(grid, before), after, changes, notes })
    }

    /// Each measure as both rules read it.
    fn measures(&self, other: &Rule, notes: &mut Vec<String>) -> Result<Vec<(Measure, Measure)>> {
        let rule = self.sweep.rule();
        let mut pairs = Vec::new();
        for measure in &self.sweep.measures {
            let twin = Measure::named(other, &measure.name, measure.span.text())
                .map_err(|error| error.note(format!("in `{}`", other.name())))?;
            pairs.push((measure.clone(), twin));
        }
        if !pairs.is_empty() && self.sweep.chosen_outputs.is_none() {
            return Ok(pairs);
        }
        let mut left_out = |output: &Output| {
            let name = output.name.text();
            notes.push(format!("Left out `{name}`, which the two rules do not record alike"));
        };
        for output in self.sweep.outputs().into_iter().map(|output| &rule.outputs[output]) {
            let twin = other.output_index(output.name.text()).map(|twin| &other.outputs[twin]);
            let Some(texts) = twin.ok().and_then(|twin| outcome_measures(output, twin)) else {
                left_out(output);
                continue;
            };
            for [name, before, after] in texts {
                pairs.push((
                    Measure::named(rule, &name, &before)?,
                    Measure::named(other, &name, &after)?,
                ));
            }
        }
        let is_new = |output: &&Output| rule.output_index(output.name.text()).is_err();
        other.outputs.iter().filter(is_new).for_each(left_out);
        if pairs.is_empty() {
            return Err(Error::input("the two rules have no output in common")
                .help("give the outputs to compare the same name and kind in both"));
        }
        Ok(pairs)
    }

    /// The values after the change, or why there are none.
    fn changed(&self, prepared: &Prepared, values: &[Value]) -> Result<Result<Vec<Value>, String>> {
        let (grid, rule) = (&self.sweep.grid, prepared.after.rule());
        let mut unchanged = rule.defaults();
        for param in grid.given() {
            let twin = rule.param_index(grid.rule.params[param].name())?;
            unchanged[twin] = rule.params[twin].parse(&values[param].to_string())?;
        }
        let mut changed = unchanged.clone();
        for (index, param) in rule.params.iter().enumerate() {
            // A parameter that follows another goes on doing so, unless it is changed itself.
            let leaders = std::iter::successors(Some(param), |param| {
                grid.followed(grid.rule.param_index(param.name()).ok()?)
            });
            let change = leaders
                .filter_map(|leader| rule.param_index(leader.name()).ok())
                .find_map(|leader| prepared.changes.iter().find(|change| change.param == leader));
            let Some(change) = change else { continue };
            let new = change.applied(rule, &unchanged[change.param]);
            match new.and_then(|new| param.parse(&new.to_string()).ok()) {
                Some(new) => changed[index] = new,
                None => {
                    let (name, accepted) = (param.name(), param.accepted());
                    return Ok(Err(format!("`{name}` takes only {accepted}")));
                }
            }
        }
        let objection = setup::objection(rule, &changed)?;
        Ok(objection.map_or(Ok(changed), |reason| Err(format!("after the change, {reason}"))))
    }
}

/// The name of each measure that an output gives, and its text for either rule.
fn outcome_measures(before: &Output, after: &Output) -> Option<Vec<[String; 3]>> {
    let name = before.name.text();
    let alike = |text: String| vec![[text.clone(), text.clone(), text]];
    Some(match (&before.kind, &after.kind) {
        (Kind::Number, Kind::Number) => alike(format!("mean({name})")),
        (Kind::Truth, Kind::Truth) => alike(format!("chance({name})")),
        (Kind::Label(old), Kind::Label(new)) => {
            let labels = old.iter().chain(new.iter().filter(|label| !old.contains(label)));
            let texts = labels.map(|label| {
                let text = format!("chance({name} == \"{label}\")");
                // A label that only one rule knows never happens in the other.
                let among = |known: &[Arc<str>]| match known.contains(label) {
                    true => text.clone(),
                    false => format!("chance({name} != {name})"),
                };
                [text.clone(), among(old), among(new)]
            });
            texts.collect()
        }
        _ => return None,
    })
}
