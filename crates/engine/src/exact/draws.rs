//! The small distributions that pools and decks are taken apart into.
//!
//! None is reduced to lowest terms: what the ways of one step are out of then divides the ways
//! that the step before has left, and the numbers stay as short as those of the whole pool.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::budget::Budget;
use super::die::Die;
use super::stop::Stop;
use super::totals::Outcomes;
use super::weights::{Extended, Weights};

/// What working out one float of such a distribution costs.
const TERM: usize = 12;

/// Whether so many ways of so many bits are worth working out.
fn affords(terms: usize, bits: usize, budget: &mut Budget) -> bool {
    let words = bits.div_ceil(64);
    bits <= 128 || budget.affords_long(terms * (80 + 12 * words), terms * words)
}

fn shares_of_ways(ways: &[UBig]) -> Weights {
    Weights::of_ways(ways, ways.iter().sum())
}

fn shares(weights: Vec<Extended>, is_extended: bool) -> Weights {
    let total = Extended::sum(&weights);
    match is_extended {
        true => Weights::Extended(weights.into_iter().map(|weight| weight / total).collect()),
        false => Weights::Chances(weights.into_iter().map(|weight| weight.over(total)).collect()),
    }
}

/// The first terms of `(hit + miss)^dice`, by the number of hits.
fn binomial_ways(dice: usize, hit: &UBig, miss: &UBig, terms: usize) -> Vec<UBig> {
    let mut ways = vec![miss.pow(dice)];
    for hits in 1..terms {
        ways.push(&ways[hits - 1] * (hit * (dice + 1 - hits)) / (miss * hits));
    }
    ways
}

fn binomial_chances(dice: usize, hit: Extended, miss: Extended) -> Vec<Extended> {
    let (mut chances, odds) = (vec![miss.power(dice)], hit / miss);
    for hits in 1..=dice {
        chances.push(chances[hits - 1] * odds * ((dice + 1 - hits) as f64 / hits as f64).into());
    }
    chances
}

fn certainly(values: &[i64]) -> Outcomes<Weights> {
    (values.iter().map(|value| vec![*value]).collect(), Weights::uniform(1))
}

/// How many of the dice show one of `faces`, given that none shows one of `earlier`.
pub fn showing(
    die: &Die,
    dice: usize,
    faces: &[i64],
    earlier: &[i64],
    budget: &mut Budget,
) -> Result<Outcomes<Weights>, Stop> {
    budget.spend(die.faces.len() * (2 + earlier.len() / 8) + TERM * dice)?;
    let left = (0..die.faces.len()).filter(|side| !earlier.contains(&die.faces[*side]));
    let (hits, misses): (Vec<usize>, Vec<usize>) =
        left.partition(|side| faces.contains(&die.faces[*side]));
    if hits.is_empty() || misses.is_empty() {
        return Ok(certainly(&[if hits.is_empty() { 0 } else { dice as i64 }]));
    }
    let counts = vec![(0..=dice as i64).collect()];
    if let Some(ways) = &die.ways {
        let [hit, miss] =
            [&hits, &misses].map(|sides| sides.iter().map(|side| &ways[*side]).sum::<UBig>());
        if affords(dice + 1, power_bits(&(&hit + &miss), dice), budget) {
            return Ok((counts, shares_of_ways(&binomial_ways(dice, &hit, &miss, dice + 1))));
        }
    }
    let [hit, miss] = [hits, misses].map(|sides| {
        Extended::sum(&sides.iter().map(|side| die.chances[*side]).collect::<Vec<_>>())
    });
    Ok((counts, shares(binomial_chances(dice, hit, miss), die.is_extended)))
}

/// About the bits of a power, and no fewer.
fn power_bits(base: &UBig, exponent: usize) -> usize {
    match u128::try_from(base).ok().and_then(|base| base.checked_pow(exponent as u32)) {
        Some(_) => 128,
        None => base.bit_len() * exponent,
    }
}

