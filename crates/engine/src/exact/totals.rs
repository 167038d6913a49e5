//! The ways of each total of many dice, by Miller's recurrence for the powers of a polynomial.
//!
//! If the die's ways are `a`, those of `n` dice satisfy `k a₀ qₖ = Σ ((n + 1) j − k) aⱼ qₖ₋ⱼ`. So each
//! total takes one product for each face, where a convolution takes that many for each die.

use dashu_int::UBig;
use num_integer::Integer;

use super::budget::{Budget, saturating_usize};
use super::stop::Stop;
use super::weights::words_in;

/// A column for each of a pool's results, and the rows' weights.
pub type Outcomes<W> = (Vec<Vec<i64>>, W);

/// A die's faces as places in an array.
pub struct Spacing {
    lowest: i64,
    stride: u64,
    /// The place of the highest.
    pub reach: usize,
}

impl Spacing {
    /// Of faces in rising order, unless they lie too far apart.
    pub fn of<W>(faces: &[(i64, W)]) -> Option<Self> {
        let lowest = faces[0].0;
        let stride =
            faces.iter().fold(0, |stride: u64, (face, _)| stride.gcd(&face.abs_diff(lowest)));
        let spacing = Self { lowest, stride: stride.max(1), reach: 0 };
        let reach = spacing.offset(faces[faces.len() - 1].0);
        (reach <= 64 * faces.len()).then_some(Self { reach, ..spacing })
    }

    pub fn offset(&self, face: i64) -> usize {
        saturating_usize(face.abs_diff(self.lowest) / self.stride)
    }

    /// The places that the totals of so many dice need.
    pub fn totals(&self, count: usize) -> usize {
        self.reach.saturating_mul(count).saturating_add(1)
    }

    fn total(&self, place: usize, count: usize) -> i64 {
        let above = (place as i64).wrapping_mul(self.stride as i64);
        self.lowest.wrapping_mul(count as i64).wrapping_add(above)
    }

    /// The possible totals, from a weight for each place.
    pub fn outcomes<W: Default + PartialEq>(
        &self,
        weights: Vec<W>,
        count: usize,
    ) -> Outcomes<Vec<W>> {
        let possible =
            weights.into_iter().enumerate().filter(|(_, weight)| *weight != W::default());
        let (totals, weights) =
            possible.map(|(place, weight)| (self.total(place, count), weight)).unzip();
        (vec![totals], weights)
    }
}

/// The first total from `most` up gets the ways of all that are higher too. They are out of `of`.
pub fn of_ways(
    faces: &[(i64, UBig)],
    spacing: &Spacing,
    count: usize,
    most: i64,
    of: &UBig,
    budget: &mut Budget,
) -> Result<Outcomes<Vec<UBig>>, Stop> {
    let above = (i128::from(most) - i128::from(spacing.total(0, count))).max(0) as u128;
    let last =
        saturating_usize(above.div_ceil(spacing.stride.into())).min(spacing.totals(count) - 1);
    budget.spend_on_table(last + 1, 1)?;
    let is_even = faces.len() == spacing.reach + 1 && faces.iter().all(|(_, ways)| ways.is_one());
    let (words, terms) = (words_in(of), if is_even { 3 } else { faces.len().min(last + 1) });
    let cost = 40 + words * (2 + words_in(&faces[0].1) / 2);
    if !budget.affords_long(last.saturating_mul(terms).saturating_mul(cost), last * words) {
        return Err(Stop::NoFraction);
    }
    let mut ways = vec![faces[0].1.pow(count)];
    // Over the window of earlier totals: the sum of `aⱼ qₖ₋ⱼ`, and that of `j` times each.
    let (mut plain, mut weighted) = (UBig::ZERO, UBig::ZERO);
    for place in 1..last {
        if is_even {
            if let Some(gone) = place.checked_sub(spacing.reach + 1) {
                plain -= &ways[gone];
                weighted -= &ways[gone] * spacing.reach;
            }
            plain += &ways[place - 1];
            weighted += &plain;
        } else {
            (plain, weighted) = (UBig::ZERO, UBig::ZERO);
            let faces = faces[1..].iter().map(|(face, ways)| (spacing.offset(*face), ways));
            for (offset, own) in faces.take_while(|(offset, _)| *offset <= place) {
                let product = own * &ways[place - offset];
                plain += &product;
                weighted += product * offset;
            }
        }
        ways.push((&weighted * (count + 1) - &plain * place) / (&faces[0].1 * place));
        budget.check_cancellation()?;
    }
    ways.truncate(last);
    ways.push(ways.iter().fold(of.clone(), |rest, ways| rest - ways));
    Ok(spacing.outcomes(ways, count))
}
