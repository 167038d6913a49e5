//! Records: writing them, reading their fields, and adding them up.

use std::sync::Arc;

use super::Checker;
use super::expression::{after, stand_in, unary};
use super::scope::Symbol;
use super::types::{Fields, Stage, Type, Typed};
use crate::rule::code::{Comparison, Expr, ExprKind, ListFunction, Operator};
use crate::syntax::tree::{self, Argument, Arithmetic, ExprKind as Ast};
use oddsmith_model::{Error, Result, Span, Value};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn record(&mut self, written: &[(Span, tree::Expr)], span: &Span) -> Result<Typed> {
        let mut fields: Vec<(Arc<str>, Typed)> = Vec::new();
        for (name, value) in written {
            if fields.iter().any(|(earlier, _)| **earlier == *name.text()) {
                return Err(Error::at(
                    name,
                    format!("`{}` stands twice in this record", name.text()),
                )
                .help("remove one"));
            }
            let value = self.expression(value)?;
            if let Type::Trial(_) = value.ty {
                return Err(value.wrong_kind("a value that a record can hold"));
            }
            fields.push((name.text().into(), value));
        }
        let record = record_of(fields, span);
        self.count_inlined(size_of(&record.ty), span)?;
        Ok(record)
    }

    /// What stands before the dot may also be a table's row, a list of records or a used rule's trial.
    #[inline(never)]
    pub(super) fn field(&mut self, owner: &tree::Expr, name: &Span, span: &Span) -> Result<Typed> {
        if let Ast::Index(table, arguments) = &owner.kind
            && let (Ast::Name, [Argument { name: None, value: key, when: None }]) =
                (&table.kind, &arguments[..])
            && let Symbol::Table(table) = self.resolve(&table.span)?
        {
            return self.field_of_row(&table, key, name, span);
        }
        if let Ast::Field(table, row) = &owner.kind
            && matches!(table.kind, Ast::Name)
            && let Symbol::Table(table) = self.resolve(&table.span)?
        {
            return self.named_cell(&table, [row, name], span);
        }
        let owner = self.expression(owner)?;
        let value = match owner.ty.clone() {
            Type::Trial(trial) => return self.output_of(owner, &trial, name, span),
            Type::List(item) if matches!(*item, Type::Record(_) | Type::Zero | Type::Unknown) => {
                self.each(owner, span, |checker, item| {
                    let field = field_of(item, name.text(), name)?;
                    checker.list(vec![field], span)
                })?
            }
            _ => field_of(owner, name.text(), name)?,
        };
        Ok(Typed { code: value.code.kind.at(span), ..value })
    }

    /// `a + b` or `a - b`. A field that only `a` has stays as it is.
    pub(super) fn field_by_field(
        &mut self,
        sign: Arithmetic,
        a: Typed,
        b: Typed,
        span: &Span,
    ) -> Result<Typed> {
        let mut before = Vec::new();
        let (a, b) = (self.temporary(a, &mut before), self.temporary(b, &mut before));
        let [own, other] = &[&a, &b].map(|side| match &side.ty {
            Type::Record(fields) => fields.clone(),
            _ => Fields::default(),
        });
        let (new, mut fields) =
            (other.iter().filter(|(name, _)| type_of(own, name).is_none()), Vec::new());
        for (name, _) in own.iter().chain(new) {
            let part = |record: &Typed, of| {
                type_of(of, name).map(|_| field_of(record.clone(), name, span))
            };
            let value = match (part(&a, own), part(&b, other)) {
                (Some(a), None) => a,
                (None, Some(b)) if sign == Arithmetic::Add => b,
                (a, Some(b)) => b.and_then(|b| {
                    let a = a.unwrap_or_else(|| Ok(self.literal(&Value::whole(0), span)))?;
                    self.combined(sign, a, b, span).map_err(|_| {
                        Error::at(
                            span,
                            format!("`{name}` is no number, so these records give it no value"),
                        )
                        .help(format!("set that field by itself, as in `record.{name} = ...`"))
                    })
                }),
                (None, None) => continue,
            };
            let unreadable = |error| Typed { ty: Type::Unreadable(error), ..Typed::unknown(span) };
            fields.push((name.clone(), value.unwrap_or_else(unreadable)));
        }
        let stage = a.stage.max(b.stage);
        Ok(after(before, Typed { stage, ..record_of(fields, span) }))
    }

    /// `sum`. Records are added field by field, and those fields that are no numbers are left out.
    pub(super) fn total(&mut self, list: Typed, span: &Span) -> Result<Typed> {
        let (ty, function) = match list.item_type()? {
            Type::Record(fields) => {
                let totalled = |(name, ty): &(Arc<str>, Type)| match ty {
                    Type::Unreadable(_) => Some((name.clone(), ty.clone())),
                    // Left out, it would pass for an empty list.
                    Type::List(_) => {
                        let error =
                            Error::at(span, format!("`sum` adds numbers, but `{name}` is a list"));
                        let help = format!(
                            "join the lists, as in `[x for each in list for x in each.{name}]`"
                        );
                        Some((name.clone(), Type::Unreadable(error.help(help))))
                    }
                    _ => ty.is_numeric().then(|| (name.clone(), Type::Number)),
                };
                let fields: Fields = fields.iter().filter_map(totalled).collect();
                let names =
                    fields.iter().filter(|(_, ty)| ty.is_numeric()).map(|(name, _)| name.clone());
                let function = ListFunction::FieldTotals(names.collect());
                (Type::Record(fields), function)
            }
            Type::Unknown if list.ty.is_list() => (Type::Zero, ListFunction::Fold(Operator::Add)),
            Type::Zero => (Type::Zero, ListFunction::Fold(Operator::Add)),
            Type::Unknown => (Type::Unknown, ListFunction::Fold(Operator::Add)),
            _ => {
                self.holding_numbers(Typed {
                    code: stand_in(&list.code),
                    ty: list.ty.clone(),
                    ..list
                })?;
                (Type::Number, ListFunction::Fold(Operator::Add))
            }
        };
        Ok(unary(list, ty, span, |list| ExprKind::OfList(list, function)))
    }

    /// A number, truth or list that a record lacks is 0, false or empty. A label has no such value.
    pub(super) fn common_fields(&mut self, a: &Fields, b: &Fields) -> Option<Fields> {
        let lone = |name: &Arc<str>, ty: &Type| {
            match ty {
            Type::Label(_) | Type::Record(_) => Type::Unreadable(
                Error::input(format!("some of these records have no `{name}`")).help(
                    "give it to every record; a number that is left out counts as 0, but a label has no such value",
                ),
            ),
            _ => ty.clone(),
        }
        };
        let mut fields = Vec::new();
        for (name, ty) in a.iter() {
            let common =
                type_of(b, name).map_or(Some(lone(name, ty)), |other| self.common_type(ty, other));
            fields.push((name.clone(), common?));
        }
        let new = b.iter().filter(|(name, _)| type_of(a, name).is_none());
        Some(
            fields
                .into_iter()
                .chain(new.map(|(name, ty)| (name.clone(), lone(name, ty))))
                .collect(),
        )
    }

    /// For two records, or lists of them, that have no common type.
    pub(super) fn clash_of_fields(&mut self, first: &Type, second: &Typed) -> Option<Error> {
        let fields = |ty: &Type| match ty {
            Type::List(item) if let Type::Record(fields) = &**item => Some(fields.clone()),
            Type::Record(fields) => Some(fields.clone()),
            _ => None,
        };
        fields(&second.ty)?.iter().find_map(|(name, here)| {
            let before = type_of(&fields(first)?, name)?.clone();
            let message =
                format!("`{name}` is {} here, but {} before", here.described(), before.described());
            let error = Error::at(&second.code.span, message)
                .help("give a field one kind of value in all records");
            self.common_type(&before, here).is_none().then_some(error)
        })
    }

    pub(super) fn comparable_records(&mut self, a: &Typed, b: &Typed) -> Result<()> {
        for (written, other) in [(a, b), (b, a)] {
            let Type::Record(known) = &other.ty else { continue };
            let records = written_records(&written.code);
            for (name, value) in records
                .iter()
                .copied()
                .flatten()
                .filter(|_| written_records(&other.code).is_empty())
            {
                let ty = type_of(known, name).ok_or_else(|| no_field(known, name, &value.span))?;
                if let (Type::Label(_), ExprKind::Constant(label @ Value::Label(_))) =
                    (ty, &value.kind)
                {
                    let field = Typed { ty: ty.clone(), ..Typed::unknown(&other.code.span) };
                    let label = self.literal(label, &value.span);
                    self.comparable(Comparison::Equal, &field, &label)?;
                }
            }
        }
        readable(&self.unify(&a.ty, b)?, &b.code.span)
    }
}

