//! Which parameters, readings and assumptions move a measure.

use super::exchange::{Curve, Worth};
use super::paired::{Difference, Side, differences};
use super::setup::{self, find_measure, measuring};
use super::sobol::SobolIndex;
use super::steps;
use super::widest::{MOST_CELLS, Widest};
use crate::base::{Error, ErrorKind, Result, Value};
use crate::rule::{Kind, Param, Role};
use crate::stats::Estimate;
use crate::sweep::engines::Run;
use crate::sweep::{Options, Sweep};

/// What a step in each parameter does to a measure, and each parameter's share of its variance.
///
/// The steps start from the baseline: the sweep's cell in which each parameter has its default, or
/// else its first value. The shares are taken over all the sweep's cells.
///
/// ```
/// use oddsmith::study::Sensitivity;
/// use oddsmith::{Method, Options, Rule, Sweep};
///
/// let rule = Rule::parse(
///     "attack",
///     "param bonus = 0  param flank = false  output hit = d20 + bonus + 2 * flank >= 15",
/// )?;
/// let mut options = Options::default();
/// options.method = Method::Auto;
/// let influence = Sensitivity::new(&Sweep::new(rule), "chance(hit)")?.unit("bonus")?.run(&options)?;
/// let flank = influence.effects.iter().find(|effect| effect.parameter == "flank").unwrap();
/// assert_eq!(flank.worth.unwrap().amount, 2.0);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sensitivity {
    pub(crate) sweep: Sweep,
    pub(crate) unit: Option<usize>,
}

/// What a [`Sensitivity`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Influence {
    /// The measure at the baseline.
    pub baseline: Estimate,
    /// Those of one parameter stand together, and the parameter with the widest swing is first.
    pub effects: Vec<Effect>,
    /// For each parameter that was given several values, the largest total first.
    pub indices: Vec<SobolIndex>,
    /// Sentences on what was left out.
    pub notes: Vec<String>,
    /// The trials rolled for the baseline, the effects and the indices.
    pub trials: u128,
    /// The baseline's.
    pub(crate) cell: usize,
}

/// What one other value of one parameter does.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Effect {
    /// The parameter's name.
    pub parameter: String,
    /// How it is declared: `param`, `reading` or `assume`.
    pub kind: &'static str,
    /// Its value at the baseline.
    pub from: String,
    /// The value that was tried.
    pub to: String,
    /// The measure at both.
    pub found: Difference,
    /// The same in the unit, if one was chosen and can express it.
    pub worth: Option<Worth>,
    /// For a reading or assumption that is not swept: where among several cells it does most.
    pub widest: Option<Widest>,
    /// Whether `to` is above `from`, unless they have no order.
    pub(crate) rises: Option<bool>,
}

impl Sensitivity {
    /// Studies one measure over the sweep's cells.
    ///
    /// # Errors
    /// If the measure is not valid, or the sweep has too many cells.
    pub fn new(sweep: &Sweep, measure: &str) -> Result<Self> {
        sweep.grid.checked_len()?;
        Ok(Self { sweep: measuring(&sweep.grid, vec![find_measure(sweep, measure)?]), unit: None })
    }

    /// Also expresses each effect as a change in this parameter.
    ///
    /// # Errors
    /// If the rule has no such parameter, or it is no number.
    pub fn unit(mut self, name: &str) -> Result<Self> {
        let rule = self.sweep.rule();
        let index = rule.param_index(name)?;
        let is_number = |param: &&Param| param.kind == Kind::Number && !param.is_list();
        if !is_number(&&rule.params[index]) {
            return Err(Error::input(format!("`{name}` is no number, and cannot be the unit"))
                .suggest("", rule.params.iter().filter(is_number).map(|param| param.name())));
        }
        self.unit = Some(index);
        Ok(self)
    }

    /// Tries every step. One that the rule does not allow is left out with a note.
    ///
    /// # Errors
    /// If the baseline is not allowed or has no value, or a trial goes wrong in one of the cells.
    pub fn run(&self, options: &Options) -> Result<Influence> {
        let (run, grid) = (Run::new(options)?, &self.sweep.grid);
        let cell = grid.index(&setup::default_coordinates(grid));
        let values = grid.values(cell)?;
        if let Some(reason) = setup::objection(&grid.rule, &values)? {
            return Err(Error::input(format!("the rule does not allow the baseline: {reason}"))
                .note(grid.cell_phrase(cell))
                .help("give the parameters values that it allows"));
        }
        let measured = run.each(&[()], |()| setup::measure(&self.sweep, &values, &run));
        let (estimates, trials) =
            measured.map_err(|error| error.note(grid.cell_phrase(cell)))?.remove(0);
        if estimates[0].best().is_none() {
            let name = &self.sweep.measures[0].name;
            return Err(Error::input(format!("`{name}` has no value at the baseline"))
                .note(grid.cell_phrase(cell))
                .help("give the parameters values at which some trials count towards it"));
        }
        let mut influence = Influence {
            baseline: estimates[0],
            effects: Vec::new(),
            indices: Vec::new(),
            notes: Vec::new(),
            trials: trials.into(),
            cell,
        };
        self.add_effects(&mut influence, &values, &run)?;
        if let Some(unit) = self.unit {
            self.add_worths(&mut influence, unit, &values, &run);
        }
        if grid.len() > 1 {
            self.add_indices(&mut influence, &run)?;
        }
        Ok(influence)
    }

