//! The rule of a lone expression, whose parameters are declared by the values given for them.
//! Of several expressions, a first parameter chooses one.

use std::collections::BTreeSet;
use std::sync::Arc;

use oddsmith_language::dialect;
use oddsmith_language::rule::Rule;
use oddsmith_language::syntax::tree::{self, Comparison, Expr, ExprKind, Item};
use oddsmith_language::syntax::{self, is_name};
use oddsmith_model::{
    Blame, ChartKind, ChartRequest, Dialect, Error, Literal, Number, Request, Result, Role, Span,
    Value, words,
};

use crate::sweep::{Sweep, split_values};

const OUTPUT: &str = "result";
const MOST_ROLLS: usize = 24;

pub fn rule_of(request: &Request) -> Result<Arc<Rule>> {
    let (settings, mut rolls) = (&request.sweep, Vec::<(Value, Expr)>::new());
    for (position, written) in request.roll.iter().chain(&request.beside).enumerate() {
        let label = Value::Label(words::one_line(written).into());
        let parsed =
            parsed(written, request.dialect).and_then(|roll| {
                match rolls.iter().any(|it| it.0 == label) {
                    true => Err(Error::input(format!("`{label}` is given twice"))
                        .help("name each roll once")),
                    false => Ok(roll),
                }
            });
        rolls.push((
            label,
            if position == 0 {
                parsed.under_key("roll")?
            } else {
                parsed.under_item("beside", position - 1)?
            },
        ));
    }
    if rolls.len() > MOST_ROLLS {
        return Err(Error::input(format!(
            "more than {MOST_ROLLS} rolls cannot be told apart in a chart"
        ))
        .help("name fewer, or sweep one, as in `(n)d6 n=1..50`"));
    }
    let (source, mut items) = (rolls[0].1.span.source.clone(), Vec::new());
    let mut chooser = String::from("roll");
    while settings.iter().any(|(name, _)| *name == chooser) {
        chooser.push('_');
    }
    let (chooser, labels) =
        (Span::snippet("roll", &chooser), Vec::from_iter(rolls.iter().map(|it| it.0.clone())));
    if rolls.len() > 1 {
        items.push(Item::Param(declared(
            chooser.clone(),
            constant(&labels[0], &chooser),
            Some(labels),
        )));
    }
    let (name, value) = (Span::snippet("roll", OUTPUT), chosen(rolls, &chooser));
    items.push(Item::Output(tree::Output {
        name,
        doc: String::new(),
        order: None,
        value,
        when: None,
    }));
    for (index, (name, given)) in settings.iter().enumerate() {
        if !is_name(name) || name == OUTPUT {
            let error = Error::input(format!("`{name}` cannot be a name here"));
            return Err(error.help("use a word such as `bonus`")).at_key(name).under_key("sweep");
        }
        if settings[..index].iter().all(|(earlier, _)| earlier != name) {
            // One that follows another takes its kind. There are no more links than settings.
            let given = settings.iter().fold(given, |given, _| {
                let Literal::Text(text) = given else { return given };
                let leader =
                    settings.iter().find(|(other, _)| text.strip_prefix('@') == Some(other));
                leader.map_or(given, |(_, given)| given)
            });
            items.push(Item::Param(declaration(name, given)));
        }
    }
    Rule::of_tree(source, tree::File { items, ..tree::File::default() }).under_key("roll")
}

/// The chart that lays several rolls over one another, unless others are asked for.
pub fn overlay(request: &Request, sweep: &Sweep) -> Vec<ChartRequest> {
    let mut chart = ChartRequest::default();
    chart.kind = Some(ChartKind::Distribution);
    let rolls = request.roll.iter().chain(&request.beside).map(|roll| words::one_line(roll));
    chart.title = request.title.clone().or(Some(rolls.collect::<Vec<_>>().join(" against ")));
    (chart.output, chart.series) =
        (vec![OUTPUT.into()], sweep.rule.params.first().map(|it| it.name.clone()));
    let is_wanted =
        !request.beside.is_empty() && request.chart.is_empty() && sweep.grid.varying().len() == 1;
    Vec::from_iter(
        (is_wanted && sweep.measures.is_empty() && !sweep.outputs().is_empty()).then_some(chart),
    )
}

