//! The cells of a sweep: every combination of the named values, the last name varying fastest.

use std::sync::Arc;

use super::cases::Cases;
use super::values;
use crate::base::{Error, Result, Source, Span, Value, limits, words};
use crate::rule::{Domain, Kind, Param, Role, Rule};

const CASE: &str = "case";

#[derive(Debug, Clone)]
pub struct Grid {
    pub rule: Arc<Rule>,
    pub dimensions: Vec<Dimension>,
    /// Parameters that take the value of another, and that other.
    ties: Vec<(usize, usize)>,
    /// The parameters that were named, in that order.
    pub named: Vec<usize>,
    /// With cases, the rule is a copy with one more parameter, the last, whose values are their names.
    pub cases: Option<Arc<Cases>>,
}

/// The values of one parameter.
#[derive(Debug, Clone)]
pub struct Dimension {
    pub name: String,
    pub param: usize,
    pub values: Vec<Value>,
}

impl Dimension {
    pub fn doc<'a>(&self, rule: &'a Rule) -> &'a str {
        &rule.params[self.param].doc
    }

    /// Where a value, as it is typed, stands among the values.
    pub fn position(&self, rule: &Rule, text: &str) -> Result<usize> {
        let value = rule.params[self.param].parse(text)?;
        self.values.iter().position(|swept| *swept == value).ok_or_else(|| {
            Error::input(format!("the sweep has no cell with {}={value}", self.name))
                .suggest("", self.values.iter().map(Value::to_string))
        })
    }

    /// Where the parameter's default stands among the values, or else the first.
    pub fn default_position(&self, rule: &Rule) -> usize {
        self.values.iter().position(|value| *value == rule.params[self.param].default).unwrap_or(0)
    }
}

impl Grid {
    pub fn new(rule: Arc<Rule>) -> Self {
        Self { rule, dimensions: Vec::new(), ties: Vec::new(), named: Vec::new(), cases: None }
    }

    pub fn add_cases(&mut self, file: &Arc<Source>) -> Result<()> {
        if self.cases.is_some() {
            return Err(
                Error::input("a sweep takes one file of cases").help("join the files into one")
            );
        }
        let cases = Cases::read(&self.rule, file)?;
        if let Some((twice, _)) =
            cases.settings.iter().find(|(param, _)| self.named.contains(param))
        {
            return Err(set_by_cases(self.rule.params[*twice].name(), file));
        }
        let values: Vec<Value> = cases.names.iter().cloned().map(Value::Label).collect();
        let param = self.rule.params.len();
        Arc::make_mut(&mut self.rule).params.push(Param {
            span: Span::whole(&Source::new(&*file.name, CASE)),
            doc: String::new(),
            role: Role::Param,
            default: values[0].clone(),
            kind: Kind::Label(cases.names.clone()),
            domain: Domain::List(values.clone()),
            in_per_cent: false,
        });
        self.dimensions.insert(0, Dimension { name: CASE.into(), param, values });
        self.named.insert(0, param);
        self.cases = Some(cases.into());
        Ok(())
    }

    /// The parameter whose values are the cases' names.
    pub fn case_param(&self) -> Option<usize> {
        self.cases.as_ref().map(|_| self.rule.params.len() - 1)
    }

    /// A parameter's value in each case, if the cases set it.
    pub fn by_case(&self, param: usize) -> Option<&[Value]> {
        self.cases
            .as_ref()?
            .settings
            .iter()
            .find(|(set, _)| *set == param)
            .map(|(_, values)| &values[..])
    }

    /// The rule's own parameters that were given values, by name or by the cases.
    pub fn given(&self) -> impl Iterator<Item = usize> {
        let is_given = |param: &usize| self.named.contains(param) || self.by_case(*param).is_some();
        (0..self.case_param().unwrap_or(self.rule.params.len())).filter(is_given)
    }

    pub fn vary(&mut self, name: &str, text: &str) -> Result<()> {
        let index = self.rule.param_index(name)?;
        if self.named.contains(&index) {
            return Err(Error::input(format!("`{name}` is set twice"))
                .help(format!("list its values together, as in `{name}=1,2`")));
        }
        if let Some(cases) = self.cases.as_ref().filter(|_| self.by_case(index).is_some()) {
            return Err(set_by_cases(name, &cases.file));
        }
        if let Some(other) = text.trim().strip_prefix('@') {
            let other = self.rule.param_index(other)?;
            if self.leader(other) == index {
                return Err(Error::input(format!("`{name}` is set to its own value"))
                    .help("give values to one of the parameters that follow each other"));
            }
            self.ties.push((index, other));
        } else {
            let values = values::parse(&self.rule.params[index], text)?;
            self.dimensions.push(Dimension { name: name.to_owned(), param: index, values });
        }
        self.named.push(index);
        Ok(())
    }