/// The best of the dice, and how many more show its face, as far as `wanted` ranks can tell. The
/// one before showed `face`, as `ties` of these do too. The others show worse faces.
pub fn next_rank(
    die: &Die,
    [dice, wanted]: [usize; 2],
    [face, ties]: [i64; 2],
    highest: bool,
    budget: &mut Budget,
) -> Result<Outcomes<Weights>, Stop> {
    let is_worse =
        |side: &usize| if highest { die.faces[*side] < face } else { die.faces[*side] > face };
    let mut sides: Vec<usize> = (0..die.faces.len()).filter(is_worse).collect();
    if ties > 0 || dice == 0 || sides.is_empty() {
        return Ok(certainly(&[face, (ties - 1).max(0)]));
    }
    if !highest {
        sides.reverse();
    }
    // From the worst face up. All the dice show that one, if it is the best of them.
    let enough = wanted.clamp(1, dice);
    budget.spend_on_table(sides.len() * dice, TERM)?;
    let mut columns = vec![vec![die.faces[sides[0]]], vec![enough as i64 - 1]];
    for side in &sides[1..] {
        columns[0].extend(std::iter::repeat_n(die.faces[*side], enough));
        columns[1].extend(0..enough as i64);
    }
    if let Some(own) = &die.ways
        && affords(
            columns[0].len(),
            power_bits(&sides.iter().map(|side| &own[*side]).sum(), dice),
            budget,
        )
    {
        let (mut worse, mut ways) = (own[sides[0]].clone(), vec![own[sides[0]].pow(dice)]);
        for side in &sides[1..] {
            let few = binomial_ways(dice, &own[*side], &worse, enough);
            worse += &own[*side];
            let many = few.iter().fold(worse.pow(dice), |rest, ways| rest - ways);
            ways.extend(few.into_iter().skip(1).chain([many]));
        }
        return Ok((columns, shares_of_ways(&ways)));
    }
    let mut worse = die.chances[sides[0]];
    let mut chances = vec![worse.power(dice)];
    for side in &sides[1..] {
        let all = binomial_chances(dice, die.chances[*side], worse);
        worse += die.chances[*side];
        chances.extend(all[1..enough].iter().copied().chain([Extended::sum(&all[enough..])]));
    }
    Ok((columns, shares(chances, die.is_extended)))
}

/// How many of `count` items are of a kind of which there are `size`, beside `others`.
pub fn taken(
    count: usize,
    size: usize,
    others: usize,
    is_extended: bool,
    budget: &mut Budget,
) -> Result<Outcomes<Weights>, Stop> {
    let count = count.min(size + others);
    let (least, most) = (count.saturating_sub(others), count.min(size));
    budget.spend(TERM * (count + 1))?;
    let columns = vec![(least as i64..=most as i64).collect()];
    let ratio = |taken: usize| {
        let [top, bottom] =
            [[size - taken, count - taken], [taken + 1, others + taken + 1 - count]];
        [top, bottom].map(|[a, b]| a as u64 * b as u64)
    };
    let fewer = count.min(size + others - count);
    let bits = (size + others).min(fewer * (size + others).max(1).ilog2() as usize + fewer);
    if affords(2 * count + 1, bits, budget) {
        let mut ways = vec![choose(size, least) * choose(others, count - least)];
        for [top, bottom] in (least..most).map(ratio) {
            ways.push(&ways[ways.len() - 1] * top / bottom);
        }
        return Ok((columns, shares_of_ways(&ways)));
    }
    let mut chances = vec![Extended::ONE];
    for [top, bottom] in (least..most).map(ratio) {
        chances.push(chances[chances.len() - 1] * (top as f64 / bottom as f64).into());
    }
    Ok((columns, shares(chances, is_extended)))
}

fn choose(items: usize, taken: usize) -> UBig {
    (0..taken.min(items - taken))
        .fold(UBig::ONE, |ways, so_far| ways * (items - so_far) / (so_far + 1))
}

/// The kind, from 1, of one item from a bag with so many of each.
pub fn one_of(sizes: impl Iterator<Item = usize>) -> Outcomes<Weights> {
    let kinds = (1..).zip(sizes).filter(|(_, size)| *size > 0);
    let (kinds, ways): (Vec<i64>, Vec<u128>) =
        kinds.map(|(kind, size)| (kind, size as u128)).unzip();
    match ways.iter().sum() {
        0 => certainly(&[0]),
        of => (vec![kinds], Weights::Ways { ways, of }),
    }
}
