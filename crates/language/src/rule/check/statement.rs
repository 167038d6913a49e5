//! Statements and blocks.

use super::Checker;
use super::exits::{always_leaves, leaves_loop, may_leave};
use super::scope::Symbol;
use super::types::{Stage, Type, Typed};
use crate::rule::code::{
    Expr, ExprKind, ListFunction, Place, Slot, Statement, StatementKind, WholeBounds,
};
use crate::rule::fault::Fault;
use crate::syntax::tree::{self, StatementKind as Ast};
use oddsmith_model::{Error, Remark, Result, Span, Topic, Value, limits};

impl Checker<'_> {
    /// Sets the name that the next dice feed.
    pub(super) fn set_dice_target(&mut self, name: &str) {
        self.frame.dice_target = self.frame.call_path.named(name);
    }

    /// What follows a `break` or `return` is guarded by a flag, one stretch after another, so that
    /// nothing is nested or written twice.
    pub(super) fn block(&mut self, statements: &[tree::Statement]) -> Result<Vec<Statement>> {
        self.scoped(|checker| {
            checker.check_reached(statements)?;
            let mut body = Vec::new();
            for (position, stretch) in statements.split_inclusive(may_leave).enumerate() {
                let mut checked = Vec::new();
                stretch
                    .iter()
                    .try_for_each(|statement| checker.statement(statement, &mut checked))?;
                match checker.exit_flag().filter(|_| position > 0) {
                    Some(left) => body
                        .push(StatementKind::Unless { left, body: checked }.at(&stretch[0].span)),
                    None => body.extend(checked),
                }
            }
            Ok(body)
        })
    }

    pub(super) fn check_reached(&mut self, statements: &[tree::Statement]) -> Result<()> {
        let Some(pair) = statements.windows(2).find(|pair| always_leaves(&pair[0])) else {
            return Ok(());
        };
        let word = if matches!(pair[0].kind, Ast::Break) { "break" } else { "return" };
        let mistake =
            Error::at(&pair[1].span, format!("this comes after `{word}`, and is never reached"));
        self.note_mistake(mistake.help("remove it, or move it up"))
    }

    pub(super) fn statement(
        &mut self,
        statement: &tree::Statement,
        body: &mut Vec<Statement>,
    ) -> Result<()> {
        let span = &statement.span;
        self.set_dice_target(&dice_target(statement));
        let checked = self.nested(span, |checker| checker.statement_kind(statement, body));
        body.extend(self.noted(checked)?.map(|kind| kind.at(span)));
        Ok(())
    }

    /// Statements that must run first are added to `before`.
    fn statement_kind(
        &mut self,
        statement: &tree::Statement,
        before: &mut Vec<Statement>,
    ) -> Result<StatementKind> {
        let span = &statement.span;
        match &statement.kind {
            Ast::Declare { name, changes, value } => {
                let value = self.or_unknown(value, Self::expression)?;
                if *changes { self.variable(name, value) } else { self.fixed_name(name, value) }
            }
            Ast::Assign { target, operator, value, .. } => {
                self.assignment(target, *operator, value, before)
            }
            Ast::Discard(value) => {
                let value = self.expression(value)?;
                Ok(self.store(None, value).0)
            }
            Ast::If { condition, then, otherwise } => Ok(StatementKind::If {
                condition: self.or_unknown(condition, Self::truth)?.code,
                then: self.block(then)?,
                otherwise: self.block(otherwise)?,
            }),
            Ast::While { condition, body } => self.while_loop(span, condition, body, before),
            Ast::Repeat { count, body } => {
                let bounds = WholeBounds { low: 0, high: i64::MAX, fault: Fault::RepeatCount };
                let last =
                    self.or_unknown(count, |checker, count| checker.whole(count, bounds))?.code;
                let until = leaves_loop(body).then(|| self.flag(span, before));
                let body = self.in_loop(span, until, |checker| checker.block(body))?;
                Ok(StatementKind::For {
                    counter: None,
                    name: None,
                    first: one(span),
                    last,
                    until,
                    body,
                })
            }
            Ast::ForRange { name, first, last, body } => {
                let first = self.or_unknown(first, Self::any_whole)?.code;
                let last = self.or_unknown(last, Self::any_whole)?.code;
                let (counter, until) =
                    (self.new_slot(), leaves_loop(body).then(|| self.flag(span, before)));
                let body = self.in_loop(span, until, |checker| {
                    let value = ExprKind::Read(counter).typed(name, Type::Number, Stage::Varying);
                    checker.bind(name, Symbol::Value(value))?;
                    checker.block(body)
                })?;
                let (counter, name) = (Some(counter), Some(name.clone()));
                Ok(StatementKind::For { counter, name, first, last, until, body })
            }
            Ast::ForEach { name, list, body } => self.for_each(span, name, list, body, before),
            Ast::Return(value) => self.early_return(span, value, before),
            Ast::Break => self.break_out(span),
        }
    }

    /// A loop that cannot change its condition is a mistake only in a trial that enters it.
    #[inline(never)]
    fn while_loop(
        &mut self,
        span: &Span,
        condition: &tree::Expr,
        body: &[tree::Statement],
        before: &mut Vec<Statement>,
    ) -> Result<StatementKind> {
        let (rolls, deals, earlier_reads) = (self.rolls, self.deals, self.reads.len());
        let condition =
            self.in_loop(span, None, |checker| checker.or_unknown(condition, Self::truth))?.code;
        let (is_rolled, read) = (self.rolls > rolls, self.reads[earlier_reads..].to_vec());
        let is_dealt = self.deals > deals;
        let flag = (is_dealt || leaves_loop(body)).then(|| self.flag(span, before));
        let versions = |checker: &Self| -> Vec<usize> {
            read.iter().filter_map(|slot| checker.versions.get(slot).copied()).collect()
        };
        let (earlier, body) =
            (versions(self), self.in_loop(span, flag, |checker| checker.block(body))?);
        let at = condition.span.clone();
        let not = |condition: Expr| ExprKind::Not(condition.into()).at(&at);
        Ok(match flag {
            // The engines take a loop's condition to change nothing, so this one moves inside.
            Some(left) if is_dealt => {
                let test =
                    StatementKind::Assign { place: Place::hidden(left), value: not(condition) };
                let body = vec![test.at(span), StatementKind::Unless { left, body }.at(span)];
                StatementKind::While { condition: not(ExprKind::Read(left).at(&at)), body }
            }
            Some(left) => {
                let goes_on = not(ExprKind::Read(left).at(&at));
                StatementKind::While {
                    condition: ExprKind::And(goes_on.into(), condition.into()).at(&at),
                    body,
                }
            }
            None if is_rolled || versions(self) != earlier => {
                StatementKind::While { condition, body }
            }
            None => StatementKind::Ensure {
                condition: not(condition),
                fault: Fault::StuckLoop,
                shown: Vec::new(),
            },
        })
    }

    /// `flag` is set on leaving the loop early.
    pub(super) fn in_loop<T>(
        &mut self,
        span: &Span,
        flag: Option<Slot>,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.loop_depth == limits::LOOP_NESTING {
            return Err(Error::at(
                span,
                format!("more than {} loops stand inside one another", limits::LOOP_NESTING),
            )
            .help("join some of them into one"));
        }
        self.loop_depth += 1;
        self.frame.loop_flags.push(flag);
        let checked = self.scoped(check);
        self.frame.loop_flags.pop();
        self.loop_depth -= 1;
        checked
    }

    /// Keeps a value in a new slot: the statement that does so, and what reading it gives.
    pub(super) fn store(&mut self, name: Option<&Span>, value: Typed) -> (StatementKind, Typed) {
        let slot = self.new_slot();
        self.lengths.extend(self.fixed_length(&value.code).map(|length| (slot, length)));
        self.mind_total(slot, &value.code);
        self.mind_options(slot, &value.code);
        let at_top_level = self.frame.function.is_none() && !self.frame.in_block;
        if value.stage == Stage::Fixed && at_top_level && name.is_some() {
            self.constants.insert(slot, value.code.clone());
        }
        let read = ExprKind::Read(slot).typed(&value.code.span, value.ty, value.stage);
        (StatementKind::Declare { slot, name: name.cloned(), value: value.code, when: None }, read)
    }

    pub(super) fn temporary(&mut self, value: Typed, body: &mut Vec<Statement>) -> Typed {
        let (declaration, read) = self.store(None, value);
        body.push(declaration.at(&read.code.span));
        read
    }

    pub(super) fn fixed_name(&mut self, name: &Span, value: Typed) -> Result<StatementKind> {
        let (declaration, read) = self.store(Some(name), value);
        self.bind(name, Symbol::Value(read))?;
        Ok(declaration)
    }

    /// Walks the positions of a copy of the list.
    fn for_each(
        &mut self,
        span: &Span,
        name: &Span,
        written: &tree::Expr,
        inner: &[tree::Statement],
        before: &mut Vec<Statement>,
    ) -> Result<StatementKind> {
        let list = self.or_unknown(written, Self::loop_source)?;
        let ty = list.item_type()?;
        if matches!((&written.kind, &list.code.kind), (tree::ExprKind::Dice(_), ExprKind::Dice(_)))
            && leaves_loop(inner)
        {
            let message = format!(
                "this takes the dice of `{}` highest first; to roll them one by one, use `repeat` with a die inside",
                written.span.one_line()
            );
            Remark::add_new(&mut self.remarks, [Remark::at(span, Topic::DiceSpelling, message)]);
        }
        let (list, counter) = (self.temporary(list, before).code, self.new_slot());
        let item = item_at(&list, counter, name);
        let until = leaves_loop(inner).then(|| self.flag(span, before));
        let body = self.in_loop(span, until, |checker| {
            let declaration =
                checker.fixed_name(name, Typed { code: item, ty, stage: Stage::Varying })?;
            Ok([vec![declaration.at(name)], checker.block(inner)?].concat())
        })?;
        Ok(for_positions(list, counter, until, body, span))
    }

    /// What stands after `for x in`.
    pub(super) fn loop_source(&mut self, list: &tree::Expr) -> Result<Typed> {
        let list = self.single_dice_or(list)?;
        list.item_type().map_err(|error| {
            let usual = || error.help("write `for i in 1..n`, or `for x in [a, b]`");
            self.total_as_list(&list).unwrap_or_else(usual)
        })?;
        Ok(list)
    }
}

