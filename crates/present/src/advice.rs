//! An error's advice in the terms of the front end through which it was asked for.

use oddsmith_model::{Chooser, Error, ErrorCode};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrontEnd {
    /// A command that names a rule, and takes all else as flags.
    Flags,
    /// A command that runs analyses.
    Analysis,
    Json,
    Workbench,
}

impl FrontEnd {
    /// Errors that need no such terms keep the advice that they have.
    pub fn advise(self, error: Error) -> Error {
        let outputs = if self == Self::Flags { "`--output`" } else { "`outputs`" };
        let [simulate, seed] = match self {
            Self::Json => [r#"`"method": "simulate"`"#, "`seed`"],
            Self::Workbench => ["the method under “Dice”", "seed"],
            _ => ["`--method simulate`", "`--seed`"],
        };
        let Some(code) = error.code() else { return error };
        let advice = match (code, self) {
            (ErrorCode::TooLargeToSolve, _) => {
                format!("simulate it with {simulate}, or record less with {outputs}")
            }
            (ErrorCode::TooManySituations(sides), _) => {
                let setting = |side: &Chooser| match self {
                    Self::Flags => format!("`--{} habit`", side.key()),
                    Self::Analysis => format!("`{} = \"habit\"`", side.key()),
                    Self::Json => format!("`\"{}\": \"habit\"`", side.key()),
                    Self::Workbench => format!("“How {} chooses” set to habit", side.described()),
                };
                let settings = sides.iter().map(setting).collect::<Vec<_>>().join(" and ");
                format!(
                    "to go without best play, see that each choice has a `habit` and use {settings}, which needs no solving"
                )
            }
            (ErrorCode::TooManyRows, _) => {
                format!("sweep fewer cells, or record fewer outputs with {outputs}")
            }
            (ErrorCode::TooManyValues, _) => {
                format!("group them, as in `floor(x / 1000)`, or leave it out with {outputs}")
            }
            (ErrorCode::EnginesDisagree, _) => format!(
                "chance alone does this once in a million runs; if another {seed} does too, oddsmith is at fault"
            ),
            (ErrorCode::ThreadsRefused, _) => "ask for fewer with `--threads`".into(),
            (ErrorCode::UnknownRule, Self::Workbench) => "check its name, or add the file".into(),
            (ErrorCode::UnknownRule, _) => {
                "check the path; `oddsmith rules` lists the built-in rules".into()
            }
            (ErrorCode::UnpairedTargets, Self::Flags) => {
                "give them in pairs: `--measure M --target X`".into()
            }
            (ErrorCode::AnalysisAsRule, Self::Flags) => "run it with `oddsmith run`".into(),
            (ErrorCode::UnknownName { rule }, Self::Flags | Self::Analysis) => {
                format!("the rule's outputs and parameters are named in `oddsmith rules {rule}`")
            }
            (ErrorCode::MissingKey { key, example }, Self::Analysis | Self::Workbench) => {
                format!("add a line such as `{key} = {example}`")
            }
            (ErrorCode::MissingKey { key, example }, Self::Json) => {
                format!("add it, as in `\"{key}\": {example}`")
            }
            (ErrorCode::KeyAmongParameters { key }, Self::Analysis | Self::Workbench) => {
                format!("move `{key}` above `[sweep]`")
            }
            (ErrorCode::KeyAmongParameters { key }, Self::Json) => {
                format!("move `{key}` out of `sweep`")
            }
            _ => return error,
        };
        error.help(advice)
    }
}
