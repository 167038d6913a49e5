//! Who makes a choice, and in what manner.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::parameter::{Domain, Parameter, Role};
use crate::value::{Kind, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Chooser {
    /// Plays for the rule's aim.
    Player,
    /// Plays against it.
    Opponent,
}

/// How one side makes its choices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Play {
    /// As well as can be, without seeing the dice to come
    Best,
    /// As each choice's `habit` says
    Habit,
    /// Each option as likely as the next
    Random,
}

impl Play {
    const ALL: [Self; 3] = [Self::Best, Self::Habit, Self::Random];

    /// That which a value of the parameter `play` or `opponent` names.
    #[doc(hidden)]
    pub fn of(value: &Value) -> Self {
        Self::ALL
            .into_iter()
            .find(|play| play.to_string() == value.to_string())
            .unwrap_or(Self::Best)
    }
}

impl fmt::Display for Play {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Best => "best",
            Self::Habit => "habit",
            Self::Random => "random",
        })
    }
}

impl Chooser {
    pub const BOTH: [Self; 2] = [Self::Player, Self::Opponent];

    pub fn described(self) -> &'static str {
        match self {
            Self::Player => "the player",
            Self::Opponent => "the opponent",
        }
    }

    /// The name of the parameter, the key and the flag that say how it chooses.
    pub fn key(self) -> &'static str {
        match self {
            Self::Player => "play",
            Self::Opponent => "opponent",
        }
    }

    /// A rule has this parameter if this side makes a choice in it.
    pub fn parameter(self) -> Parameter {
        let labels = Play::ALL.map(|play| Arc::<str>::from(play.to_string()));
        let values = labels.clone().map(Value::Label);
        Parameter {
            name: self.key().into(),
            doc: format!("How {} chooses.", self.described()),
            role: Role::Param,
            default: values[0].clone(),
            kind: Kind::Label(labels.into()),
            domain: Domain::List(values.into()),
            in_per_cent: false,
        }
    }
}