    /// The parameter whose value this one ends up taking.
    fn leader(&self, param: usize) -> usize {
        self.ties
            .iter()
            .find(|(follower, _)| *follower == param)
            .map_or(param, |(_, other)| self.leader(*other))
    }

    /// The parameter that one has been set to follow.
    pub fn followed(&self, param: usize) -> Option<&Param> {
        self.ties
            .iter()
            .find(|(follower, _)| *follower == param)
            .map(|(_, other)| &self.rule.params[*other])
    }

    /// `enemy_lh = roman_lh`, for each parameter that follows another.
    pub fn tie_phrases(&self) -> impl Iterator<Item = String> {
        self.ties.iter().map(|(follower, other)| {
            format!("{} = {}", self.rule.params[*follower].name(), self.rule.params[*other].name())
        })
    }

    /// A swept parameter's position among the dimensions.
    pub fn dimension(&self, name: &str) -> Result<usize> {
        let mut names = self.dimensions.iter().map(|dimension| dimension.name.as_str());
        let error = Error::input(format!("`{name}` is not swept"))
            .help("give it values of its own in the sweep")
            .suggest(name, names.clone());
        names.position(|known| known == name).ok_or(error)
    }

    /// Whether a parameter differs between cells.
    pub fn varies(&self, param: usize) -> bool {
        if let Some(values) = self.by_case(self.leader(param)) {
            return values.iter().any(|value| *value != values[0]);
        }
        self.dimensions
            .iter()
            .any(|dimension| dimension.param == self.leader(param) && dimension.values.len() > 1)
    }

    /// The number of cells, which saturates.
    pub fn len(&self) -> usize {
        self.dimensions
            .iter()
            .fold(1, |cells, dimension| cells.saturating_mul(dimension.values.len()))
    }

    /// The number of cells, if they can all be run.
    pub fn checked_len(&self) -> Result<usize> {
        if self.len() > limits::CELLS {
            let sizes: Vec<String> = self
                .dimensions
                .iter()
                .map(|dimension| words::thousands(dimension.values.len()))
                .collect();
            return Err(Error::input(format!(
                "this sweep has {} cells, more than the limit of {}",
                sizes.join(" × "),
                words::thousands(limits::CELLS)
            ))
            .help("sweep fewer parameters at once, or fewer values of each"));
        }
        Ok(self.len())
    }

    /// A cell's position along each dimension.
    pub fn coordinates(&self, mut index: usize) -> Vec<usize> {
        let mut coordinates = vec![0; self.dimensions.len()];
        for (coordinate, dimension) in coordinates.iter_mut().zip(&self.dimensions).rev() {
            (*coordinate, index) = (index % dimension.values.len(), index / dimension.values.len());
        }
        coordinates
    }

    pub fn index(&self, coordinates: &[usize]) -> usize {
        self.dimensions
            .iter()
            .zip(coordinates)
            .fold(0, |index, (dimension, coordinate)| index * dimension.values.len() + coordinate)
    }

    /// One parameter's value in a cell.
    pub fn value(&self, mut index: usize, param: usize) -> &Value {
        let param = self.leader(param);
        if let (Some(values), Some(cases), Some(case_param)) =
            (self.by_case(param), &self.cases, self.case_param())
        {
            return &values[cases.positions[self.value(index, case_param)]];
        }
        for dimension in self.dimensions.iter().rev() {
            if dimension.param == param {
                return &dimension.values[index % dimension.values.len()];
            }
            index /= dimension.values.len();
        }
        &self.rule.params[param].default
    }

    /// Every parameter's value in a cell.
    pub fn values(&self, index: usize) -> Result<Vec<Value>> {
        let values: Vec<Value> =
            (0..self.rule.params.len()).map(|param| self.value(index, param).clone()).collect();
        for &(follower, other) in &self.ties {
            let (param, value) = (&self.rule.params[follower], &values[follower]);
            if param.parse(&value.to_string()).map_err(|error| {
                error.note(format!("it follows `{}`", self.rule.params[other].name()))
            })? != *value
            {
                return Err(param.refusal(&value.to_string()));
            }
        }
        Ok(values)
    }

    /// `roman_lh=3 territory=border`, for the parameters that were named.
    pub fn settings(&self, index: usize) -> String {
        let settings = self.named.iter().map(|param| {
            format!("{}={}", self.rule.params[*param].name(), self.value(index, *param))
        });
        settings.collect::<Vec<_>>().join(" ")
    }

    /// Names a cell in a sentence.
    pub fn cell_phrase(&self, index: usize) -> String {
        match self.settings(index) {
            settings if settings.is_empty() => {
                "in the cell with every parameter at its default".into()
            }
            settings => format!("in the cell {settings}"),
        }
    }
}

fn set_by_cases(name: &str, file: &Source) -> Error {
    Error::input(format!("`{name}` is set both by name and by the cases in `{}`", file.name))
        .help("remove the setting or the column")
}
