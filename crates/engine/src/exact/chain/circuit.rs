//! Carries trials through a graph, one component after another, as far as its inner edges go.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::elimination::Elimination;
use super::graph::Graph;
use super::scalar::Scalar;
use crate::components::Components;
use crate::exact::budget::Budget;
use crate::exact::stop::Stop;

/// What a node costs beside its edges, in products.
const NODE_WORK: usize = 6;

pub struct Circuit<'g, S> {
    graph: &'g Graph,
    weights: &'g [S],
    /// For each move, whether its edges are followed here.
    pub is_inner: Vec<bool>,
    components: Components,
    eliminated: FxHashMap<u32, Elimination<S>>,
    inflows: Vec<S>,
    is_waiting: Vec<bool>,
    /// The most passes that a trial which got to some component could expect to make in it.
    /// It is only kept for numbers that may underflow.
    pub longest_stay: f64,
}

impl<'g, S: Scalar> Circuit<'g, S> {
    /// No component may be closed.
    pub fn new(graph: &'g Graph, weights: &'g [S], is_inner: Vec<bool>) -> Self {
        let components = graph.components(|shift| is_inner[shift as usize]);
        let (inflows, is_waiting) =
            (vec![S::default(); graph.nodes()], vec![false; components.count()]);
        Self {
            graph,
            weights,
            is_inner,
            components,
            eliminated: FxHashMap::default(),
            inflows,
            is_waiting,
            longest_stay: 0.0,
        }
    }

    /// For each node that is reached: what flows along each unit of its edges' weights, or what ends
    /// there if it has none.
    pub fn spread(
        &mut self,
        sources: impl IntoIterator<Item = (u32, S)>,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, S)>, Stop> {
        let (mut waiting, mut reached) = (BinaryHeap::new(), Vec::new());
        sources.into_iter().for_each(|(node, flow)| self.pour(node, &flow, &mut waiting));
        while let Some(component) = waiting.pop() {
            self.is_waiting[component as usize] = false;
            let start = reached.len();
            self.solve(component, &mut reached, budget)?;
            for (node, flow) in &reached[start..] {
                let edges = self.graph.edges(*node);
                flow.pay(2 * edges.len() + NODE_WORK, reached.len(), budget)?;
                for edge in edges {
                    let target = self.graph.targets[edge];
                    if self.is_followed(edge)
                        && self.components.of_node[target as usize] != component
                    {
                        self.pour(target, &flow.times(&self.weights[edge]), &mut waiting);
                    }
                }
            }
        }
        Ok(reached)
    }

    fn is_followed(&self, edge: usize) -> bool {
        self.is_inner[self.graph.moves[edge] as usize]
    }

    #[inline]
    fn pour(&mut self, node: u32, flow: &S, waiting: &mut BinaryHeap<u32>) {
        self.inflows[node as usize].add(flow);
        let component = self.components.of_node[node as usize];
        if !std::mem::replace(&mut self.is_waiting[component as usize], true) {
            waiting.push(component);
        }
    }

    fn sum(&self, edges: impl Iterator<Item = usize>) -> S {
        let mut sum = S::default();
        edges.for_each(|edge| sum.add(&self.weights[edge]));
        sum
    }

    fn solve(
        &mut self,
        component: u32,
        reached: &mut Vec<(u32, S)>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let (graph, nodes) = (self.graph, self.components.nodes(component));
        if let [node] = *nodes {
            let (mut flow, edges) =
                (std::mem::take(&mut self.inflows[node as usize]), graph.edges(node));
            let returns = |edge: &usize| graph.targets[*edge] == node && self.is_followed(*edge);
            if !edges.is_empty() {
                let onwards = self.sum(edges.clone().filter(|edge| !returns(edge)));
                if S::MAY_UNDERFLOW {
                    let stay = share(&self.sum(edges.filter(returns)), &onwards);
                    self.longest_stay = self.longest_stay.max(stay);
                }
                flow = flow.divided(&onwards);
            }
            reached.push((node, flow));
            return Ok(());
        }
        if !self.eliminated.contains_key(&component) {
            let edge = |edge: usize| {
                let position = self.components.position(graph.targets[edge], component);
                (position.filter(|_| self.is_followed(edge)), &self.weights[edge])
            };
            let eliminated =
                Elimination::new(nodes.iter().map(|node| graph.edges(*node).map(edge)), budget)?;
            self.eliminated.insert(component, eliminated);
        }
        let mut flows: Vec<S> =
            nodes.iter().map(|node| std::mem::take(&mut self.inflows[*node as usize])).collect();
        let mut entering = S::default();
        if S::MAY_UNDERFLOW {
            flows.iter().for_each(|flow| entering.add(flow));
        }
        self.eliminated[&component].solve(&mut flows, budget)?;
        if S::MAY_UNDERFLOW {
            let visits = |(node, flow): (&u32, &S)| {
                share(&flow.times(&self.sum(graph.edges(*node))), &entering)
            };
            self.longest_stay = self.longest_stay.max(nodes.iter().zip(&flows).map(visits).sum());
        }
        reached.extend(nodes.iter().copied().zip(flows));
        Ok(())
    }
}

/// An overflow leaves what is no number, which this counts as infinite.
fn share<S: Scalar>(part: &S, whole: &S) -> f64 {
    let part = part.to_f64();
    if part == 0.0 { 0.0 } else { (part / whole.to_f64()).min(f64::INFINITY) }
}
