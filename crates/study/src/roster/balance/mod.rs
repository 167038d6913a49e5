//! The values of a table's column, such as costs, that bring every choice's score nearest to 50%.
//!
//! `newton` finds the neighbourhood and `polish` the best list in it. Where that is affordable,
//! `exhaustive` then goes through all lists, which alone can show that no fair one exists.

mod column;
mod exhaustive;
mod newton;
mod plateaus;
mod polish;
mod scorer;

use oddsmith_model::studies::{Answer, BalanceAnswer, BalanceRequest, Found, Price, Reach};
use oddsmith_model::{Blame, Error, Estimate, Literal, Note, Number, Result, Value};

use super::share::{ROUNDING, Share};
use super::sides::{Matrix, Sides};
use crate::entry::{Study, optional};
use crate::run::Run;
use crate::sweep::Sweep;
use column::{Column, Row};
use scorer::{Market, Prices, Scorer};

/// A pairing is lopsided if one choice surely scores more.
const LOPSIDED: f64 = 0.6;
/// The trials behind each score in the search, and how many times more its last steps get.
const SEARCH_TRIALS: u64 = 40_960;
const LEAST_TRIALS_IN_A_SEAT: u64 = 1_024;
const CLOSER_LOOK: u64 = 16;

pub struct Balance {
    sides: Sides,
    column: Column,
    within: f64,
}

/// What a search ends with.
struct Searched {
    /// Each row that was free, with the plateau around its price.
    plateaus: Vec<(usize, (Number, Number))>,
    settings: Vec<(usize, Value)>,
    /// If every list was tried: the least that the best one's furthest score can be from 50%.
    least_miss: Option<f64>,
    trials: u128,
    notes: Vec<Note>,
}

impl Balance {
    pub(crate) fn of_request(request: &BalanceRequest, sweep: &Sweep) -> Result<Self> {
        let mut sides = Sides::of_entry(sweep, &request.at, &request.measure, &request.sides)?;
        let column = Column::of_request(request, &mut sides)?;
        let within = optional("within", &request.within, |given: &Literal| {
            given.to_f64().filter(|within| (0.0..0.5).contains(within)).ok_or_else(|| {
                Error::input(format!("`{given}` is no distance from 50%"))
                    .help("write `5%` to call scores from 45% to 55% fair")
            })
        })?;
        Ok(Self { sides, column, within: within.unwrap_or(0.05) })
    }

