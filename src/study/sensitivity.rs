//! Which parameters, readings and assumptions move a measure.

use oddsmith_model::studies::{
    Difference, SensitivityAnswer, SobolIndex, StepEffect, Widest, Worth,
};
use oddsmith_model::{Estimate, Note, Result};

use crate::library::{Options, Sweep};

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
pub struct Sensitivity(oddsmith_study::Sensitivity);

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
    /// Sentences on what was noticed in the files, and on what was left out.
    pub notes: Vec<String>,
    /// The trials rolled for the baseline, the effects and the indices.
    pub trials: u128,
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
}

impl Sensitivity {
    /// Studies one measure over the sweep's cells.
    ///
    /// # Errors
    /// If the measure is not valid, or the sweep has too many cells.
    pub fn new(sweep: &Sweep, measure: &str) -> Result<Self> {
        oddsmith_study::Sensitivity::new(&sweep.0, measure).map(Self)
    }

    /// Also expresses each effect as a change in this parameter.
    ///
    /// # Errors
    /// If the rule has no such parameter, or it is no number.
    pub fn unit(mut self, name: &str) -> Result<Self> {
        self.0.set_unit(name).map(|()| self)
    }

    /// Tries only this, and any others so named: a parameter, or a table's numbers, as in `units.Armour`.
    ///
    /// # Errors
    /// If the rule has no such parameter, table, row or column.
    pub fn knobs(mut self, name: &str) -> Result<Self> {
        self.0.add_knobs(name).map(|()| self)
    }

    /// Tries every step. One that the rule does not allow is left out with a note.
    ///
    /// # Errors
    /// If the baseline is not allowed or has no value, or a trial goes wrong in one of the cells.
    pub fn run(&self, options: &Options) -> Result<Influence> {
        let found = options.start(|run| self.0.run(run))?;
        let SensitivityAnswer { baseline, effects, indices, design, .. } = found.answer;
        let effects = effects.into_iter().map(
            |StepEffect { parameter, role, from, to, found, worth, widest }| {
                let (kind, from, to) = (role.keyword(), from.to_string(), to.to_string());
                Effect { parameter, kind, from, to, found, worth, widest }
            },
        );
        let notes =
            design.grid.rule.notes().iter().chain(&found.notes).map(Note::to_string).collect();
        Ok(Influence { baseline, effects: effects.collect(), indices, notes, trials: found.trials })
    }
}
