//! Local search: moves prices to the next plateau, one, two or all at a time, while that helps.

use oddsmith_model::Result;

use super::plateaus::Ranges;
use super::scorer::{Prices, Scorer, is_nearer, misses, with_price};

const MOST_MOVES: usize = 200;
/// Two prices move at once only if that takes no more seats than this to judge.
const MOST_SEATS_FOR_PAIRS: usize = 2_000_000;
/// The same where each of them must be rolled anew.
const MOST_ROLLED_SEATS_FOR_PAIRS: usize = 5_000;

/// The furthest score alone gives few moves a reason, so the sum of squares leads the way to it.
pub fn polish(scorer: &mut Scorer<'_>, prices: Prices, ranges: &Ranges) -> Result<Prices> {
    let by_squares = climb(scorer, prices.clone(), ranges, |[worst, squares]| [squares, worst])?;
    let is_better = scorer.worst_miss(&by_squares)? <= scorer.worst_miss(&prices)?;
    let from_squares = climb(scorer, by_squares, ranges, |misses| misses)?;
    if is_better {
        return Ok(from_squares);
    }
    let directly = climb(scorer, prices, ranges, |misses| misses)?;
    let is_better = scorer.worst_miss(&from_squares)? <= scorer.worst_miss(&directly)?;
    Ok(if is_better { from_squares } else { directly })
}

fn climb(
    scorer: &mut Scorer<'_>,
    mut prices: Prices,
    ranges: &Ranges,
    order: fn([f64; 2]) -> [f64; 2],
) -> Result<Prices> {
    let loss = |scores: Option<Vec<f64>>| scores.map_or([f64::MAX; 2], |it| order(misses(&it)));
    let mut least = loss(scorer.score(&prices)?);
    for _ in 0..MOST_MOVES {
        let (next, here) = (neighbours(scorer, &prices, ranges)?, prices.clone());
        let steps =
            next.iter().enumerate().flat_map(|(free, ends)| ends.map(|price| (free, price)));
        let steps: Vec<_> = steps.filter(|(free, price)| here[*free] != *price).collect();
        let together = [0, 1].map(|way| next.iter().map(|ends| ends[way]).collect());
        let singles = steps.iter().map(|(free, price)| with_price(&here, *free, *price));
        let is_anchored = !scorer.market.is_unanchored();
        let singles = singles.chain(together.into_iter().filter(|_| is_anchored)).collect();
        let most =
            if scorer.is_pairwise { MOST_SEATS_FOR_PAIRS } else { MOST_ROLLED_SEATS_FOR_PAIRS };
        let has_room = steps.len().pow(2) / 2 * scorer.market.seats.len() <= most;
        let pairs = steps.iter().flat_map(|a| steps.iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|(a, b)| has_room && a.0 < b.0);
        let pairs =
            pairs.map(|(a, b)| with_price(&with_price(&here, a.0, a.1), b.0, b.1)).collect();
        for lists in [singles, pairs] as [Vec<Prices>; 2] {
            for (scores, list) in scorer.scores(&lists)?.into_iter().zip(lists) {
                let loss = loss(scores);
                if is_nearer(loss, least) {
                    (least, prices) = (loss, list);
                }
            }
            if prices != here {
                break;
            }
        }
        if prices == here {
            break;
        }
    }
    Ok(prices)
}

/// For each price, the nearest below and above that play otherwise, or at an end itself.
fn neighbours(scorer: &mut Scorer<'_>, prices: &Prices, ranges: &Ranges) -> Result<Vec<[i64; 2]>> {
    let of = |(free, &(lowest, highest)): (usize, &(i64, i64))| {
        let (low, high) = scorer.plateau(prices, free, (lowest, highest))?;
        let own = prices[free];
        Ok([if low > lowest { low - 1 } else { own }, if high < highest { high + 1 } else { own }])
    };
    ranges.iter().enumerate().map(of).collect()
}
