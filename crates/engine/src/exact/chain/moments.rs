//! The means of a chain's counters, which solve the same equations as its chances.
//!
//! At each way out, a counter is then replaced by two or three whole numbers with that mean. The rest
//! of the rule runs on those as on any others.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Chain;
use super::circuit::Circuit;
use super::levels::Arrivals;
use super::scalar::{Ratio, Scalar};
use crate::exact::budget::Budget;
use crate::exact::factor::Factor;
use crate::exact::solver::Solver;
use crate::exact::stop::Stop;
use crate::plan::Range;

type Start = (u32, Vec<i64>, Ratio);
/// Values, each with its chance.
type StandIns = Vec<(IBig, RBig)>;

/// One counter, measured from where it starts in the way that it goes.
struct Gauge {
    counter: usize,
    origin: i64,
    sign: i64,
}

struct Moments<'c> {
    chain: &'c Chain<'c>,
    edges: &'c [Ratio],
    circuit: Circuit<'c, Ratio>,
}

impl Solver<'_> {
    pub(super) fn averaged(&mut self, chain: &Chain<'_>) -> Result<Vec<Factor>, Stop> {
        let graph = &chain.explorer.graph;
        Ratio::afford_edges(graph, self.budget)?;
        let (edges, weights) = (Ratio::of_edges(graph), Ratio::of_weights(chain.weights));
        let circuit = Circuit::new(graph, &edges, vec![true; graph.shifts.len()]);
        let mut moments = Moments { chain, edges: &edges, circuit };
        let keeps_deviation = matches!(chain.levels.signs[..], [1 | -1]);
        self.keeps_deviation &= keeps_deviation;
        let party = |party: &Vec<u32>| {
            let starts = chain.entering(party, &weights);
            let flows = moments.spread(
                starts.iter().map(|(node, _, weight)| (*node, weight.clone())).collect(),
                self.budget,
            )?;
            let arrivals = moments.arrivals(&starts, &flows, keeps_deviation, self.budget)?;
            self.leaving(chain, arrivals)
        };
        chain.parties.iter().map(party).collect()
    }
}

impl Moments<'_> {
    /// For each node, if it is reached.
    fn spread(
        &mut self,
        sources: Vec<(u32, Ratio)>,
        budget: &mut Budget,
    ) -> Result<Vec<Option<Ratio>>, Stop> {
        let mut flows = vec![None; self.chain.explorer.graph.nodes()];
        budget.spend(2 * flows.len())?;
        self.circuit
            .spread(sources, budget)?
            .into_iter()
            .for_each(|(node, flow)| flows[node as usize] = Some(flow));
        Ok(flows)
    }

    /// The flows times the next power of a counter, from those times its `lower` powers.
    fn next_power(
        &mut self,
        gauge: &Gauge,
        starts: &[Start],
        lower: &[&[Option<Ratio>]],
        budget: &mut Budget,
    ) -> Result<Vec<Option<Ratio>>, Stop> {
        let (graph, power) = (&self.chain.explorer.graph, lower.len());
        let start = |(node, counters, weight): &Start| {
            let value = (IBig::from(counters[gauge.counter]) - gauge.origin) * gauge.sign;
            (*node, weight.times(&Ratio::whole(value.pow(power))))
        };
        let mut sources: Vec<_> = starts.iter().map(start).collect();
        // The binomial theorem, up to squares.
        for (known, flows) in lower.iter().enumerate() {
            for (flow, node) in
                flows.iter().zip(0..).filter_map(|(flow, node)| Some((flow.as_ref()?, node)))
            {
                flow.pay(graph.edges(node).len(), sources.len(), budget)?;
                for edge in graph.edges(node).filter(|edge| graph.moves[*edge] != 0) {
                    let added = IBig::from(graph.shifts[graph.moves[edge] as usize][gauge.counter])
                        * gauge.sign;
                    let factor = Ratio::whole(added.pow(power - known) * (known + 1));
                    sources
                        .push((graph.targets[edge], flow.times(&self.edges[edge].times(&factor))));
                }
            }
        }
        self.spread(sources, budget)
    }

    fn arrivals(
        &mut self,
        starts: &[Start],
        flows: &[Option<Ratio>],
        keeps_deviation: bool,
        budget: &mut Budget,
    ) -> Result<Arrivals<Ratio>, Stop> {
        let exits = flows
            .iter()
            .zip(0..)
            .filter(|(_, node)| self.chain.explorer.graph.is_exit[*node as usize]);
        let mut rows: Vec<Start> =
            exits.filter_map(|(flow, node)| Some((node, Vec::new(), flow.clone()?))).collect();
        for (counter, sign) in self.chain.levels.signs.iter().enumerate() {
            let seen =
                Range::spanning(&starts.iter().map(|start| start.1[counter]).collect::<Vec<_>>());
            let (origin, sign) = if *sign < 0 { (seen.high, -1) } else { (seen.low, 1) };
            let gauge = Gauge { counter, origin, sign };
            let sums = self.next_power(&gauge, starts, &[flows], budget)?;
            let squares = keeps_deviation
                .then(|| self.next_power(&gauge, starts, &[flows, &sums], budget))
                .transpose()?;
            for (node, counters, mut weight) in std::mem::take(&mut rows) {
                weight.tidy(budget)?;
                let at = |flows: &[Option<Ratio>]| flows[node as usize].clone().unwrap_or_default();
                let mean = |sums: &[Option<Ratio>]| at(sums).divided(&at(flows)).reduced();
                for (value, chance) in stand_ins(mean(&sums), squares.as_deref().map(mean)) {
                    let step = i64::try_from(value).ok();
                    let value = step
                        .and_then(|step| origin.checked_add(sign * step))
                        .ok_or(Stop::NoFraction);
                    rows.push((
                        node,
                        [&counters[..], &[value?]].concat(),
                        weight.times(&Ratio::of(chance)),
                    ));
                }
                weight.pay(8, rows.len(), budget)?;
            }
        }
        let column = |counter| rows.iter().map(|row| row.1[counter]).collect();
        let counters = (0..self.chain.counters.len()).map(column).collect();
        let (nodes, weights) = rows.into_iter().map(|(node, _, weight)| (node, weight)).unzip();
        Ok(Arrivals { nodes, counters, weights, unsolved: 0.0, entering: 1.0 })
    }
}

/// Whole numbers with this mean. With a mean `square`, which is of numbers from 0 up, they have that too.
fn stand_ins(mean: RBig, square: Option<RBig>) -> StandIns {
    let mut values = match square.filter(|_| !mean.is_zero()) {
        Some(square) => {
            let low = (&square / &mean).floor();
            let high = &low + 1;
            let of_high = (&square - &mean * &low) / &high;
            let of_low = (mean * &high - square) / &low;
            vec![(IBig::ZERO, RBig::ONE - &of_low - &of_high), (low, of_low), (high, of_high)]
        }
        None => {
            let (low, above) = (mean.floor(), &mean - mean.floor());
            vec![(&low + 1, above.clone()), (low, RBig::ONE - above)]
        }
    };
    values.retain(|(_, chance)| !chance.is_zero());
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stand_ins_of_the_rolls_until_a_six_have_its_mean_and_its_square() {
        let values = stand_ins(6.into(), Some(66.into()));
        let moment = |power| {
            values.iter().fold(RBig::ZERO, |sum, (value, chance)| sum + chance * value.pow(power))
        };
        assert_eq!([0, 1, 2].map(moment), [1, 6, 66].map(RBig::from));
        assert!(values.iter().all(|(_, chance)| *chance > RBig::ZERO));
    }
}
