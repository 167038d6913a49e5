//! Building a sweep, with each step checked against the rule.

use std::borrow::Cow;
use std::sync::Arc;

use oddsmith_language::rule::{Measure, Param, Rule, TablePart};
use oddsmith_language::sheet::Sheet;
use oddsmith_language::{syntax, trace};
use oddsmith_model::{
    Cancellation, Chooser, Design, Dimension, Domain, Error, Grid, Interface, Kind, Literal,
    OutputInfo, Parameter, Play, Remark, Result, Role, Source, Span, Topic, Value,
    measure_position,
};

use super::{cases, values};

const CASE: &str = "case";
/// A sheet's heading stands within so many rows.
const HEADING_ROWS: usize = 20;

#[derive(Debug, Clone)]
pub struct Sweep {
    /// With cases or tables' cells it is a copy that has more parameters, as the grid's has.
    pub rule: Arc<Rule>,
    pub grid: Grid,
    /// By their index in the rule. Without a choice, all are recorded.
    pub chosen_outputs: Option<Vec<usize>>,
    pub measures: Vec<Measure>,
}

impl Sweep {
    /// One cell, at the rule's defaults, recording every output.
    pub fn new(rule: Arc<Rule>) -> Self {
        let grid = Grid::new(rule.interface().into());
        Self { rule, grid, chosen_outputs: None, measures: Vec::new() }
    }

    /// A parameter's index. A table's cell becomes one when it is first named.
    pub fn param(&mut self, name: &str) -> Result<usize> {
        let index = self.rule.param_or_cell(name)?;
        self.take_in_new_params();
        let is_read = |output: &OutputInfo| output.depends_on.contains(&index);
        let param = &self.rule.params[index];
        if param.is_table_cell() && !self.grid.rule.outputs.iter().any(is_read) {
            let message = format!("no output depends on `{}`", param.name);
            self.add_remarks(&[Remark::at(&param.span, Topic::UnreadCell, message)]);
        }
        Ok(index)
    }

    /// The parameters of some cells of a table, by their indices there.
    pub fn cell_params(&mut self, part: &TablePart, cells: &[usize]) -> Result<Vec<usize>> {
        let params = cells.iter().map(|cell| self.rule.cell_param(&part.table, *cell)).collect();
        self.take_in_new_params();
        params
    }

    fn take_in_new_params(&mut self) {
        if self.rule.params.len() > self.grid.rule.params.len() {
            let remarks = self.grid.rule.remarks.clone();
            self.grid.rule = Interface { remarks, ..self.rule.interface() }.into();
        }
    }

    /// So that a sheet's columns can be headed `units.Knight.Cost`.
    pub(crate) fn admit_headings(&mut self, sheet: &Sheet) {
        let rows = 0..sheet.row_count().min(HEADING_ROWS);
        let texts = rows.flat_map(|row| sheet.filled(row).map(move |it| sheet.text(row, it)));
        texts.filter(|text| text.contains(['.', '['])).for_each(|text| _ = self.param(text));
    }

    /// Crosses the cells with a parameter's values, or with `@other` makes it follow another.
    pub fn vary(&mut self, name: &str, given: &Literal) -> Result<()> {
        let index = self.param(name)?;
        let followed = values::followed(&self.rule.params[index], given);
        let followed = followed.map(|other| self.param(other)).transpose()?;
        let (param, grid) = (&self.rule.params[index], &mut self.grid);
        if grid.named.contains(&index) {
            return Err(Error::input(format!("`{name}` is set twice"))
                .help(format!("list its values together, as in `{name}=1,2`")));
        }
        if let Some(cases) = grid.cases.as_ref().filter(|_| grid.by_case(index).is_some()) {
            return Err(set_by_cases(name, &cases.file));
        }
        if let Some(other) = followed {
            if grid.leader(other) == index {
                return Err(Error::input(format!("`{name}` is set to its own value"))
                    .help("give values to one of the parameters that follow each other"));
            }
            grid.ties.push((index, other));
        } else {
            let values = values::several(param, given)?;
            grid.dimensions.push(Dimension { name: param.name.clone(), param: index, values });
        }
        grid.named.push(index);
        Ok(())
    }

