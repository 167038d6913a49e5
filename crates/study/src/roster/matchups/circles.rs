//! Cycles in the graph of who beats whom.

use std::collections::VecDeque;

/// So many are kept.
const MOST: usize = 1_000;

/// `leads[a][b]` is the score of `a` against `b`, if it wins. Gives the circles of three, by their
/// weakest link, or if there is none, a shortest longer one.
pub fn strongest_first(leads: &[Vec<Option<f64>>]) -> Vec<Vec<usize>> {
    let (count, mut circles) = (leads.len(), Vec::new());
    for a in 0..count {
        for (b, c) in (a + 1..count).flat_map(|b| (a + 1..count).map(move |c| (b, c))) {
            if let (Some(first), Some(second), Some(third)) =
                (leads[a][b], leads[b][c], leads[c][a])
            {
                circles.push((first.min(second).min(third) as f32, vec![a, b, c]));
            }
        }
    }
    if circles.is_empty() {
        return Vec::from_iter(
            (0..count).filter_map(|it| shortest_from(it, leads)).min_by_key(Vec::len),
        );
    }
    circles.sort_by(|a, b| b.0.total_cmp(&a.0));
    circles.into_iter().take(MOST).map(|(_, circle)| circle).collect()
}

/// Breadth first.
fn shortest_from(start: usize, leads: &[Vec<Option<f64>>]) -> Option<Vec<usize>> {
    let (mut paths, mut is_reached) = (VecDeque::from([vec![start]]), vec![false; leads.len()]);
    while let Some(path) = paths.pop_front() {
        for next in (0..leads.len()).filter(|next| leads[path[path.len() - 1]][*next].is_some()) {
            if next == start {
                return Some(path);
            }
            if !std::mem::replace(&mut is_reached[next], true) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}
