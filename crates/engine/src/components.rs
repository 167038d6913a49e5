//! A graph's strongly connected components, by Tarjan's algorithm without recursion.

use std::ops::Range;

const UNSEEN: u32 = u32::MAX;

/// No edge leads to a component with a higher number.
pub struct Components {
    pub of_node: Vec<u32>,
    /// Component after component.
    nodes: Vec<u32>,
    starts: Vec<u32>,
}

impl Components {
    /// `edges` numbers those of a node, and `target` says where one leads, if it is followed.
    pub fn find(
        count: usize,
        edges: impl Fn(u32) -> Range<usize>,
        target: impl Fn(usize) -> Option<u32>,
    ) -> Self {
        let mut all = Self { of_node: vec![UNSEEN; count], nodes: Vec::new(), starts: vec![0] };
        // A node's number is its place on the stack, and its link the lowest that it is known to reach.
        let (mut links, mut stack, mut path) = (vec![UNSEEN; count], Vec::new(), Vec::new());
        for root in 0..count as u32 {
            let mut next = Some(root).filter(|_| links[root as usize] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    links[node as usize] = stack.len() as u32;
                    path.push((node as usize, stack.len(), edges(node)));
                    stack.push(node);
                }
                let Some((node, place, edges)) = path.last_mut() else { break };
                while next.is_none() && edges.start < edges.end {
                    if let Some(target) = target(edges.start).map(|target| target as usize)
                        && all.of_node[target] == UNSEEN
                    {
                        next = Some(target as u32).filter(|_| links[target] == UNSEEN);
                        links[*node] = links[*node].min(links[target]);
                    }
                    // An edge to a new node is looked at again once that is done.
                    edges.start += usize::from(next.is_none());
                }
                if next.is_none() {
                    if links[*node] as usize == *place {
                        all.add(&mut stack[*place..]);
                        stack.truncate(*place);
                    }
                    path.pop();
                }
            }
        }
        all
    }

    /// The nodes that were found last are eliminated first, which keeps the rows short.
    fn add(&mut self, nodes: &mut [u32]) {
        nodes.sort_unstable_by(|a, b| b.cmp(a));
        nodes.iter().for_each(|node| self.of_node[*node as usize] = self.starts.len() as u32 - 1);
        self.nodes.extend(&*nodes);
        self.starts.push(self.nodes.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// In falling order.
    pub fn nodes(&self, component: u32) -> &[u32] {
        &self.nodes
            [self.starts[component as usize] as usize..self.starts[component as usize + 1] as usize]
    }

    /// A node's place in a component, if it is in that one.
    pub fn position(&self, node: u32, component: u32) -> Option<usize> {
        (self.of_node[node as usize] == component)
            .then(|| self.nodes(component).partition_point(|own| *own > node))
    }
}
