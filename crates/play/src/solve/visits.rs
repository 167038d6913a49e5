//! How often a trial of best play passes through each node.

use oddsmith_model::Cancellation;

use super::cycle::{OUTSIDE, Part};
use super::linear::Effort;
use super::{Graph, ROOT, Solution, Trouble, components, is_cyclic};

pub fn visits(
    graph: &Graph,
    solution: &Solution,
    stop: &Cancellation,
) -> Result<Vec<f64>, Trouble> {
    let (components, mut effort) = (components(graph), Effort::new(stop));
    let (mut visits, mut places) = (vec![0.0; graph.nodes], vec![OUTSIDE; graph.nodes]);
    visits[ROOT as usize] = 1.0;
    for nodes in (0..components.count() as u32).rev().map(|component| components.nodes(component)) {
        if nodes.iter().all(|node| visits[*node as usize] == 0.0) {
            continue;
        }
        let part = Part::new(graph, nodes, &mut places);
        if is_cyclic(graph, nodes) {
            let entering = nodes.iter().map(|node| visits[*node as usize]).collect();
            let own = part.chain(&solution.picks, &mut effort)?.visits(entering, &mut effort)?;
            nodes.iter().zip(own).for_each(|(node, own)| visits[*node as usize] = own);
        }
        for &node in nodes {
            for (edge, chance) in part.taken(node, &solution.picks) {
                if part.inside(edge).is_none() {
                    visits[graph.targets[edge] as usize] += chance * visits[node as usize];
                }
            }
        }
    }
    Ok(visits)
}
