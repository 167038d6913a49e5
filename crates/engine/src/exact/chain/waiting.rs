//! The trials that have reached levels which are yet to be solved.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::scalar::Scalar;

/// A node of the graph, and the weight that starts there.
type Source<S> = (u32, S);

/// A level is its counters, and last the moves that led to it, if those tell levels apart.
#[derive(Default)]
pub struct Waiting<S> {
    /// By a rank that rises with every move.
    order: BTreeSet<(i128, Vec<i64>)>,
    sources: FxHashMap<Vec<i64>, Vec<Source<S>>>,
}

impl<S: Scalar> Waiting<S> {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Those of each level, in order.
    pub fn sources(&self) -> impl Iterator<Item = &Vec<Source<S>>> {
        self.order.iter().map(|(_, level)| &self.sources[level])
    }

    /// Takes the sources over. A long sum meets each level thousands of times, so this allocates little.
    pub fn add(&mut self, rank: i128, level: &[i64], more: &mut Vec<Source<S>>) {
        let Some(known) = self.sources.get_mut(level) else {
            self.order.insert((rank, level.to_vec()));
            self.sources.insert(level.to_vec(), std::mem::take(more));
            return;
        };
        match (&mut known[..], &more[..]) {
            ([.., (node, weight)], [(same, added)]) if node == same => weight.add(added),
            _ => known.append(more),
        }
        more.clear();
    }

    pub fn pop_first(&mut self) -> Option<(Vec<i64>, Vec<Source<S>>)> {
        self.sources.remove_entry(&self.order.pop_first()?.1)
    }
}
