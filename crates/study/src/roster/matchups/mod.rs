//! Every choice against every other: scores, dominance, circles, and what perfect players field.

mod circles;
mod equilibrium;

use oddsmith_model::studies::{
    Answer, Circle, Found, MatchupsAnswer, MatchupsRequest, Seating, Standing,
};
use oddsmith_model::{Note, Result};

use super::share::{Part, ROUNDING, Share};
use super::sides::{Matrix, Sides};
use crate::entry::Study;
use crate::run::Run;
use crate::sweep::Sweep;

/// No number of trials can show that two choices do just as well, as two that both always lose
/// do. So a rolled one counts as doing as well if it cannot be worse by more than this.
const NEGLIGIBLE: f64 = 0.001;

pub struct Matchups(Sides);

/// One side's score with each of its choices against each of the other's.
type Pairings = Vec<Vec<Option<Share>>>;

impl Matchups {
    pub(crate) fn of_request(request: &MatchupsRequest, sweep: &Sweep) -> Result<Self> {
        Sides::of_entry(sweep, &request.at, &request.measure, &request.sides).map(Self)
    }

    fn pairings(&self, side: usize, matrix: &Matrix) -> Pairings {
        let (sides, allowed) = (&self.0, matrix.allowed());
        let pairing = |own, other| match sides.is_symmetric && own == other {
            true => Some(Share::even()),
            false => Share::mean(&sides.pairing((side, own), other, &allowed), &matrix.shares),
        };
        let row = |own| (0..sides.count(1 - side)).map(|other| pairing(own, other)).collect();
        (0..sides.count(side)).map(row).collect()
    }

    /// Best first, and without what perfect players field.
    fn standings(&self, side: usize, matrix: &Matrix, pairings: &Pairings) -> Vec<Standing> {
        let (sides, allowed) = (&self.0, matrix.allowed());
        let score = |own| Share::mean(&sides.score((side, own), &allowed), &matrix.shares);
        let mut scores: Vec<(usize, Share)> =
            (0..sides.count(side)).filter_map(|own| Some((own, score(own)?))).collect();
        // Scores that differ only by rounding keep the roster's order.
        scores.sort_by(|a, b| (b.1.value as f32).total_cmp(&(a.1.value as f32)));
        let name = |position: usize| sides.value((side, position)).to_string();
        let standing = |&(position, score): &(usize, Share)| {
            let rivals = |verdict| {
                let all = scores.iter().map(|(rival, _)| *rival).filter(|it| *it != position);
                all.filter(|it| dominance(&pairings[*it], &pairings[position]) == verdict)
                    .map(name)
                    .collect()
            };
            let met = || pairings[position].iter().flatten();
            Standing {
                side,
                position,
                name: name(position),
                score: score.estimate(),
                beats: met().filter(|it| it.is_surely_above(0.5)).count(),
                too_close: met().filter(|it| it.is_too_close()).count(),
                dominated_by: rivals(Dominance::Clear),
                perhaps_dominated_by: rivals(Dominance::TooClose),
                fielded: None,
            }
        };
        scores.iter().map(standing).collect()
    }

    fn circles(&self, pairings: &Pairings) -> Vec<Circle> {
        let named = |positions: Vec<usize>, is_clear| {
            let names = positions.into_iter().map(|it| self.0.value((0, it)).to_string());
            Circle { names: names.collect(), is_clear }
        };
        let leads = |wins: fn(&Share) -> bool| -> Vec<Vec<Option<f64>>> {
            let lead = |pairing: &Option<Share>| pairing.filter(wins).map(|it| it.value);
            pairings.iter().map(|row| row.iter().map(lead).collect()).collect()
        };
        let clear = circles::strongest_first(&leads(|it| it.is_surely_above(0.5)));
        if !clear.is_empty() {
            return clear.into_iter().map(|circle| named(circle, true)).collect();
        }
        let seeming = circles::strongest_first(&leads(|it| it.value > 0.5 + ROUNDING));
        seeming.into_iter().take(1).map(|circle| named(circle, false)).collect()
    }
}

