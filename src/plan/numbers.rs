//! Exact numbers as whole registers over denominators known in advance, and checks on them.

use num_integer::Integer;

use super::builder::Int;
use super::{Binary, Check, Operand, Planner, Range, Shown, Step};
use crate::base::{Number, Rounding};
use crate::rule::Fault;
use crate::rule::code::{Bounds, Comparison, Operator};

/// `int / per`. Truths and labels have a `per` of 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scaled {
    pub int: Int,
    pub per: i64,
}

/// `top / bottom`, where the bottom may vary and is above 0.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub top: Int,
    pub bottom: Int,
}

impl Scaled {
    pub const ZERO: Self = Self::whole(Int::ZERO);

    pub const fn whole(int: Int) -> Self {
        Self { int, per: 1 }
    }

    pub fn constant(number: Number) -> Self {
        Self { int: Int::constant(number.numerator()), per: number.denominator() }
    }

    pub fn fixed(self) -> Option<Number> {
        Number::ratio(self.int.fixed()?.into(), self.per.into())
    }

    pub fn shown(self) -> Shown {
        Shown::Ratio(self.int.operand, Operand::Const(self.per))
    }

    pub fn as_fraction(self) -> Fraction {
        Fraction { top: self.int, bottom: Int::constant(self.per) }
    }
}

