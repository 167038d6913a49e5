//! All the ways to take items from a list at random, with their weights.

use oddsmith_model::Value;

/// A list as runs of equal items.
pub struct Cup<'a>(Vec<&'a [Value]>);

/// The run of each item that is taken, and a weight.
pub type Way = (Vec<u32>, f64);

#[derive(Clone, Copy)]
pub struct Taking {
    pub count: usize,
    pub puts_back: bool,
    /// The most items that all the ways may hold together.
    pub room: usize,
}

impl<'a> Cup<'a> {
    pub fn new(items: &'a [Value]) -> Self {
        Self(items.chunk_by(|a, b| a == b).collect())
    }

    fn size(&self) -> usize {
        self.0.iter().map(|run| run.len()).sum()
    }

    pub fn taken(&self, way: &[u32]) -> Value {
        Value::List(way.iter().map(|run| self.0[*run as usize][0].clone()).collect())
    }

    pub fn left(&self, way: &[u32]) -> Value {
        let left = self.0.iter().zip(0..).flat_map(|(run, index)| &run[copies(way, index)..]);
        Value::List(left.cloned().collect())
    }

    /// Nothing, if there are too many.
    pub fn in_order(&self, Taking { count, puts_back, room }: Taking) -> Option<Vec<Way>> {
        let (mut ways, size) = (vec![(Vec::new(), 1.0)], self.size() as f64);
        for _ in 0..count {
            let mut longer = Vec::new();
            for (way, weight) in &ways {
                for (run, index) in self.0.iter().zip(0..) {
                    let left = run.len() - if puts_back { 0 } else { copies(way, index) };
                    if left > 0 {
                        longer.push(([&way[..], &[index]].concat(), weight * left as f64 / size));
                    }
                }
                (longer.len() * count <= room).then_some(())?;
            }
            ways = longer;
        }
        Some(ways)
    }

    /// The multinomial or the multivariate hypergeometric distribution, run by run.
    pub fn in_no_order(&self, Taking { count, puts_back, room }: Taking) -> Option<Vec<Way>> {
        let (mut open, mut done) = (vec![(Vec::new(), 1.0)], Vec::new());
        let (size, mut later) = (self.size() as f64, self.size());
        for (run, index) in self.0.iter().zip(0..) {
            later -= run.len();
            for (way, weight) in std::mem::take(&mut open) {
                let wanted = count - way.len();
                let (least, most) = match puts_back {
                    true => (if later == 0 { wanted } else { 0 }, wanted),
                    false => (wanted.saturating_sub(later), wanted.min(run.len())),
                };
                for here in least..=most {
                    let factor = match puts_back {
                        true => (0..here)
                            .fold(binomial(wanted, here), |it, _| it * run.len() as f64 / size),
                        false => binomial(run.len(), here),
                    };
                    let way = way.iter().copied().chain(std::iter::repeat_n(index, here)).collect();
                    if here == wanted { &mut done } else { &mut open }.push((way, weight * factor));
                    ((open.len() + done.len()) * count <= room).then_some(())?;
                }
            }
        }
        // An empty cup gives its one way no turn above.
        done.append(&mut open);
        Some(done)
    }
}

fn copies(way: &[u32], run: u32) -> usize {
    way.iter().filter(|taken| **taken == run).count()
}

fn binomial(of: usize, chosen: usize) -> f64 {
    (0..chosen.min(of - chosen))
        .fold(1.0, |ways, taken| ways * (of - taken) as f64 / (taken + 1) as f64)
}