impl Study for Matchups {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        let sides = &self.0;
        let mut matrix = sides.matrix(&[], sides.with_method(run))?;
        let pairings = [0, 1].map(|side| self.pairings(side, &matrix));
        let whole: Option<Vec<Vec<Share>>> =
            pairings[0].iter().map(|row| row.iter().copied().collect()).collect();
        let fielded = whole.and_then(|whole| {
            equilibrium::fielded(&whole, sides.is_symmetric, &run.control.cancellation)
        });
        matrix.notes.extend(fielded.is_none().then_some(Note::NoShares));
        let mut ranking: Vec<Standing> = sides
            .ranked()
            .flat_map(|side| self.standings(side, &matrix, &pairings[side]))
            .collect();
        for standing in &mut ranking {
            standing.fielded = fielded.as_ref().map(|all| all[standing.side][standing.position]);
        }
        let seating = |(seat, estimate): (usize, &Option<_>)| {
            let (cell, positions) = (sides.cells[seat], sides.seated(seat));
            Some(Seating { cell, positions, estimate: (*estimate)? })
        };
        let first_side = first_side(sides, &matrix);
        let estimates =
            |row: &Vec<Option<Share>>| row.iter().map(|it| it.map(Share::estimate)).collect();
        let answer = MatchupsAnswer {
            design: sides.sweep.design(),
            sides: sides.dimensions,
            is_symmetric: sides.is_symmetric,
            seatings: matrix.estimates.iter().enumerate().filter_map(seating).collect(),
            pairings: pairings[0].iter().map(estimates).collect(),
            ranking,
            first_side: first_side.map(Share::estimate).unwrap_or_default(),
            is_first_side_uneven: first_side
                .is_some_and(|it| it.is_surely_above(0.5) || it.rest().is_surely_above(0.5)),
            circles: if sides.is_symmetric { self.circles(&pairings[0]) } else { Vec::new() },
        };
        Ok(run.found(answer, matrix.trials, matrix.notes).map(Answer::Matchups))
    }
}

/// A seating whose reverse is not allowed would mix the choices' strength into it.
fn first_side(sides: &Sides, matrix: &Matrix) -> Option<Share> {
    let counts = |seat: &usize| {
        let [row, column] = sides.seated(*seat);
        let reverse = if sides.is_symmetric { column * sides.count(1) + row } else { *seat };
        matrix.shares[*seat].and(matrix.shares[reverse]).is_some()
    };
    let seats = (0..sides.cells.len()).filter(counts);
    let weight = 1.0 / seats.clone().count() as f64;
    let parts: Vec<Part> = seats.map(|seat| Part { seat, weight, is_first: true }).collect();
    Share::mean(&parts, &matrix.shares)
}

#[derive(Clone, Copy, PartialEq)]
enum Dominance {
    Clear,
    TooClose,
    None,
}

/// Whether one choice does at least as well as another against everything, and better against something.
fn dominance(rival: &[Option<Share>], own: &[Option<Share>]) -> Dominance {
    let (mut is_better, mut is_as_good) = (false, true);
    for pair in rival.iter().zip(own) {
        let (rival, own) = match pair {
            (Some(rival), Some(own)) => (rival, own),
            (None, None) => continue,
            _ => return Dominance::None,
        };
        let (least, most) = rival.lead_over(*own);
        if most < -ROUNDING {
            return Dominance::None;
        }
        is_better |= least > ROUNDING;
        is_as_good &=
            least >= if rival.is_rolled || own.is_rolled { -NEGLIGIBLE } else { -ROUNDING };
    }
    match (is_better, is_as_good) {
        (true, true) => Dominance::Clear,
        (true, false) => Dominance::TooClose,
        (false, _) => Dominance::None,
    }
}
