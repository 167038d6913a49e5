//! Which parameters, readings and assumptions move a measure.

mod exchange;
mod sobol;
mod steps;
mod widest;

use oddsmith_model::studies::{Answer, Found, SensitivityAnswer, SensitivityRequest, StepEffect};
use oddsmith_model::{Blame, Error, Note, Number, Result, Role, Value};

use crate::entry::{EXAMPLE_MEASURE, Study, each_item, optional};
use crate::paired::{Side, differences};
use crate::run::Run;
use crate::sweep::{Sweep, Visit};
use exchange::Curve;
pub(crate) use steps::alternatives;

#[derive(Debug, Clone)]
pub struct Sensitivity {
    /// It has the one measure.
    sweep: Sweep,
    unit: Option<usize>,
    /// The parameters to try. Without any, all are tried.
    knobs: Vec<usize>,
    /// The cells among them whose columns hold no negative number.
    never_negative: Vec<usize>,
}

impl Sensitivity {
    pub(crate) fn of_request(request: &SensitivityRequest, sweep: &Sweep) -> Result<Self> {
        let sweep = sweep.at(&request.at)?;
        sweep.grid.checked_len()?;
        let measure = request
            .measure
            .as_ref()
            .ok_or_else(|| Error::missing_key("measure", EXAMPLE_MEASURE))?;
        let mut study = Self::new(&sweep, measure).under_key("measure")?;
        optional("unit", &request.unit, |unit| study.set_unit(unit))?;
        each_item("knobs", &request.knobs, |name| study.add_knobs(name))?;
        Ok(study)
    }

    pub fn new(sweep: &Sweep, measure: &str) -> Result<Self> {
        sweep.grid.checked_len()?;
        let sweep = sweep.measuring(vec![sweep.find_measure(measure)?]);
        Ok(Self { sweep, unit: None, knobs: Vec::new(), never_negative: Vec::new() })
    }

    /// A parameter, or the numbers of a table or of one of its rows or columns.
    pub fn add_knobs(&mut self, name: &str) -> Result<()> {
        let Some(part) = self.sweep.rule.table_part(name).transpose()? else {
            self.knobs.push(self.sweep.param(name)?);
            return Ok(());
        };
        let cells: Vec<usize> = part.cells().filter(|cell| part.number(*cell).is_some()).collect();
        if cells.is_empty() {
            return Err(Error::input(format!("`{name}` holds no numbers"))
                .help("name a table or a column of numbers"));
        }
        for (cell, param) in cells.iter().zip(self.sweep.cell_params(&part, &cells)?) {
            let column = part.column_of(*cell);
            let is_negative = |cell| column.number(cell).is_some_and(|it| it < Number::ZERO);
            self.never_negative.extend((!column.cells().any(is_negative)).then_some(param));
            self.knobs.push(param);
        }
        Ok(())
    }

    pub fn set_unit(&mut self, name: &str) -> Result<()> {
        let (index, rule) = (self.sweep.param(name)?, &self.sweep.rule);
        if !rule.params[index].is_number() {
            let numbers = rule.params.iter().filter(|param| param.is_number());
            return Err(Error::input(format!("`{name}` is no number, and cannot be the unit"))
                .suggest("", numbers.map(|param| param.name())));
        }
        self.unit = Some(index);
        Ok(())
    }

    pub fn run(&self, run: Run<'_>) -> Result<Found<SensitivityAnswer>> {
        let (sweep, grid) = (&self.sweep, &self.sweep.grid);
        let cell = grid.index(&grid.default_coordinates());
        let measure = |values: &[Value], run: Run<'_>| sweep.measure(values, run);
        let refusal =
            |message: String, help| Error::input(message).note(grid.cell_phrase(cell)).help(help);
        // Rolled as a pair with itself, it gets the dice that it has beside each step.
        let paired = |values: &[Value], run: Run<'_>| differences([Side { sweep, values }; 2], run);
        let usual = run.with_trials(run.settings.effort.usual_trials());
        let (baseline, trials) = match usual.once(|run| sweep.visit(cell, run, paired))? {
            Visit::Skipped(reason) => {
                let message = format!("the rule does not allow the baseline: {reason}");
                return Err(refusal(message, "give the parameters values that it allows"));
            }
            Visit::Found((found, _)) if found[0].before.best().is_none() => {
                let message = format!("`{}` has no value at the baseline", sweep.measures[0].name);
                return Err(refusal(
                    message,
                    "give the parameters values at which some trials count towards it",
                ));
            }
            Visit::Found((found, trials)) => (found[0].before, trials),
        };
        let unit = self.unit.map(|unit| grid.rule.params[unit].name.clone());
        let (design, effects, indices) = (sweep.design(), Vec::new(), Vec::new());
        let answer = SensitivityAnswer { design, unit, cell, baseline, effects, indices };
        let (mut found, values) =
            (run.found(answer, trials.into(), Vec::new()), grid.values(cell)?);
        self.add_effects(&mut found, &values, run)?;
        if let Some(unit) = self.unit {
            self.add_worths(&mut found, unit, &values, run);
        }
        if grid.len() > 1 {
            let cells = sweep.for_each_cell(run, measure)?.into_found();
            let (estimates, trials): (Vec<_>, Vec<_>) =
                cells.map(|(_, (estimates, trials))| (estimates[0], u128::from(trials))).unzip();
            let (indices, note) = sobol::of_cells(grid, &estimates);
            found.answer.indices = indices;
            found.trials += trials.into_iter().sum::<u128>();
            found.notes.extend(note);
        }
        let changes = found.answer.effects.iter().map(|effect| &effect.found.difference);
        let figures = changes.chain([&baseline]).map(|figure| (&*sweep.measures[0].name, figure));
        found.notes.extend(Note::on_figures(figures).into_iter().chain(run.take_rare_faults()));
        Ok(found)
    }

