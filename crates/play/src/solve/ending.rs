//! Whether play can leave a component, and whether anybody wants it to.

use std::collections::VecDeque;

use oddsmith_engine::Components;
use oddsmith_model::Chooser;

use super::cycle::Part;

/// The edges within a component, by the place that they lead to.
pub struct Ways<'a> {
    part: &'a Part<'a>,
    starts: Vec<u32>,
    /// Each with the place that it comes from.
    edges: Vec<(u32, u32)>,
}

impl<'a> Ways<'a> {
    pub fn of(part: &'a Part<'a>) -> Self {
        let inner = || {
            let edges = part
                .nodes
                .iter()
                .zip(0..)
                .flat_map(|(node, from)| part.graph.edges(*node).map(move |it| (it, from)));
            edges.filter_map(|(edge, from)| Some((part.inside(edge)?, (edge as u32, from))))
        };
        let mut starts = vec![0; part.nodes.len() + 1];
        inner().for_each(|(to, _)| starts[to] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut edges = vec![(0, 0); starts[part.nodes.len()] as usize];
        for (to, edge) in inner() {
            starts[to] -= 1;
            edges[starts[to] as usize] = edge;
        }
        Self { part, starts, edges }
    }

    pub fn count(&self) -> usize {
        self.edges.len()
    }

    fn into(&self, place: usize) -> impl Iterator<Item = (usize, usize)> {
        let edges = &self.edges[self.starts[place] as usize..self.starts[place + 1] as usize];
        edges.iter().map(|(edge, from)| (*edge as usize, *from as usize))
    }

    /// Switches choices, as far as it may and must, so that play can leave from every node. Gives
    /// the nodes from which it still cannot.
    pub fn lead_out(&self, picks: &mut [u32], may_take: impl Fn(u32, usize) -> bool) -> Vec<u32> {
        let Part { graph, nodes, .. } = self.part;
        let mut is_free = vec![false; nodes.len()];
        let leaves = |place: &usize| {
            self.part.taken(nodes[*place], picks).any(|(it, _)| self.part.inside(it).is_none())
        };
        let mut freed: Vec<usize> = (0..nodes.len()).filter(leaves).collect();
        let mut candidates: VecDeque<usize> = (0..nodes.len()).rev().collect();
        loop {
            while let Some(place) = freed.pop() {
                if std::mem::replace(&mut is_free[place], true) {
                    continue;
                }
                for (edge, from) in self.into(place).filter(|(_, from)| !is_free[*from]) {
                    match graph.mover(nodes[from]).is_none()
                        || picks[nodes[from] as usize] == edge as u32
                    {
                        true => freed.push(from),
                        false => candidates.push_back(from),
                    }
                }
            }
            let Some(place) = candidates.pop_front() else { break };
            let node = nodes[place];
            let helps = |edge: &usize| {
                self.part.inside(*edge).is_none_or(|to| is_free[to]) && may_take(node, *edge)
            };
            if !is_free[place]
                && graph.mover(node).is_some()
                && let Some(edge) = graph.edges(node).find(helps)
            {
                picks[node as usize] = edge as u32;
                freed.push(place);
            }
        }
        nodes.iter().zip(is_free).filter(|(_, is_free)| !is_free).map(|(node, _)| *node).collect()
    }

    /// A choice of the other side, if `waiter` can keep play going round through it at no cost,
    /// while that side could only get out at a loss. It is the search for maximal end components.
    pub fn standoff(&self, waiter: Chooser, is_tied: impl Fn(u32, usize) -> bool) -> Option<u32> {
        let Part { graph, nodes, .. } = self.part;
        let is_other = |node: &u32| graph.mover(*node).is_some_and(|mover| mover != waiter);
        let has_loss =
            |node: &u32| is_other(node) && graph.edges(*node).any(|it| !is_tied(*node, it));
        let played = |node: u32| {
            let is_tied = &is_tied;
            graph
                .edges(node)
                .filter(move |edge| graph.mover(node).is_none() || is_tied(node, *edge))
        };
        nodes.iter().find(|node| graph.mover(**node) == Some(waiter))?;
        // Each place's candidate for an end component, until it is dropped.
        let mut groups = vec![Some(0); nodes.len()];
        for round in 0.. {
            let (mut doubted, mut has_dropped): (Vec<usize>, _) =
                ((0..nodes.len()).collect(), false);
            while let Some(place) = doubted.pop() {
                let stays =
                    |edge| self.part.inside(edge).is_some_and(|to| groups[to] == groups[place]);
                let can_stay = || match graph.mover(nodes[place]) == Some(waiter) {
                    true => played(nodes[place]).any(stays),
                    false => played(nodes[place]).all(stays),
                };
                if groups[place].is_some() && !can_stay() {
                    (groups[place], has_dropped) = (None, true);
                    doubted.extend(self.into(place).map(|(_, from)| from));
                }
            }
            let kept = nodes.iter().zip(&groups).filter(|(_, group)| group.is_some());
            let found = kept.map(|(node, _)| *node).find(has_loss)?;
            if round > 0 && !has_dropped {
                return Some(found);
            }
            let (mut starts, mut targets) = (vec![0], Vec::new());
            for (node, group) in nodes.iter().zip(&groups) {
                let inner = played(*node).filter_map(|edge| self.part.inside(edge));
                targets.extend(inner.filter(|to| group.is_some() && groups[*to] == *group));
                starts.push(targets.len());
            }
            let edges = |place: u32| starts[place as usize]..starts[place as usize + 1];
            let finer = Components::find(nodes.len(), edges, |edge| Some(targets[edge] as u32));
            groups
                .iter_mut()
                .zip(finer.of_node)
                .for_each(|(group, own)| *group = group.and(Some(own)));
        }
        None
    }
}
