//! What a change does, cell by cell.

mod change;
mod measures;

use std::sync::Arc;

use oddsmith_language::files::Files;
use oddsmith_language::rule::Rule;
use oddsmith_model::studies::{Answer, CompareAnswer, CompareRequest, ComparisonRow, Found};
use oddsmith_model::{
    Blame, Distribution, Error, ErrorKind, Kind, Note, OutputInfo, Remark, Result, Topic, Value,
    limits, words,
};

use crate::entry::{Study, each_item, optional};
use crate::paired::{Side, differences};
use crate::run::Run;
use crate::sweep::{Sweep, Visit, Visited};
use change::Change;
use measures::measure_pairs;

/// More trials than these would not show in a curve.
const DRAWN_TRIALS: u64 = 10_000_000;

/// Both sides with their measures, once everything has been checked.
pub struct Compare {
    before: Sweep,
    after: Sweep,
    changes: Vec<Change>,
    /// The other rule's name, if there is one, and each change as it was written.
    described: Vec<String>,
    names: [Option<String>; 2],
    /// The numbers among the outputs that are compared, by their index in either rule.
    numbers: Vec<[usize; 2]>,
    has_other_rule: bool,
    notes: Vec<Note>,
}

impl Compare {
    pub(crate) fn of_request(
        request: &CompareRequest,
        sweep: &Sweep,
        files: &dyn Files,
    ) -> Result<Self> {
        let mut sweep = sweep.at(&request.at)?;
        let chosen = each_item("measure", &request.measure, |text| sweep.find_measure(text))?;
        if !chosen.is_empty() {
            sweep.measures = chosen;
        }
        if !sweep.measures.is_empty() || !request.output.is_empty() {
            sweep.chosen_outputs = None;
        }
        each_item("output", &request.output, |name| sweep.add_output(name))?;
        let against = optional("against", &request.against, |name| Rule::load(files, name))?;
        let names =
            [&request.before, &request.after].map(|name| name.as_deref().map(words::one_line));
        let names = names.map(|name| name.filter(|name| !name.is_empty()));
        if names[0].is_some() && names[0] == names[1] {
            let error = Error::input("both sides have the same name");
            return Err(error.help("call them apart, as in `Old rule` and `New rule`"))
                .under_key("after");
        }
        Ok(Self { names, ..Self::new(&sweep, &request.change, against)? })
    }

    /// It compares the sweep's measures, and the outputs that were chosen. Without either, all outputs.
    pub fn new(sweep: &Sweep, written: &[String], against: Option<Arc<Rule>>) -> Result<Self> {
        if written.is_empty() && against.is_none() {
            return Err(Error::input("there is nothing to compare with")
                .help("give a change, such as `bonus+=1`, or another rule to compare against"));
        }
        let (grid, mut other) =
            (&sweep.grid, Sweep::new(against.as_ref().unwrap_or(&sweep.rule).clone()));
        for param in grid.given() {
            other.param(grid.rule.params[param].name()).under_key("against")?;
        }
        let mut changed = Vec::new();
        let changes = each_item("change", written, |text| {
            let change = Change::parse(&mut other, text)?;
            if against.is_none() && grid.case_param() == Some(change.param) {
                return Err(Error::input("the case cannot be changed")
                    .help("change a parameter; each case is then compared with itself"));
            }
            if changed.contains(&change.param) {
                let name = other.rule.params[change.param].name();
                return Err(Error::input(format!("`{name}` is changed twice"))
                    .help("make one change to each parameter"));
            }
            changed.push(change.param);
            Ok(change)
        })?;
        let is_new =
            |it: &&Remark| it.topic == Topic::UnreadCell && !grid.rule.remarks.contains(it);
        let unread = other.grid.rule.remarks.iter().filter(is_new);
        let mut notes: Vec<Note> = unread.cloned().map(Note::Remark).collect();
        if against.is_none() {
            notes.extend(sweep.on_idle_habits(changed.into_iter()).into_iter().map(Note::Remark));
        }
        let (before, after): (Vec<_>, _) =
            measure_pairs(sweep, &other.rule, &mut notes)?.into_iter().unzip();
        if grid.checked_len()?.saturating_mul(before.len()) > limits::RESULT_ROWS {
            let limit = words::thousands(limits::RESULT_ROWS);
            return Err(Error::input(format!("the comparison has more than {limit} rows"))
                .help("compare fewer cells or measures"));
        }
        let name = against.iter().map(|rule| rule.name().to_owned());
        let number = |own: usize| {
            let twin = other.rule.output_index(sweep.rule.outputs[own].name.text()).ok()?;
            let kinds = [&sweep.rule.outputs[own].kind, &other.rule.outputs[twin].kind];
            let is_compared = sweep.measures.is_empty() || sweep.chosen_outputs.is_some();
            (is_compared && kinds == [&Kind::Number; 2]).then_some([own, twin])
        };
        Ok(Self {
            names: [None, None],
            numbers: sweep.outputs().into_iter().filter_map(number).collect(),
            before: sweep.measuring(before),
            after: other.measuring(after),
            changes,
            described: name.chain(written.iter().cloned()).collect(),
            has_other_rule: against.is_some(),
            notes,
        })
    }

