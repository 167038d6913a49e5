//! An order of steps that keeps few values alive at once: greedy list scheduling.
//!
//! Whatever lets a value be forgotten is done at once, and the rest only when it is needed. The
//! next die is the one that the oldest value is waiting for. So two pools that are compared are
//! gone through side by side, face by face.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::Reg;

/// So many new values may take the place of one that is forgotten.
const MOST_LEFT_WAITING: usize = 3;
/// So many dice may be rolled out of turn to forget one value.
const MOST_EARLY_SOURCES: usize = 3;
/// Bounds on how far it looks, which keep the time linear.
const MOST_READERS: usize = 300;
const MOST_SEARCHED: usize = 200;
const OLDEST: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It multiplies the rows.
    Source,
    /// A check or a record, which is taken as soon as it can be.
    Urgent,
    Plain,
}

pub struct Node {
    pub reads: Vec<Reg>,
    pub results: Vec<Reg>,
    pub role: Role,
    /// It deals from what is left of one kind, which can then be forgotten.
    pub deals_a_kind: bool,
}

#[derive(Default)]
struct Value {
    maker: Option<usize>,
    readers: Vec<usize>,
    /// How many readers are not yet done, and how many of those wait for a source.
    undone: usize,
    blocked: usize,
    is_needed_after: bool,
}

struct Order<'n> {
    nodes: &'n [Node],
    values: Vec<Value>,
    /// For each node, the values that it reads and sets.
    reads: Vec<Vec<usize>>,
    results: Vec<Vec<usize>>,
    /// For each node, how many of its values wait for a source. A source also waits for itself.
    waits: Vec<usize>,
    is_done: Vec<bool>,
    order: Vec<usize>,
    urgent: VecDeque<usize>,
    /// The values that might now be forgotten.
    touched: VecDeque<usize>,
    /// Oldest first.
    alive: VecDeque<usize>,
}

/// The nodes' positions in the new order. In the old one, each source comes after those it needs.
pub fn narrowest(nodes: &[Node], needed_after: &FxHashSet<Reg>) -> Vec<usize> {
    let mut order = Order::new(nodes, needed_after);
    let mut sources = (0..nodes.len()).filter(|node| nodes[*node].role == Role::Source);
    let free: Vec<usize> = (0..nodes.len()).filter(|node| order.waits[*node] == 0).collect();
    free.into_iter().for_each(|node| order.release(node));
    order.settle();
    while let Some(source) =
        order.awaited_source().or_else(|| sources.find(|it| !order.is_done[*it]))
    {
        order.take(source);
        order.waits[source] = 0;
        order.release(source);
        order.settle();
    }
    (0..nodes.len()).for_each(|node| order.take(node));
    order.order
}

impl<'n> Order<'n> {
    fn new(nodes: &'n [Node], needed_after: &FxHashSet<Reg>) -> Self {
        let (mut values, mut numbers) = (Vec::<Value>::new(), FxHashMap::default());
        let mut numbered = |regs: &[Reg]| -> Vec<usize> {
            let number = |reg: &Reg| {
                *numbers.entry(*reg).or_insert_with(|| {
                    values.push(Value {
                        is_needed_after: needed_after.contains(reg),
                        ..Value::default()
                    });
                    values.len() - 1
                })
            };
            regs.iter().map(number).collect()
        };
        let (reads, results): (Vec<_>, Vec<_>) =
            nodes.iter().map(|node| (numbered(&node.reads), numbered(&node.results))).unzip();
        for (node, results) in results.iter().enumerate() {
            results.iter().for_each(|value| values[*value].maker = Some(node));
        }
        let mut waits = Vec::new();
        for (node, reads) in reads.iter().enumerate() {
            for value in reads {
                let value = &mut values[*value];
                value.readers.push(node);
                (value.undone, value.blocked) = (value.undone + 1, value.blocked + 1);
            }
            let made = reads.iter().filter(|value| values[**value].maker.is_some()).count();
            waits.push(made + usize::from(nodes[node].role == Role::Source));
        }
        let (is_done, order, queue) =
            (vec![false; nodes.len()], Vec::with_capacity(nodes.len()), VecDeque::new);
        Self {
            nodes,
            values,
            reads,
            results,
            waits,
            is_done,
            order,
            urgent: queue(),
            touched: queue(),
            alive: queue(),
        }
    }

