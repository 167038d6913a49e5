//! Many dice of one kind: convolution for totals, and for kept or sorted dice dynamic programming
//! over the faces, from the best down, on how many dice show each.

use std::hash::Hash;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::budget::{Budget, saturating_usize};
use super::die::Die;
use super::stop::Stop;
use super::totals::{self, Outcomes, Spacing};
use super::weights::{Extended, LEAST_CHANCE, Weights, words_in};
use crate::plan::{Pool, PoolResult, Ranking};

/// Multiplications in a row cost less than the budget's unit, and a hash map's entries more.
const PRODUCTS_PER_UNIT: u64 = 4;
const UNITS_PER_ENTRY: u64 = 12;

trait Weight: Clone + Default + PartialEq {
    const ONE: Self;
    fn add_product(&mut self, a: &Self, b: &Self);
    /// For each number of `dice` that shows a face, its weight, if all others show a worse one.
    /// The weight of those others follows with their faces, or else from `unseen`.
    fn showing(dice: usize, face: &Self, worse: &Self) -> Vec<Self>;
    fn unseen(dice: usize, worse: &Self) -> Self;
    fn keep_possible(&mut self) {}
    /// Pays for what so many products with numbers like this cost beyond those of floats.
    fn pay(&self, _products: u64, _budget: &mut Budget) -> Result<(), Stop> {
        Ok(())
    }
}

/// Whole numbers of ways. The caller has made sure that all of them together fit.
impl Weight for u128 {
    const ONE: Self = 1;

    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn showing(dice: usize, face: &Self, _: &Self) -> Vec<Self> {
        let mut ways = vec![0; dice + 1];
        ways[0] = 1;
        for die in 1..=dice {
            (1..=die).rev().for_each(|shown| ways[shown] += ways[shown - 1] * face);
        }
        ways
    }

    fn unseen(dice: usize, worse: &Self) -> Self {
        worse.pow(dice as u32)
    }
}

impl Weight for UBig {
    const ONE: Self = Self::ONE;

    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn showing(dice: usize, face: &Self, _: &Self) -> Vec<Self> {
        let mut ways = vec![Self::ONE];
        (0..dice).for_each(|shown| ways.push(&ways[shown] * face * (dice - shown) / (shown + 1)));
        ways
    }

    fn unseen(dice: usize, worse: &Self) -> Self {
        worse.pow(dice)
    }

    fn pay(&self, products: u64, budget: &mut Budget) -> Result<(), Stop> {
        let (words, products) = (words_in(self), saturating_usize(products));
        let cost = products.saturating_mul(40 + 2 * words + words * words / 8);
        budget.affords_long(cost, products * words).then_some(()).ok_or(Stop::NoFraction)
    }
}

/// Chances, given that no die shows a better face.
impl Weight for f64 {
    const ONE: Self = 1.0;

    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn showing(dice: usize, face: &Self, worse: &Self) -> Vec<Self> {
        // Outwards from the likeliest number, so that nothing overflows.
        let likeliest = (((dice + 1) as f64 * face / (face + worse)) as usize).min(dice);
        let mut chances = vec![0.0; dice + 1];
        chances[likeliest] = 1.0;
        for shown in likeliest..dice {
            chances[shown + 1] =
                chances[shown] * (dice - shown) as f64 / (shown + 1) as f64 * face / worse;
        }
        for shown in (0..likeliest).rev() {
            chances[shown] =
                chances[shown + 1] * (shown + 1) as f64 / (dice - shown) as f64 * worse / face;
        }
        let total: f64 = chances.iter().sum();
        chances.into_iter().map(|chance| chance / total).collect()
    }

    fn unseen(_: usize, _: &Self) -> Self {
        1.0
    }

    fn keep_possible(&mut self) {
        *self = if *self > 0.0 { self.max(LEAST_CHANCE) } else { *self };
    }
}