fn parsed(written: &str, dialect: Option<Dialect>) -> Result<Expr> {
    let translation = dialect.map(|from| dialect::translate(from, written)).transpose()?;
    syntax::parse_expression(&Span::snippet("roll", translation.as_deref().unwrap_or(written)))
}

/// `if roll == "3d6" then 3d6 else ...`.
fn chosen(rolls: Vec<(Value, Expr)>, chooser: &Span) -> Option<Expr> {
    rolls.into_iter().rev().fold(None, |others, (label, roll)| {
        let Some(others) = others else { return Some(roll) };
        let (name, span) =
            (Expr { kind: ExprKind::Name, span: chooser.clone() }, roll.span.clone());
        let is_it =
            ExprKind::Compare(Comparison::Equal, name.into(), constant(&label, chooser).into());
        let is_it = Expr { kind: is_it, span: chooser.clone() };
        Some(Expr { kind: ExprKind::If(is_it.into(), roll.into(), Box::new(others)), span })
    })
}

fn constant(value: &Value, span: &Span) -> Expr {
    Expr { kind: ExprKind::Literal(value.clone()), span: span.clone() }
}

fn declared(name: Span, default: Expr, labels: Option<Vec<Value>>) -> tree::Param {
    let domain = labels.map(|labels| {
        let labels = labels.iter().map(|label| constant(label, &name)).collect();
        tree::Domain::List(Expr { kind: ExprKind::List(labels), span: name.clone() })
    });
    tree::Param { role: Role::Param, name, doc: String::new(), default, domain }
}

/// With a default and a domain that suit the values.
fn declaration(name: &str, given: &Literal) -> tree::Param {
    let (name, mut items) = (Span::snippet("roll", name), Vec::new());
    let takes_lists = gather(given, &mut items);
    let expr = |kind| Expr { kind, span: name.clone() };
    let labels: BTreeSet<&Value> = items.iter().collect();
    let (default, domain) = match (items.first(), labels.first()) {
        (Some(Value::Truth(_)), _) => (&Value::Truth(false), None),
        // Numbers sort first, so there are none if a label does.
        (_, Some(label @ Value::Label(_))) => {
            (*label, Some(labels.iter().copied().cloned().collect()))
        }
        _ => (&Value::whole(0), None),
    };
    let default = constant(default, &name);
    let default = if takes_lists { expr(ExprKind::List(vec![default])) } else { default };
    declared(name, default, domain)
}

/// Collects a value of the kind of each item, and says whether the items stand in lists.
fn gather(given: &Literal, items: &mut Vec<Value>) -> bool {
    match given {
        Literal::List(values) => values.iter().fold(false, |takes_lists, value| {
            gather(value, items) | takes_lists | matches!(value, Literal::List(_))
        }),
        Literal::Text(text) => {
            let bare = text.replace(['[', ']'], "");
            for item in split_values(&bare).into_iter().filter(|_| !bare.trim().is_empty()) {
                let start = item.split(['.', '/']).next().and_then(Number::parse);
                items.push(match item {
                    "true" | "false" | "all" if items.is_empty() => Value::Truth(false),
                    _ if item.starts_with('@') || start.or(Number::parse(item)).is_some() => {
                        Value::whole(0)
                    }
                    _ => Value::Label(item.trim_matches('"').into()),
                });
            }
            text.starts_with('[')
        }
        plain => {
            items.push(if let Literal::Truth(truth) = plain {
                Value::Truth(*truth)
            } else {
                Value::whole(0)
            });
            false
        }
    }
}
