//! Moves all prices at once towards even scores: Gauss-Newton with damping.
//!
//! Scores are taken as log-odds and costs as logarithms, in which most games are nearly linear.
//! Slopes are secants wide enough to span the steps that whole figures make.

use oddsmith_model::Result;

use super::plateaus::Ranges;
use super::scorer::{Prices, Scorer, with_price};

const MOST_MOVES: usize = 24;
/// The secants' reach to each side. Slopes are taken again, with the next, when no move helps.
const REACHES: [f64; 4] = [0.25, 0.25, 0.1, 0.5];
/// A secant that finds no slope is widened up to this.
const WIDEST_REACH: f64 = 4.0;
const DAMPING: f64 = 1e-4;
const SWEEPS: usize = 2_000;

/// A row's prices as a line on which a length of 1 is a large move.
#[derive(Clone, Copy)]
struct Axis(i64, i64);

impl Axis {
    fn unit(self) -> f64 {
        (self.1 - self.0).max(8) as f64 / 8.0
    }

    fn place(self, price: i64) -> f64 {
        if self.0 > 0 { (price as f64).ln() } else { price as f64 / self.unit() }
    }

    fn moved(self, price: i64, by: f64) -> i64 {
        let place = self.place(price) + by;
        let price = if self.0 > 0 { place.exp() } else { place * self.unit() };
        (price.round() as i64).clamp(self.0, self.1)
    }
}

fn log_odds(scores: Vec<f64>) -> Vec<f64> {
    // A choice that never wins is still only so far off.
    scores.into_iter().map(|score| ((score + 0.001) / (1.001 - score)).ln()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn descend(scorer: &mut Scorer<'_>, mut prices: Prices, ranges: &Ranges) -> Result<Prices> {
    let axes: Vec<Axis> = ranges.iter().map(|(low, high)| Axis(*low, *high)).collect();
    let Some(mut errors) = scorer.score(&prices)?.map(log_odds) else { return Ok(prices) };
    for reach in REACHES {
        let slope = |free| slopes(scorer, &prices, (free, axes[free]), reach, &errors);
        let slopes: Vec<Vec<f64>> = (0..axes.len()).map(slope).collect::<Result<_>>()?;
        let first = prices.clone();
        'moves: for _ in 0..MOST_MOVES {
            let way = least_squares(&slopes, &errors, scorer.market.is_unanchored());
            let longest = way.iter().fold(1.0, |longest, by| by.abs().max(longest));
            for share in [1.0, 0.5, 0.25] {
                let moved =
                    |free: usize| axes[free].moved(prices[free], share * way[free] / longest);
                let moved: Prices = (0..axes.len()).map(moved).collect();
                let found = scorer.score(&moved)?.map(log_odds);
                if let Some(found) = found.filter(|found| dot(found, found) < dot(&errors, &errors))
                {
                    (prices, errors) = (moved, found);
                    continue 'moves;
                }
            }
            break;
        }
        if prices == first {
            break;
        }
    }
    Ok(prices)
}

/// How each score answers to one price.
fn slopes(
    scorer: &mut Scorer<'_>,
    prices: &Prices,
    (free, axis): (usize, Axis),
    mut reach: f64,
    here: &[f64],
) -> Result<Vec<f64>> {
    let price = prices[free];
    while reach <= WIDEST_REACH {
        let low = axis.moved(price, -reach).min(price - 1).max(axis.0);
        let high = axis.moved(price, reach).max(price + 1).min(axis.1);
        let found = scorer.scores(&[low, high].map(|end| with_price(prices, free, end)))?;
        let end = |(end, scores): (i64, Option<Vec<f64>>)| {
            scores.map_or((price, here.to_vec()), |scores| (end, log_odds(scores)))
        };
        let ends: Vec<_> = [low, high].into_iter().zip(found).map(end).collect();
        if ends[0].1 != ends[1].1 {
            let length = axis.place(ends[1].0) - axis.place(ends[0].0);
            return Ok(ends[1].1.iter().zip(&ends[0].1).map(|(b, a)| (b - a) / length).collect());
        }
        reach *= 2.0;
    }
    Ok(vec![0.0; here.len()])
}

/// The move that best cancels the errors, by Gauss-Seidel. If the level of all prices is to be
/// held, the sum of the moves is one more error.
fn least_squares(slopes: &[Vec<f64>], errors: &[f64], holds_level: bool) -> Vec<f64> {
    let size = slopes.iter().map(|slope| dot(slope, slope)).sum::<f64>() / slopes.len() as f64;
    let level = if holds_level { (size / slopes.len() as f64).sqrt() } else { 0.0 };
    let slopes: Vec<Vec<f64>> =
        slopes.iter().map(|slope| [&slope[..], &[level]].concat()).collect();
    let (mut left, mut way) = ([errors, &[0.0]].concat(), vec![0.0; slopes.len()]);
    let damping = DAMPING * size + f64::MIN_POSITIVE;
    for _ in 0..SWEEPS {
        for (slope, by) in slopes.iter().zip(&mut way) {
            let change = -(dot(slope, &left) + damping * *by) / (dot(slope, slope) + damping);
            *by += change;
            left.iter_mut().zip(slope).for_each(|(error, slope)| *error += change * slope);
        }
    }
    way
}
