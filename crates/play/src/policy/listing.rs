//! A policy as people read it: for each choice, the variables that matter and the best option.

use std::collections::BTreeSet;

use oddsmith_language::rule::code::Slot;
use oddsmith_language::trace::essence;
use oddsmith_model::studies::{ChoicePolicy, CodedColumn, Policy};
use oddsmith_model::{Cancellation, Chooser, Result, Value};
use rustc_hash::FxHashMap;

use super::column::{coded, column_of, have_own_names, name_of};
use super::sifted::Sifted;
use super::{distinct, nodes_by_site, sorted_rows, telling_columns};
use crate::flow::{Flow, Label, Site};
use crate::game::Game;
use crate::pending::{Sifting, Siftings};
use crate::solve::{self, Goal, ROOT, Trouble, Worth};

/// A situation is left out if the states that were never explored could move its figures so much.
const MOST_DOUBT: f64 = 1e-9;

pub fn listed(
    flow: &Flow,
    game: &Game,
    siftings: &Siftings,
    stop: &Cancellation,
) -> Result<Policy> {
    let visits = match solve::visits(&game.graph, &game.solution, stop) {
        Ok(visits) => Some(visits),
        Err(Trouble::Fault(cancelled)) => return Err(cancelled),
        Err(_) => None,
    };
    let nodes = nodes_by_site(flow, game, |node| game.doubt(node) <= MOST_DOUBT);
    let sites = flow.sites.iter().zip(site_names(&flow.sites, siftings)).zip(nodes);
    let choices = sites.filter(|(_, nodes)| !nodes.is_empty()).map(|((site, name), nodes)| {
        choice(flow, game, (site, name), siftings.get(&site.key), &nodes, visits.as_deref())
    });
    Ok(Policy {
        value: flow.sign().to_f64() * game.solution.values[ROOT as usize] + 0.0,
        error: game.solution.bound() + game.doubt(ROOT),
        is_cut_off: game.is_cut_off(),
        choices: choices.collect(),
    })
}

/// The shortest that tell the sites apart.
fn site_names(sites: &[Site], siftings: &Siftings) -> Vec<String> {
    let base = |site: &Site| {
        let of_kept = || Some(siftings.get(&site.key)?.name.as_ref()?.text().to_owned());
        site.name.clone().or_else(of_kept).unwrap_or_else(|| format!("line {}", site.span.line()))
    };
    let mut names: Vec<String> = sites.iter().map(base).collect();
    let details: [fn(usize, &Site) -> String; 4] = [
        |_, site| if site.by == Chooser::Opponent { " (opponent)".into() } else { String::new() },
        |_, site| site.calls.iter().rev().map(|call| format!(" in {}", call.one_line())).collect(),
        |_, site| {
            site.name.as_ref().map_or(String::new(), |_| format!(", line {}", site.span.line()))
        },
        |index, _| format!(" #{}", index + 1),
    ];
    for detail in details {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
        for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| counts[*name] > 1) {
            *name += &detail(index, &sites[index]);
        }
    }
    names
}

fn choice(
    flow: &Flow,
    game: &Game,
    (site, name): (&Site, String),
    sifting: Option<&Sifting>,
    nodes: &[u32],
    visits: Option<&[f64]>,
) -> ChoicePolicy {
    let sifted = sifting.and_then(|it| Some((it, Sifted::of(flow, game, it, nodes)?)));
    let nodes = sifted.as_ref().map_or(nodes, |(_, sifted)| &sifted.nodes);
    let decide = |row: usize| {
        let (best, lead) =
            sifted.as_ref().map_or_else(|| decision(game, nodes[row]), |it| it.1.decision(row));
        let tied = |lead: Worth| Worth {
            value: if lead.value <= lead.error { 0.0 } else { lead.value },
            ..lead
        };
        (best, lead.map(tied))
    };
    let (best, margins): (Vec<Value>, Vec<_>) = (0..nodes.len()).map(decide).unzip();
    let (lists, _) = distinct(nodes.iter().map(|node| game.options[*node as usize]));
    let lists: Vec<Value> = lists.into_iter().filter_map(|code| game.states.value(code)).collect();
    let is_named = have_own_names(lists.iter().flat_map(Value::items));
    let best = column_of("best".into(), best, is_named);
    let agree = |a: usize, b: usize| {
        let same_margin = match (margins[a], margins[b]) {
            (Some(a), Some(b)) => (a.value - b.value).abs() <= a.error + b.error,
            (a, b) => a.is_none() && b.is_none(),
        };
        best.rows[a] == best.rows[b] && same_margin
    };
    let list_label = Label { text: String::new(), is_name: true, line: site.span.line() };
    let parts = sifted.iter().flat_map(|(it, _)| [it.walk.item, it.walk.rest]).collect::<Vec<_>>();
    let mut variables = variables(flow, game, site, nodes, &parts);
    if let Some((sifting, sifted)) = &sifted {
        let lists = sifted.lists.iter().map(|list| Value::List(list[..].into()));
        variables.insert(0, (column_of(sifting.list.one_line(), lists, false), &list_label));
    }
    let columns: Vec<&[u32]> = variables.iter().map(|(column, _)| &column.rows[..]).collect();
    let mut is_kept = telling_columns(&columns, agree);
    // A hand's total follows from the cards that are left, but is what a player would go by.
    for index in (0..columns.len()).filter(|index| variables[*index].1.is_name) {
        let kept: Vec<&[u32]> =
            columns.iter().zip(&is_kept).filter(|it| *it.1).map(|it| *it.0).collect();
        let is_twin = |other: &&[u32]| {
            follows_from(columns[index], &[other]) && follows_from(other, &[columns[index]])
        };
        let varies = variables[index].0.values.len() > 1;
        is_kept[index] = is_kept[index]
            || (varies && !kept.iter().any(is_twin) && follows_from(columns[index], &kept));
    }
    let mut is_kept = is_kept.into_iter();
    variables.retain(|_| is_kept.next() == Some(true));
    let variables = with_distinct_names(variables);

    let columns: Vec<&[u32]> = variables.iter().map(|column| &column.rows[..]).collect();
    let order = sorted_rows(&columns, nodes.len());
    let groups: Vec<&[usize]> =
        order.chunk_by(|a, b| columns.iter().all(|it| it[*a] == it[*b])).collect();
    let merged = |column: &CodedColumn| CodedColumn {
        rows: groups.iter().map(|group| column.rows[group[0]]).collect(),
        name: column.name.clone(),
        values: column.values.clone(),
    };
    let visited = |group: &&[usize]| {
        visits.map(|all| group.iter().map(|row| all[nodes[*row] as usize]).sum())
    };
    ChoicePolicy {
        name,
        place: format!("{:?}", site.span),
        by: site.by,
        variables: variables.iter().map(merged).collect(),
        best: merged(&best),
        margins: groups.iter().map(|group| margins[group[0]].map(|margin| margin.value)).collect(),
        visits: groups.iter().map(visited).collect(),
    }
}