    /// Where one value stands in a dimension.
    pub fn position(&self, dimension: usize, given: &Literal) -> Result<usize> {
        let Dimension { name, param, values } = &self.grid.dimensions[dimension];
        let value = values::one(&self.rule.params[*param], given)?;
        values.iter().position(|swept| *swept == value).ok_or_else(|| {
            Error::input(format!("the sweep has no cell with {name}={value}"))
                .suggest("", values.iter().map(Value::to_string))
        })
    }

    /// Crosses the cells with the named rows of a spreadsheet. The names act as a first parameter.
    pub fn add_cases(&mut self, file: &Arc<Source>) -> Result<()> {
        let sheet = Sheet::read(file)?;
        self.admit_headings(&sheet);
        let grid = &mut self.grid;
        if grid.cases.is_some() {
            return Err(
                Error::input("a sweep takes one file of cases").help("join the files into one")
            );
        }
        let (names, cases, remarks) = cases::read(&grid.rule, &sheet)?;
        if let Some((twice, _)) =
            cases.settings.iter().find(|(param, _)| grid.named.contains(param))
        {
            return Err(set_by_cases(self.rule.params[*twice].name(), file));
        }
        let values: Vec<Value> = names.iter().cloned().map(Value::Label).collect();
        let declared = Parameter {
            name: CASE.into(),
            doc: cases.title.clone(),
            role: Role::Param,
            default: values[0].clone(),
            kind: Kind::Label(names),
            domain: Domain::List(values.clone()),
            in_per_cent: false,
        };
        let (param, span) = (self.rule.params.len(), Span::snippet(&file.name, CASE));
        Arc::make_mut(&mut grid.rule).params.push(declared.clone());
        Arc::make_mut(&mut self.rule).params.push(Param { span, declared });
        grid.dimensions.insert(0, Dimension { name: CASE.into(), param, values });
        grid.named.insert(0, param);
        grid.cases = Some(cases.into());
        self.add_remarks(&[file.remarks.clone(), remarks].concat());
        Ok(())
    }

    /// They are shown with its results.
    pub fn add_remarks(&mut self, remarks: &[Remark]) {
        Remark::add_new(&mut Arc::make_mut(&mut self.grid.rule).remarks, remarks.iter().cloned());
    }

    /// Records this output. Once any is named, the others are left out.
    /// A record's name stands for all its fields.
    pub fn add_output(&mut self, name: &str) -> Result<()> {
        let (outputs, stem) = (&self.rule.outputs, format!("{name}."));
        let fields: Vec<usize> =
            (0..outputs.len()).filter(|it| outputs[*it].name.text().starts_with(&stem)).collect();
        let named = if fields.is_empty() { vec![self.rule.output_index(name)?] } else { fields };
        let chosen = self.chosen_outputs.get_or_insert_default();
        for index in named {
            if !chosen.contains(&index) {
                chosen.push(index);
            }
        }
        Ok(())
    }

    pub fn add_measure(&mut self, name: &str, formula: &str) -> Result<()> {
        let measure = Measure::named(&self.rule, name, formula)?;
        if self.measures.iter().any(|known| known.name == name) {
            return Err(Error::input(format!("two measures are called `{name}`"))
                .help("rename or remove one"));
        }
        self.measures.push(measure);
        Ok(())
    }

    /// One of its measures by name, or else a new one.
    pub fn find_measure(&self, text: &str) -> Result<Measure> {
        let text = text.trim();
        let is_mere_name = syntax::is_name(text) && self.rule.output_index(text).is_err();
        match measure_position(self.measures.iter().map(|measure| &*measure.name), text) {
            Ok(position) => Ok(self.measures[position].clone()),
            Err(error) if is_mere_name && !self.measures.is_empty() => Err(error),
            Err(_) => Measure::parse(&self.rule, text),
        }
    }

