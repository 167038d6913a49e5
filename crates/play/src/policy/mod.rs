//! The best options as a policy: in tables for the engines, and in a listing for people.

mod column;
mod features;
mod listing;
mod sifted;
mod table;

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::flow::Flow;
use crate::game::Game;
pub use listing::listed;
pub use table::Tables;

/// For each site, its nodes that are wanted.
fn nodes_by_site(flow: &Flow, game: &Game, is_wanted: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
    let mut site_of = vec![0; flow.steps.len()];
    flow.sites.iter().enumerate().for_each(|(index, site)| site_of[site.step] = index);
    let mut nodes = vec![Vec::new(); flow.sites.len()];
    let choices =
        (0..game.graph.explored() as u32).filter(|node| game.graph.mover(*node).is_some());
    for node in choices.filter(|node| is_wanted(*node)) {
        nodes[site_of[game.states.step(node)]].push(node);
    }
    nodes
}

/// The different values, and for each row its place among them.
fn distinct<T: Clone + Eq + Hash>(rows: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let (mut places, mut all) = (FxHashMap::default(), Vec::new());
    let place = |value: T| {
        *places.entry(value).or_insert_with_key(|value| {
            all.push(value.clone());
            all.len() as u32 - 1
        })
    };
    let rows = rows.map(place).collect();
    (all, rows)
}

/// Which columns are enough to tell apart all rows that disagree. The later ones are the first to go.
///
/// Rows are compared by a hash. If two share one by accident, a column can only be kept in vain.
fn telling_columns(columns: &[&[u32]], agree: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let term = |column: usize, row: usize| {
        let hash = FxBuildHasher.hash_one((column, columns[column][row]));
        (hash ^ (hash >> 29))
            .wrapping_mul(0xbf58_476d_1ce4_e5b9)
            .rotate_left(31)
            .wrapping_mul(hash | 1)
    };
    let rows = 0..columns.first().map_or(0, |column| column.len());
    let hash =
        |row| (0..columns.len()).fold(0_u64, |sum, column| sum.wrapping_add(term(column, row)));
    let (mut hashes, mut firsts): (Vec<u64>, _) =
        (rows.clone().map(hash).collect(), FxHashMap::default());
    let mut is_kept = vec![true; columns.len()];
    for column in (0..columns.len()).rev() {
        firsts.clear();
        let without = |row: usize| hashes[row].wrapping_sub(term(column, row));
        if rows.clone().all(|row| agree(*firsts.entry(without(row)).or_insert(row), row)) {
            (hashes, is_kept[column]) = (rows.clone().map(without).collect(), false);
        }
    }
    is_kept
}

/// The rows in the order of their values.
fn sorted_rows(columns: &[&[u32]], count: usize) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..count).collect();
    rows.sort_by(|a, b| columns.iter().map(|it| it[*a]).cmp(columns.iter().map(|it| it[*b])));
    rows
}