/// The item of a list at the position that `counter` holds.
pub fn item_at(list: &Expr, counter: Slot, span: &Span) -> Expr {
    ExprKind::Index(list.clone().into(), ExprKind::Read(counter).at(span).into()).at(span)
}

/// A loop in which `counter` takes each position of a list.
pub fn for_positions(
    list: Expr,
    counter: Slot,
    until: Option<Slot>,
    body: Vec<Statement>,
    span: &Span,
) -> StatementKind {
    let last = ExprKind::OfList(list.into(), ListFunction::Len).at(span);
    StatementKind::For { counter: Some(counter), name: None, first: one(span), last, until, body }
}

pub fn one(span: &Span) -> Expr {
    ExprKind::Constant(Value::whole(1)).at(span)
}

/// The name that a statement's dice feed. Those in a heading feed the first name in its block.
pub fn dice_target(statement: &tree::Statement) -> String {
    match &statement.kind {
        Ast::Declare { name, .. } | Ast::Assign { name, .. } => name.text().to_owned(),
        Ast::Return(_) => "return".into(),
        Ast::Break | Ast::Discard(_) => String::new(),
        Ast::If { then: body, .. }
        | Ast::While { body, .. }
        | Ast::Repeat { body, .. }
        | Ast::ForRange { body, .. }
        | Ast::ForEach { body, .. } => {
            format!("before {}", body.first().map(dice_target).unwrap_or_default())
        }
    }
}
