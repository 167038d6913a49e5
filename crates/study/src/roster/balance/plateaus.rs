//! The runs of prices that play alike, and how far each price is worth moving.

use oddsmith_model::Result;

use super::scorer::{Play, Prices, Scorer, misses, with_price};

/// A choice that scores less, at a price beyond which nothing changes, has been priced out of the game.
const PRICED_OUT: f64 = 0.1;

/// The lowest and the highest price, for each free row.
pub type Ranges = [(i64, i64)];

impl Scorer<'_> {
    /// How all the seats that may read one price play.
    fn plays_at(&mut self, prices: &[i64], free: usize, price: i64) -> Result<Vec<Play>> {
        let (market, prices) = (self.market, with_price(prices, free, price));
        let may_read =
            |seat: &&usize| !self.is_pairwise || market.seated[**seat].contains(&Some(free));
        let wanted: Vec<_> =
            market.seats.iter().filter(may_read).map(|it| (*it, &prices[..])).collect();
        self.plays(&wanted)
    }

    /// The last price towards `limit` that plays as the row's own does: by doubling, then bisection.
    pub fn plateau_end(&mut self, prices: &[i64], free: usize, limit: i64) -> Result<i64> {
        let (start, here) = (prices[free], self.plays_at(prices, free, prices[free])?);
        let (way, room) = ((limit - start).signum(), (limit - start).abs());
        let (mut alike, mut unlike) = (0, None);
        loop {
            let next = unlike.map_or((2 * alike + 1).min(room), |unlike: i64| (alike + unlike) / 2);
            if next == alike {
                return Ok(start + way * alike);
            }
            match self.plays_at(prices, free, start + way * next)? == here {
                true => alike = next,
                false => unlike = Some(next),
            }
        }
    }

    pub fn plateau(
        &mut self,
        prices: &[i64],
        free: usize,
        (low, high): (i64, i64),
    ) -> Result<(i64, i64)> {
        Ok((self.plateau_end(prices, free, low)?, self.plateau_end(prices, free, high)?))
    }

    /// The lowest price of each plateau, unless there are more than `most`.
    pub fn plateaus(
        &mut self,
        prices: &[i64],
        free: usize,
        (mut low, high): (i64, i64),
        most: usize,
    ) -> Result<Option<Vec<i64>>> {
        let mut starts = Vec::new();
        while low <= high && starts.len() <= most {
            starts.push(low);
            low = self.plateau_end(&with_price(prices, free, low), free, high)? + 1;
        }
        Ok((starts.len() <= most).then_some(starts))
    }

    /// Whether any of a few prices, near and far, moves a score by more than dice would.
    pub fn matters(&mut self, start: &Prices, free: usize) -> Result<bool> {
        let ((low, high), now) = (self.market.column.range, start[free]);
        let Some(scores) = self.score(start)? else { return Ok(true) };
        for price in [2 * now, now / 2, now + 1, now - 1, high, low] {
            let moved = self.score(&with_price(start, free, price.clamp(low, high)))?;
            let moves = moved.iter().flatten().zip(&scores).map(|(a, b)| (a - b).abs());
            if moves.fold(0.0, f64::max) > self.noise().max(1e-9) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The rows that cannot be fielded at today's prices. Such rows draw with one another.
    pub fn priced_out(&mut self, start: &Prices) -> Result<Vec<usize>> {
        let (market, mut beyond) = (self.market, Vec::new());
        for free in 0..start.len() {
            let far = 2 * market.column.range.1;
            if self.plays_at(start, free, start[free])? == self.plays_at(start, free, far)? {
                beyond.push(free);
            }
        }
        let (bar, scores) = (self.bar(beyond.len().saturating_sub(1)), self.score(start)?);
        let is_out = |free: &usize| self.own(scores.as_deref(), *free).is_some_and(|it| it < bar);
        Ok(beyond.into_iter().filter(is_out).map(|free| market.free[free]).collect())
    }

    /// The score under which a choice is out of the game, if so many of its opponents are too.
    fn bar(&self, draws: usize) -> f64 {
        let opponents = self.market.column.choices.len().saturating_sub(1).max(1);
        (PRICED_OUT + 0.5 * draws as f64 / opponents as f64).min(0.45)
    }

    fn own(&self, scores: Option<&[f64]>, free: usize) -> Option<f64> {
        let market = self.market;
        Some(scores?[market.column.choices.iter().position(|(_, row)| *row == market.free[free])?])
    }

    /// The column's range, without prices at which the choice cannot be fielded. If no choice
    /// could be, every game would be a draw, and the roster would look perfect.
    pub fn useful_range(
        &mut self,
        start: &Prices,
        free: usize,
        priced_out: &[usize],
    ) -> Result<(i64, i64)> {
        let (market, (low, high)) = (self.market, self.market.column.range);
        let dearest = with_price(start, free, high);
        if self.plays_at(start, free, high)? != self.plays_at(start, free, 2 * high)? {
            return Ok((low, high));
        }
        let bar = self.bar(priced_out.iter().filter(|row| **row != market.free[free]).count());
        let scores = self.score(&dearest)?;
        let score = self.own(scores.as_deref(), free);
        let first = self.plateau_end(&dearest, free, low)?;
        let is_priced_out = score.is_some_and(|score| score < bar) && first > low;
        Ok((low, if is_priced_out { first - 1 } else { high }))
    }

    /// Each price moves as far back towards today's as it can without changing the game.
    pub fn least_changed(&mut self, mut prices: Prices, start: &Prices) -> Result<Prices> {
        for (free, today) in start.iter().enumerate() {
            prices[free] = self.plateau_end(&prices, free, *today)?;
        }
        Ok(prices)
    }

    /// The furthest that any score is from 50%.
    pub fn worst_miss(&mut self, prices: &Prices) -> Result<f64> {
        Ok(self.score(prices)?.map_or(f64::INFINITY, |scores| misses(&scores)[0]))
    }
}
