//! The joint distribution at one point of a plan, as certain values and independent factors.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::budget::{Budget, saturating_usize};
use super::factor::Factor;
use super::stop::Stop;
use super::weights::Weights;
use crate::plan::{Binary, Op, Operand, Range, Reg};

#[derive(Debug, Clone, Default)]
pub struct State {
    /// Kept out of the factors, so that sharing a loop's counter does not join two of them.
    pub constants: FxHashMap<Reg, i64>,
    pub factors: Vec<Factor>,
}

/// An operand's values in the rows of a factor.
#[derive(Clone, Copy)]
pub enum Values<'a> {
    Column(&'a [i64]),
    Constant(i64),
}

impl Values<'_> {
    #[inline(always)]
    pub fn at(self, row: usize) -> i64 {
        match self {
            Self::Column(column) => column[row],
            Self::Constant(value) => value,
        }
    }
}

impl State {
    /// Cases that are solved together, each as likely as the next. `values` holds them row by row.
    pub fn of_cases(regs: &[Reg], values: &[i64], cases: usize) -> Self {
        let column = |(position, reg): (usize, &Reg)| {
            (*reg, values.iter().skip(position).step_by(regs.len()).copied().collect())
        };
        let mut columns = vec![(CASE, (0..cases as i64).collect())];
        columns.extend(regs.iter().enumerate().map(column));
        let mut state = Self::default();
        state.put(Factor::new(columns, Weights::uniform(cases)), 0);
        state
    }

    pub fn fixed(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Const(value) => Some(value),
            Operand::Reg(reg) => self.constants.get(&reg).copied(),
        }
    }

    pub fn values<'a>(&self, factor: &'a Factor, operand: Operand) -> Values<'a> {
        let column = || operand.reg().and_then(|reg| factor.column(reg)).map(Values::Column);
        self.fixed(operand)
            .map(Values::Constant)
            .or_else(column)
            .expect("a register is set before it is read")
    }

    /// Takes out the factors that hold any of the operands, joined into one.
    pub fn take(
        &mut self,
        operands: impl IntoIterator<Item = Operand>,
        budget: &mut Budget,
    ) -> Result<Factor, Stop> {
        let mut taken: Option<Factor> = None;
        for reg in operands
            .into_iter()
            .filter_map(Operand::reg)
            .filter(|reg| !self.constants.contains_key(reg))
        {
            if let Some(index) = self.factors.iter().position(|factor| factor.column(reg).is_some())
            {
                let factor = self.factors.swap_remove(index);
                taken = Some(match taken {
                    Some(taken) => taken.join(factor, budget)?,
                    None => factor,
                });
            }
        }
        Ok(taken.unwrap_or_else(Factor::certain))
    }

    /// The joint distribution of some operands, leaving the state as it is.
    pub fn marginal(&self, operands: &[Operand], budget: &mut Budget) -> Result<Factor, Stop> {
        let wanted = |reg| operands.contains(&Operand::Reg(reg));
        let mut holders =
            self.factors.iter().filter(|factor| factor.columns.iter().any(|(reg, _)| wanted(*reg)));
        let first = holders
            .next()
            .map_or_else(|| Ok(Factor::certain()), |it| it.marginal(wanted, budget))?;
        holders
            .try_fold(first, |joint, factor| joint.join(factor.marginal(wanted, budget)?, budget))
    }

    /// Joins all factors into one, with a column for each of these registers, certain or not.
    pub fn joined(&self, regs: &[Reg], budget: &mut Budget) -> Result<Factor, Stop> {
        let certain = regs.iter().filter_map(|reg| Some((*reg, vec![*self.constants.get(reg)?])));
        let start = Factor::new(certain.collect(), Weights::uniform(1));
        self.factors.iter().try_fold(start, |joint, factor| {
            joint.join(factor.marginal(|reg| regs.contains(&reg), budget)?, budget)
        })
    }

    /// Puts a factor in, apart from those of its columns from `new` on that hold one value.
    pub fn put(&mut self, mut factor: Factor, new: usize) {
        // Where a loop is unfinished, one value so far need not be the only one.
        if factor.unsolved == 0.0 {
            let single = factor
                .columns
                .extract_if(new.., |(_, column)| column.iter().all(|value| *value == column[0]));
            self.constants.extend(single.map(|(reg, column)| (reg, column[0])));
        }
        if factor.partial || !factor.columns.is_empty() {
            self.factors.push(factor);
        }
    }

    pub fn forget(&mut self, regs: &[Reg]) {
        for reg in regs.iter().filter(|reg| self.constants.remove(reg).is_none()) {
            self.factors.iter_mut().any(|factor| factor.remove(*reg));
        }
        self.factors.retain(|factor| factor.partial || !factor.columns.is_empty());
    }

    /// The chance of the trials that it covers.
    pub fn total(&self) -> f64 {
        self.factors.iter().map(|factor| factor.weights.total()).product()
    }

    /// Runs a step without dice.
    pub fn compute(
        &mut self,
        reg: Reg,
        op: &Op,
        clamp: Option<Range>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        // A decided selection does not tie the side not taken to the result.
        if let Op::Select(condition, then, otherwise) = *op
            && let Some(condition) = self.fixed(condition)
        {
            let chosen = if condition != 0 { then } else { otherwise };
            return self.compute(
                reg,
                &Op::Binary(Binary::Add, chosen, Operand::Const(0)),
                clamp,
                budget,
            );
        }
        let clamped = |value: i64| clamp.map_or(value, |to| value.clamp(to.low, to.high));
        if let Op::Binary(binary, a, b) = *op
            && let Some((a, b)) = self.fixed(a).zip(self.fixed(b))
        {
            self.constants.insert(reg, clamped(binary.apply(a, b)));
            return budget.spend(STEP_OVERHEAD / 2);
        }
        let mut factor = self.take(op.operands(), budget)?;
        let rows = factor.rows();
        let afforded = budget.spend(rows + factor.columns.len() + STEP_OVERHEAD);
        let afforded = afforded.and_then(|()| budget.check_table(rows, factor.columns.len() + 1));
        afforded.map_err(|stop| stop.among(&factor.columns))?;
        let values = |operand| self.values(&factor, operand);
        let mut column: Vec<i64> = match *op {
            Op::Binary(binary, a, b) => binary_column(binary, values(a), values(b), rows),
            Op::Select(condition, then, otherwise) => {
                selected(values(condition), values(then), values(otherwise), rows)
            }
            Op::Lookup { index, first, values: ref table } => {
                let index = values(index);
                let offset = |row| saturating_usize(index.at(row).wrapping_sub(first));
                (0..rows).map(|row| table.get(offset(row)).copied().unwrap_or(0)).collect()
            }
            _ => {
                unreachable!("dice are rolled by the solver, and it has no tables of the kernel's")
            }
        };
        if clamp.is_some() {
            column.iter_mut().for_each(|value| *value = clamped(*value));
        }
        let new = factor.columns.len();
        factor.columns.push((reg, column));
        self.put(factor, new);
        Ok(())
    }

    /// Sets registers to other values all at once, so that two can be exchanged.
    pub fn copy(&mut self, moves: &[(Reg, Operand)], budget: &mut Budget) -> Result<(), Stop> {
        let constants: Vec<(Reg, i64)> =
            moves.iter().filter_map(|(to, from)| Some((*to, self.fixed(*from)?))).collect();
        let is_target = |reg: Reg| moves.iter().any(|(to, _)| *to == reg);
        for factor in &mut self.factors {
            let copies: Vec<_> = moves
                .iter()
                .filter_map(|(to, from)| Some((*to, factor.column(from.reg()?)?.to_vec())))
                .collect();
            budget.spend(copies.len() * factor.rows() + moves.len() * factor.columns.len())?;
            factor.retain(|reg| !is_target(reg));
            factor.columns.extend(copies);
        }
        moves.iter().for_each(|(to, _)| _ = self.constants.remove(to));
        self.constants.extend(constants);
        Ok(())
    }
}