pub fn record_of(fields: Vec<(Arc<str>, Typed)>, span: &Span) -> Typed {
    let stage = fields.iter().fold(Stage::Fixed, |stage, (_, value)| stage.max(value.stage));
    let ty =
        Type::Record(fields.iter().map(|(name, value)| (name.clone(), value.ty.clone())).collect());
    let held = fields.into_iter().filter(|(_, value)| !matches!(value.ty, Type::Unreadable(_)));
    ExprKind::Record(held.map(|(name, value)| (name, value.code)).collect()).typed(span, ty, stage)
}

/// `at` is blamed if there is no such field.
pub fn field_of(record: Typed, name: &str, at: &Span) -> Result<Typed> {
    let ty = match &record.ty {
        Type::Record(fields) => {
            type_of(fields, name).ok_or_else(|| no_field(fields, name, at))?.clone()
        }
        Type::Zero => Type::Number,
        Type::Unknown => Type::Unknown,
        _ => {
            return Err(record.wrong_kind("a record").help(
                "only a record, a list of them, a table's row and a used rule's trial have parts to read with `.`",
            ));
        }
    };
    let lacking = match &ty {
        Type::Unreadable(error) => return Err(when_read(error, at)),
        Type::Truth => Value::Truth(false),
        Type::Number | Type::Zero | Type::Label(_) => Value::whole(0),
        _ => Value::List([].into()),
    };
    Ok(unary(record, ty, at, |record| ExprKind::Field(record, name.into(), lacking)))
}

