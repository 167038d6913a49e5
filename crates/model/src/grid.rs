//! The cells of a sweep: every combination of the named values, the last name varying fastest.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::interface::Interface;
use crate::source::Source;
use crate::value::Value;
use crate::{limits, words};

/// Parameters are given by their index in the rule.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Grid {
    /// It also has a parameter for each table's cell that was named, and one for the cases' names.
    pub rule: Arc<Interface>,
    pub dimensions: Vec<Dimension>,
    /// Parameters that take the value of another, and that other.
    pub ties: Vec<(usize, usize)>,
    /// The parameters that were named, in that order.
    pub named: Vec<usize>,
    pub cases: Option<Arc<Cases>>,
}

/// The values of one parameter.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub param: usize,
    pub values: Vec<Value>,
}

/// Named rows of parameter values, such as army lists.
#[derive(Debug, Serialize, Deserialize)]
pub struct Cases {
    pub file: Arc<Source>,
    /// The heading over their names.
    pub title: String,
    /// The parameter whose values are their names.
    pub param: usize,
    /// Each case's position, by its name.
    pub positions: BTreeMap<Arc<str>, usize>,
    /// Each parameter that they set, with its value in each case.
    pub settings: Vec<(usize, Vec<Value>)>,
}

impl Dimension {
    /// Where the parameter's default stands among the values, or else the first.
    pub fn default_position(&self, rule: &Interface) -> usize {
        self.values.iter().position(|value| *value == rule.params[self.param].default).unwrap_or(0)
    }
}

impl Grid {
    pub fn new(rule: Arc<Interface>) -> Self {
        Self { rule, dimensions: Vec::new(), ties: Vec::new(), named: Vec::new(), cases: None }
    }

    /// The parameter whose values are the cases' names.
    pub fn case_param(&self) -> Option<usize> {
        self.cases.as_ref().map(|cases| cases.param)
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
        (0..self.rule.params.len())
            .filter(|param| self.case_param() != Some(*param))
            .filter(is_given)
    }

    /// The parameter whose value this one ends up taking.
    pub fn leader(&self, param: usize) -> usize {
        self.followed(param).map_or(param, |other| self.leader(other))
    }

    /// The parameter that one has been set to follow.
    pub fn followed(&self, param: usize) -> Option<usize> {
        self.ties.iter().find(|(follower, _)| *follower == param).map(|(_, other)| *other)
    }

    /// A swept parameter's position among the dimensions.
    pub fn dimension(&self, name: &str) -> Result<usize> {
        let names = self.dimensions.iter().map(|dimension| dimension.name.as_str());
        if let Ok(param) = self.rule.param_index(name)
            && self.followed(param).is_some()
        {
            let leader = &self.rule.params[self.leader(param)].name;
            return Err(Error::input(format!(
                "`{name}` is not swept by itself, but follows `{leader}`"
            ))
            .help(format!("name `{leader}` instead")));
        }
        let error = Error::input(format!("`{name}` is not swept"))
            .help("give it values of its own in the sweep")
            .suggest(name, names.clone());
        words::position_of(name, names).ok_or(error)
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

    /// The positions of the dimensions that have several values.
    pub fn varying(&self) -> Vec<usize> {
        (0..self.dimensions.len()).filter(|at| self.dimensions[*at].values.len() > 1).collect()
    }

    /// The number of cells, which saturates.
    #[allow(clippy::len_without_is_empty, reason = "there is always a cell")]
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

    /// The coordinates of the cell that is nearest to the rule's defaults.
    pub fn default_coordinates(&self) -> Vec<usize> {
        self.dimensions.iter().map(|dimension| dimension.default_position(&self.rule)).collect()
    }

    /// One parameter's value in a cell.
    pub fn value(&self, mut index: usize, param: usize) -> &Value {
        let param = self.leader(param);
        if let (Some(values), Some(cases), Some(case_param)) =
            (self.by_case(param), &self.cases, self.case_param())
            && let Value::Label(case) = self.value(index, case_param)
        {
            return &values[cases.positions[case]];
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
            let follows = || format!("it follows `{}`", self.rule.params[other].name);
            if param.admit(value).map_err(|error| error.note(follows()))? != *value {
                return Err(param.refusal(&value.to_string()));
            }
        }
        Ok(values)
    }

    /// The same with some parameters set.
    pub fn values_with(&self, index: usize, settings: &[(usize, Value)]) -> Result<Vec<Value>> {
        let mut values = self.values(index)?;
        // A case sets other parameters, which may also be set by name.
        let (cases, others): (Vec<_>, _) =
            settings.iter().partition(|it| self.case_param() == Some(it.0));
        for (param, value) in [cases, others].concat() {
            self.set(&mut values, *param, value)?;
        }
        Ok(values)
    }

    /// Sets a parameter among a cell's values, and those that take theirs from it.
    pub fn set(&self, values: &mut [Value], param: usize, value: &Value) -> Result<()> {
        values[param] = value.clone();
        for (follower, _) in self.ties.iter().filter(|(_, leader)| *leader == param) {
            self.set(values, *follower, &self.rule.params[*follower].admit(value)?)?;
        }
        if let (Some(cases), Value::Label(case)) =
            (self.cases.as_ref().filter(|it| it.param == param), value)
        {
            for (own, by_case) in &cases.settings {
                self.set(values, *own, &by_case[cases.positions[case]])?;
            }
        }
        Ok(())
    }

    /// Whether setting one parameter sets the other.
    pub fn sets(&self, param: usize, other: usize) -> bool {
        param == other
            || (self.case_param() == Some(param) && self.by_case(other).is_some())
            || self.followed(other).is_some_and(|leader| self.sets(param, leader))
    }

    /// Gives a parameter these values in place of any that it has.
    pub fn replace_values(&mut self, param: usize, values: Vec<Value>) {
        self.ties.retain(|(follower, _)| *follower != param);
        self.dimensions.retain(|dimension| dimension.param != param);
        self.dimensions.push(Dimension {
            name: self.rule.params[param].name.clone(),
            param,
            values,
        });
        self.named.extend((!self.named.contains(&param)).then_some(param));
    }

    /// The named parameters' values in a cell, to start its row with.
    pub fn named_values(&self, index: usize) -> impl Iterator<Item = String> {
        self.named.iter().map(move |it| self.rule.params[*it].spelt(self.value(index, *it)))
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