    fn swept(&self, param: usize) -> &[Value] {
        let dimension =
            self.sweep.grid.dimensions.iter().find(|dimension| dimension.param == param);
        dimension.map_or(&[], |dimension| &dimension.values)
    }

    fn add_effects(
        &self,
        all: &mut Found<SensitivityAnswer>,
        baseline: &[Value],
        run: Run<'_>,
    ) -> Result<()> {
        let (sweep, grid, mut tries) = (&self.sweep, &self.sweep.grid, Vec::new());
        let params = &grid.rule.params;
        let is_own =
            |index: &usize| grid.followed(*index).is_none() && grid.case_param() != Some(*index);
        let is_knob = |index: &usize| self.knobs.is_empty() || self.knobs.contains(index);
        let mut idle = 0;
        for index in (0..params.len()).filter(is_own).filter(is_knob) {
            let mut values =
                steps::alternatives(&params[index], &baseline[index], self.swept(index));
            if self.never_negative.contains(&index) {
                values.retain(|value| *value >= Value::whole(0));
            }
            // Most of a roster's numbers belong to units that are not in the fight.
            if params[index].is_table_cell()
                && !self.knobs.is_empty()
                && steps::is_unread(sweep, baseline, index, run)
            {
                idle += 1;
                continue;
            }
            if values.is_empty() {
                all.notes.push(Note::NoOtherValue { parameter: params[index].name.clone() });
            }
            tries.extend(values.into_iter().map(|value| (index, value)));
        }
        all.notes.extend((idle > 0).then_some(Note::IdleKnobs { cells: idle }));
        let visits = run.each(tries.len(), |at, run| {
            steps::try_value(sweep, baseline, tries[at].0, &tries[at].1, run)
        })?;
        let (mut swings, mut effects) = (vec![(0.0_f64, 0.0_f64); params.len()], Vec::new());
        for ((index, to), visit) in tries.into_iter().zip(visits) {
            let (parameter, role) = (params[index].name.clone(), params[index].role);
            match visit {
                Visit::Skipped(reason) => {
                    all.notes.push(Note::StepRefused { parameter, value: to.to_string(), reason })
                }
                Visit::Found((mut found, trials)) => {
                    // It differs only where a step took other trials, or could not be solved.
                    found.before = all.answer.baseline;
                    all.trials += u128::from(trials);
                    let (change, (low, high)) =
                        (found.difference.best().unwrap_or(0.0), swings[index]);
                    swings[index] = (low.min(change), high.max(change));
                    let from = baseline[index].clone();
                    effects.push((
                        index,
                        StepEffect { parameter, role, from, to, found, worth: None, widest: None },
                    ));
                }
            }
        }
        // Swings that differ only by rounding keep the order of the rule.
        let width = |index: usize| (swings[index].1 - swings[index].0) as f32;
        effects.sort_by(|a, b| width(b.0).total_cmp(&width(a.0)));
        let is_open = |index: usize| {
            grid.len() > 1 && params[index].role != Role::Param && !grid.varies(index)
        };
        for (index, effect) in effects.iter_mut().filter(|(index, _)| is_open(*index)) {
            effect.widest = widest::widest(
                sweep,
                *index,
                &effect.to,
                all.answer.baseline.exact.is_some(),
                run,
            )?;
        }
        if grid.len() > widest::MOST_CELLS && effects.iter().any(|(index, _)| is_open(*index)) {
            all.notes.push(Note::WidestSampled { cells: widest::MOST_CELLS });
        }
        all.answer.effects = effects.into_iter().map(|(_, effect)| effect).collect();
        Ok(())
    }

    fn add_worths(
        &self,
        all: &mut Found<SensitivityAnswer>,
        unit: usize,
        baseline: &[Value],
        run: Run<'_>,
    ) {
        let (param, effects) = (&self.sweep.rule.params[unit], &mut all.answer.effects);
        let change = |effect: &StepEffect| effect.found.difference.best();
        let changes: Vec<f64> = effects.iter().filter_map(change).collect();
        // Points buy whole figures, and anything slight would be worth the distance to the next one.
        let curve = Curve::follow(&baseline[unit], &changes, param.is_table_cell(), |value, up| {
            let next = steps::step(param, value, self.swept(unit), up)?;
            let visit = run.once(|run| steps::try_value(&self.sweep, baseline, unit, &next, run));
            Some((next, visit.ok()?.found()?.0))
        });
        for effect in effects.iter_mut().filter(|effect| !effect.found.is_within_noise()) {
            effect.worth = change(effect).and_then(|change| curve.worth(change));
        }
        if !curve.moves() {
            all.notes.push(Note::NoExchangeRates { unit: param.name.clone() });
        } else if curve.has_jumps {
            all.notes.push(Note::JumpsSpread { unit: param.name.clone() });
        }
    }
}

impl Study for Sensitivity {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        Ok(self.run(run)?.map(Answer::Sensitivity))
    }
}
