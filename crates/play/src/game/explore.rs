//! Finds the graph breadth first. The tracer takes each outcome or option on to the next roll or choice.

use oddsmith_language::rule::code::{Expr, ExprKind, Slot};
use oddsmith_language::rule::{Fault, Rule};
use oddsmith_language::trace::Trial;
use oddsmith_model::{Cancellation, Chooser, Value, limits};

use super::rolls::Rolls;
use super::states::{Code, States};
use crate::code;
use crate::flow::{Action, Flow, Step};
use crate::solve::{END, Gain, Graph, ROOT, Trouble};

/// These bound time and memory by counts, so that no result depends on the machine.
const MOST_EDGES: usize = 30_000_000;
const MOST_WORDS: usize = 50_000_000;
const MOST_ITEMS: usize = 15_000_000;
const MOST_WORK: u64 = 900_000_000;
/// What finding a state takes, in the units of a step's cost.
const STATE_COST: u64 = 16;

pub struct Explorer<'a> {
    pub graph: Graph,
    pub states: States,
    pub options: Vec<Code>,
    flow: &'a Flow,
    trial: Trial<'a>,
    rolls: Rolls<'a>,
    stop: &'a Cancellation,
    /// For each slot, the code that it was last filled from.
    restored: Vec<Code>,
    key: Vec<u32>,
    work: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(
        rule: &'a Rule,
        flow: &'a Flow,
        cell: &'a [Value],
        mut trial: Trial<'a>,
        stop: &'a Cancellation,
    ) -> Self {
        trial.slots_mut().resize(flow.slots, None);
        let mut states = States::new();
        for _ in [END, ROOT] {
            states.add(&[flow.steps.len() as u32 - 1]);
        }
        let (graph, rolls) = (Graph::new(), Rolls::new(rule, cell, stop));
        let (options, restored, key) = (vec![0], vec![0; flow.slots], Vec::new());
        Self { graph, states, options, flow, trial, rolls, stop, restored, key, work: 0 }
    }

    /// Goes on until so many states have their edges, and says whether that is all of them.
    pub fn explore(&mut self, most: usize) -> Result<bool, Trouble> {
        while self.graph.explored() < self.states.count().min(most) {
            let node = self.graph.explored() as u32;
            let (step, mut options) = (self.states.step(node), 0);
            match &self.flow.steps[step].action {
                Action::Roll { slot, source, is_unordered } => {
                    self.roll(node, *slot, source, *is_unordered)?
                }
                Action::Choose { slot, options: list, by } => {
                    options = self.choose(node, *slot, list, *by)?
                }
                _ => {
                    let (first, gain) = self.advance(0)?;
                    self.graph.add_outcome(first, 1.0, gain);
                    self.graph.finish_node(None);
                }
            }
            self.options.push(options);
            self.stop.check()?;
        }
        self.graph.nodes = self.states.count();
        Ok(self.graph.explored() == self.graph.nodes)
    }

    fn roll(
        &mut self,
        node: u32,
        slot: Slot,
        source: &Expr,
        is_unordered: bool,
    ) -> Result<(), Trouble> {
        let step = self.restore(node);
        let outcomes =
            self.rolls.outcomes(self.flow, (step, source, is_unordered), &mut self.trial)?;
        for outcome in outcomes.iter() {
            self.restore(node);
            if let Some((deck, left)) = code::deck(source).zip(outcome.left.as_ref()) {
                self.trial.write(deck, left.clone(), &source.span)?;
            }
            self.trial.slots_mut()[slot.0] = Some(outcome.value.clone());
            let (next, gain) = self.advance(step + 1)?;
            self.graph.add_outcome(next, outcome.chance, gain);
        }
        self.graph.finish_node(None);
        Ok(())
    }

    fn choose(&mut self, node: u32, slot: Slot, list: &Expr, by: Chooser) -> Result<Code, Trouble> {
        let step = self.restore(node);
        let options = self.trial.value(list)?;
        if options.items().is_empty() {
            return Err(Trouble::FaultAt(node, Fault::NoOptions.error(&list.span, &[])));
        }
        for option in options.items() {
            self.restore(node);
            self.trial.slots_mut()[slot.0] = Some(option.clone());
            let (next, gain) = self.advance(step + 1)?;
            self.graph.add_option(next, gain);
        }
        self.graph.finish_node(Some(by));
        // Nothing else is restored to this slot, so it can remember the latest list.
        self.restored[slot.0] = self.states.code(Some(&options), false, self.restored[slot.0]);
        Ok(self.restored[slot.0])
    }

    /// Puts the trial into a state, with nothing gained yet, and gives its step.
    fn restore(&mut self, node: u32) -> usize {
        let step = self.states.step(node);
        let (Step { needed, weighted, .. }, slots) =
            (&self.flow.steps[step], self.trial.slots_mut());
        for (slot, code) in needed.iter().zip(self.states.codes(node)) {
            (slots[slot.0], self.restored[slot.0]) = (self.states.value(*code), *code);
        }
        weighted.iter().for_each(|(slot, _)| slots[slot.0] = Some(Value::whole(0)));
        self.trial.forget_passes();
        self.work += needed.len() as u64 + self.states.size(node);
        step
    }

    fn advance(&mut self, mut index: usize) -> Result<(u32, Gain), Trouble> {
        let steps = &self.flow.steps;
        loop {
            let Step { action, span, cost, .. } = &steps[index];
            self.work += cost;
            index += 1;
            match action {
                Action::Skip => {}
                Action::Set(place, value) if place.path.is_empty() => {
                    self.trial.slots_mut()[place.slot.0] = Some(self.trial.value(value)?)
                }
                Action::Set(place, value) => {
                    let value = self.trial.value(value)?;
                    self.trial.write(place, value, span)?;
                }
                Action::Unset(slot) => self.trial.slots_mut()[slot.0] = None,
                Action::Locate(slot, lookup) => {
                    let ExprKind::Lookup(lookup) = &lookup.kind else {
                        unreachable!("it is a look-up")
                    };
                    let cell = self.trial.cell_of(lookup, span)?;
                    self.trial.slots_mut()[slot.0] = Some(Value::whole(cell as i64));
                }
                Action::Branch { condition, otherwise, .. } => {
                    if !self.trial.holds(condition)? {
                        index = *otherwise;
                    }
                }
                Action::Jump(target) => {
                    if *target < index {
                        self.trial.count_pass(span)?;
                    }
                    index = *target;
                }
                Action::Roll { .. } | Action::Choose { .. } | Action::End => {
                    return self.arrive(index - 1);
                }
            }
        }
    }

    fn arrive(&mut self, index: usize) -> Result<(u32, Gain), Trouble> {
        self.work += STATE_COST + 8 * self.trial.passes();
        let (step, slots) = (&self.flow.steps[index], self.trial.slots_mut());
        let mut gain = Gain::default();
        for (slot, weight) in &step.weighted {
            let number = slots[slot.0].as_ref().and_then(Value::as_number);
            gain.add(number.map_or(0.0, |number| weight * number.to_f64()));
        }
        self.key.clear();
        self.key.push(index as u32);
        for slot in &step.needed {
            let value = slots[slot.0].as_ref();
            let is_unordered = matches!(value, Some(Value::List(_) | Value::Record(_)))
                && self.flow.is_unordered(*slot);
            self.key.push(self.states.code(value, is_unordered, self.restored[slot.0]));
        }
        let node =
            if matches!(step.action, Action::End) { END } else { self.states.number(&self.key) };
        let fits = self.states.count() <= limits::GAME_STATES
            && self.graph.edge_count() <= MOST_EDGES
            && self.states.words() <= MOST_WORDS
            && self.states.held <= MOST_ITEMS
            && self.work + self.rolls.work <= MOST_WORK;
        if fits { Ok((node, gain)) } else { Err(Trouble::TooLarge) }
    }
}
