//! The choices to keep or drop each item of a list, put together as one: which items to keep.

use oddsmith_language::rule::code::Slot;
use oddsmith_model::Value;

use crate::flow::Flow;
use crate::game::Game;
use crate::pending::Sifting;
use crate::solve::{Goal, Worth};

/// A longer list has too many selections to go through.
const MOST_ITEMS: usize = 12;

pub struct Sifted<'a> {
    game: &'a Game,
    /// Whether the order of the items that are kept is never used.
    is_unordered: bool,
    /// The nodes at which a list's first item is up, each with that list.
    pub nodes: Vec<u32>,
    pub lists: Vec<Vec<Value>>,
}

impl<'a> Sifted<'a> {
    pub fn of(flow: &Flow, game: &'a Game, sifting: &Sifting, nodes: &[u32]) -> Option<Self> {
        let (needed, walk) = (&flow.steps[game.states.step(*nodes.first()?)].needed, sifting.walk);
        let value = |node: u32, slot: Slot| {
            game.states.value(game.states.codes(node)[needed.iter().position(|it| *it == slot)?])
        };
        let is_unordered = flow.is_unordered(walk.made);
        let mut sifted = Self { game, is_unordered, nodes: Vec::new(), lists: Vec::new() };
        for &node in nodes {
            if value(node, walk.counter)? == Value::whole(1) {
                let list = [&[value(node, walk.item)?], value(node, walk.rest)?.items()].concat();
                (list.len() <= MOST_ITEMS && game.graph.edges(node).len() <= 2).then_some(())?;
                sifted.nodes.push(node);
                sifted.lists.push(list);
            }
        }
        Some(sifted).filter(|it| !it.nodes.is_empty())
    }

    /// The best items to keep, and their lead over the best that are different.
    pub fn decision(&self, row: usize) -> (Value, Option<Worth>) {
        let (Game { graph, solution, .. }, list) = (self.game, &self.lists[row]);
        let (mut node, mut best) = (self.nodes[row], Vec::new());
        for item in list {
            let pick = solution.picks[node as usize] as usize;
            best.extend(self.keeps(node, pick).then_some(item));
            node = graph.targets[pick];
        }
        let (view, mut least) = (solution.view(graph, Goal::Aim), None::<Worth>);
        let mut pending = vec![(self.nodes[row], 0, Vec::new(), Worth { value: 0.0, error: 0.0 })];
        while let Some((node, done, kept, loss)) = pending.pop() {
            if least.is_some_and(|least| least.value <= loss.value) {
                continue;
            }
            let Some(item) = list.get(done) else {
                least = if self.are_alike(kept, best.clone()) { least } else { Some(loss) };
                continue;
            };
            for edge in graph.edges(node) {
                let lead = view.lead(node, solution.picks[node as usize] as usize, edge);
                let loss = Worth { value: loss.value + lead.value, error: loss.error + lead.error };
                let kept = kept.iter().copied().chain(self.keeps(node, edge).then_some(item));
                pending.push((graph.targets[edge], done + 1, kept.collect(), loss));
            }
        }
        (Value::List(best.into_iter().cloned().collect()), least)
    }

    fn are_alike<'v>(&self, mut a: Vec<&'v Value>, mut b: Vec<&'v Value>) -> bool {
        if self.is_unordered {
            [&mut a, &mut b].into_iter().for_each(|items| items.sort_unstable());
        }
        a == b
    }

    fn keeps(&self, node: u32, edge: usize) -> bool {
        let options = self.game.states.value(self.game.options[node as usize]);
        let position = edge - self.game.graph.edges(node).start;
        options.is_some_and(|options| options.items()[position] == Value::Truth(true))
    }
}