/// Chances, counted as ways are, since nothing overflows.
impl Weight for Extended {
    const ONE: Self = Self::ONE;

    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += *a * *b;
    }

    fn showing(dice: usize, face: &Self, _: &Self) -> Vec<Self> {
        let mut chances = vec![Self::ONE; dice + 1];
        for shown in 0..dice {
            let choices = (dice - shown) as f64 / (shown + 1) as f64;
            chances[shown + 1] = chances[shown] * *face * choices.into();
        }
        chances
    }

    fn unseen(dice: usize, worse: &Self) -> Self {
        worse.power(dice)
    }
}

/// Totals from `most` up need not be told apart.
pub fn solve(
    die: &Die,
    count: usize,
    kept: usize,
    most: i64,
    pool: &Pool,
    budget: &mut Budget,
) -> Result<Outcomes<Weights>, Stop> {
    let faces = die.faces.iter().copied();
    if let Some(ways) = &die.ways {
        let sides: UBig = ways.iter().sum();
        let short = |ways: &UBig| u128::try_from(ways).ok();
        if let Some(of) = short(&sides).and_then(|sides| sides.checked_pow(count as u32)) {
            let faces = faces.zip(ways.iter().filter_map(short)).collect();
            let (columns, ways) = rows(faces, count, kept, pool, &of, budget)?;
            return Ok((columns, Weights::Ways { ways, of }));
        }
        let words = words_in(&sides) * count;
        if budget.affords_long(words * words / 64, words) {
            let (of, faces) =
                (sides.pow(count), faces.clone().zip(ways.iter().cloned()).collect::<Vec<_>>());
            let spacing = Spacing::of(&faces)
                .filter(|_| matches!(pool.result, PoolResult::Total(_)) && kept == count);
            let solved = match spacing {
                Some(spacing) => totals::of_ways(&faces, &spacing, count, most, &of, budget),
                None => rows(faces, count, kept, pool, &of, budget),
            };
            match solved {
                Err(Stop::NoFraction) => {}
                solved => {
                    return solved.map(|(columns, ways)| (columns, Weights::of_ways(&ways, of)));
                }
            }
        }
    }
    if die.is_extended {
        let faces = faces.zip(die.chances.iter().copied()).collect();
        let (columns, chances) = rows(faces, count, kept, pool, &Extended::ONE, budget)?;
        return Ok((columns, Weights::Extended(chances)));
    }
    let faces =
        faces.zip(die.chances.iter().map(|chance| chance.to_f64().max(LEAST_CHANCE))).collect();
    let (columns, chances) = rows(faces, count, kept, pool, &1.0, budget)?;
    Ok((columns, Weights::Chances(chances)))
}

/// `whole` is the weight of all rolls together.
fn rows<W: Weight>(
    mut faces: Vec<(i64, W)>,
    count: usize,
    kept: usize,
    pool: &Pool,
    whole: &W,
    budget: &mut Budget,
) -> Result<Outcomes<Vec<W>>, Stop> {
    if let (PoolResult::Total(_), true) = (&pool.result, kept == count)
        && let Some(spacing) = Spacing::of(&faces)
    {
        return convolved(&faces, &spacing, count, budget);
    }
    if pool.highest {
        faces.reverse();
    }
    let PoolResult::Sorted(Ranking { ranks, .. }) = &pool.result else {
        let add = |total: &i64, face: i64, from: usize, to: usize| {
            total.wrapping_add(face.wrapping_mul((to - from) as i64))
        };
        let (totals, weights) =
            walk_faces(&faces, [count, kept], 0, add, (1, whole), budget)?.into_iter().unzip();
        return Ok((vec![totals], weights));
    };
    // Each wanted rank's position in the walk. Ranks past the kept dice have none, and stay 0.
    let position =
        |rank: usize| (rank < kept).then(|| if pool.highest { rank } else { kept - 1 - rank });
    let positions: Vec<Option<usize>> = ranks.iter().map(|(rank, _)| position(*rank)).collect();
    let wanted = positions.iter().flatten().max().map_or(0, |last| last + 1);
    let note = |seen: &Vec<i64>, face: i64, from: usize, to: usize| {
        let shows_face = |position: &Option<usize>| {
            position.is_some_and(|position| (from..to).contains(&position))
        };
        seen.iter()
            .zip(&positions)
            .map(|(seen, position)| if shows_face(position) { face } else { *seen })
            .collect()
    };
    let outcomes = walk_faces(
        &faces,
        [count, wanted],
        vec![0; ranks.len()],
        note,
        (ranks.len() + 4, whole),
        budget,
    )?;
    let columns = (0..ranks.len())
        .map(|column| outcomes.iter().map(|(seen, _)| seen[column]).collect())
        .collect();
    Ok((columns, outcomes.into_iter().map(|(_, weight)| weight).collect()))
}

