//! Walks the checked rule, statement by statement.

use std::sync::Arc;

use super::Planner;
use super::builder::Int;
use super::loops::LoopShape;
use super::steps::Shown;
use super::values::{Fraction, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{
    Comparison, Expr, ExprKind, Operator, Place, Quotient, Slot, Statement, StatementKind,
};
use oddsmith_model::{Error, ErrorCode, Result, Span, Value, limits};

/// An unrolled loop's counter is a constant, which makes indexing a list free.
const UNROLL_FOR: u64 = 64;
const UNROLL_REPEAT: u64 = 4;
/// Bounds the time spent on planning one cell.
const MOST_WORK: u64 = 40_000_000;

impl<'r> Planner<'r> {
    pub(super) fn statements(&mut self, statements: &'r [Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Statement { kind, span }: &'r Statement) -> Result<()> {
        let variable = match kind {
            StatementKind::Declare { slot, name, .. }
            | StatementKind::Assign { place: Place { slot, name, .. }, .. }
                if self.is_for_solver() =>
            {
                name.as_ref().inspect(|name| self.builder.origins.name(*slot, name))
            }
            _ => None,
        };
        match kind {
            StatementKind::Declare { slot, value, .. } if self.shuffles.has(*slot) => {
                self.declare_shuffle(*slot, value)?
            }
            StatementKind::Assign { place, value } if self.shuffles.has(place.slot) => {
                self.reshuffle(place.slot, value)?
            }
            StatementKind::Declare { slot, value, when, .. } => {
                let when = when.map_or(Int::TRUE, |when| self.slots.scalar(when).int);
                let value = self.only_when(when, |planner| planner.expression(value))?;
                self.slots.declare(*slot, self.as_held_in(*slot, value));
            }
            StatementKind::Assign { place, value } => {
                let value = self.expression(value)?;
                let value = self.as_held_in(place.slot, value);
                self.site = span;
                self.write(place, value)?;
            }
            StatementKind::Leave(flags) => {
                flags.iter().for_each(|flag| self.slots.assign(*flag, Symbolic::whole(Int::TRUE)))
            }
            StatementKind::Unless { left, body } => {
                let goes_on = self.is_clear(Some(*left));
                self.site = span;
                self.branch_if(goes_on, |planner| planner.statements(body))?;
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.int(condition)?;
                self.site = span;
                let side = |statements| {
                    move |planner: &mut Self| {
                        planner.statements(statements).map(|()| Symbolic::NOTHING)
                    }
                };
                self.branch(condition, side(then), side(otherwise))?;
            }
            StatementKind::While { condition, body } if self.shuffles.has_any() => {
                self.while_reading(span, condition, body)?
            }
            StatementKind::While { condition, body } => {
                self.while_loop(span, &|planner| planner.int(condition), &|planner| {
                    planner.statements(body)
                })?;
            }
            StatementKind::For { counter, first, last, until, body, .. } => {
                let (first, last) = (self.int(first)?, self.int(last)?);
                let shape = LoopShape {
                    span,
                    counted: true,
                    until: *until,
                    unroll_limit: if counter.is_some() { UNROLL_FOR } else { UNROLL_REPEAT },
                };
                self.site = span;
                self.for_loop(shape, first, last, &|planner, index| {
                    counter.iter().for_each(|counter| {
                        planner.slots.declare(*counter, Symbolic::whole(index))
                    });
                    planner.statements(body)
                })?;
            }
            StatementKind::Ensure { condition, fault, shown } => {
                let ok = self.int(condition)?;
                let are_labels = matches!(fault, Fault::OutsideDomain { labels: true, .. });
                let shown = shown
                    .iter()
                    .map(|value| Ok(shown_as(self.number(value)?, are_labels)))
                    .collect::<Result<Vec<_>>>()?;
                self.site = span;
                self.check(ok, || fault.clone(), &shown);
            }
        }
        self.claim_registers(span, variable);
        self.within_limits()
    }

    fn as_held_in(&self, slot: Slot, value: Symbolic) -> Symbolic {
        if self.is_unordered(slot) { value.unordered() } else { value }
    }

    /// Whether a flag, if there is one, is not set.
    pub(super) fn is_clear(&mut self, flag: Option<Slot>) -> Int {
        flag.map_or(Int::TRUE, |flag| self.builder.not(self.slots.scalar(flag).int))
    }

    pub(super) fn number(&mut self, expr: &'r Expr) -> Result<Scaled> {
        self.expression(expr).map(|value| value.scalar())
    }

    /// A truth, or a number that the checker has made whole.
    pub(super) fn int(&mut self, expr: &'r Expr) -> Result<Int> {
        self.number(expr).map(|number| number.int)
    }

    pub(super) fn label(&mut self, label: &Arc<str>) -> i64 {
        self.labels.iter().position(|known| known == label).unwrap_or_else(|| {
            self.labels.push(label.clone());
            self.labels.len() - 1
        }) as i64
    }

    pub(super) fn constant(&mut self, value: &Value) -> Symbolic {
        match value {
            Value::Number(number) => Symbolic::Scalar(Scaled::constant(*number)),
            Value::Truth(truth) => Symbolic::whole(Int::constant((*truth).into())),
            Value::Label(label) => Symbolic::whole(Int::constant(self.label(label))),
            _ => {
                Symbolic::full_list(value.items().iter().map(|item| self.constant(item)).collect())
            }
        }
    }

    /// Once it is, the plan is given up, so work on long lists may stop anywhere.
    pub(super) fn is_too_large(&mut self) -> bool {
        if self.builder.registers.len() > limits::PLAN_STEPS {
            self.builder.work = self.builder.work.max(MOST_WORK + 1);
        }
        self.builder.work > MOST_WORK
    }

    pub(super) fn within_limits(&mut self) -> Result<()> {
        if self.is_too_large() {
            return Err(Error::at(self.site, "this rule is too large to run")
                .help("use shorter lists, or fewer loops inside one another")
                .coded(ErrorCode::OverCapacity));
        }
        Ok(())
    }

    pub(super) fn expression(&mut self, expr: &'r Expr) -> Result<Symbolic> {
        self.builder.work += 1;
        self.within_limits()?;
        let outer = std::mem::replace(&mut self.site, &expr.span);
        let value = self.expression_kind(expr);
        self.site = outer;
        if let (ExprKind::List(_) | ExprKind::Record(_) | ExprKind::Build(..), Ok(made)) =
            (&expr.kind, &value)
        {
            self.check_size(made, &expr.span)?;
        }
        value
    }

    /// Lists in records in lists multiply, and every walk through a value takes that long.
    pub(super) fn check_size(&mut self, value: &Symbolic, span: &Span) -> Result<()> {
        let parts = value.parts_up_to(limits::VALUE_PARTS);
        self.builder.work += parts.min(limits::VALUE_PARTS) as u64 / 16;
        match parts > limits::VALUE_PARTS {
            true => Err(Fault::TooManyParts.error(span, &[])),
            false => Ok(()),
        }
    }

    fn expression_kind(&mut self, Expr { kind, span }: &'r Expr) -> Result<Symbolic> {
        Ok(match kind {
            ExprKind::Constant(value) => self.constant(value),
            ExprKind::Param(index) => self.constant(&self.cell[*index]),
            ExprKind::Read(slot) => self.slots.get(*slot).clone(),
            ExprKind::Recorded { slot, when } => {
                self.check(self.slots.scalar(*when).int, || Fault::NotRecorded, &[]);
                self.slots.get(*slot).clone()
            }
            ExprKind::Call { body, fixed } => {
                let outer = self.folding;
                self.folding |= fixed;
                let value = self.expression(body);
                self.folding = outer;
                value?
            }
            ExprKind::Block(body, value) => {
                self.statements(body)?;
                self.expression(value)?
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.int(condition)?;
                self.branch(
                    condition,
                    |planner| planner.expression(then),
                    |planner| planner.expression(otherwise),
                )?
            }
            ExprKind::Not(x) => {
                let x = self.int(x)?;
                Symbolic::whole(self.builder.not(x))
            }
            ExprKind::And(a, b) => self.short_circuit(a, b, true)?,
            ExprKind::Or(a, b) => self.short_circuit(a, b, false)?,
            ExprKind::Compare(comparison, a, b) => {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                Symbolic::whole(self.compare_values(*comparison, &a, &b))
            }
            ExprKind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                Symbolic::Scalar(self.arithmetic(*operator, a, b))
            }
            ExprKind::Abs(x) => {
                let x = self.number(x)?;
                Symbolic::Scalar(Scaled { int: self.abs(x.int), ..x })
            }
            ExprKind::Clamp(parts) => {
                let (x, low, high) =
                    (self.number(&parts[0])?, self.number(&parts[1])?, self.number(&parts[2])?);
                let ordered = self.compare(Comparison::AtMost, low, high);
                self.check(ordered, || Fault::ClampOrder, &[low.shown(), high.shown()]);
                let raised = self.arithmetic(Operator::Max, x, low);
                Symbolic::Scalar(self.arithmetic(Operator::Min, raised, high))
            }
            ExprKind::Round(rounding, x) => {
                let x = self.quotient(x)?;
                Symbolic::whole(self.rounded(*rounding, x))
            }
            ExprKind::Whole(x, bounds) => {
                let x = self.number(x)?;
                Symbolic::whole(self.whole(x, bounds))
            }
            ExprKind::Happens(chance, key) => {
                let chance = self.quotient(chance)?;
                let shown = [Shown::Ratio(chance.top.operand, chance.bottom.operand)];
                self.check_within(chance.top, Int::ZERO, chance.bottom, &Fault::Chance, &shown);
                Symbolic::whole(self.happens(chance, *key))
            }
            ExprKind::Dice(dice) => self.dice(dice, span)?,
            ExprKind::Lookup(lookup) => self.lookup(lookup)?,
            ExprKind::List(items) => Symbolic::full_list(
                items.iter().map(|item| self.expression(item)).collect::<Result<_>>()?,
            ),
            ExprKind::Index(list, index)
                if let ExprKind::Read(slot) = list.kind
                    && self.shuffles.has(slot) =>
            {
                self.read_card(slot, index)?
            }
            ExprKind::Index(list, index) => {
                let list = self.expression(list)?;
                let position = self.position(index, &list)?;
                self.item_at(&list, position)
            }
            ExprKind::OfList(list, function) => self.of_list(list, function)?,
            ExprKind::Build(build, list) => {
                self.build(build, self.unordered.has_list(*list), span)?
            }
            ExprKind::Record(fields) => {
                let field =
                    |(name, value): &'r (_, _)| Ok((Arc::clone(name), self.expression(value)?));
                Symbolic::record(fields.iter().map(field).collect::<Result<_>>()?)
            }
            ExprKind::Field(record, name, _) => self.expression(record)?.field(name),
            ExprKind::Choose(choice) => self.choose(choice)?,
            ExprKind::Listed(values, index) => self.nearest_listed(values, index)?,
        })
    }

    fn short_circuit(&mut self, a: &'r Expr, b: &'r Expr, needed_if: bool) -> Result<Symbolic> {
        let a = self.int(a)?;
        let a = self.builder.current(a);
        Ok(Symbolic::whole(match a.fixed() {
            Some(truth) if (truth == 1) == needed_if => self.int(b)?,
            Some(_) => a,
            None => {
                let b = self.second_side(a, needed_if, |planner| planner.expression(b))?;
                if needed_if { self.builder.and(a, b) } else { self.builder.or(a, b) }
            }
        }))
    }

    pub(super) fn quotient(&mut self, Quotient { top, bottom }: &'r Quotient) -> Result<Fraction> {
        let top = self.number(top)?;
        let Some(bottom) = bottom else { return Ok(top.as_fraction()) };
        let bottom = self.number(bottom)?;
        Ok(self.fraction(top, bottom))
    }
}

pub fn shown_as(value: Scaled, is_label: bool) -> Shown {
    if is_label { Shown::Label(value.int.operand) } else { value.shown() }
}

/// For a value that the checker took to be the same in every trial. To guess would give wrong numbers.
pub fn not_fixed(span: &Span) -> Error {
    Error::at(span, "this must be the same in every trial, but may vary here")
        .help("work it out beforehand with `let`, from parameters alone")
}
