//! Emits steps on whole numbers, with constant folding and common-subexpression elimination.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::binary::Binary;
use super::origins::Origins;
use super::range::Range;
use super::steps::{Op, Operand, Reg, Step};

/// Past this much work, as in deeply nested loops, the planner settles for wider columns.
pub const HURRY_AFTER: u64 = 400_000;

/// An operand, with a range that holds in the trials that have a use for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Int {
    pub operand: Operand,
    pub range: Range,
}

impl Int {
    pub const ZERO: Self = Self::constant(0);
    pub const ONE: Self = Self::constant(1);
    pub const TRUE: Self = Self::ONE;

    pub const fn constant(value: i64) -> Self {
        Self { operand: Operand::Const(value), range: Range::exactly(value) }
    }

    /// The same value, known to lie in `range`.
    pub fn within(self, range: Range) -> Self {
        let range = self.range.within(range);
        range.as_constant().map_or(Self { operand: self.operand, range }, Self::constant)
    }

    pub fn fixed(self) -> Option<i64> {
        self.range.as_constant()
    }
}

/// How a register was computed, for the range analysis to work back through.
#[derive(Debug, Clone, Copy)]
pub enum Definition {
    Binary(Binary, Int, Int),
    Select(Int, Int),
    /// A loop's variable after the loop: its first value, and how far it can have moved.
    Drifted(Int, Range),
    Unknown,
}

pub struct Register {
    /// All that it can hold, from which the kernel picks its width.
    pub range: Range,
    /// What is known of it on the current path.
    pub known: Range,
    pub definition: Definition,
}

/// A condition on the way to the steps being built, since the innermost loop began.
pub struct Guard {
    pub condition: Int,
    pub holds: bool,
    /// Whether it and the guards before it all hold, once something has needed that.
    pub mask: Option<Operand>,
}

#[derive(Default)]
pub struct Builder {
    pub steps: Vec<Step>,
    pub registers: Vec<Register>,
    pub guards: Vec<Guard>,
    /// What to undo on leaving a path: narrowed ranges, and results that are junk off it.
    pub narrowed: Vec<(Reg, Range)>,
    computed: FxHashMap<Op, Reg>,
    computed_order: Vec<Op>,
    /// Counts the operations so far, including those that were undone.
    pub work: u64,
    pub origins: Origins,
}

/// A state of the builder that `leave` and `undo` can return to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub steps: usize,
    registers: usize,
    narrowed: usize,
    computed: usize,
}

impl Builder {
    pub fn new() -> Self {
        const ROOM: usize = 24;
        Self {
            steps: Vec::with_capacity(ROOM),
            registers: Vec::with_capacity(ROOM),
            narrowed: Vec::with_capacity(ROOM),
            computed: FxHashMap::with_capacity_and_hasher(ROOM, Default::default()),
            computed_order: Vec::with_capacity(ROOM),
            ..Self::default()
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            steps: self.steps.len(),
            registers: self.registers.len(),
            narrowed: self.narrowed.len(),
            computed: self.computed_order.len(),
        }
    }

    /// Forgets what was learnt since the checkpoint, and keeps the steps.
    pub fn leave(&mut self, checkpoint: Checkpoint) {
        for (reg, before) in self.narrowed.drain(checkpoint.narrowed..).rev() {
            self.registers[reg.index()].known = before;
        }
        for op in self.computed_order.drain(checkpoint.computed..) {
            self.computed.remove(&op);
        }
    }

    /// Throws away everything since the checkpoint.
    pub fn undo(&mut self, checkpoint: Checkpoint) {
        self.leave(checkpoint);
        self.steps.truncate(checkpoint.steps);
        self.registers.truncate(checkpoint.registers);
        self.origins.truncate(checkpoint.registers);
        self.forget_masks(checkpoint);
    }

    /// Those that were computed since the checkpoint.
    pub fn forget_masks(&mut self, checkpoint: Checkpoint) {
        for guard in &mut self.guards {
            guard.mask = guard
                .mask
                .filter(|mask| mask.reg().is_none_or(|reg| reg.index() < checkpoint.registers));
        }
    }

    /// A new register, and what reading it gives.
    pub fn new_register(&mut self, range: Range) -> (Reg, Int) {
        self.registers.push(Register { range, known: range, definition: Definition::Unknown });
        let reg = Reg(self.registers.len() as u32 - 1);
        (reg, Int { operand: Operand::Reg(reg), range })
    }

    /// Emits a step just as it is, hidden from folding and from the range analysis.
    pub fn emit(&mut self, op: Op, range: Range) -> Int {
        let (reg, int) = self.new_register(range);
        self.steps.push(Step::Set(reg, op));
        int
    }

    fn compute(&mut self, op: Op, range: Range, definition: Definition) -> Int {
        self.work += 1;
        if let Some(value) = range.as_constant() {
            return Int::constant(value);
        }
        // An earlier result may have been computed for fewer trials, in a narrower column.
        if let Some(&reg) =
            self.computed.get(&op).filter(|reg| self.registers[reg.index()].range.covers(range))
        {
            return self.current(Int { operand: Operand::Reg(reg), range });
        }
        let (reg, int) = self.new_register(range);
        self.registers[reg.index()].definition = definition;
        self.computed.insert(op.clone(), reg);
        self.computed_order.push(op.clone());
        self.steps.push(Step::Set(reg, op));
        int
    }

    /// The value with all that is known of it here.
    pub fn current(&self, int: Int) -> Int {
        match int.operand {
            Operand::Reg(reg) => int.within(self.registers[reg.index()].known),
            Operand::Const(value) => Int::constant(value),
        }
    }

