//! Every choice's score under any price list, with each pairing rolled only once.
//!
//! A pairing usually reads just the prices of its own two choices, and many prices play alike, as
//! 21 to 30 do when 60 points buy whole figures. Both show in its plan, which is cheap to make.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use oddsmith_engine::plan::Pools;
use oddsmith_language::trace;
use oddsmith_model::{ErrorKind, Result, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::column::Column;
use crate::roster::share::Part;
use crate::roster::sides::Sides;
use crate::run::Run;
use crate::sweep::plan_records;

/// A value in steps for each row that is free to change.
pub type Prices = Vec<i64>;
/// Equal for the prices under which a seat plays alike. `None` where the rule refuses them.
pub type Play = Option<u128>;

/// The search space: the rows that are free, and the seats that their choices' scores are made of.
pub struct Market<'a> {
    pub sides: &'a Sides,
    pub column: &'a Column,
    /// By their position in the column's rows.
    pub free: Vec<usize>,
    /// For each choice that has a row.
    pub scores: Vec<Vec<Part>>,
    pub seats: Vec<usize>,
    /// For each seat of the matrix, the positions in `free` of its two choices.
    pub seated: Vec<[Option<usize>; 2]>,
}

impl<'a> Market<'a> {
    pub fn new(sides: &'a Sides, column: &'a Column, free: Vec<usize>, allowed: &[bool]) -> Self {
        let scores = column.choices.iter().map(|(choice, _)| sides.score(*choice, allowed));
        let scores: Vec<_> = scores.collect();
        let mut seats: Vec<usize> = scores.iter().flatten().map(|part| part.seat).collect();
        seats.sort_unstable();
        seats.dedup();
        let free_of = |side: usize, position: usize| {
            let choice = (if sides.is_symmetric { 0 } else { side }, position);
            let (_, row) = column.choices.iter().find(|(own, _)| *own == choice)?;
            free.iter().position(|free| free == row)
        };
        let seated =
            (0..sides.cells.len()).map(|seat| [0, 1].map(|it| free_of(it, sides.seated(seat)[it])));
        Self { sides, column, seated: seated.collect(), free, scores, seats }
    }

    /// The prices that are nearest to today's.
    pub fn start(&self) -> Prices {
        self.free.iter().map(|row| self.column.nearest(self.column.rows[*row].before)).collect()
    }

    pub fn settings(&self, prices: &[i64]) -> Vec<(usize, Value)> {
        let setting = |(row, steps): (&usize, &i64)| {
            (self.column.rows[*row].param, Value::Number(self.column.value(*steps)))
        };
        self.free.iter().zip(prices).map(setting).collect()
    }

    /// Whether all prices can rise together, which may well change nothing.
    pub fn is_unanchored(&self) -> bool {
        self.seats.iter().all(|seat| self.seated[*seat].iter().all(Option::is_some))
    }

    fn own_prices(&self, seat: usize, prices: &[i64]) -> [i64; 2] {
        self.seated[seat].map(|free| free.map_or(0, |free| prices[free]))
    }

    fn values(&self, seat: usize, prices: &[i64]) -> Result<Vec<Value>> {
        self.sides.sweep.grid.values_with(self.sides.cells[seat], &self.settings(prices))
    }

    /// How a seat plays, and whether it read no free price but its own two.
    fn play(&self, seat: usize, prices: &[i64], run: Run<'_>) -> (Play, bool) {
        let sweep = &self.sides.sweep;
        let Ok(values) = self.values(seat, prices) else { return (None, false) };
        let (mut read, mut play) = (trace::cells_required(&sweep.rule, &values), None);
        if matches!(sweep.objection(&values), Ok(None)) {
            let rule = run.played(&sweep.rule, &values);
            match rule
                .and_then(|it| plan_records(&it, &[], &sweep.measures, &values, Pools::Rolled))
            {
                Ok(plan) => {
                    let formula = sweep.measures[0].formula.substituted(&values, 0);
                    let formula = FxBuildHasher.hash_one(format!("{formula:?}"));
                    play = Some(plan.fingerprint() ^ u128::from(formula));
                    read.extend(plan.cells_read);
                }
                Err(_) => return (None, false),
            }
        }
        read.extend(sweep.grid.ties.iter().map(|(_, leader)| *leader));
        let is_foreign = |(free, row): (usize, &usize)| {
            !self.seated[seat].contains(&Some(free)) && read.contains(&self.column.rows[*row].param)
        };
        (play, !self.free.iter().enumerate().any(is_foreign))
    }
}

pub struct Scorer<'a> {
    pub market: &'a Market<'a>,
    pub run: Run<'a>,
    /// No pairing so far has read the price of a third choice.
    pub is_pairwise: bool,
    pub trials: u128,
    by_own_prices: FxHashMap<(usize, [i64; 2]), Play>,
    by_all_prices: FxHashMap<Prices, FxHashMap<usize, Play>>,
    /// `None` where a trial went wrong.
    shares: FxHashMap<(usize, u128), Option<f64>>,
}

impl<'a> Scorer<'a> {
    pub fn new(market: &'a Market<'a>, run: Run<'a>) -> Self {
        let (by_own_prices, by_all_prices, shares) = Default::default();
        Self { market, run, is_pairwise: true, trials: 0, by_own_prices, by_all_prices, shares }
    }

    /// Forgets what has been rolled, and goes on with other settings.
    pub fn roll_again(&mut self, run: Run<'a>) {
        self.run = run;
        self.shares.clear();
    }