    /// Compares every cell that the rules allow both before and after.
    pub fn run(&self, run: Run<'_>) -> Result<Found<CompareAnswer>> {
        let Self { before, after, .. } = self;
        let allowed = before.for_each_cell(run, |values, run| match self.changed(values)? {
            Visit::Found(changed) => {
                let sides =
                    [Side { sweep: before, values }, Side { sweep: after, values: &changed }];
                let found = differences(sides, run);
                found.map(Visit::Found).map_err(|error| self.blamed(error, sides, run))
            }
            Visit::Skipped(reason) => Ok(Visit::Skipped(reason)),
        })?;
        let not_allowed = allowed.notes();
        let (cells, visits): (Vec<usize>, _) = allowed.into_found().unzip();
        let compared = Visited::of(visits, Error::input("the change cannot be made in any cell"))?;
        let mut notes = [self.notes.clone(), not_allowed, compared.notes()].concat();
        let (mut rows, mut trials) = (Vec::<ComparisonRow>::new(), 0);
        for (position, (found, rolled)) in compared.into_found() {
            let (cell, settings) = (cells[position], before.grid.settings(cells[position]));
            trials += u128::from(rolled);
            rows.extend(before.measures.iter().zip(found).map(|(measure, found)| ComparisonRow {
                settings: settings.clone(),
                measure: measure.name.clone(),
                found,
                cell,
            }));
        }
        notes.extend(Note::on_figures(
            rows.iter().map(|row| (&*row.measure, &row.found.difference)),
        ));
        let (changes, names) = (self.described.clone(), self.names.clone());
        let answer = CompareAnswer {
            design: before.design(),
            changes,
            names,
            rows,
            distributions: Vec::new(),
        };
        Ok(run.found(answer, trials, notes))
    }

    /// The two sides are rolled as one, so each is tried alone to see which went wrong.
    fn blamed(&self, error: Error, sides: [Side<'_>; 2], run: Run<'_>) -> Error {
        let run = run.with_trials(run.settings.effort.usual_trials().min(DRAWN_TRIALS));
        let fails = |Side { sweep, values }| run.once(|run| sweep.measure(values, run)).is_err();
        match error.kind() == ErrorKind::Input && fails(sides[1]) && !fails(sides[0]) {
            true => error.note(format!("only after the change: {}", self.described.join(", "))),
            false => error,
        }
    }

    /// They are only drawn, so a number with too many values goes without.
    fn distributions(&self, run: Run<'_>) -> Option<Vec<(OutputInfo, [Distribution; 2])>> {
        let (grid, run) = (&self.before.grid, run.without_cross_check().without_fractions());
        let values = grid.values(0).ok().filter(|_| grid.len() == 1 && !self.numbers.is_empty())?;
        let changed = self.changed(&values).ok()?.found()?;
        let of_side = |side: usize, sweep: &Sweep, values: &[Value]| {
            let outputs: Vec<usize> = self.numbers.iter().map(|both| both[side]).collect();
            let trials = run.settings.effort.usual_trials().min(DRAWN_TRIALS);
            run.with_trials(trials)
                .once(|run| sweep.measuring(Vec::new()).evaluate(&outputs, values, run))
                .ok()
        };
        let (before, after) =
            (of_side(0, &self.before, &values)?, of_side(1, &self.after, &changed)?);
        let outputs = self.numbers.iter().map(|[own, _]| grid.rule.outputs[*own].clone());
        Some(outputs.zip(before.outputs.into_iter().zip(after.outputs).map(Into::into)).collect())
    }

    /// The values after the change, or why there are none.
    fn changed(&self, values: &[Value]) -> Result<Visit<Vec<Value>>> {
        let (grid, rule) = (&self.before.grid, &self.after.rule);
        let twin_of = |param: usize| rule.param_index(grid.rule.params[param].name());
        let mut unchanged = rule.defaults();
        for param in grid.given() {
            let twin = twin_of(param)?;
            unchanged[twin] = rule.params[twin].admit(&values[param])?;
        }
        let mut changed = unchanged.clone();
        for (index, param) in rule.params.iter().enumerate() {
            // A parameter that follows another goes on doing so, unless it is changed itself.
            let own = grid.rule.params.iter().position(|own| own.name == param.name);
            let leaders = std::iter::successors(own, |param| grid.followed(*param));
            let mut leaders =
                [index].into_iter().chain(leaders.filter_map(|leader| twin_of(leader).ok()));
            let change = leaders
                .find_map(|leader| self.changes.iter().find(|change| change.param == leader));
            let Some(change) = change else { continue };
            match change
                .applied(rule, &unchanged[change.param])
                .and_then(|new| param.admit(&new).ok())
            {
                Some(new) => changed[index] = new,
                None => {
                    return Ok(Visit::Skipped(format!(
                        "`{}` takes only {}",
                        param.name,
                        param.accepted()
                    )));
                }
            }
        }
        let objection = self.after.objection(&changed)?;
        Ok(objection.map_or(Visit::Found(changed), |reason| {
            Visit::Skipped(format!("after the change, {reason}"))
        }))
    }
}

impl Study for Compare {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        let mut found = self.run(run)?;
        found.answer.distributions = self.distributions(run).unwrap_or_default();
        Ok(found.map(Answer::Compare))
    }

    fn other_rule(&self) -> Option<&Rule> {
        self.has_other_rule.then_some(&self.after.rule)
    }
}