    /// Notes that a node waits for no source, and so for those that waited only for it.
    fn release(&mut self, node: usize) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            self.urgent.extend((self.nodes[node].role == Role::Urgent).then_some(node));
            for value in &self.reads[node] {
                self.values[*value].blocked -= 1;
                self.touched.push_back(*value);
            }
            for reader in self.results[node].iter().flat_map(|value| &self.values[*value].readers) {
                self.waits[*reader] -= 1;
                pending.extend((self.waits[*reader] == 0).then_some(*reader));
            }
        }
    }

    /// Puts a node next, after all that it needs.
    fn take(&mut self, node: usize) {
        let mut pending = vec![(node, 0)];
        while let Some((node, read)) = pending.pop().filter(|(node, _)| !self.is_done[*node]) {
            if let Some(value) = self.reads[node].get(read) {
                pending.push((node, read + 1));
                let maker = self.values[*value].maker.filter(|maker| !self.is_done[*maker]);
                pending.extend(maker.map(|maker| (maker, 0)));
                continue;
            }
            self.is_done[node] = true;
            self.order.push(node);
            self.reads[node].iter().for_each(|value| self.values[*value].undone -= 1);
            self.touched.extend(self.results[node].iter().chain(&self.reads[node]));
            self.alive.extend(&self.results[node]);
        }
    }

    /// Takes all that needs no further source, and is worth taking now.
    fn settle(&mut self) {
        self.urgent.make_contiguous().sort_unstable();
        while let Some(node) = self.urgent.pop_front() {
            self.take(node);
        }
        while let Some(value) = self.touched.pop_front() {
            if self.is_worth_finishing(&self.values[value]) {
                (0..self.values[value].readers.len())
                    .for_each(|reader| self.take(self.values[value].readers[reader]));
            }
        }
    }

    fn undone_readers(&self, value: &Value) -> impl Iterator<Item = usize> {
        value.readers.iter().copied().filter(|reader| !self.is_done[*reader])
    }

    fn can_be_forgotten(&self, value: &Value) -> bool {
        value.undone > 0 && !value.is_needed_after && value.readers.len() <= MOST_READERS
    }

    fn is_worth_finishing(&self, value: &Value) -> bool {
        if value.blocked > 0
            || !self.can_be_forgotten(value)
            || value.maker.is_some_and(|it| !self.is_done[it])
        {
            return false;
        }
        let is_left_waiting = |reader: &usize| {
            let lasts = |value: &usize| {
                self.values[*value].blocked > 0 || self.values[*value].is_needed_after
            };
            let is_replaced = |other: &usize| {
                let other = &self.values[*other];
                !std::ptr::eq(other, value) && other.undone == 1 && !other.is_needed_after
            };
            self.results[*reader].iter().any(lasts) && !self.reads[*reader].iter().any(is_replaced)
        };
        self.undone_readers(value).filter(is_left_waiting).nth(MOST_LEFT_WAITING).is_none()
    }

    /// A source that, with at most a few more, lets the oldest possible value be forgotten.
    fn awaited_source(&mut self) -> Option<usize> {
        let mut oldest = Vec::new();
        while oldest.len() < OLDEST
            && let Some(value) = self.alive.pop_front()
        {
            oldest.extend(self.can_be_forgotten(&self.values[value]).then_some(value));
        }
        oldest.iter().rev().for_each(|value| self.alive.push_front(*value));
        let deals = |reader: &usize| self.nodes[*reader].deals_a_kind && self.waits[*reader] == 1;
        let awaited = |value: &Value| {
            self.undone_readers(value).find(deals).or_else(|| self.first_awaited(value))
        };
        oldest.iter().find_map(|value| awaited(&self.values[*value]))
    }

    fn first_awaited(&self, value: &Value) -> Option<usize> {
        let (mut pending, last): (Vec<usize>, Vec<usize>) =
            self.undone_readers(value).partition(|it| self.nodes[*it].role != Role::Source);
        let (mut seen, mut sources) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            if self.waits[node] > 0 && seen.insert(node) {
                sources.extend((self.nodes[node].role == Role::Source).then_some(node));
                pending
                    .extend(self.reads[node].iter().filter_map(|value| self.values[*value].maker));
            }
            if sources.len() > MOST_EARLY_SOURCES
                || seen.len() > MOST_SEARCHED
                || last.len() > MOST_EARLY_SOURCES
            {
                return None;
            }
        }
        sources.into_iter().filter(|source| self.waits[*source] == 1).min()
    }
}