    fn swept(&self, param: usize) -> &[Value] {
        let grid = &self.sweep.grid;
        let dimension = grid.dimension(grid.rule.params[param].name());
        dimension.map_or(&[], |dimension| &grid.dimensions[dimension].values)
    }

    pub(super) fn try_value(
        &self,
        baseline: &[Value],
        param: usize,
        value: &Value,
        run: &Run<'_>,
    ) -> Result<(Difference, u64)> {
        let (sweep, mut values) = (&self.sweep, baseline.to_vec());
        setup::set(&sweep.grid, &mut values, param, value)?;
        if let Some(reason) = setup::objection(sweep.rule(), &values)? {
            return Err(Error::input(reason));
        }
        let sides = [Side { sweep, values: baseline }, Side { sweep, values: &values }];
        differences(sides, run).map(|(found, trials)| (found[0], trials))
    }

    fn add_effects(
        &self,
        influence: &mut Influence,
        baseline: &[Value],
        run: &Run<'_>,
    ) -> Result<()> {
        let (grid, mut tries) = (&self.sweep.grid, Vec::new());
        let params = &grid.rule.params;
        let is_own =
            |index: &usize| grid.followed(*index).is_none() && grid.case_param() != Some(*index);
        for index in (0..params.len()).filter(is_own) {
            let values = steps::alternatives(&params[index], &baseline[index], self.swept(index));
            if values.is_empty() {
                let name = params[index].name();
                influence.notes.push(format!("Left out `{name}`, which has no other value to try"));
            }
            tries.extend(values.into_iter().map(|value| (index, value)));
        }
        // A step is this program's idea, so one that breaks the rule is no mistake of the user's.
        let outcomes = run.each(&tries, |(param, value)| {
            match self.try_value(baseline, *param, value, run) {
                Err(error) if error.kind() != ErrorKind::Input => Err(error),
                outcome => Ok(outcome),
            }
        })?;
        let mut swings = vec![(0.0_f64, 0.0_f64); params.len()];
        let mut effects = Vec::new();
        for ((index, value), outcome) in tries.iter().zip(outcomes) {
            let (param, from) = (&params[*index], &baseline[*index]);
            let (found, trials) = match outcome {
                Ok(outcome) => outcome,
                Err(error) => {
                    let note = format!("Left out {}={value}: {}", param.name(), error.message());
                    influence.notes.push(note);
                    continue;
                }
            };
            influence.trials += u128::from(trials);
            let (change, (low, high)) = (found.difference.best().unwrap_or(0.0), swings[*index]);
            swings[*index] = (low.min(change), high.max(change));
            let effect = Effect {
                parameter: param.name().to_owned(),
                kind: match param.role {
                    Role::Param => "param",
                    Role::Reading => "reading",
                    Role::Assumption => "assume",
                },
                from: from.to_string(),
                to: value.to_string(),
                found,
                worth: None,
                widest: None,
                rises: value.as_number().map(|_| value > from),
            };
            effects.push((*index, value, effect));
        }
        // Swings that differ only by rounding keep the order of the rule.
        let width = |index: usize| (swings[index].1 - swings[index].0) as f32;
        effects.sort_by(|a, b| width(b.0).total_cmp(&width(a.0)));
        let is_open = |index: usize| params[index].role != Role::Param && !grid.varies(index);
        let mut open: Vec<_> = effects.iter_mut().filter(|(index, ..)| is_open(*index)).collect();
        if grid.len() > 1 && !open.is_empty() {
            let changes: Vec<_> =
                open.iter().map(|(index, value, _)| (*index, (*value).clone())).collect();
            let widest = self.widest(&changes, influence.baseline.exact.is_some(), run.options)?;
            open.iter_mut().zip(widest).for_each(|((.., effect), widest)| effect.widest = widest);
            influence.notes.extend((grid.len() > MOST_CELLS).then(|| {
                format!("The widest effects were sought in a sample of {MOST_CELLS} cells")
            }));
        }
        influence.effects = effects.into_iter().map(|(.., effect)| effect).collect();
        Ok(())
    }

    fn add_worths(
        &self,
        influence: &mut Influence,
        unit: usize,
        baseline: &[Value],
        run: &Run<'_>,
    ) {
        let param = &self.sweep.rule().params[unit];
        let change = |effect: &Effect| effect.found.difference.best();
        let changes: Vec<f64> = influence.effects.iter().filter_map(change).collect();
        let curve = Curve::follow(&baseline[unit], &changes, |value, up| {
            let next = steps::step(param, value, self.swept(unit), up)?;
            let found = run.each(&[()], |()| self.try_value(baseline, unit, &next, run));
            Some((next, found.ok()?.first()?.0))
        });
        for effect in influence.effects.iter_mut().filter(|effect| !effect.found.is_within_noise())
        {
            effect.worth = change(effect).and_then(|change| curve.worth(change));
        }
        if !curve.moves() {
            let name = param.name();
            influence.notes.push(format!("No exchange rates: `{name}` does not move the measure"));
        }
    }
}