    /// The caller makes sure that the result fits.
    pub fn binary(&mut self, binary: Binary, a: Int, b: Int) -> Int {
        use Binary::*;
        let (a, b) = (self.current(a), self.current(b));
        let same = a.operand == b.operand;
        match (binary, a.fixed(), b.fixed()) {
            (_, Some(a), Some(b)) => {
                self.work += 1;
                Int::constant(binary.apply(a, b).max(Range::ALL.low))
            }
            (Add | Multiply | Min | Max | Equal | NotEqual, Some(_), None) => {
                self.binary(binary, b, a)
            }
            (Subtract, _, Some(constant)) => self.binary(Add, a, Int::constant(-constant)),
            (Add, _, Some(0)) | (Multiply | Divide, _, Some(1)) => a,
            (Min, ..) if same || a.range.high <= b.range.low => a,
            (Max, ..) if same || a.range.low >= b.range.high => a,
            (Min, ..) if b.range.high <= a.range.low => b,
            (Max, ..) if b.range.low >= a.range.high => b,
            (Subtract | Less | NotEqual, ..) if same => Int::ZERO,
            (AtMost | Equal, ..) if same => Int::TRUE,
            _ => {
                let op = Op::Binary(binary, a.operand, b.operand);
                self.compute(
                    op,
                    Range::of(binary, a.range, b.range),
                    Definition::Binary(binary, a, b),
                )
            }
        }
    }

    pub fn not(&mut self, truth: Int) -> Int {
        let truth = self.current(truth);
        let (binary, a, b) = match self.definition(truth) {
            Definition::Binary(Binary::Less, a, b) => (Binary::AtMost, b, a),
            Definition::Binary(Binary::AtMost, a, b) => (Binary::Less, b, a),
            Definition::Binary(Binary::Equal, a, b) => (Binary::NotEqual, a, b),
            Definition::Binary(Binary::NotEqual, a, b) => (Binary::Equal, a, b),
            _ => (Binary::Equal, truth, Int::ZERO),
        };
        self.binary(binary, a, b)
    }

    pub fn and(&mut self, a: Int, b: Int) -> Int {
        self.binary(Binary::Min, a, b)
    }

    pub fn or(&mut self, a: Int, b: Int) -> Int {
        self.binary(Binary::Max, a, b)
    }

    pub fn select(&mut self, condition: Int, then: Int, otherwise: Int) -> Int {
        let (condition, then, otherwise) =
            (self.current(condition), self.current(then), self.current(otherwise));
        let range = then.range.join(otherwise.range);
        match (condition.fixed(), then.fixed(), otherwise.fixed()) {
            (Some(0), ..) => return otherwise,
            (Some(_), ..) => return then,
            (_, Some(1), Some(0)) => return condition,
            _ if then.operand == otherwise.operand => return Int { range, ..then },
            _ => {}
        }
        // Counting is common, and adding the truth itself saves a step.
        if let Definition::Binary(Binary::Add, base, change) = self.definition(then)
            && base.operand == otherwise.operand
            && let Some(step @ (1 | -1)) = change.fixed()
        {
            let binary = if step == 1 { Binary::Add } else { Binary::Subtract };
            let base = Int { range: base.range.join(otherwise.range), ..base };
            let op = Op::Binary(binary, base.operand, condition.operand);
            return self.compute(op, range, Definition::Binary(binary, base, condition));
        }
        let op = Op::Select(condition.operand, then.operand, otherwise.operand);
        self.compute(op, range, Definition::Select(then, otherwise))
    }

    /// `value_at(index)`, for an index of a small range.
    pub fn lookup(&mut self, index: Int, value_at: impl FnMut(i64) -> i64) -> Int {
        let index = self.current(index);
        let values: Arc<[i64]> = (index.range.low..=index.range.high).map(value_at).collect();
        self.work += values.len() as u64 / 16;
        let range = Range::spanning(&values);
        // A truth must stay 0 or 1 even when its index is junk.
        let counts_up = range != Range::TRUTH
            && values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let first = index.range.low;
        let offset = values[0].checked_sub(first).filter(|&offset| counts_up && offset != i64::MIN);
        if let Some(offset) = offset {
            return self.binary(Binary::Add, index, Int::constant(offset));
        }
        self.compute(Op::Lookup { index: index.operand, first, values }, range, Definition::Unknown)
    }

    /// Which trials of the innermost loop are on the current path.
    pub fn mask(&mut self) -> Operand {
        let mut mask = Operand::Const(1);
        for level in 0..self.guards.len() {
            let Guard { condition, holds, mask: ready } = self.guards[level];
            // Emitted as they are: on this path the guards are known, and would be folded away.
            let mut truth =
                |binary, a, b| self.emit(Op::Binary(binary, a, b), Range::TRUTH).operand;
            mask = match (ready, holds, mask) {
                (Some(ready), ..) => ready,
                (None, true, Operand::Const(_)) => condition.operand,
                (None, true, _) => truth(Binary::Min, mask, condition.operand),
                (None, false, _) => truth(Binary::Less, condition.operand, mask),
            };
            self.guards[level].mask = Some(mask);
        }
        mask
    }

    /// The value on the current path, and `harmless` in place of junk off it.
    pub fn off_path(&mut self, int: Int, harmless: i64) -> Operand {
        match self.mask() {
            Operand::Const(_) => int.operand,
            mask => {
                let range = int.range.join(Range::exactly(harmless));
                self.emit(Op::Select(mask, int.operand, Operand::Const(harmless)), range).operand
            }
        }
    }
}
