//! How a rule's parts are named in sentences: as they are typed, or as the rule describes them.

use oddsmith_model::{Grid, MeasureInfo, Value};

use crate::captions;

pub const AT_DEFAULTS: &str = "at the defaults";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// For a terminal or a program, which go on to use the names.
    Typed,
    /// For a report, whose reader may never have seen the rule.
    Spoken,
}

impl Voice {
    pub(crate) fn measure(self, measure: &MeasureInfo) -> String {
        match self {
            Self::Spoken if measure.name != measure.formula => {
                quoted(&captions::measure_title(measure))
            }
            _ => format!("`{}`", measure.name),
        }
    }

    /// A parameter or an output, by its name.
    pub(crate) fn name(self, grid: &Grid, name: &str) -> String {
        match captions::title_of(&grid.rule, name) {
            title if self == Self::Spoken && title != name => quoted(&title),
            _ => format!("`{name}`"),
        }
    }

    pub(crate) fn value(self, grid: &Grid, name: &str, value: &Value) -> String {
        match (self, grid.rule.param_index(name)) {
            (Self::Spoken, Ok(param)) => captions::said(&grid.rule.params[param], value),
            (Self::Typed, Ok(param)) => grid.rule.params[param].spelt(value),
            (_, Err(_)) => value.to_string(),
        }
    }

    /// `at a=1 b=2`, or `with “Attack” at 1`. Spoken, what is the default in every cell goes unsaid.
    pub(crate) fn cell(self, grid: &Grid, cell: usize) -> String {
        self.place(grid, cell, |param| grid.varies(param), &[])
    }

    /// Spoken, and without some parameters.
    pub(crate) fn cell_without(grid: &Grid, cell: usize, unsaid: &[usize]) -> String {
        Self::Spoken.place(grid, cell, |param| grid.varies(param), unsaid)
    }

    /// Spoken, only what differs from the defaults.
    pub(crate) fn baseline(self, grid: &Grid, cell: usize) -> String {
        self.place(grid, cell, |_| false, &[])
    }

    fn place(
        self,
        grid: &Grid,
        cell: usize,
        is_telling: impl Fn(usize) -> bool,
        unsaid: &[usize],
    ) -> String {
        let named = grid
            .named
            .iter()
            .filter(|param| !unsaid.contains(&grid.leader(**param)))
            .map(|param| (*param, grid.value(cell, *param).clone()));
        let told = named.filter(|(param, value)| {
            is_telling(*param)
                || *value != grid.rule.params[*param].default
                || grid.case_param() == Some(*param)
        });
        match (self, grid.settings(cell), told.collect::<Vec<_>>()) {
            (Self::Typed, typed, _) if !typed.is_empty() => format!("at {typed}"),
            (Self::Spoken, _, told) if !told.is_empty() => format!("with {}", spoken(grid, &told)),
            _ => AT_DEFAULTS.into(),
        }
    }

    /// Settings that are known only as they are typed, as in `a=1 b=2`.
    pub(crate) fn settings(self, grid: &Grid, typed: &str) -> String {
        let read = read_settings(grid, typed).filter(|_| self == Self::Spoken);
        read.map_or(typed.to_owned(), |settings| spoken(grid, &settings))
    }

    /// The same in a sentence, where what is typed stands apart as code.
    pub(crate) fn code(self, grid: &Grid, typed: &str) -> String {
        Some(self.settings(grid, typed))
            .filter(|said| said != typed)
            .unwrap_or(format!("`{typed}`"))
    }

    /// The word that leads to [`Self::settings`].
    pub(crate) fn at(self) -> &'static str {
        if self == Self::Typed { "at" } else { "with" }
    }

    /// A figure that may be in `pp`.
    pub(crate) fn amount(self, figure: String) -> String {
        match figure.strip_suffix(" pp").filter(|_| self == Self::Spoken) {
            Some(digits) => digits.replace(" pp", "") + " percentage points",
            None => figure,
        }
    }
}

pub fn quoted(words: &str) -> String {
    format!("“{words}”")
}

/// To start a sentence with.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `A, B and C`, or of more than `most`, `A, B and 5 more`.
pub fn some_names(names: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<&str> = names.iter().map(AsRef::as_ref).take(most).collect();
    let more = format!("{} more", names.len() - shown.len());
    let last = if names.len() > most { &more } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last.to_owned() } else { format!("{} and {last}", shown.join(", ")) }
}

fn spoken(grid: &Grid, settings: &[(usize, Value)]) -> String {
    let setting = |(index, value): &(usize, Value)| {
        let param = &grid.rule.params[*index];
        let said = captions::said(param, value);
        let name = Voice::Spoken.name(grid, &param.name);
        match value {
            _ if grid.case_param() == Some(*index) => said,
            Value::Number(_) => format!("{name} at {said}"),
            _ => format!("{name} set to {said}"),
        }
    };
    some_names(&settings.iter().map(setting).collect::<Vec<_>>(), usize::MAX)
}

/// A label may hold spaces, so a word without a parameter's name belongs to the value before it.
fn read_settings(grid: &Grid, typed: &str) -> Option<Vec<(usize, Value)>> {
    let mut pairs: Vec<(usize, String)> = Vec::new();
    for word in typed.split(' ') {
        let named = word
            .split_once('=')
            .and_then(|(name, value)| Some((grid.rule.param_index(name).ok()?, value.to_owned())));
        match named {
            Some(pair) => pairs.push(pair),
            None => pairs.last_mut()?.1 += &format!(" {word}"),
        }
    }
    pairs
        .into_iter()
        .map(|(param, text)| Some((param, grid.rule.params[param].parse(&text).ok()?)))
        .collect()
}