impl Planner<'_> {
    /// Stops the run in any trial on this path that lacks `ok`. Later steps may rely on it.
    pub(super) fn check(&mut self, ok: Int, fault: impl FnOnce() -> Fault, shown: &[Shown]) {
        let ok = self.builder.current(ok);
        if ok.fixed() != Some(1) {
            let check = Check {
                ok: ok.operand,
                live: self.builder.mask(),
                fault: fault(),
                span: self.site.clone(),
                shown: shown.to_vec(),
            };
            self.builder.steps.push(Step::Check(check.into()));
            self.builder.assume(ok, true);
        }
    }

    pub(super) fn check_within(
        &mut self,
        int: Int,
        low: Int,
        high: Int,
        fault: &Fault,
        shown: &[Shown],
    ) {
        let (above, below) = (
            self.builder.binary(Binary::AtMost, low, int),
            self.builder.binary(Binary::AtMost, int, high),
        );
        let within = self.builder.and(above, below);
        self.check(within, || fault.clone(), shown);
    }

    /// Adds, subtracts or multiplies, with a check where the result might not fit.
    pub(super) fn checked(&mut self, binary: Binary, a: Int, b: Int) -> Int {
        let (a, b) = (self.builder.current(a), self.builder.current(b));
        if !Range::always_fits(binary, a.range, b.range) {
            let test = match binary {
                Binary::Add => Binary::SumFits,
                Binary::Subtract => Binary::DifferenceFits,
                _ => Binary::ProductFits,
            };
            let fits = self.builder.binary(test, a, b);
            self.check(fits, || Fault::Overflow, &[]);
        }
        self.builder.binary(binary, a, b)
    }

    pub(super) fn times(&mut self, int: Int, factor: i64) -> Int {
        if factor == 1 { int } else { self.checked(Binary::Multiply, int, Int::constant(factor)) }
    }

    fn denominator(&mut self, a: i64, b: i64) -> i64 {
        a.checked_mul(b).unwrap_or_else(|| {
            self.check(Int::ZERO, || Fault::Overflow, &[]);
            a
        })
    }

    pub(super) fn common_per(&mut self, a: i64, b: i64) -> i64 {
        if a == b { a } else { self.denominator(a, b / a.gcd(&b)) }
    }

    /// Both numbers over one denominator.
    pub(super) fn aligned(&mut self, a: Scaled, b: Scaled) -> (Int, Int, i64) {
        let per = self.common_per(a.per, b.per);
        (self.times(a.int, per / a.per), self.times(b.int, per / b.per), per)
    }

    /// Keeps a constant in lowest terms, so that denominators stay small.
    fn scaled(&self, int: Int, per: i64) -> Scaled {
        let scaled = Scaled { int, per };
        if per == 1 { scaled } else { scaled.fixed().map_or(scaled, Scaled::constant) }
    }

    pub(super) fn select(&mut self, condition: Int, then: Scaled, otherwise: Scaled) -> Scaled {
        match self.builder.current(condition).fixed() {
            Some(0) => otherwise,
            Some(_) => then,
            None => {
                let per = self.common_per(then.per, otherwise.per);
                let [then, otherwise] = [(then, true), (otherwise, false)].map(|(side, holds)| {
                    if side.per == per {
                        side.int
                    } else {
                        self.guarded(condition, holds, |planner| {
                            planner.times(side.int, per / side.per)
                        })
                    }
                });
                Scaled { int: self.builder.select(condition, then, otherwise), per }
            }
        }
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, a: Scaled, b: Scaled) -> Scaled {
        let binary = match operator {
            Operator::Multiply => return self.product(a, b),
            Operator::Modulo => return self.remainder(a, b),
            Operator::Divide => {
                // The checker has made sure that the divisor is fixed.
                let inverse = b.fixed().and_then(|divisor| Number::ONE.over(divisor));
                self.check(Int::constant(inverse.is_some().into()), || Fault::DivisionByZero, &[]);
                return self.product(a, inverse.map_or(Scaled::ZERO, Scaled::constant));
            }
            Operator::Add => Binary::Add,
            Operator::Subtract => Binary::Subtract,
            Operator::Min => Binary::Min,
            Operator::Max => Binary::Max,
        };
        let (a, b, per) = self.aligned(a, b);
        let int = self.checked(binary, a, b);
        self.scaled(int, per)
    }

    fn product(&mut self, mut a: Scaled, mut b: Scaled) -> Scaled {
        for _ in 0..2 {
            if let Some(factor) = a.int.fixed().filter(|_| b.per > 1) {
                let common = factor.gcd(&b.per);
                (a.int, b.per) = (Int::constant(factor / common), b.per / common);
            }
            (a, b) = (b, a);
        }
        let (int, per) =
            (self.checked(Binary::Multiply, a.int, b.int), self.denominator(a.per, b.per));
        self.scaled(int, per)
    }

    fn remainder(&mut self, a: Scaled, b: Scaled) -> Scaled {
        let fraction = self.fraction(a, b);
        let quotient = self.rounded(Rounding::Down, fraction);
        let (a, b, per) = self.aligned(a, b);
        let taken = self.checked(Binary::Multiply, quotient, b);
        let range =
            Range { low: b.range.low.saturating_add(1).min(0), high: (b.range.high - 1).max(0) };
        let int = self.builder.binary(Binary::Subtract, a, taken).within(range);
        self.scaled(int, per)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Scaled, b: Scaled) -> Int {
        if let Some((a, b)) = a.fixed().zip(b.fixed()) {
            return Int::constant(comparison.holds(a.cmp(&b)).into());
        }
        let (a, b, _) = self.aligned(a, b);
        let (binary, a, b) = match comparison {
            Comparison::Equal => (Binary::Equal, a, b),
            Comparison::NotEqual => (Binary::NotEqual, a, b),
            Comparison::Less => (Binary::Less, a, b),
            Comparison::AtMost => (Binary::AtMost, a, b),
            Comparison::Greater => (Binary::Less, b, a),
            Comparison::AtLeast => (Binary::AtMost, b, a),
        };
        self.builder.binary(binary, a, b)
    }

    pub(super) fn abs(&mut self, int: Int) -> Int {
        let negated = self.builder.binary(Binary::Subtract, Int::ZERO, int);
        self.builder.binary(Binary::Max, int, negated).within(Range::at_least(0))
    }

    fn negated_if(&mut self, negative: Int, int: Int) -> Int {
        let negated = self.builder.binary(Binary::Subtract, Int::ZERO, int);
        self.builder.select(negative, negated, int)
    }

    pub(super) fn fraction(&mut self, top: Scaled, bottom: Scaled) -> Fraction {
        let (top, bottom, _) = self.aligned(top, bottom);
        let usable = self.builder.binary(Binary::NotEqual, bottom, Int::ZERO);
        self.check(usable, || Fault::DivisionByZero, &[]);
        let negative = self.builder.binary(Binary::Less, bottom, Int::ZERO);
        let bottom = if usable.fixed() == Some(0) {
            Int::ONE
        } else {
            self.abs(bottom).within(Range::at_least(1))
        };
        Fraction { top: self.negated_if(negative, top), bottom }
    }

    pub(super) fn rounded(
        &mut self,
        rounding: Rounding,
        Fraction { top, bottom }: Fraction,
    ) -> Int {
        if bottom.fixed() == Some(1) {
            return top;
        }
        match rounding {
            Rounding::Down => self.builder.binary(Binary::Divide, top, bottom),
            Rounding::Up => {
                let negated = self.negated_if(Int::TRUE, top);
                let down = self.builder.binary(Binary::Divide, negated, bottom);
                self.negated_if(Int::TRUE, down)
            }
            Rounding::Nearest => {
                let (size, half) =
                    (self.abs(top), self.builder.binary(Binary::Divide, bottom, Int::constant(2)));
                let raised = self.checked(Binary::Add, size, half);
                let (size, negative) = (
                    self.builder.binary(Binary::Divide, raised, bottom),
                    self.builder.binary(Binary::Less, top, Int::ZERO),
                );
                self.negated_if(negative, size)
            }
        }
    }

    pub(super) fn whole(&mut self, number: Scaled, bounds: &Bounds) -> Int {
        let shown = [number.shown()];
        let int = self.rounded(Rounding::Down, number.as_fraction());
        if number.per > 1 {
            let exact = self.compare(Comparison::Equal, Scaled::whole(int), number);
            self.check(exact, || bounds.fault.clone(), &shown);
        }
        let allowed = Range { low: bounds.low, high: bounds.high };
        if !allowed.covers(int.range) {
            self.check_within(
                int,
                Int::constant(bounds.low),
                Int::constant(bounds.high),
                &bounds.fault,
                &shown,
            );
        }
        self.checked_to_be(int, allowed)
    }

    /// A value that a check has held to `allowed`. If it never is, the run stops there anyway.
    pub(super) fn checked_to_be(&self, int: Int, allowed: Range) -> Int {
        let int = self.builder.current(int).within(allowed);
        if allowed.covers(int.range) { int } else { Int::constant(allowed.low) }
    }
}
