//! Finds the graph breadth first. Each outcome or option is followed to the next roll or choice.

use oddsmith_language::rule::code::{Expr, ExprKind, Slot};
use oddsmith_language::rule::{Fault, Rule};
use oddsmith_language::trace::Trial;
use oddsmith_model::{Cancellation, Chooser, Value, limits};

use super::rolls::Rolls;
use super::slots::Slots;
use super::states::{Code, States, UNCODED, UNSET, ZERO, truth_code};
use crate::code;
use crate::flow::{Action, Flow, Step};
use crate::solve::{END, Gain, Graph, ROOT, Trouble};

/// These bound time and memory by counts, so that no result depends on the machine.
const MOST_EDGES: usize = 30_000_000;
const MOST_WORDS: usize = 50_000_000;
const MOST_ITEMS: usize = 15_000_000;
const MOST_WORK: u64 = 2_000_000_000;
/// In the units of a step's cost: finding a state, an item in it, a pass, and a unit through the tracer.
const STATE_COST: u64 = 40;
const ITEM_COST: u64 = 6;
const PASS_COST: u64 = 20;
const TRACING_COST: u64 = 8;

pub struct Explorer<'a> {
    pub graph: Graph,
    pub states: States,
    pub options: Vec<Code>,
    flow: &'a Flow,
    slots: Slots<'a>,
    rolls: Rolls<'a>,
    stop: &'a Cancellation,
    key: Vec<u32>,
    work: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(
        rule: &'a Rule,
        flow: &'a Flow,
        cell: &'a [Value],
        trial: Trial<'a>,
        stop: &'a Cancellation,
    ) -> Self {
        let mut states = States::new();
        for _ in [END, ROOT] {
            states.add(&[flow.steps.len() as u32 - 1]);
        }
        let (graph, rolls) = (Graph::new(), Rolls::new(rule, cell, stop));
        let (options, slots, key) = (vec![0], Slots::new(trial, flow.slots), Vec::new());
        Self { graph, states, options, flow, slots, rolls, stop, key, work: 0 }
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
        let (index, deck) = (self.restore(node), code::deck(source));
        let reads = &self.flow.steps[index].reads;
        let trial = self.slots.tracer(reads, &self.states);
        let outcomes = self.rolls.outcomes(self.flow, (index, source, is_unordered), trial)?;
        for outcome in outcomes.iter() {
            self.restore(node);
            if let Some((deck, left)) = deck.zip(outcome.left.as_ref()) {
                self.slots.tracer(reads, &self.states).write(deck, left.clone(), &source.span)?;
                self.slots.codes[deck.slot.0] = UNCODED;
            }
            self.slots.set(slot, &outcome.value);
            let (next, gain) = self.advance(index + 1)?;
            self.graph.add_outcome(next, outcome.chance, gain);
        }
        self.graph.finish_node(None);
        Ok(())
    }

    fn choose(&mut self, node: u32, slot: Slot, list: &Expr, by: Chooser) -> Result<Code, Trouble> {
        let index = self.restore(node);
        let options = self.slots.tracer(&self.flow.steps[index].reads, &self.states).value(list)?;
        if options.items().is_empty() {
            return Err(Trouble::FaultAt(node, Fault::NoOptions.error(&list.span, &[])));
        }
        for option in options.items() {
            self.restore(node);
            self.slots.set(slot, option);
            let (next, gain) = self.advance(index + 1)?;
            self.graph.add_option(next, gain);
        }
        self.graph.finish_node(Some(by));
        Ok(self.states.code(Some(&options), false))
    }

    /// Puts the trial into a state, with nothing gained yet, and gives its step.
    fn restore(&mut self, node: u32) -> usize {
        let index = self.states.step(node);
        let (Step { needed, weighted, .. }, codes) =
            (&self.flow.steps[index], &mut self.slots.codes);
        needed.iter().zip(self.states.codes(node)).for_each(|(slot, code)| codes[slot.0] = *code);
        weighted.iter().for_each(|(slot, _)| codes[slot.0] = ZERO);
        self.slots.tracer(&[], &self.states).forget_passes();
        self.work += needed.len() as u64 + ITEM_COST * self.states.size(node);
        index
    }

    fn advance(&mut self, mut index: usize) -> Result<(u32, Gain), Trouble> {
        loop {
            let step = &self.flow.steps[index];
            self.work += step.cost;
            index += 1;
            match &step.action {
                Action::Skip => {}
                Action::Set(place, value) if place.path.is_empty() => {
                    match self.slots.quickly(value) {
                        Some(code) => self.slots.codes[place.slot.0] = code,
                        None => {
                            let value = self.tracer(step).value(value)?;
                            self.slots.set(place.slot, &value);
                        }
                    }
                }
                Action::Set(place, value) => {
                    let trial = self.tracer(step);
                    trial.value(value).and_then(|value| trial.write(place, value, &step.span))?;
                    self.slots.codes[place.slot.0] = UNCODED;
                }
                Action::Unset(slot) => self.slots.codes[slot.0] = UNSET,
                Action::Locate(slot, lookup) => {
                    let ExprKind::Lookup(lookup) = &lookup.kind else {
                        unreachable!("it is a look-up")
                    };
                    let cell = self.tracer(step).cell_of(lookup, &step.span)?;
                    self.slots.set(*slot, &Value::whole(cell as i64));
                }
                Action::Branch { condition, otherwise, .. } => {
                    let holds = match self.slots.quickly(condition) {
                        Some(code) => code == truth_code(true),
                        None => self.tracer(step).holds(condition)?,
                    };
                    index = if holds { index } else { *otherwise };
                }
                Action::Jump(target) => {
                    if *target < index {
                        self.slots.tracer(&[], &self.states).count_pass(&step.span)?;
                    }
                    index = *target;
                }
                Action::Ensure { condition, fault, shown } => {
                    self.tracer(step).ensure(condition, fault, shown, &step.span)?
                }
                Action::Roll { .. } | Action::Choose { .. } | Action::End => {
                    return self.arrive(index - 1);
                }
            }
        }
    }

    fn tracer(&mut self, step: &Step) -> &mut Trial<'a> {
        self.work += TRACING_COST * step.cost;
        self.slots.tracer(&step.reads, &self.states)
    }

    fn arrive(&mut self, index: usize) -> Result<(u32, Gain), Trouble> {
        let (step, mut gain) = (&self.flow.steps[index], Gain::default());
        self.work += STATE_COST + PASS_COST * self.slots.tracer(&[], &self.states).passes();
        for (slot, weight) in &step.weighted {
            gain.add(weight * self.slots.number(*slot, &self.states));
        }
        self.key.clear();
        self.key.push(index as u32);
        for &slot in &step.needed {
            self.key.push(self.slots.code(slot, || self.flow.is_unordered(slot), &mut self.states));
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
