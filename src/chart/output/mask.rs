//! How much of each dot a shape covers. plotters leaves polygons and thick lines jagged.

use std::ops::RangeInclusive;

use crate::chart::canvas::geometry::Xy;

/// Scan lines through each row of dots when filling a polygon.
const SCANS: usize = 4;

/// The coverage of one shape at a time.
pub struct Mask {
    width: i32,
    height: i32,
    coverage: Vec<u8>,
    /// The dots with any coverage, so that a small shape costs little in a large picture.
    touched: Vec<(i32, i32)>,
}

impl Mask {
    pub fn new(width: i32, height: i32) -> Self {
        let coverage = vec![0; width as usize * height as usize];
        Self { width, height, coverage, touched: Vec::new() }
    }

    /// Raises a dot's coverage to `share`, so that a shape is no darker where it crosses itself.
    pub fn cover(&mut self, x: i32, y: i32, share: f64) {
        let level = (share * 255.0) as u8;
        if level == 0 || x < 0 || y < 0 || x >= self.width || y >= self.height {
            return;
        }
        let dot = &mut self.coverage[(y * self.width + x) as usize];
        if *dot == 0 {
            self.touched.push((x, y));
        }
        *dot = level.max(*dot);
    }

    /// Each covered dot with its coverage, leaving the mask empty.
    pub fn drain(&mut self) -> impl Iterator<Item = ((i32, i32), f64)> {
        self.touched.drain(..).map(|(x, y)| {
            let level = std::mem::take(&mut self.coverage[(y * self.width + x) as usize]);
            ((x, y), f64::from(level) / 255.0)
        })
    }

    /// Covers all within `radius` of a straight line.
    pub fn stroke(&mut self, from: Xy, to: Xy, radius: f64) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let squared_length = (dx * dx + dy * dy).max(f64::EPSILON);
        let reach = radius + 0.5;
        for y in dots_near(from.1, to.1, reach) {
            let down = f64::from(y) + 0.5 - from.1;
            // Only the stretch of the line near this row can touch it.
            let [start, end] = if dy == 0.0 {
                [from.0, to.0]
            } else {
                [down - reach, down + reach].map(|down| from.0 + dx * (down / dy).clamp(0.0, 1.0))
            };
            for x in dots_near(start, end, reach) {
                let across = f64::from(x) + 0.5 - from.0;
                let nearest = ((across * dx + down * dy) / squared_length).clamp(0.0, 1.0);
                self.cover(x, y, reach - length(across - nearest * dx, down - nearest * dy));
            }
        }
    }

    pub fn ring(&mut self, centre: Xy, radius: f64, half_width: f64) {
        let reach = half_width + 0.5;
        for y in dots_near(centre.1, centre.1, radius + reach) {
            for x in dots_near(centre.0, centre.0, radius + reach) {
                let distance = length(f64::from(x) + 0.5 - centre.0, f64::from(y) + 0.5 - centre.1);
                self.cover(x, y, reach - (distance - radius).abs());
            }
        }
    }

    /// Fills a polygon by the even-odd rule.
    pub fn polygon(&mut self, corners: &[Xy]) {
        let crossings = scan_crossings(corners);
        let (left, right) = corners.iter().fold((f64::MAX, 0.0_f64), |(left, right), corner| {
            (left.min(corner.0), right.max(corner.0))
        });
        let left = left as usize;
        let mut row = vec![0.0; (right as usize + 1).saturating_sub(left)];
        for in_row in crossings.chunk_by(|a, b| a.0 / SCANS == b.0 / SCANS) {
            for span in in_row.chunks_exact(2) {
                let (start, end) = (span[0].1 - left as f64, span[1].1 - left as f64);
                for (x, dot) in
                    row.iter_mut().enumerate().take(end as usize + 1).skip(start as usize)
                {
                    *dot += (end.min(x as f64 + 1.0) - start.max(x as f64)) / SCANS as f64;
                }
            }
            let y = (in_row[0].0 / SCANS) as i32;
            for (x, dot) in row.iter_mut().enumerate() {
                self.cover((left + x) as i32, y, std::mem::take(dot));
            }
        }
    }
}

/// The scan line and the x of every crossing of a polygon's edge, in order.
fn scan_crossings(corners: &[Xy]) -> Vec<(usize, f64)> {
    let first_scan_after = |y: f64| (y * SCANS as f64 - 0.5).ceil() as usize;
    let mut crossings = Vec::new();
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        for scan in first_scan_after(a.1.min(b.1))..first_scan_after(a.1.max(b.1)) {
            let y = (scan as f64 + 0.5) / SCANS as f64;
            crossings.push((scan, a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1)));
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    crossings
}

fn dots_near(a: f64, b: f64, reach: f64) -> RangeInclusive<i32> {
    (a.min(b) - reach) as i32..=(a.max(b) + reach) as i32
}

/// Several times quicker than `hypot`, whose care over overflow is not needed.
fn length(dx: f64, dy: f64) -> f64 {
    (dx * dx + dy * dy).sqrt()
}
