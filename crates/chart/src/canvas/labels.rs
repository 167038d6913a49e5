//! Wrapping a set of labels so that they can still be told apart.

use std::collections::HashMap;

use super::text::Style;

/// Each round parts a group of labels at least in two.
const MOST_ROUNDS: usize = 8;

impl Style {
    /// As [`Style::wrap`]. Labels that would be cut to the same text lose their common start instead.
    pub fn wrap_apart(
        self,
        labels: &[impl AsRef<str>],
        width: f64,
        most_lines: usize,
    ) -> Vec<Vec<String>> {
        let labels: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
        let wrap = |label: &str| self.wrap(label, width, most_lines);
        let mut wrapped: Vec<Vec<String>> = labels.iter().map(|label| wrap(label)).collect();
        for _ in 0..MOST_ROUNDS {
            let mut alike: HashMap<Vec<String>, Vec<usize>> = HashMap::new();
            wrapped
                .iter()
                .zip(0..)
                .for_each(|(it, at)| alike.entry(it.clone()).or_default().push(at));
            alike.retain(|_, group| group.iter().any(|at| labels[*at] != labels[group[0]]));
            if alike.is_empty() {
                break;
            }
            for group in alike.into_values() {
                let shared = |at: &usize| shared_start(labels[group[0]], labels[*at]);
                let cut = group.iter().map(shared).min().unwrap_or(0);
                let cut = word_start(labels[group[0]], cut);
                for at in group.into_iter().filter(|_| cut > 0) {
                    wrapped[at] = wrap(&format!("…{}", &labels[at][cut..]));
                }
            }
        }
        wrapped
    }
}

fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// Back to the start of the word, unless that is far.
fn word_start(text: &str, at: usize) -> usize {
    text[..at].rfind(' ').map(|space| space + 1).filter(|start| at - start < 6).unwrap_or(at)
}
