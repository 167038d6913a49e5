//! Series that would lie on top of each other are drawn once, under all their names.

use oddsmith_chart::{Panel, Series};
use oddsmith_model::Estimate;

use crate::voice::some_names;

/// More series than this are not drawn at all, and comparing them would take long.
const MOST_SERIES: usize = 200;
const NAMED: usize = 6;

/// Returns the position that each remaining series had, and a remark if only one of several remains.
pub fn merge(
    panels: &mut [Panel<Vec<Series>>],
    legend_title: &str,
) -> (Vec<usize>, Option<String>) {
    let count = panels.first().map_or(0, |panel| panel.data.len());
    let coincide = |a: usize, b: usize| {
        count <= MOST_SERIES && panels.iter().all(|panel| are_alike(&panel.data[a], &panel.data[b]))
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for row in 0..count {
        match groups.iter_mut().find(|group| coincide(group[0], row)) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    for Panel { data, .. } in panels {
        let joined = |group: &Vec<usize>| {
            let names: Vec<&str> = group.iter().map(|row| &*data[*row].name).collect();
            Series { name: some_names(&names, NAMED), values: data[group[0]].values.clone() }
        };
        *data = groups.iter().map(joined).collect();
    }
    let remark = (groups.len() == 1 && count > 1).then(|| match legend_title {
        "" => "These are all the same, so they are drawn once.".into(),
        title => format!("“{title}” makes no difference here, so all its values are drawn once."),
    });
    (groups.iter().map(|group| group[0]).collect(), remark)
}

fn are_alike(a: &Series, b: &Series) -> bool {
    let best = |point: &Option<Estimate>| point.and_then(|it| it.best());
    let agree = |(a, b)| match (best(a), best(b)) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-10 * a.abs().max(b.abs()),
        (a, b) => a == b,
    };
    a.values.len() == b.values.len() && a.values.iter().zip(&b.values).all(agree)
}
