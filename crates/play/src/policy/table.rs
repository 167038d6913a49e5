//! A policy as a decision diagram: a look-up for each feature, whose result says where the next starts.
//!
//! It holds only the situations that best play reaches, and shares the rows that are alike.

use oddsmith_language::rule::Rule;
use oddsmith_language::rule::code::{Decision, Expr, ExprKind, Operator, Statement, StreamKey};
use oddsmith_language::trace::{SeededDice, Trial};
use oddsmith_model::{Error, ErrorCode, Result, Span, Value};
use rustc_hash::FxHashMap;

use super::{distinct, features, nodes_by_site, sorted_rows, telling_columns};
use crate::code::{self, NewSlots, apply, read, whole};
use crate::flow::{Flow, Site};
use crate::game::Game;
use crate::solve::ROOT;

/// A feature with more values is looked up digit by digit, which keeps sparse rows short.
const BASE: i64 = 128;
const MOST_ENTRIES: usize = 20_000_000;

/// A feature, with its different values and each row's place among them.
struct Column {
    feature: Expr,
    values: Vec<i64>,
    rows: Vec<u32>,
}

pub struct Tables {
    /// For each choice, the code that gives the best option's position.
    positions: FxHashMap<StreamKey, Expr>,
    /// The rule's slots, with those of that code.
    pub slots: usize,
}

impl Tables {
    pub fn of(rule: &Rule, flow: &Flow, game: &Game) -> Result<Self> {
        let mut slots = NewSlots(rule.slots);
        let is_reached = reached(game);
        let mut positions = FxHashMap::default();
        for (site, nodes) in
            flow.sites.iter().zip(nodes_by_site(flow, game, |node| is_reached[node as usize]))
        {
            let position = |node: &u32| {
                i64::from(game.solution.picks[*node as usize])
                    - game.graph.edges(*node).start as i64
                    + 1
            };
            let best: Vec<i64> = nodes.iter().map(position).collect();
            let mut columns = columns(rule, flow, game, (site, &nodes), &mut slots)?;
            let rows: Vec<&[u32]> = columns.iter().map(|column| &column.rows[..]).collect();
            let mut is_telling = telling_columns(&rows, |a, b| best[a] == best[b]).into_iter();
            columns.retain(|_| is_telling.next() == Some(true));
            positions.insert(site.key, diagram(columns, &best, &site.span, &mut slots)?);
        }
        Ok(Self { positions, slots: slots.0 })
    }

    pub fn decide(&self, body: &mut [Statement]) {
        for statement in body {
            statement.visit_mut(&mut |expr| {
                if code::is_open_choice(expr)
                    && let ExprKind::Choose(choice) = &mut expr.kind
                {
                    // This cell's parameters may rule a choice out altogether.
                    let position = self.positions.get(&choice.key).cloned();
                    choice.decision =
                        Decision::Position(position.unwrap_or_else(|| whole(1, &expr.span)));
                }
            });
        }
    }
}

fn reached(Game { graph, solution, .. }: &Game) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; graph.nodes], vec![ROOT]);
    while let Some(node) = pending.pop() {
        let pick = solution.picks[node as usize] as usize;
        let edges = if graph.mover(node).is_some() { pick..pick + 1 } else { graph.edges(node) };
        let is_new = |next: &&u32| !std::mem::replace(&mut is_reached[**next as usize], true);
        pending.extend(graph.targets[edges].iter().filter(is_new));
    }
    is_reached
}

/// The features are worked out by the very code that will look the choice up.
fn columns(
    rule: &Rule,
    flow: &Flow,
    game: &Game,
    (site, nodes): (&Site, &[u32]),
    slots: &mut NewSlots,
) -> Result<Vec<Column>> {
    let (mut unused, mut columns) = (SeededDice::new(0, 0), Vec::new());
    let mut trial = Trial::new(rule, &[], &mut unused);
    for (position, &slot) in flow.steps[site.step].needed.iter().enumerate() {
        let (codes, rows) = distinct(nodes.iter().map(|node| game.states.codes(*node)[position]));
        let values: Vec<Option<Value>> =
            codes.into_iter().map(|code| game.states.value(code)).collect();
        let known = values.iter().flatten().collect();
        let features = features::of(read(slot, &site.span), &known, flow.is_unordered(slot), slots);
        trial.slots_mut().resize(slots.0, None);
        for mut feature in features {
            let mut numbers = Vec::new();
            for value in &values {
                trial.slots_mut()[slot.0].clone_from(value);
                let number = value.as_ref().map(|_| trial.value(&feature)).transpose()?;
                numbers.push(number.and_then(|it| it.as_number()).map_or(0, |it| it.numerator()));
            }
            if let Some(when) = flow.conditions.get(&slot) {
                feature = features::only_if(read(*when, &site.span), feature);
            }
            let mut values = numbers.clone();
            values.sort_unstable();
            values.dedup();
            let places: Vec<u32> =
                numbers.iter().map(|it| values.partition_point(|low| low < it) as u32).collect();
            columns.push(Column {
                feature,
                values,
                rows: rows.iter().map(|row| places[*row as usize]).collect(),
            });
        }
    }
    Ok(columns)
}