/// The register that numbers the cases of a batch.
pub const CASE: Reg = Reg(u32::MAX);

/// What a step costs however few rows it has.
pub const STEP_OVERHEAD: usize = 60;

fn selected(
    condition: Values<'_>,
    then: Values<'_>,
    otherwise: Values<'_>,
    rows: usize,
) -> Vec<i64> {
    use Values::{Column, Constant};
    let pick = |condition: &i64, a: i64, b: i64| select_unpredictable(*condition != 0, a, b);
    // Each kind of operand has a loop of its own, which lets it vectorise.
    match (condition, then, otherwise) {
        (Column(it), Column(a), Column(b)) => {
            it.iter().zip(a).zip(b).map(|((it, a), b)| pick(it, *a, *b)).collect()
        }
        (Column(it), Column(a), Constant(b)) => {
            it.iter().zip(a).map(|(it, a)| pick(it, *a, b)).collect()
        }
        (Column(it), Constant(a), Column(b)) => {
            it.iter().zip(b).map(|(it, b)| pick(it, a, *b)).collect()
        }
        (Column(it), Constant(a), Constant(b)) => it.iter().map(|it| pick(it, a, b)).collect(),
        _ => {
            (0..rows).map(|row| pick(&condition.at(row), then.at(row), otherwise.at(row))).collect()
        }
    }
}

fn binary_column(binary: Binary, a: Values<'_>, b: Values<'_>, rows: usize) -> Vec<i64> {
    #[inline(always)]
    fn zipped(
        a: Values<'_>,
        b: Values<'_>,
        rows: usize,
        apply: impl Fn(i64, i64) -> i64,
    ) -> Vec<i64> {
        match (a, b) {
            (Values::Column(a), Values::Column(b)) => {
                a.iter().zip(b).map(|(a, b)| apply(*a, *b)).collect()
            }
            (Values::Column(a), Values::Constant(b)) => a.iter().map(|a| apply(*a, b)).collect(),
            _ => (0..rows).map(|row| apply(a.at(row), b.at(row))).collect(),
        }
    }
    // Choosing the common operations outside the loop lets it vectorise.
    macro_rules! chosen {
        ($($name:ident),*) => {
            match binary {
                $(Binary::$name => zipped(a, b, rows, |a, b| Binary::$name.apply(a, b)),)*
                _ => zipped(a, b, rows, |a, b| binary.apply(a, b)),
            }
        };
    }
    chosen!(Add, Subtract, Multiply, Min, Max, Less, AtMost, Equal)
}
