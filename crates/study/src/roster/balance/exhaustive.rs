//! Every price list at once, by branch and bound.
//!
//! If each pairing reads only its own two prices, and those fall into few plateaus, all pairings can
//! be rolled at all of them. Every list's scores are then sums of those.

use oddsmith_model::Result;

use super::plateaus::Ranges;
use super::scorer::{Market, Prices, Scorer, is_nearer, misses, with_price};

const MOST_PAIRINGS: usize = 25_000;
const MOST_PLATEAUS: usize = 160;
/// The parts of scores that the search may add up, which takes a few seconds.
const MOST_WORK: u64 = 400_000_000;

/// The least and the most that a seat's share can be. If the rule refuses it, the least is higher.
type Ends = (f64, f64);
const REFUSED: Ends = (f64::INFINITY, f64::NEG_INFINITY);

/// The best list, unless there are too many to go through. `best` is the best that is known.
pub fn search(scorer: &mut Scorer<'_>, best: &Prices, ranges: &Ranges) -> Result<Option<Prices>> {
    let Some(rungs) = rungs(scorer, best, ranges)? else { return Ok(None) };
    let market = scorer.market;
    let mut tables = vec![Vec::new(); market.seated.len()];
    for &seat in &market.seats {
        tables[seat] = table(scorer, seat, best, &rungs)?;
    }
    if !scorer.is_pairwise {
        return Ok(None);
    }
    let least = scorer.score(best)?.map_or([f64::MAX; 2], |scores| misses(&scores));
    let chosen = rungs.iter().map(Vec::len).collect();
    let best = best.clone();
    let mut tree = Tree { market, rungs: &rungs, tables, chosen, least, best, work: 0 };
    tree.descend(0);
    Ok((tree.work <= MOST_WORK).then_some(tree.best))
}

/// One price from each plateau of each row. Plateaus that move with the others' prices, as those
/// of a difference do, cannot stand for all their prices.
fn rungs(scorer: &mut Scorer<'_>, best: &Prices, ranges: &Ranges) -> Result<Option<Vec<Vec<i64>>>> {
    let market = scorer.market;
    let most = (MOST_PAIRINGS / market.seats.len()).isqrt() * 3 / 2;
    let most = if market.free.len() == 1 { MOST_PLATEAUS } else { most.min(MOST_PLATEAUS) };
    let shifted =
        best.iter().zip(ranges).map(|(it, (_, high))| if it < high { it + 1 } else { it - 1 });
    let (shifted, mut rungs): (Prices, _) = (shifted.collect(), Vec::new());
    for (free, &range) in ranges.iter().enumerate() {
        let starts =
            if scorer.is_pairwise { scorer.plateaus(best, free, range, most)? } else { None };
        let Some(mut starts) = starts else { return Ok(None) };
        for others in [&shifted, &market.start()] {
            if scorer.plateaus(others, free, range, most)?.as_ref() != Some(&starts) {
                starts = (range.0..=range.1).take(most + 1).collect();
            }
        }
        if starts.len() > most {
            return Ok(None);
        }
        rungs.push(starts);
    }
    let size = |seat: &usize| sizes(market, *seat, &rungs).iter().product::<usize>();
    Ok((market.seats.iter().map(size).sum::<usize>() <= MOST_PAIRINGS).then_some(rungs))
}

fn sizes(market: &Market<'_>, seat: usize, rungs: &[Vec<i64>]) -> [usize; 2] {
    market.seated[seat].map(|free| free.map_or(1, |free| rungs[free].len()))
}

/// A seat's share by the rungs of its two choices. A last row and column are for a rung not yet chosen.
fn table(
    scorer: &mut Scorer<'_>,
    seat: usize,
    best: &Prices,
    rungs: &[Vec<i64>],
) -> Result<Vec<Vec<Ends>>> {
    let ([rows, columns], seated) = (sizes(scorer.market, seat, rungs), scorer.market.seated[seat]);
    let list = |at: usize| {
        let chosen = seated.into_iter().zip([at / columns, at % columns]);
        let chosen = chosen.filter_map(|(free, rung)| Some((free?, rung)));
        chosen.fold(best.clone(), |list, (free, rung)| with_price(&list, free, rungs[free][rung]))
    };
    let lists: Vec<Prices> = (0..rows * columns).map(list).collect();
    let shares = scorer.shares(&lists.iter().map(|list| (seat, &list[..])).collect::<Vec<_>>())?;
    let joined = |a: Ends, b: Ends| (a.0.min(b.0), a.1.max(b.1));
    let row = |shares: &[Option<f64>]| {
        let ends = shares.iter().map(|share| share.map_or(REFUSED, |share| (share, share)));
        ends.clone().chain([ends.fold(REFUSED, joined)]).collect::<Vec<_>>()
    };
    let mut table: Vec<Vec<Ends>> = shares.chunks(columns).map(row).collect();
    let last = (0..=columns).map(|at| table.iter().map(|row| row[at]).fold(REFUSED, joined));
    table.push(last.collect());
    Ok(table)
}

struct Tree<'a> {
    market: &'a Market<'a>,
    rungs: &'a [Vec<i64>],
    tables: Vec<Vec<Vec<Ends>>>,
    /// Each row's rung, or one past its last.
    chosen: Vec<usize>,
    least: [f64; 2],
    best: Prices,
    work: u64,
}

impl Tree<'_> {
    fn descend(&mut self, free: usize) {
        let Some(bound) = self.nearest_scores().map(|scores| misses(&scores)) else { return };
        if !is_nearer(bound, self.least) || self.work > MOST_WORK {
            return;
        }
        let Some(rungs) = self.rungs.get(free) else {
            self.best = self.chosen.iter().zip(self.rungs).map(|(at, rungs)| rungs[*at]).collect();
            self.least = bound;
            return;
        };
        for rung in 0..rungs.len() {
            self.chosen[free] = rung;
            self.descend(free + 1);
        }
        self.chosen[free] = rungs.len();
    }

    /// As near to 50% as each score can yet come, unless the rule refuses what has been chosen.
    fn nearest_scores(&mut self) -> Option<Vec<f64>> {
        let mut scores = Vec::with_capacity(self.market.scores.len());
        for parts in self.market.scores.iter().filter(|parts| !parts.is_empty()) {
            let (mut low, mut high) = (0.0, 0.0);
            self.work += parts.len() as u64;
            for part in parts {
                let seated = self.market.seated[part.seat];
                let [row, column] = seated.map(|free| free.map_or(0, |free| self.chosen[free]));
                let (least, most) =
                    Some(self.tables[part.seat][row][column]).filter(|it| it.0 <= it.1)?;
                low += part.of(least).min(part.of(most));
                high += part.of(least).max(part.of(most));
            }
            scores.push(0.5_f64.clamp(low, high));
        }
        Some(scores)
    }
}
