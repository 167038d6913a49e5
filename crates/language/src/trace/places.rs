//! Reading and changing the parts of a `var`.

use super::Trial;
use super::expression::within_size;
use super::journal::told;
use crate::rule::code::{Access, Place};
use oddsmith_model::{Result, Span, Value};

impl Trial<'_> {
    pub fn read_place(&mut self, place: &Place) -> Result<Value> {
        let whole = self.read(place.slot)?;
        place.path.iter().try_fold(whole, |value, step| self.part(&value, step))
    }

    fn part(&mut self, value: &Value, step: &Access) -> Result<Value> {
        Ok(match step {
            Access::Item(index) => value.items()[self.position(index, value.items())?].clone(),
            Access::Field(name) => value.field(name).cloned().unwrap_or(Value::List([].into())),
        })
    }

    pub fn write(&mut self, place: &Place, value: Value, span: &Span) -> Result<()> {
        let whole = self.read(place.slot)?;
        self.slots[place.slot.0] =
            Some(within_size(self.replaced(&whole, &place.path, value)?, span)?);
        Ok(())
    }

    fn replaced(&mut self, old: &Value, path: &[Access], new: Value) -> Result<Value> {
        let [step, rest @ ..] = path else { return Ok(new) };
        let part = self.part(old, step)?;
        let part = self.replaced(&part, rest, new)?;
        Ok(match step {
            Access::Item(index) => {
                let mut items = old.items().to_vec();
                items[self.position(index, old.items())?] = part;
                Value::List(items.into())
            }
            Access::Field(name) => {
                let mut fields = old.fields().to_vec();
                match fields.iter_mut().find(|(own, _)| own == name) {
                    Some((_, field)) => *field = part,
                    None => fields.push((name.clone(), part)),
                }
                Value::Record(fields.into())
            }
        })
    }

    /// A field is told by itself, and an item with the rest of its list.
    pub(super) fn tell_change(&mut self, place: &Place, span: &Span) -> Result<()> {
        let Some(name) = place.name.as_ref().filter(|_| self.journal.is_some()) else {
            return Ok(());
        };
        let (mut name, mut value) = (name.text().to_owned(), self.read(place.slot)?);
        let last_field = place.path.iter().rposition(|step| matches!(step, Access::Field(_)));
        for step in &place.path[..last_field.map_or(0, |last| last + 1)] {
            name += &match step {
                Access::Item(index) => format!("[{}]", self.whole(index)?),
                Access::Field(field) => format!(".{field}"),
            };
            value = self.part(&value, step)?;
        }
        self.note(span, || format!("{name} becomes {}", told(&value)));
        Ok(())
    }
}