/// The totals of all dice.
fn convolved<W: Weight>(
    faces: &[(i64, W)],
    spacing: &Spacing,
    count: usize,
    budget: &mut Budget,
) -> Result<Outcomes<Vec<W>>, Stop> {
    let len = spacing.totals(count);
    budget.spend_on_table(len, 1)?;
    let products = (len as u64 / 2).saturating_mul(count as u64 * faces.len() as u64);
    budget.spend(products / PRODUCTS_PER_UNIT)?;
    let mut weights = vec![W::ONE];
    for _ in 0..count {
        let mut next = vec![W::default(); weights.len() + spacing.reach];
        for (face, face_weight) in faces {
            let sums = next[spacing.offset(*face)..].iter_mut();
            sums.zip(&weights).for_each(|(sum, weight)| sum.add_product(weight, face_weight));
        }
        next.iter_mut().for_each(W::keep_possible);
        weights = next;
    }
    Ok(spacing.outcomes(weights, count))
}

/// The distribution of `note` folded over the best `wanted` dice, face by face with its positions.
fn walk_faces<W: Weight, Seen: Clone + Eq + Hash>(
    faces: &[(i64, W)],
    [count, wanted]: [usize; 2],
    nothing: Seen,
    note: impl Fn(&Seen, i64, usize, usize) -> Seen,
    (size, whole): (usize, &W),
    budget: &mut Budget,
) -> Result<Vec<(Seen, W)>, Stop> {
    let mut worse = vec![W::default(); faces.len() + 1];
    for (index, (_, weight)) in faces.iter().enumerate().rev() {
        worse[index] = worse[index + 1].clone();
        worse[index].add_product(weight, &W::ONE);
    }
    if wanted == 0 {
        return Ok(vec![(nothing, W::unseen(count, &worse[0]))]);
    }
    // Indexed by how many dice have been assigned a face. The last holds the finished outcomes.
    let mut states: Vec<FxHashMap<Seen, W>> = vec![FxHashMap::default(); wanted + 1];
    states[0].insert(nothing, W::ONE);
    for (index, (face, weight)) in faces.iter().enumerate() {
        let (worse, is_last) = (&worse[index + 1], index + 1 == faces.len());
        for seen_count in (0..wanted).rev() {
            let (dice, current) = (count - seen_count, std::mem::take(&mut states[seen_count]));
            if current.is_empty() {
                continue;
            }
            let missing = wanted - seen_count;
            let entries = current.len() as u64 * if is_last { 1 } else { missing as u64 + 1 };
            budget.spend(dice as u64 + entries * size as u64 * UNITS_PER_ENTRY)?;
            whole.pay(4 * dice as u64 + entries, budget)?;
            let mut showing = W::showing(dice, weight, worse);
            let mut enough = W::default();
            showing.drain(missing..).zip(missing..).for_each(|(weight, shown)| {
                enough.add_product(&weight, &W::unseen(dice - shown, worse))
            });
            showing.push(enough);
            for (shown, share) in showing.iter().enumerate().skip(if is_last { missing } else { 0 })
            {
                for (seen, so_far) in &current {
                    let seen = note(seen, *face, seen_count, seen_count + shown);
                    states[seen_count + shown].entry(seen).or_default().add_product(so_far, share);
                }
            }
            budget.check_table(states.iter().map(FxHashMap::len).sum(), 2 * size)?;
        }
    }
    Ok(states.swap_remove(wanted).into_iter().collect())
}