    fn known_play(&self, seat: usize, prices: &[i64]) -> Option<Play> {
        let own = self.by_own_prices.get(&(seat, self.market.own_prices(seat, prices)));
        own.or_else(|| self.by_all_prices.get(prices)?.get(&seat)).copied()
    }

    /// For each seat under its price list.
    pub fn plays(&mut self, wanted: &[(usize, &[i64])]) -> Result<Vec<Play>> {
        let market = self.market;
        // One list for each seat and its own prices will do, unless that shows it to read more.
        for is_first in [true, false] {
            let mut open = wanted.to_vec();
            open.retain(|(seat, prices)| self.known_play(*seat, prices).is_none());
            if is_first {
                open.sort_by_key(|(seat, prices)| (*seat, market.own_prices(*seat, prices)));
                open.dedup_by_key(|(seat, prices)| (*seat, market.own_prices(*seat, prices)));
            }
            let found =
                self.run.map(open.len(), |at| Ok(market.play(open[at].0, open[at].1, self.run)))?;
            for ((seat, prices), (play, is_own)) in open.into_iter().zip(found) {
                self.is_pairwise &= is_own || play.is_none();
                match is_own {
                    true => {
                        self.by_own_prices.insert((seat, market.own_prices(seat, prices)), play)
                    }
                    false => {
                        self.by_all_prices.entry(prices.to_vec()).or_default().insert(seat, play)
                    }
                };
            }
        }
        Ok(wanted.iter().map(|(seat, prices)| self.known_play(*seat, prices).flatten()).collect())
    }

    /// The first side's share. A price is this program's idea, so one that breaks the rule is no error.
    pub fn shares(&mut self, wanted: &[(usize, &[i64])]) -> Result<Vec<Option<f64>>> {
        let (plays, market, mut open) = (self.plays(wanted)?, self.market, Vec::new());
        for (&(seat, prices), play) in wanted.iter().zip(&plays) {
            if let Some(Entry::Vacant(entry)) = play.map(|play| self.shares.entry((seat, play))) {
                open.push((*entry.insert_entry(None).key(), prices));
            }
        }
        let found = self.run.each(open.len(), |at, run| {
            let ((seat, _), prices) = open[at];
            match market.sides.look(seat, &market.values(seat, prices)?, run) {
                Err(error) if error.kind() == ErrorKind::Input => Ok((None, 0)),
                found => found.map(|(_, share, trials)| (Some(share.value), trials)),
            }
        })?;
        for ((key, _), (share, trials)) in open.into_iter().zip(found) {
            self.shares.insert(key, share);
            self.trials += u128::from(trials);
        }
        Ok(wanted.iter().zip(plays).map(|((seat, _), play)| self.shares[&(*seat, play?)]).collect())
    }

    /// Every choice's score under each list, unless the rule refuses that.
    pub fn scores(&mut self, lists: &[Prices]) -> Result<Vec<Option<Vec<f64>>>> {
        const SEATS_AT_ONCE: usize = 200_000;
        let (market, mut scores) = (self.market, Vec::new());
        let seats = &market.seats;
        for lists in lists.chunks(SEATS_AT_ONCE.div_ceil(seats.len())) {
            let wanted = lists.iter().flat_map(|it| seats.iter().map(move |seat| (*seat, &it[..])));
            let mut by_seat = vec![None; market.seated.len()];
            for shares in self.shares(&wanted.collect::<Vec<_>>())?.chunks(seats.len()) {
                seats.iter().zip(shares).for_each(|(seat, share)| by_seat[*seat] = *share);
                let score = |parts: &Vec<Part>| match parts.is_empty() {
                    true => Some(0.5),
                    false => parts.iter().map(|it| Some(it.of(by_seat[it.seat]?))).sum(),
                };
                scores.push(market.scores.iter().map(score).collect());
            }
        }
        Ok(scores)
    }

    pub fn score(&mut self, prices: &Prices) -> Result<Option<Vec<f64>>> {
        Ok(self.scores(std::slice::from_ref(prices))?.remove(0))
    }

    /// How far dice may have moved a score: four standard errors of the one with the fewest seats.
    pub fn noise(&self) -> f64 {
        let squares = |parts: &Vec<Part>| parts.iter().map(|it| it.weight.powi(2)).sum();
        let squares = self.market.scores.iter().map(squares).fold(0.0, f64::max);
        let trials = self.run.settings.effort.usual_trials() as f64;
        if self.trials == 0 { 0.0 } else { 2.0 * (squares / trials).sqrt() }
    }
}

/// A copy of a list with one price changed.
pub fn with_price(prices: &[i64], free: usize, price: i64) -> Prices {
    let mut changed = prices.to_vec();
    changed[free] = price;
    changed
}

/// How far the scores are from 50%: the furthest, and the sum of the squares.
pub fn misses(scores: &[f64]) -> [f64; 2] {
    let misses = scores.iter().map(|score| (score - 0.5).abs());
    [misses.clone().fold(0.0, f64::max), misses.map(|miss| miss * miss).sum()]
}

/// By the first figure and then the second, and by more than rounding.
pub fn is_nearer(a: [f64; 2], b: [f64; 2]) -> bool {
    const CRUMB: f64 = 1e-13;
    a[0] < b[0] - CRUMB || (a[0] <= b[0] + CRUMB && a[1] < b[1] - CRUMB)
}
