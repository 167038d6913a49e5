//! A chain with counters, solved for one level of theirs after another.

use oddsmith_model::limits;
use rustc_hash::FxHashMap;

use super::circuit::Circuit;
use super::graph::Graph;
use super::scalar::Scalar;
use super::waiting::Waiting;
use crate::exact::budget::Budget;
use crate::exact::state::STEP_OVERHEAD;
use crate::exact::stop::Stop;
use crate::exact::weights::LEAST_CHANCE;
use crate::plan::Range;

/// So many levels are gone through even if next to no trial gets that far.
const FEW_LEVELS: f64 = 2_000.0;
/// After so many, it looks whether the end is in sight.
const MANY_LEVELS: usize = 4_096;
/// A counter in a loop that is expected to take more passes has too many values to list.
const LONGEST_LISTED_WAIT: f64 = 5_000.0;
/// So has one that a pass can move in more ways than this, once the budget has run out.
const LONG_SUM: usize = 2_000;

pub struct Levels<'g> {
    graph: &'g Graph,
    caps: Vec<Range>,
    /// For each counter, 1 if it never falls, -1 if it never rises, and else 0.
    pub signs: Vec<i64>,
    /// For each counter, the most that an edge on a cycle adds to it or takes off.
    pub strides: Vec<u64>,
    /// The most passes that a trial in any state may expect, if some counter goes on changing.
    pub longest_wait: f64,
    /// How many levels the counters that go on changing have within their caps.
    room: f64,
    tolerance: f64,
}

/// The trials that have left, row by row.
pub struct Arrivals<S> {
    pub nodes: Vec<u32>,
    /// A column for each counter.
    pub counters: Vec<Vec<i64>>,
    pub weights: Vec<S>,
    pub unsolved: f64,
    pub entering: f64,
}

pub struct Circuits<'g, S> {
    levels: &'g Levels<'g>,
    weights: &'g [S],
    /// By which counters are at their caps.
    all: FxHashMap<Vec<bool>, Circuit<'g, S>>,
    /// For each move, what makes it from the current level.
    moving: Vec<Vec<(u32, S)>>,
    /// For the latest trials.
    pub levels_solved: usize,
}

impl<'g> Levels<'g> {
    pub fn new(graph: &'g Graph, caps: Vec<Range>, starts: &[&[i64]], tolerance: f64) -> Self {
        let sign = |counter: usize| match Range::spanning(
            &graph.shifts.iter().map(|it| it[counter]).collect::<Vec<_>>(),
        ) {
            Range { low: 0, .. } => 1,
            Range { high: 0, .. } => -1,
            _ => 0,
        };
        let (signs, mut room): (Vec<i64>, _) = ((0..caps.len()).map(sign).collect(), 1.0);
        let repeated = if caps.is_empty() { Vec::new() } else { repeated_moves(graph) };
        for (counter, cap) in caps.iter().enumerate() {
            let strides = repeated.iter().map(|shift| graph.shifts[*shift][counter].unsigned_abs());
            let start = Range::spanning(starts[counter]);
            let distance = match signs[counter] {
                1 if cap.high < Range::ALL.high => cap.high.abs_diff(start.low) as f64,
                -1 if cap.low > Range::ALL.low => cap.low.abs_diff(start.high) as f64,
                _ => f64::INFINITY,
            };
            room *= strides
                .filter(|stride| *stride > 0)
                .min()
                .map_or(1.0, |stride| 1.0 + distance / stride as f64);
        }
        let longest = |counter: usize| {
            repeated
                .iter()
                .map(|shift| graph.shifts[*shift][counter].unsigned_abs())
                .max()
                .unwrap_or(0)
        };
        Self {
            graph,
            strides: (0..caps.len()).map(longest).collect(),
            longest_wait: 0.0,
            caps,
            signs,
            room,
            tolerance,
        }
    }

    /// Whether all of them will be gone through.
    pub fn have_an_end(&self) -> bool {
        self.room <= FEW_LEVELS || (self.tolerance == 0.0 && self.room <= limits::PASSES as f64)
    }

    pub fn circuits<S: Scalar>(&'g self, weights: &'g [S]) -> Circuits<'g, S> {
        Circuits {
            levels: self,
            weights,
            all: FxHashMap::default(),
            moving: vec![Vec::new(); self.graph.shifts.len()],
            levels_solved: 0,
        }
    }

    /// Makes counters a level, and gives its rank. If some counter goes both ways, they are met
    /// again, and levels are told apart and ranked by the moves so far.
    fn rank(&self, moves: i64, counters: &mut Vec<i64>) -> i128 {
        let ranks =
            self.signs.iter().zip(&*counters).map(|(sign, it)| i128::from(*sign) * i128::from(*it));
        let (rank, moves) =
            if self.signs.contains(&0) { (moves.into(), moves) } else { (ranks.sum(), 0) };
        counters.push(moves);
        rank
    }
}

/// The moves of the edges that lie on cycles.
fn repeated_moves(graph: &Graph) -> Vec<usize> {
    let (of_node, mut is_repeated) =
        (graph.components(|_| true).of_node, vec![false; graph.shifts.len()]);
    for node in 0..graph.nodes() {
        for edge in graph
            .edges(node as u32)
            .filter(|edge| of_node[graph.targets[*edge] as usize] == of_node[node])
        {
            is_repeated[graph.moves[edge] as usize] = true;
        }
    }
    (0..is_repeated.len()).filter(|shift| is_repeated[*shift]).collect()
}

