//! The line and the variable that each register comes from, for the solver's messages.

use oddsmith_language::rule::code::Slot;
use oddsmith_model::Span;
use rustc_hash::FxHashMap;

use super::steps::Reg;

#[derive(Debug, Clone)]
pub struct Origin {
    pub statement: Span,
    pub variable: Option<Span>,
}

#[derive(Debug, Clone, Default)]
pub struct Origins {
    /// Each holds for the registers below its number that no earlier one holds for.
    runs: Vec<(usize, Origin)>,
    names: FxHashMap<Slot, Span>,
}

impl Origins {
    /// Claims the new registers, now that there are so many.
    pub fn claim(&mut self, registers: usize, origin: Origin) {
        if self.runs.last().is_none_or(|(end, _)| *end < registers) {
            self.runs.push((registers, origin));
        }
    }

    pub fn of(&self, reg: Reg) -> Option<&Origin> {
        self.runs.get(self.runs.partition_point(|(end, _)| *end <= reg.index())).map(|run| &run.1)
    }

    pub(super) fn truncate(&mut self, registers: usize) {
        self.runs.truncate(self.runs.partition_point(|(end, _)| *end <= registers));
    }

    pub(super) fn name(&mut self, slot: Slot, name: &Span) {
        self.names.entry(slot).or_insert_with(|| name.clone());
    }

    pub(super) fn name_of(&self, slot: Slot) -> Option<Span> {
        self.names.get(&slot).cloned()
    }
}