fn too_scattered(span: &Span) -> Error {
    Error::at(span, "the situations of this choice are too scattered to keep in a table")
        .help("round the numbers that it depends on, or cap them with `min`")
        .coded(ErrorCode::OverCapacity)
}

/// The code that gives the best position.
fn diagram(columns: Vec<Column>, best: &[i64], span: &Span, slots: &mut NewSlots) -> Result<Expr> {
    let (mut body, mut digits) = (Vec::new(), Vec::new());
    for column in columns {
        digits.extend(digits_of(column, slots, &mut body).ok_or_else(|| too_scattered(span))?);
    }
    let (codes, levels): (Vec<Expr>, Vec<Vec<u32>>) = digits.into_iter().unzip();
    let levels: Vec<&[u32]> = levels.iter().map(Vec::as_slice).collect();
    // Each entry is a row that stands for all with its digits so far, and what those lead to.
    let mut entries: Vec<(usize, i64)> =
        sorted_rows(&levels, best.len()).into_iter().map(|row| (row, best[row])).collect();
    let mut tables = Vec::new();
    for (level, digits) in levels.iter().enumerate().rev() {
        let (mut table, mut bases) = (Vec::new(), FxHashMap::default());
        let groups = entries.chunk_by(|a, b| levels[..level].iter().all(|it| it[a.0] == it[b.0]));
        let entry = |group: &[(usize, i64)]| {
            let (first, mut row) = (digits[group[0].0], Vec::new());
            group
                .iter()
                .for_each(|(own, next)| row.resize((digits[*own] - first) as usize + 1, *next));
            let base = *bases.entry(row).or_insert_with_key(|row| {
                table.extend(row);
                table.len() - row.len()
            });
            (table.len() <= MOST_ENTRIES).then_some((group[0].0, base as i64 - i64::from(first)))
        };
        entries = groups.map(entry).collect::<Option<_>>().ok_or_else(|| too_scattered(span))?;
        tables.push(table);
    }
    let mut next = whole(entries.first().map_or(1, |(_, root)| *root), span);
    for (digit, table) in codes.into_iter().zip(tables.into_iter().rev()) {
        let found = ExprKind::Listed(table.into(), apply(Operator::Add, next, digit).into());
        next = read(slots.keep(found.at(span), &mut body), span);
    }
    Ok(ExprKind::Block(body, next.into()).at(span))
}

/// The highest first, each as code and for each row. A value beyond those known counts as the nearest.
fn digits_of(
    column: Column,
    slots: &mut NewSlots,
    body: &mut Vec<Statement>,
) -> Option<Vec<(Expr, Vec<u32>)>> {
    let Column { feature, values, rows } = column;
    let (span, low, high) = (&feature.span.clone(), *values.first()?, *values.last()?);
    let width = high.checked_sub(low)?;
    let within =
        apply(Operator::Min, apply(Operator::Max, feature, whole(low, span)), whole(high, span));
    let offset = slots.keep(apply(Operator::Subtract, within, whole(low, span)), body);
    let units = std::iter::successors(Some(1), |unit: &i64| {
        unit.checked_mul(BASE).filter(|it| *it <= width)
    });
    let digit = |unit: i64| {
        let shifted = features::floor(read(offset, span), Some(whole(unit, span)));
        let code = if width / unit < BASE {
            shifted
        } else {
            apply(Operator::Modulo, shifted, whole(BASE, span))
        };
        let rows = rows.iter().map(|place| ((values[*place as usize] - low) / unit % BASE) as u32);
        (features::floor(code, None), rows.collect())
    };
    Some(units.collect::<Vec<_>>().into_iter().rev().map(digit).collect())
}
