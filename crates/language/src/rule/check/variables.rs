//! `var`, and changes to one or to its parts.

use super::Checker;
use super::records::{field_of, no_field};
use super::scope::{Symbol, Variable};
use super::types::{Fields, Stage, Type, Typed, label_set};
use crate::rule::code::{Access, ExprKind, Place, Statement, StatementKind};
use crate::syntax::tree::{self, Argument, Arithmetic, ExprKind as Ast};
use oddsmith_model::{Error, Result, Span};

/// A part of a `var`, and what reading it gives.
pub struct Target {
    pub place: Place,
    pub value: Typed,
    variable: Variable,
}

/// What a `var` is given, where that is more than it starts with, as `[]` is given items.
pub struct Widened {
    ty: Type,
    /// It is given values of different kinds.
    is_mixed: bool,
}

impl Checker<'_> {
    pub(super) fn variable(&mut self, name: &Span, value: Typed) -> Result<StatementKind> {
        if let Type::Trial(_) = value.ty {
            self.note_mistake(
                Error::at(name, "a whole trial cannot change")
                    .help("write `let` in place of `var`"),
            )?;
        }
        let (slot, key) = (self.new_slot(), self.frame.call_path.numbered(name.range.start as u64));
        // Stored rules could give such a list any kind of item, and compare those with any label.
        let is_worked_out = value.ty.is_blank_list() && !value.code.span.text().starts_with('[');
        let widened = self.widened.get(&key).filter(|it| !(it.is_mixed && is_worked_out));
        let widened = widened.map(|it| it.ty.with_labels(&mut |_| self.labels.set_of([])));
        let ty = widened.and_then(|widened| self.common_type(&value.ty, &widened));
        let ty = ty.as_ref().unwrap_or(&value.ty).with_labels(&mut |set| self.labels.union(&[set]));
        label_set(&ty)
            .filter(|_| is_worked_out)
            .into_iter()
            .for_each(|set| self.labels.mark_as_sample(set));
        self.versions.insert(slot, 0);
        self.mind_total(slot, &value.code);
        self.mind_options(slot, &value.code);
        self.bind(name, Symbol::Variable(Variable { slot, ty, key }))?;
        Ok(StatementKind::Declare { slot, name: Some(name.clone()), value: value.code, when: None })
    }

    /// Its indices are worked out in `before`. `refusal` is for a name that is no `var`.
    pub(super) fn target(
        &mut self,
        written: &tree::Expr,
        before: &mut Vec<Statement>,
        refusal: &dyn Fn(&Span) -> Error,
    ) -> Result<Target> {
        let span = &written.span;
        match &written.kind {
            Ast::Name => {
                let Symbol::Variable(variable) = self.resolve(span)? else {
                    return Err(refusal(span));
                };
                *self.versions.entry(variable.slot).or_default() += 1;
                let place =
                    Place { slot: variable.slot, name: Some(span.clone()), path: Vec::new() };
                let value =
                    ExprKind::Read(variable.slot).typed(span, variable.ty.clone(), Stage::Varying);
                Ok(Target { place, value, variable })
            }
            Ast::Index(list, arguments) => {
                let mut target = self.target(list, before, refusal)?;
                let [Argument { name: None, value: index, when: None }] = &arguments[..] else {
                    return Err(Error::at(span, "a list takes one index")
                        .help("write `list[1]` for its first item"));
                };
                let index = self.any_whole(index)?;
                let index = self.temporary(index, before).code;
                let ty = self.items_of(&target.value)?;
                let code = ExprKind::Index(target.value.code.into(), index.clone().into());
                target.place.path.push(Access::Item(index));
                Ok(Target { value: code.typed(span, ty, Stage::Varying), ..target })
            }
            Ast::Field(record, name) => {
                let mut target = self.target(record, before, refusal)?;
                if target.value.ty.is_list() {
                    let list = record.span.one_line();
                    return Err(Error::at(span, "a field is changed in one record at a time")
                        .help(format!(
                            "write `{list}[i].{}`, inside `for i in 1..len({list})`",
                            name.text()
                        )));
                }
                if matches!(target.value.ty, Type::Zero) {
                    return Err(no_field(&Fields::default(), name.text(), name));
                }
                target.place.path.push(Access::Field(name.text().into()));
                let value = field_of(target.value, name.text(), name)?;
                Ok(Target { value: Typed { code: value.code.kind.at(span), ..value }, ..target })
            }
            _ => Err(refusal(span)),
        }
    }

    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        written: &tree::Expr,
        sign: Option<Arithmetic>,
        value: &tree::Expr,
        before: &mut Vec<Statement>,
    ) -> Result<StatementKind> {
        let is_in_function = self.frame.function.is_some();
        let refusal = |name: &Span| {
            Error::at(name, format!("`{}` cannot change", name.text()))
                .help(match is_in_function {
                true => format!("only a name declared with `var` can; write `var changed = {}`, change that, and return it", name.text()),
                false => "only a name declared with `var` can".into(),
            })
        };
        let target = self.target(written, before, &refusal)?;
        let deals = self.deals;
        let mut value = self.expression(value)?;
        if let (Type::Record(known), ExprKind::Record(given)) = (&target.value.ty, &value.code.kind)
            && let Some((new, _)) =
                given.iter().find(|(name, _)| known.iter().all(|(own, _)| own != name))
            && !known.is_empty()
        {
            return Err(no_field(known, new, &value.code.span));
        }
        if let Some(sign) = sign {
            let span = written.span.to(&value.code.span);
            // `deck += deal(2, deck)` must see the deck as the deal leaves it.
            if self.deals > deals {
                value = self.temporary(value, before);
            }
            value = self.combined(sign, target.value.clone(), value, &span)?;
        }
        if matches!(target.place.path.last(), Some(Access::Item(_))) {
            value = value.item()?;
        }
        self.admit(&target, &value)?;
        Ok(StatementKind::Assign { place: target.place, value: value.code })
    }

    /// Lets the target hold this value too.
    fn admit(
        &mut self,
        Target { place, value: old, variable }: &Target,
        new: &Typed,
    ) -> Result<()> {
        let both = self.unify(&old.ty, new)?;
        self.include_labels(&old.ty, &new.ty);
        if is_wider(&both, &old.ty) {
            let whole = with_part(&variable.ty, &place.path, both);
            let Widened { ty: earlier, is_mixed } = self
                .widened
                .remove(&variable.key)
                .unwrap_or(Widened { ty: Type::Unknown, is_mixed: false });
            // Its sets of labels may be from an earlier check, and only its shape is wanted.
            let earlier = earlier.with_labels(&mut |_| self.labels.set_of([]));
            let common = self.common_type(&earlier, &whole);
            let widened =
                Widened { is_mixed: is_mixed || common.is_none(), ty: common.unwrap_or(earlier) };
            if !widened.is_mixed {
                self.last_widened = Some(new.code.span.clone());
            }
            self.widened.insert(variable.key, widened);
            self.has_widened = true;
        }
        Ok(())
    }

    fn include_labels(&mut self, target: &Type, value: &Type) {
        match (target, value) {
            (Type::Label(target), Type::Label(value)) => self.labels.include(*target, *value),
            (Type::List(target), Type::List(value)) => self.include_labels(target, value),
            (Type::Record(targets), Type::Record(values)) => {
                for (name, target) in targets.iter() {
                    let twins = values.iter().filter(|(own, _)| own == name);
                    twins.for_each(|(_, value)| self.include_labels(target, value));
                }
            }
            _ => {}
        }
    }
}

/// `both` is the common type of `old` and another, so it has the fields of `old` first.
fn is_wider(both: &Type, old: &Type) -> bool {
    match (both, old) {
        (Type::List(both), Type::List(old)) => is_wider(both, old),
        (Type::Record(both), Type::Record(old)) => {
            both.len() > old.len() || both.iter().zip(old.iter()).any(|(a, b)| is_wider(&a.1, &b.1))
        }
        _ => std::mem::discriminant(both) != std::mem::discriminant(old),
    }
}

fn with_part(whole: &Type, path: &[Access], part: Type) -> Type {
    match (path, whole) {
        ([], _) => part,
        ([Access::Item(_), rest @ ..], Type::List(item)) => with_part(item, rest, part).list(),
        ([Access::Field(name), rest @ ..], Type::Record(fields)) => {
            let field = |(own, ty): &(_, Type)| {
                (
                    Clone::clone(own),
                    if own == name { with_part(ty, rest, part.clone()) } else { ty.clone() },
                )
            };
            Type::Record(fields.iter().map(field).collect())
        }
        _ => whole.clone(),
    }
}