/// Fails if some field of it cannot be read.
pub fn readable(ty: &Type, at: &Span) -> Result<()> {
    match ty {
        Type::Unreadable(error) => Err(when_read(error, at)),
        Type::List(item) => readable(item, at),
        Type::Record(fields) => fields.iter().try_for_each(|(_, ty)| readable(ty, at)),
        _ => Ok(()),
    }
}

fn when_read(error: &Error, at: &Span) -> Error {
    match error.place() {
        Some(_) => error.clone().note(format!("it is read at {at:?}")),
        None => error.clone().or_at(at),
    }
}

pub fn no_field(fields: &Fields, name: &str, at: &Span) -> Error {
    let error = Error::at(at, format!("there is no field `{name}`"));
    error.help("this record has no fields").suggest(name, fields.iter().map(|(name, _)| name))
}

fn type_of<'f>(fields: &'f Fields, name: &str) -> Option<&'f Type> {
    fields.iter().find(|(own, _)| **own == *name).map(|(_, ty)| ty)
}

/// Records within records can double in size with each line.
fn size_of(ty: &Type) -> usize {
    match ty {
        Type::Record(fields) => fields.iter().map(|(_, ty)| 1 + size_of(ty)).sum(),
        Type::List(item) => size_of(item),
        _ => 0,
    }
}

fn written_records(expr: &Expr) -> Vec<&[(Arc<str>, Expr)]> {
    match &expr.kind {
        ExprKind::Record(fields) if expr.span.text().starts_with('{') => vec![fields],
        ExprKind::List(items) => items.iter().flat_map(written_records).collect(),
        _ => Vec::new(),
    }
}