    /// The rows that are not kept, and whose value changes the game.
    fn free_rows(
        &self,
        allowed: &[bool],
        run: Run<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<usize>> {
        let (rows, column) = (&self.column.rows, self.column.part.name());
        let unkept = (0..rows.len()).filter(|row| !rows[*row].is_kept).collect();
        let market = Market::new(&self.sides, &self.column, unkept, allowed);
        if market.seats.is_empty() {
            return Err(Error::input("the rule allows no pairing of two different choices")
                .help("name choices that can meet"));
        }
        let (mut scorer, mut free) = (Scorer::new(&market, run), Vec::new());
        for (position, &row) in market.free.iter().enumerate() {
            match scorer.matters(&market.start(), position)? {
                true => free.push(row),
                false => notes
                    .push(Note::IdleRow { row: rows[row].name.clone(), column: column.clone() }),
            }
        }
        if free.is_empty() {
            let measure = &self.sides.sweep.measures[0].name;
            let error = Error::input(format!("changing `{column}` does nothing to `{measure}`"));
            return Err(error.help(format!(
                "adjust a column that the rule uses; a cost must buy something, as in `floor(points / {}[a, \"Cost\"])` figures",
                self.column.part.table.name.text()
            )))
            .under_key("adjust");
        }
        Ok(free)
    }

    /// The rows that nobody can field today. The others could match a kept one only by joining it.
    fn priced_out(&self, allowed: &[bool], run: Run<'_>) -> Result<Vec<usize>> {
        let rows = &self.column.rows;
        let market = Market::new(&self.sides, &self.column, (0..rows.len()).collect(), allowed);
        let (mut scorer, start) = (Scorer::new(&market, run), market.start());
        let out = scorer.priced_out(&start)?;
        for &row in out.iter().filter(|row| rows[**row].is_kept) {
            if scorer.matters(&start, row)? {
                let Row { name, before, .. } = &rows[row];
                let column = self.column.part.name();
                let message = format!(
                    "{name} is kept, but with a `{column}` of {before} it is out of the game"
                );
                return Err(
                    Error::input(message).help("keep another row, or give the sides more to spend")
                )
                .under_key("keep");
            }
        }
        Ok(out)
    }

    /// The table's other cells that were set for this run.
    fn unwritten(&self) -> Option<Note> {
        let (grid, table) =
            (&self.sides.sweep.grid, format!("{}.", self.column.part.table.name.text()));
        let others =
            grid.given().filter(|param| self.column.rows.iter().all(|row| row.param != *param));
        let settings = others.filter_map(|param| {
            let (declared, value) = (&grid.rule.params[param], grid.value(0, param));
            (declared.name.starts_with(&table) && *value != declared.default)
                .then(|| format!("`{}={value}`", declared.name))
        });
        let settings = settings.collect::<Vec<_>>().join(", ");
        (!settings.is_empty()).then_some(Note::NotWritten { settings })
    }

    fn search(&self, allowed: &[bool], run: Run<'_>) -> Result<Searched> {
        let seats =
            self.column.choices.iter().map(|it| self.sides.score(it.0, allowed).len() as u64);
        let trials = (SEARCH_TRIALS / seats.min().unwrap_or(1).max(1)).max(LEAST_TRIALS_IN_A_SEAT);
        let most = run.settings.effort.usual_trials();
        let quick = run.without_cross_check().with_trials(trials.min(most));
        let (quick, mut notes) = (self.sides.simulating_unless_solvable(quick), Vec::new());
        let free = self.free_rows(allowed, quick, &mut notes)?;
        let out = self.priced_out(allowed, quick)?;
        let market = Market::new(&self.sides, &self.column, free, allowed);
        let (mut scorer, today) = (Scorer::new(&market, quick), market.start());
        let ranges = (0..today.len()).map(|free| scorer.useful_range(&today, free, &out));
        let ranges: Vec<_> = ranges.collect::<Result<_>>()?;
        let start: Prices = today.iter().zip(&ranges).map(|(it, range)| range.1.min(*it)).collect();

        let near = newton::descend(&mut scorer, start.clone(), &ranges)?;
        let (mut best, mut least_miss) = (polish::polish(&mut scorer, near, &ranges)?, None);
        // Without an anchor the best of all lists may be on another scale, which takes a reason.
        let (miss, is_anchored) = (scorer.worst_miss(&best)?, !market.is_unanchored());
        if (is_anchored || miss > self.within - scorer.noise())
            && let Some(found) = exhaustive::search(&mut scorer, &best, &ranges)?
        {
            let least = scorer.worst_miss(&found)?;
            least_miss = Some(least - scorer.noise());
            if is_anchored || least < miss - scorer.noise() {
                best = found;
            }
        }
        if scorer.trials > 0 && trials < most {
            scorer.roll_again(quick.with_trials((CLOSER_LOOK * trials).min(most)));
            best = polish::polish(&mut scorer, best, &ranges)?;
        }
        let miss = scorer.worst_miss(&best)?;
        if miss.is_infinite() {
            return Err(Error::input("the rule allows none of the price lists that were tried")
                .help("try another step or range"));
        }
        if scorer.worst_miss(&start)? <= miss + scorer.noise() / 2.0 + ROUNDING {
            best = start.clone();
        }
        let best = scorer.least_changed(best, &start)?;
        let (value, mut plateaus) = (|steps| self.column.value(steps), Vec::new());
        for (free, &row) in market.free.iter().enumerate() {
            let (low, high) = scorer.plateau(&best, free, self.column.range)?;
            plateaus.push((row, (value(low), value(high))));
        }
        Ok(Searched {
            plateaus,
            settings: market.settings(&best),
            least_miss,
            trials: scorer.trials,
            notes,
        })
    }

    fn reach(&self, scores: &[Share], least_miss: Option<f64>) -> Reach {
        let (low, high) = (0.5 - self.within - ROUNDING, 0.5 + self.within + ROUNDING);
        let bounds = || scores.iter().map(|score| score.bounds());
        match least_miss {
            _ if bounds().all(|(least, most)| least >= low && most <= high) => Reach::Met,
            _ if bounds().all(|(least, most)| most >= low && least <= high) => Reach::TooClose,
            Some(least) if least > self.within => Reach::Unreachable,
            _ => Reach::NotFound,
        }
    }

    fn lopsided(&self, after: &Matrix) -> Vec<(String, String, Estimate)> {
        let (sides, allowed, mut found) = (&self.sides, after.allowed(), Vec::new());
        for own in sides.contenders() {
            for other in (0..sides.count(1 - own.0)).map(|position| (1 - own.0, position)) {
                let share = Share::mean(&sides.pairing(own, other.1, &allowed), &after.shares);
                let [winner, loser] = [own, other].map(|it| sides.value(it).to_string());
                found.extend(
                    share.filter(|it| it.is_surely_above(LOPSIDED)).map(|it| (winner, loser, it)),
                );
            }
        }
        found.sort_by(|a, b| (b.2.value as f32).total_cmp(&(a.2.value as f32)));
        found.into_iter().map(|(winner, loser, share)| (winner, loser, share.estimate())).collect()
    }
}

impl Study for Balance {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        let Self { sides, column, .. } = self;
        let fresh = sides.with_method(run).with_fresh_dice();
        let before = sides.matrix(&[], fresh)?;
        let searched = self.search(&before.allowed(), run)?;
        let after = sides.matrix(&searched.settings, fresh)?;
        let values = sides.sweep.grid.values_with(0, &searched.settings)?;
        let value_of = |param: usize| values[param].as_number().unwrap_or(Number::ZERO);
        let (mut prices, mut scores, allowed) = (Vec::new(), Vec::new(), before.allowed());
        for &(choice, row) in &column.choices {
            let parts = sides.score(choice, &allowed);
            let both = [&before, &after].map(|matrix| Share::mean(&parts, &matrix.shares));
            scores.extend(both[1]);
            prices.push(Price {
                side: if sides.is_symmetric { "both" } else { sides.name(choice.0) }.to_owned(),
                name: sides.value(choice).to_string(),
                values: [column.rows[row].before, value_of(column.rows[row].param)],
                scores: both.map(|share| share.map(Share::estimate).unwrap_or_default()),
                alike: searched.plateaus.iter().find(|it| it.0 == row).map(|it| it.1),
            });
        }
        let changes: Vec<_> =
            column.rows.iter().map(|row| (row.cell, value_of(row.param))).collect();
        let answer = BalanceAnswer {
            design: sides.sweep.design(),
            column: column.part.name(),
            in_per_cent: sides.sweep.grid.rule.params[column.rows[0].param].in_per_cent,
            step: column.step,
            range: (column.value(column.range.0), column.value(column.range.1)),
            within: self.within,
            prices,
            reach: self.reach(&scores, searched.least_miss),
            is_complete: searched.least_miss.is_some(),
            lopsided: self.lopsided(&after),
            revised: sides.sweep.rule.revised(&column.part.table, &changes),
        };
        let trials = before.trials + searched.trials + after.trials;
        Ok(run
            .found(
                answer,
                trials,
                [searched.notes, after.notes, Vec::from_iter(self.unwritten())].concat(),
            )
            .map(Answer::Balance))
    }

    fn file_ending(&self) -> Option<String> {
        Some(self.sides.sweep.rule.revised(&self.column.part.table, &[]).ending)
    }
}
