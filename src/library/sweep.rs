//! Rules and sweeps, built step by step.

use std::path::Path;
use std::sync::Arc;

use oddsmith_engine::kernel::InstructionSet;
use oddsmith_language::files::read_sheet;
use oddsmith_language::rule::{self, Measure};
use oddsmith_model::{Effort, Fractions, Method, ParameterInfo, Result, RunSettings, View};
use oddsmith_study::{Control, Run, split_setting};

use super::results::Results;
use crate::disk::Files;

/// A checked rule: one trial of a dice mechanic, with its parameters and outputs.
#[derive(Debug, Clone)]
pub struct Rule(pub(crate) Arc<rule::Rule>);

impl Rule {
    /// Loads a rule file, or a built-in rule such as `dba/intelligence`.
    ///
    /// # Errors
    /// If there is no such rule, or it holds a mistake.
    pub fn load(name: &str) -> Result<Arc<Self>> {
        rule::Rule::load(&Files::default(), name).map(|rule| Self(rule).into())
    }

    /// Checks a rule given as text. Messages call it `name`, and it may use the built-in rules.
    ///
    /// # Errors
    /// If the text holds a mistake.
    pub fn parse(name: &str, text: &str) -> Result<Arc<Self>> {
        rule::Rule::parse(&Files::without_disk(), name, text).map(|rule| Self(rule).into())
    }

    /// The built-in name or the path under which it was loaded.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The `##` text at the top of its file.
    pub fn description(&self) -> &str {
        self.0.description()
    }

    /// Its parameters, readings and assumptions, and those that it takes over from other rules.
    pub fn parameters(&self) -> Vec<ParameterInfo> {
        self.0.interface().parameter_infos()
    }

    /// Sentences on what was guessed or passed over in reading it and its spreadsheets.
    pub fn notes(&self) -> Vec<String> {
        self.0.remarks.iter().map(ToString::to_string).collect()
    }

    /// The names of its outputs.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.0.outputs.iter().map(|output| output.name.text())
    }
}

/// How a sweep is run. Start from [`Options::default`], and set the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// By default, [`Method::Simulate`].
    pub method: Method,
    /// By default, a million trials.
    pub effort: Effort,
    /// By default, 1.
    pub seed: u64,
    /// By default, one for each core. It never changes a result.
    pub threads: Option<usize>,
    /// By default, [`InstructionSet::from_environment`]. It never changes a result.
    pub instruction_set: Option<InstructionSet>,
    /// By default, [`View::Exactly`].
    pub view: View,
    /// By default, [`Fractions::Auto`].
    pub fractions: Fractions,
}

impl Default for Options {
    fn default() -> Self {
        let RunSettings { method, effort, seed, view, fractions } = RunSettings::default();
        Self { method, effort, seed, threads: None, instruction_set: None, view, fractions }
    }
}

impl Options {
    pub(crate) fn start<T: Send>(
        &self,
        work: impl FnOnce(Run<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        let Self { method, effort, seed, threads, instruction_set, view, fractions } = *self;
        Run::start(
            RunSettings { method, effort, seed, view, fractions },
            &Control::new(threads, instruction_set)?,
            work,
        )
    }
}

/// A rule, the parameter values to try, and what to record.
///
/// ```
/// use oddsmith::{Options, Rule, Sweep};
///
/// let sweep = Sweep::new(Rule::load("dba/intelligence")?).vary("roman_lh=0..2")?;
/// let results = sweep.run(&Options::default())?;
/// let even = results.cells().next().unwrap();
/// let tie = even.probability("result", "tie")?.value.unwrap();
/// assert!((tie - 1.0 / 6.0).abs() < 0.002);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sweep(pub(crate) oddsmith_study::Sweep);

impl Sweep {
    /// One cell, at the rule's defaults, recording every output.
    pub fn new(rule: Arc<Rule>) -> Self {
        Self(oddsmith_study::Sweep::new(rule.0.clone()))
    }

    /// Crosses the cells with a parameter's values, spelt as on the command line: `morale=1..3:0.5`.
    ///
    /// # Errors
    /// If the rule has no such parameter, or it cannot take one of the values.
    pub fn vary(mut self, setting: &str) -> Result<Self> {
        let (name, values) = split_setting(setting)?;
        self.0.vary(name, &values.into()).map(|()| self)
    }

    /// Crosses the cells with the named rows of a CSV file or a workbook, as in `stats.xlsx#Armies`.
    /// Its columns are parameters, and the names act as a first parameter, `case`.
    ///
    /// # Errors
    /// If the file cannot be read, a cell is unclear or outside its domain, or a parameter is set twice.
    pub fn cases(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let sheet = read_sheet(&Files::default(), Some(Path::new("")), path.as_ref())?;
        self.0.add_cases(&sheet).map(|()| self)
    }

    /// Records this output. Once any is named, the others are left out.
    ///
    /// # Errors
    /// If the rule has no such output.
    pub fn output(mut self, name: &str) -> Result<Self> {
        self.0.add_output(name).map(|()| self)
    }

    /// Adds a measure, written `EXPR` or `NAME=EXPR`: `cost=mean(pp_spent) / chance(revolt)`.
    ///
    /// # Errors
    /// If it is no valid measure of the rule's outputs, or its name is taken.
    pub fn measure(mut self, measure: &str) -> Result<Self> {
        let (name, formula) = Measure::name_and_formula(measure);
        self.0.add_measure(name, formula).map(|()| self)
    }

    /// Sentences on what was guessed or passed over in reading its rule and its cases.
    pub fn notes(&self) -> Vec<String> {
        self.0.grid.rule.remarks.iter().map(ToString::to_string).collect()
    }

    /// Simulates or solves every cell that meets the rule's requirements.
    ///
    /// # Errors
    /// That of the first cell in which a trial goes wrong, or if no cell meets the requirements.
    pub fn run(&self, options: &Options) -> Result<Results> {
        options.start(|run| self.0.run(run)).map(|results| Results(results.into()))
    }
}
