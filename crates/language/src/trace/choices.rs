//! A choice in one trial.

use super::Trial;
use super::expression::compare;
use super::journal::told;
use crate::rule::Fault;
use crate::rule::code::{Choice, Comparison, Decision};
use oddsmith_model::{Result, Span, Value};

impl Trial<'_> {
    #[inline(never)]
    pub(super) fn choose(&mut self, choice: &Choice, span: &Span) -> Result<Value> {
        let options = self.value(&choice.options)?;
        let items = options.items();
        if items.is_empty() {
            return Err(Fault::NoOptions.error(&choice.options.span, &[]));
        }
        let (item, how) = match &choice.decision {
            Decision::Open { .. } => return Err(Fault::Undecided.error(span, &[])),
            Decision::Item(habit) => {
                let wanted = self.value(habit)?;
                let found = items.iter().find(|item| compare(Comparison::Equal, item, &wanted));
                (found.ok_or_else(|| Fault::NoSuchOption.error(&habit.span, &[]))?, "by habit")
            }
            Decision::Random => {
                (&items[self.chance.face(items.len() as u64) as usize - 1], "at random")
            }
            Decision::Position(position) => {
                let position = self.whole(position)?.clamp(1, items.len() as i64);
                (&items[position as usize - 1], "as best play")
            }
        };
        self.note(span, || {
            format!(
                "{} chooses {} from {}, {how}",
                choice.by.described(),
                told(item),
                told(&options)
            )
        });
        Ok(item.clone())
    }
}