fn follows_from(column: &[u32], others: &[&[u32]]) -> bool {
    let (mut seen, key) =
        (FxHashMap::default(), |row: usize| others.iter().map(|it| it[row]).collect::<Vec<_>>());
    column.iter().enumerate().all(|(row, value)| *seen.entry(key(row)).or_insert(value) == value)
}

/// The best option, and its lead over the best that is different.
fn decision(game: &Game, node: u32) -> (Value, Option<Worth>) {
    let options = game.states.value(game.options[node as usize]).unwrap_or(Value::whole(0));
    let (edges, pick) = (game.graph.edges(node), game.solution.picks[node as usize] as usize);
    let (best, view) =
        (&options.items()[pick - edges.start], game.solution.view(&game.graph, Goal::Aim));
    let others = edges
        .zip(options.items())
        .filter(|(_, option)| *option != best && essence(option) != essence(best));
    let least = others
        .map(|(edge, _)| view.lead(node, pick, edge))
        .min_by(|a, b| a.value.total_cmp(&b.value));
    (best.clone(), least)
}

/// A column for each slot, or each field of a record. The rule's own names come first, and lists last.
fn variables<'f>(
    flow: &'f Flow,
    game: &Game,
    site: &Site,
    nodes: &[u32],
    left_out: &[Slot],
) -> Vec<(CodedColumn, &'f Label)> {
    let (mut columns, needed) = (Vec::new(), flow.steps[site.step].needed.iter().enumerate());
    for (position, slot) in needed.filter(|(_, slot)| !left_out.contains(slot)) {
        let (codes, rows) = distinct(nodes.iter().map(|node| game.states.codes(*node)[position]));
        let label = &flow.labels[slot];
        let mut pending = vec![(
            label.text.clone(),
            codes.iter().map(|it| game.states.value(*it)).collect::<Vec<_>>(),
        )];
        while let Some((name, values)) = pending.pop() {
            let fields: BTreeSet<_> =
                values.iter().flatten().flat_map(Value::fields).map(|(it, _)| it.clone()).collect();
            let is_card = values.iter().flatten().any(|it| name_of(it).is_some());
            if fields.is_empty() || (is_card && !label.is_name) {
                let is_named = have_own_names(values.iter().flatten());
                columns.push((coded(name, &values, &rows, is_named), label));
                continue;
            }
            for field in fields.into_iter().rev() {
                let own = |value: &Option<Value>| {
                    value.as_ref().map(|it| it.field(&field).cloned().unwrap_or(Value::whole(0)))
                };
                pending.push((format!("{name}.{field}"), values.iter().map(own).collect()));
            }
        }
    }
    let is_list =
        |column: &CodedColumn| column.values.iter().any(|it| it.to_string().starts_with('['));
    columns.sort_by_cached_key(|(column, label)| (!label.is_name, is_list(column)));
    columns
}

fn with_distinct_names(variables: Vec<(CodedColumn, &Label)>) -> Vec<CodedColumn> {
    let mut named: Vec<CodedColumn> = Vec::new();
    for (mut column, label) in variables {
        while named.iter().any(|earlier| earlier.name == column.name) {
            column.name += &format!(" (line {})", label.line);
        }
        named.push(column);
    }
    named
}
