//! Which names only ever hold a fresh shuffle, and are only read card by card.
//!
//! No card of such a list need be drawn until it is read.

use rustc_hash::FxHashSet;

use super::checked::Output;
use super::code::{Build, Expr, ExprKind, ListFunction, Slot, Statement, StatementKind};

pub fn read_by_card(body: &[Statement], outputs: &[Output]) -> FxHashSet<Slot> {
    let mut uses = Uses::default();
    uses.statements(body);
    uses.other.extend(outputs.iter().map(|output| output.slot));
    uses.indexed.retain(|slot| !uses.other.contains(slot));
    uses.indexed
}

#[derive(Default)]
struct Uses {
    indexed: FxHashSet<Slot>,
    /// Those that are given anything but a shuffle, or are read as a whole.
    other: FxHashSet<Slot>,
}

impl Uses {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Declare { slot, value, when, .. } => {
                    self.given(*slot, value, when.is_none())
                }
                StatementKind::Assign { place, value } => {
                    place.indices().for_each(|index| self.expression(index));
                    self.given(place.slot, value, place.path.is_empty());
                }
                StatementKind::If { condition, then, otherwise } => {
                    self.expression(condition);
                    [then, otherwise].into_iter().for_each(|side| self.statements(side));
                }
                StatementKind::While { condition, body } => {
                    self.expression(condition);
                    self.statements(body);
                }
                StatementKind::For { first, last, body, .. } => {
                    [first, last].into_iter().for_each(|end| self.expression(end));
                    self.statements(body);
                }
                StatementKind::Unless { body, .. } => self.statements(body),
                StatementKind::Ensure { condition, shown, .. } => {
                    shown.iter().chain([condition]).for_each(|part| self.expression(part))
                }
                StatementKind::Leave(_) => {}
            }
        }
    }

    fn given(&mut self, slot: Slot, value: &Expr, is_whole: bool) {
        let is_shuffle = matches!(&value.kind, ExprKind::Build(build, _) if matches!(**build, Build::Draw { .. }));
        self.other.extend((!is_shuffle || !is_whole).then_some(slot));
        self.expression(value);
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Index(list, index) if let ExprKind::Read(slot) = list.kind => {
                self.indexed.insert(slot);
                return self.expression(index);
            }
            ExprKind::OfList(list, ListFunction::Len) if matches!(list.kind, ExprKind::Read(_)) => {
                return;
            }
            ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } => _ = self.other.insert(*slot),
            ExprKind::Block(body, _) => self.statements(body),
            ExprKind::Build(build, _) => match &**build {
                Build::Deal { deck, .. } => _ = self.other.insert(deck.slot),
                Build::Each { slot, .. } => _ = self.other.insert(*slot),
                _ => {}
            },
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.expression(part));
    }
}