impl<S: Scalar> Circuits<'_, S> {
    pub fn longest_stay(&self) -> f64 {
        self.all.values().map(|circuit| circuit.longest_stay).fold(0.0, f64::max)
    }

    pub fn follow(
        &mut self,
        starts: Vec<(u32, Vec<i64>, S)>,
        budget: &mut Budget,
    ) -> Result<Arrivals<S>, Stop> {
        let (levels, mut waiting) = (self.levels, Waiting::default());
        let (entering, counters) = (
            starts.iter().map(|start| start.2.to_f64()).sum(),
            vec![Vec::new(); levels.caps.len()],
        );
        let mut arrivals =
            Arrivals { nodes: Vec::new(), counters, weights: Vec::new(), unsolved: 0.0, entering };
        for (node, mut level, weight) in starts {
            waiting.add(levels.rank(0, &mut level), &level, &mut vec![(node, weight)]);
        }
        let (mut done, mut next_look) = (0, 1);
        while let Some((level, sources)) = waiting.pop_first() {
            self.solve_level(level, sources, &mut waiting, &mut arrivals, budget)?;
            done += 1;
            self.levels_solved = done;
            if done == MANY_LEVELS
                && levels.room > limits::PASSES as f64
                && levels.longest_wait > LONGEST_LISTED_WAIT
            {
                return Err(Stop::because(
                    "a counter in a loop has too many values to list".into(),
                )
                .noting(|it| it.has_long_tail = true));
            }
            if done < next_look {
                continue;
            }
            let held = waiting.sources().map(|sources| sources.len() + 8).sum::<usize>()
                + arrivals.nodes.len() * 2;
            arrivals.weights.last().unwrap_or(&S::default()).pay(held / 8, held / 4, budget)?;
            next_look = done + 1 + waiting.len() / 2 + done / 16;
            if !levels.have_an_end() && !waiting.is_empty() && !arrivals.nodes.is_empty() {
                let left: f64 =
                    waiting.sources().flatten().map(|(_, weight)| weight.to_f64()).sum();
                if left <= (entering * levels.tolerance / 2.0).max(1e5 * LEAST_CHANCE) {
                    arrivals.unsolved += left.max(LEAST_CHANCE);
                    break;
                }
            }
        }
        Ok(arrivals)
    }

    fn solve_level(
        &mut self,
        mut level: Vec<i64>,
        sources: Vec<(u32, S)>,
        waiting: &mut Waiting<S>,
        arrivals: &mut Arrivals<S>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let (Levels { graph, caps, signs, .. }, moves) = (self.levels, level.pop().unwrap_or(0));
        let is_capped = |((value, cap), sign): ((&i64, &Range), &i64)| {
            *sign != 0 && *value == if *sign > 0 { cap.high } else { cap.low }
        };
        let capped: Vec<bool> = level.iter().zip(caps).zip(signs).map(is_capped).collect();
        if !self.all.contains_key(&capped) {
            budget.spend_on_table(graph.nodes() * (self.all.len() + 1), 4)?;
            budget.spend(2 * graph.targets.len())?;
        }
        let circuit = self.all.entry(capped).or_insert_with_key(|capped| {
            let stays = |shift: &Vec<i64>| {
                shift.iter().zip(capped).all(|(added, is_capped)| *added == 0 || *is_capped)
            };
            Circuit::new(graph, self.weights, graph.shifts.iter().map(stays).collect())
        });
        let mut made = Vec::new();
        for (node, flow) in circuit.spread(sources, budget)? {
            for edge in graph
                .edges(node)
                .filter(|edge| !caps.is_empty() && !circuit.is_inner[graph.moves[*edge] as usize])
            {
                let moving = &mut self.moving[graph.moves[edge] as usize];
                made.extend(moving.is_empty().then_some(graph.moves[edge] as usize));
                moving.push((graph.targets[edge], flow.times(&self.weights[edge])));
            }
            if graph.is_exit[node as usize] {
                arrivals.nodes.push(node);
                arrivals
                    .counters
                    .iter_mut()
                    .zip(&level)
                    .for_each(|(column, value)| column.push(*value));
                arrivals.weights.push(flow);
            } else if graph.edges(node).is_empty() {
                arrivals.unsolved += flow.to_f64().max(LEAST_CHANCE);
            }
        }
        let is_long_sum = made.len() > LONG_SUM;
        let spent = budget.spend((made.len() + 3) * STEP_OVERHEAD);
        spent.map_err(|stop| stop.noting(|overrun| overrun.has_long_tail = is_long_sum))?;
        let mut next = Vec::with_capacity(level.len() + 1);
        for shift in made {
            let moved = level.iter().zip(&graph.shifts[shift]).zip(caps);
            next.clear();
            next.extend(moved.map(|((value, added), cap)| {
                value.saturating_add(*added).clamp(cap.low, cap.high)
            }));
            waiting.add(self.levels.rank(moves + 1, &mut next), &next, &mut self.moving[shift]);
        }
        Ok(())
    }
}
