//! A player's choices, and the aim that they are made for.

use super::Checker;
use super::types::{Stage, Type, Typed};
use crate::rule::checked::{Aim, Output, Param};
use crate::rule::code::{Aggregate, Choice, Comparison, Decision, Expr, ExprKind, Slot, Statement};
use crate::syntax::tree::{self, Argument, ExprKind as Ast};
use oddsmith_model::{Chooser, Error, Kind, Remark, Result, Span, Topic, Value};

const EXAMPLE: &str =
    "write `choose([true, false])`; `habit = ...` and `by = \"opponent\"` may follow the list";

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn choose(&mut self, arguments: &[Argument], span: &Span) -> Result<Typed> {
        let [Argument { name: None, value: written, .. }, named @ ..] = arguments else {
            return Err(Error::at(span, "`choose` takes a list first").help(EXAMPLE));
        };
        if named.iter().any(|argument| argument.name.is_none()) {
            return Err(Error::at(span, "`choose` takes its options as one list").help(
                "write `choose([1, 2])`. It picks one item; to pick another, choose again from `without(list, [first])`",
            ));
        }
        let options = self.any_list(written)?;
        if matches!(&written.kind, Ast::List(items) if items.is_empty()) {
            return Err(Error::at(&written.span, "there is nothing to choose from")
                .help("list the options, as in `choose([true, false])`"));
        }
        let key = self.next_roll();
        self.choices += 1;
        let (mut habit, mut by) = (None, None);
        for Argument { name, value, .. } in named {
            let name = name.as_ref().unwrap_or(span);
            let is_repeated = match name.text() {
                "habit" => habit.replace(self.habit(&options, value)?.code).is_some(),
                "by" => by.replace(chooser(value)?).is_some(),
                other => {
                    let error = Error::at(name, format!("`choose` takes no `{other}`"));
                    return Err(error.suggest(other, ["habit", "by"]));
                }
            };
            if is_repeated {
                let message = format!("`{}` is set twice", name.text());
                return Err(Error::at(name, message).help("remove one"));
            }
        }
        if let Some(dice) = self.dice_among(&options.code) {
            let message = format!(
                "the player sees what `{}` has rolled before choosing; to choose which dice to roll, pick a name and roll afterwards, as in `if choose([\"axe\", \"sword\"]) == \"axe\" then d12 else 2d6`",
                dice.one_line()
            );
            Remark::add_new(&mut self.remarks, [Remark::at(span, Topic::RolledOptions, message)]);
        }
        let (ty, by) = (options.item_type()?, by.unwrap_or(Chooser::Player));
        let choice = Choice { options: options.code, by, key, decision: Decision::Open { habit } };
        Ok(ExprKind::Choose(choice.into()).typed(span, ty, Stage::Varying))
    }

    /// Dice that some options have and others lack. Of like dice, the player is meant to see the rolls.
    fn dice_among(&self, options: &Expr) -> Option<Span> {
        let mut terms: Vec<Span> = Vec::new();
        match &options.kind {
            ExprKind::Read(slot) => return self.rolled_lists.get(slot).cloned(),
            ExprKind::List(_) | ExprKind::Build(..) => options.visit(&mut |part| {
                let is_roll = match &part.kind {
                    ExprKind::Dice(dice) => matches!(dice.aggregate, Aggregate::Total),
                    _ => false,
                };
                terms.extend(is_roll.then(|| part.span.clone()));
            }),
            _ => {}
        }
        let compared = match &options.kind {
            ExprKind::List(items) => items.iter().map(|item| item.span.clone()).collect(),
            _ => terms.clone(),
        };
        terms.first().filter(|_| compared.iter().any(|it| it.text() != compared[0].text())).cloned()
    }

    /// Remembers a list with such dice, in case it is then chosen from.
    pub(super) fn mind_options(&mut self, slot: Slot, value: &Expr) {
        self.rolled_lists.extend(self.dice_among(value).map(|dice| (slot, dice)));
    }

    fn habit(&mut self, options: &Typed, written: &tree::Expr) -> Result<Typed> {
        let before = (self.choices, self.deals);
        let habit = self.expression(written)?;
        if (self.choices, self.deals) != before {
            return Err(Error::at(&written.span, "a habit cannot choose or deal")
                .help("work it out from what the player sees, as in `habit = score < 4`"));
        }
        let item = options.item_type()?;
        let is_misfit = match (&item, &habit.ty) {
            (Type::Truth | Type::Unknown, Type::Truth) => false,
            (Type::Truth, Type::Number) | (_, Type::Truth) => true,
            _ => false,
        };
        if is_misfit {
            return Err(habit.wrong_kind(item.described()).help(
                "a habit gives one of the options, as in `habit = if total < 17 then \"hit\" else \"stand\"`",
            ));
        }
        self.comparable_with_items(Comparison::Equal, options, &habit)?;
        Ok(habit)
    }

    /// The aim, if the rule makes any choice. Such a rule gets a parameter for each side that does.
    pub(super) fn aim(&mut self, body: &[Statement], outputs: &[Output]) -> Result<Option<Aim>> {
        let mut aims = self.module.parsed.file.items.iter().filter_map(|item| match item {
            tree::Item::Aim(aim) => Some(aim),
            _ => None,
        });
        let declared = aims.next();
        if let Some(second) = aims.next() {
            return Err(Error::at(&second.span, "a rule has only one aim")
                .help("weigh the two in one output, as in `output worth = 3 * points - turns`"));
        }
        let output = declared.map(|aim| self.aimed_at(aim, outputs)).transpose()?;
        let mut choices: Vec<(Chooser, Span)> = Vec::new();
        for statement in body {
            statement.visit(&mut |expr| {
                if let ExprKind::Choose(choice) = &expr.kind {
                    choices.push((choice.by, expr.span.clone()));
                }
            });
        }
        let Some((_, first)) = choices.first() else { return Ok(None) };
        let Some((declared, output)) = declared.zip(output) else {
            let fitting = outputs.iter().find(|it| matches!(it.kind, Kind::Number | Kind::Truth));
            let example = fitting.map_or("score", |output| output.name.text());
            return Err(Error::at(first, "this choice has no aim").help(format!(
                "name the output that the player plays for, as in `maximise {example}` or `minimise {example}`"
            )));
        };
        if choices.iter().any(|(_, span)| span.source.name != declared.span.source.name) {
            let message = "the choices of the rules that it uses are made for this aim, and not for their own";
            let remark = Remark::at(&declared.span, Topic::SharedAim, message);
            Remark::add_new(&mut self.remarks, [remark]);
        }
        let mut manners = Vec::new();
        for chooser in Chooser::BOTH {
            if let Some((_, span)) = choices.iter().find(|(by, _)| *by == chooser) {
                manners.push((chooser, self.manner_param(chooser, declared, span)?));
            }
        }
        Ok(Some(Aim {
            output,
            maximises: declared.maximises,
            span: declared.span.clone(),
            manners,
        }))
    }

    fn aimed_at(&self, aim: &tree::Aim, outputs: &[Output]) -> Result<usize> {
        let name = aim.output.text();
        let Some(index) = outputs.iter().position(|output| output.name.text() == name) else {
            let error = Error::at(&aim.output, format!("no output is called `{name}`"));
            let is_stem = |output: &&Output| output.name.text().starts_with(&format!("{name}."));
            return Err(match outputs.iter().find(is_stem) {
                Some(field) => error.help(format!("name one field, as in `{}`", field.name.text())),
                None if self.is_declared(name) => error.help(format!("add `output {name}`")),
                None => error.suggest(name, outputs.iter().map(|output| output.name.text())),
            });
        };
        let (message, help) = match &outputs[index] {
            Output { kind: Kind::Label(labels), .. } => (
                "is a label, which has no mean",
                format!(
                    "record a number or a truth, as in `output won = {name} == \"{}\"`",
                    labels.first().map_or("win", |label| label)
                ),
            ),
            Output { kind: Kind::List(_), .. } => {
                ("is a list, which has no mean", format!("record its total, as in `output total = sum({name})`"))
            }
            Output { when: Some(_), .. } => (
                "is not recorded in every trial",
                "say what the other trials are worth, with `if ... then ... else 0` in place of `when`".into(),
            ),
            _ => return Ok(index),
        };
        Err(Error::at(&aim.output, format!("`{name}` {message}")).help(help))
    }

    fn manner_param(&mut self, chooser: Chooser, aim: &tree::Aim, choice: &Span) -> Result<usize> {
        let mut declared = chooser.parameter();
        let way =
            if aim.maximises == (chooser == Chooser::Player) { "maximise" } else { "minimise" };
        declared.doc += &format!(" Their aim is to {way} `{}`.", aim.output.text());
        match self.params.iter().position(|param| param.name == declared.name) {
            Some(index) if self.params[index].is_declared_like(&declared) => Ok(index),
            Some(index) => {
                let message = format!(
                    "in a rule with choices, the parameter `{}` says how {} chooses",
                    declared.name,
                    chooser.described()
                );
                Err(Error::at(&self.params[index].span, message).help("choose another name"))
            }
            None => {
                self.params.push(Param { span: choice.clone(), declared });
                Ok(self.params.len() - 1)
            }
        }
    }
}

fn chooser(written: &tree::Expr) -> Result<Chooser> {
    match &written.kind {
        Ast::Literal(Value::Label(label)) if &**label == "player" => Ok(Chooser::Player),
        Ast::Literal(Value::Label(label)) if &**label == "opponent" => Ok(Chooser::Opponent),
        Ast::Name if let name @ ("player" | "opponent") = written.span.text() => {
            Err(Error::at(&written.span, "`by` takes a label")
                .help(format!("put it in quotes, as in `by = \"{name}\"`")))
        }
        _ => Err(Error::at(&written.span, "`by` must be \"player\" or \"opponent\", written out").help(
            "for two sides that take turns, write `if mine then choose(list) else choose(list, by = \"opponent\")`",
        )),
    }
}
