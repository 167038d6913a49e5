//! Choices that have been decided. Each is then a function of what came before it, like any other
//! step, so no order of the steps can show it a later die.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::range::Range;
use super::values::Symbolic;
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Choice, Comparison, Decision, Expr};
use oddsmith_model::Result;

impl<'r> Planner<'r> {
    #[inline(never)]
    pub(super) fn choose(&mut self, choice: &'r Choice) -> Result<Symbolic> {
        let (options, span) = (self.expression(&choice.options)?, self.site);
        let any = self.builder.binary(Binary::Less, Int::ZERO, options.len());
        self.site = &choice.options.span;
        self.check(any, || Fault::NoOptions, &[]);
        let last = self.builder.binary(Binary::Max, options.len(), Int::ONE);
        let position = match &choice.decision {
            Decision::Open { .. } => return Err(Fault::Undecided.error(span, &[])),
            Decision::Item(habit) => {
                let item = self.expression(habit)?;
                let copies = self.count_matches(&options, Comparison::Equal, &item);
                let is_offered = self.builder.binary(Binary::Less, Int::ZERO, copies.int);
                self.site = &habit.span;
                self.check(is_offered, || Fault::NoSuchOption, &[]);
                return Ok(item);
            }
            Decision::Random => self.roll(last, choice.key),
            Decision::Position(position) => {
                // What is best may hang on a cell that best play never looks up.
                self.cells_read.extend(self.cell_params.params());
                let position = self.int(position)?;
                let position = self.builder.binary(Binary::Max, position, Int::ONE);
                self.builder.binary(Binary::Min, position, last)
            }
        };
        Ok(self.item_at(&options, position))
    }

    /// An index outside the values gives the nearest one.
    pub(super) fn nearest_listed(&mut self, values: &[i64], index: &'r Expr) -> Result<Symbolic> {
        let (index, last) = (self.int(index)?, values.len() as i64 - 1);
        let index = self.builder.binary(Binary::Max, index, Int::ZERO);
        let index = self.builder.binary(Binary::Min, index, Int::constant(last));
        let index = self.checked_to_be(index, Range { low: 0, high: last });
        Ok(Symbolic::whole(self.builder.lookup(index, |at| values[at as usize])))
    }
}