    /// The same cells, with these measures and no output.
    pub fn measuring(&self, measures: Vec<Measure>) -> Self {
        let (rule, grid) = (self.rule.clone(), self.grid.clone());
        Self { rule, grid, chosen_outputs: Some(Vec::new()), measures }
    }

    /// The recorded outputs, by their index in the rule.
    pub fn outputs(&self) -> Vec<usize> {
        self.chosen_outputs.clone().unwrap_or_else(|| (0..self.rule.outputs.len()).collect())
    }

    pub fn design(&self) -> Design {
        let measures = self.measures.iter().map(|measure| measure.info(&self.rule)).collect();
        let (mut grid, idle) = (self.grid.clone(), self.on_idle_habits(self.grid.given()));
        if !idle.is_empty() {
            Remark::add_new(&mut Arc::make_mut(&mut grid.rule).remarks, idle);
        }
        Design { grid, outputs: self.outputs(), measures }
    }

    /// A remark for each of these that only a habit reads, if no cell is played by habit.
    pub(crate) fn on_idle_habits(&self, params: impl Iterator<Item = usize>) -> Vec<Remark> {
        let Some(aim) = &self.rule.aim else { return Vec::new() };
        let may_be_habit = |param: usize| {
            let own = self.grid.dimensions.iter().find(|it| it.param == self.grid.leader(param));
            let values = own.map(|it| &it.values[..]).or(self.grid.by_case(param));
            values.into_iter().flatten().any(|value| Play::of(value) == Play::Habit)
        };
        if aim.manners.iter().any(|(_, param)| may_be_habit(*param)) {
            return Vec::new();
        }
        let of_habits = self.rule.params_of_habits();
        let remark = |param: usize| {
            let Param { span, declared } = &self.rule.params[param];
            let message = format!(
                "only a `habit` reads `{}`, so it changes nothing unless that side plays by habit",
                declared.name
            );
            Remark::at(span, Topic::IdleHabit, message)
        };
        params.filter(|param| of_habits.contains(param)).map(remark).collect()
    }

    /// Its rule with the choices decided, for the tracer to run in one cell.
    pub fn played(&self, values: &[Value]) -> Result<Cow<'_, Rule>> {
        oddsmith_play::played(&self.rule, values, &Cancellation::default())
    }

    /// Sets how one side chooses, in all cells.
    pub fn set_play(&mut self, chooser: Chooser, play: Play) -> Result<()> {
        let Some(aim) = &self.rule.aim else { return Err(no_choices(&self.rule)) };
        if aim.manners.iter().all(|(by, _)| *by != chooser) {
            let message =
                format!("{} makes no choice in `{}`", chooser.described(), self.rule.name());
            return Err(Error::input(message)
                .help("leave this setting out; an opponent's choice has `by = \"opponent\"`"));
        }
        self.vary(chooser.key(), &play.to_string().into())
    }

    /// Why the rule does not allow these values, if it does not.
    pub fn objection(&self, values: &[Value]) -> Result<Option<&str>> {
        Ok(trace::unmet_requirement(&self.rule, values)?.map(|requirement| &*requirement.reason))
    }
}

/// Splits `name=values`.
pub fn split_setting(setting: &str) -> Result<(&str, &str)> {
    let (name, values) = setting.split_once('=').ok_or_else(|| {
        Error::input(format!("`{setting}` sets no value"))
            .help("write `name=3`, `name=0..8` or `name=all` without spaces, and put quotes around an expression")
    })?;
    Ok((name.trim(), values))
}

fn set_by_cases(name: &str, file: &Source) -> Error {
    Error::input(format!("`{name}` is set both by name and by the cases in `{}`", file.name))
        .help("remove the setting or the column")
}

pub fn no_choices(rule: &Rule) -> Error {
    Error::input(format!("`{}` has no choices", rule.name()))
        .help("let a player pick with `choose([true, false])`, and name the aim with `maximise`")
}
