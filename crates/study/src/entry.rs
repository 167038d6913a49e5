//! What the studies of a request share.

use std::sync::Arc;

use oddsmith_language::rule::Rule;
use oddsmith_model::studies::Found;
use oddsmith_model::{Blame, Error, Literal, Result, Source};

use crate::run::Run;
use crate::sweep::Sweep;

/// For the advice on a missing `measure`.
pub const EXAMPLE_MEASURE: &str = "\"chance(hit)\"";

/// A study that has been checked against its rule.
pub trait Study: Send + Sync {
    fn answer(&self, run: Run<'_>) -> Result<Found>;

    /// Any rule that it has loaded besides the request's.
    fn other_rule(&self) -> Option<&Rule> {
        None
    }

    /// Any spreadsheet that it has read itself.
    fn other_sheet(&self) -> Option<&Arc<Source>> {
        None
    }

    /// How the name ends of a file that it makes besides its tables.
    fn file_ending(&self) -> Option<String> {
        None
    }
}

impl Sweep {
    /// With the values under an entry's `at` in place of its own, or added to them.
    pub(crate) fn at(&self, settings: &[(String, Literal)]) -> Result<Self> {
        let mut sweep = self.clone();
        for (name, values) in settings {
            let param = sweep.param(name).at_key(name).under_key("at")?;
            if let Some(leader) =
                sweep.grid.followed(param).map(|leader| sweep.rule.params[leader].name())
            {
                let error = Error::input(format!("`{name}` follows `{leader}` in the sweep"));
                return Err(error.help(format!("set `{leader}` instead")))
                    .at_key(name)
                    .under_key("at");
            }
            sweep.grid.dimensions.retain(|dimension| dimension.param != param);
            sweep.grid.named.retain(|named| *named != param);
            sweep.vary(name, values).under_key(name).under_key("at")?;
        }
        Ok(sweep)
    }
}

/// Reads each item of the list under a key, and blames the one that fails.
pub fn each_item<T, U>(
    key: &str,
    items: &[T],
    mut read: impl FnMut(&T) -> Result<U>,
) -> Result<Vec<U>> {
    items.iter().enumerate().map(|(index, item)| read(item).under_item(key, index)).collect()
}

/// Reads the value under a key, if there is one, and blames it for a failure.
pub fn optional<T, U>(
    key: &str,
    value: &Option<T>,
    read: impl FnOnce(&T) -> Result<U>,
) -> Result<Option<U>> {
    value.as_ref().map(read).transpose().under_key(key)
}
