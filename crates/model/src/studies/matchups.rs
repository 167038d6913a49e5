//! Every choice of a roster against every other: the question and the answer.

use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::estimate::Estimate;
use crate::literal::Literal;
use crate::table::{Column, Table};

/// How the choices of two sides fare against each other.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(feature = "schemars", schemars(extend("required" = ["measure"])))]
pub struct MatchupsRequest {
    /// The name of its tables and chart.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
    /// The first side's share, from 0 to 1, by name or formula.
    pub measure: Option<String>,
    /// The two parameters that are the sides. By default the two that have several values, in order.
    pub sides: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MatchupsAnswer {
    /// It has the one measure.
    pub design: Design,
    /// Their positions among the dimensions.
    pub sides: [usize; 2],
    /// Both sides have the same choices, which are then ranked once.
    pub is_symmetric: bool,
    /// The cells that the rule allows.
    pub seatings: Vec<Seating>,
    /// The score of each choice of the first side against each of the second, by their positions.
    pub pairings: Vec<Vec<Option<Estimate>>>,
    /// The first side's choices, best first, and then the second's.
    pub ranking: Vec<Standing>,
    /// The first side's mean share over all cells.
    pub first_side: Estimate,
    pub is_first_side_uneven: bool,
    /// The strongest first. If none is clear, it may hold one that is too close to call.
    pub circles: Vec<Circle>,
}

/// One cell: a choice for each side.
#[derive(Debug, Serialize, Deserialize)]
pub struct Seating {
    pub cell: usize,
    pub positions: [usize; 2],
    pub estimate: Estimate,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Standing {
    /// 0 or 1.
    pub side: usize,
    pub position: usize,
    pub name: String,
    pub score: Estimate,
    /// How many opponents it beats beyond the noise, and against how many that is too close to call.
    pub beats: usize,
    pub too_close: usize,
    /// The best first.
    pub dominated_by: Vec<String>,
    /// Those that are better against something, and too close to call against something else.
    pub perhaps_dominated_by: Vec<String>,
    pub fielded: Option<Fielded>,
}

/// How often a choice is made when both players pick perfectly.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Fielded {
    pub share: f64,
    /// The least and the most, given the noise and any other mixes that are as good.
    pub range: (f64, f64),
}

/// Choices of which each beats the next, and the last the first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Circle {
    pub names: Vec<String>,
    pub is_clear: bool,
}

/// The name of a matchups study's second table.
pub fn matrix_name(study: &str) -> String {
    format!("{study}-matrix")
}

impl MatchupsAnswer {
    pub fn side_name(&self, side: usize) -> &str {
        if self.is_symmetric { "both" } else { &self.design.grid.dimensions[self.sides[side]].name }
    }

    /// A side's choices, best first.
    pub fn of_side(&self, side: usize) -> impl Iterator<Item = &Standing> + Clone {
        self.ranking.iter().filter(move |it| it.side == side || self.is_symmetric)
    }

    pub fn ranking_table(&self) -> Table {
        let all = || self.ranking.iter();
        let ([score, low, high, _], _) = Column::of_estimates("score", all().map(|it| it.score));
        let names = |names: &[String]| (!names.is_empty()).then(|| names.join(", ").into());
        let ranges = || all().map(|it| Some(it.fielded?.range));
        Table::new(vec![
            ("side", Column::texts(all().map(|it| self.side_name(it.side)))),
            ("name", Column::texts(all().map(|it| &*it.name))),
            score,
            low,
            high,
            ("beats", Column::wholes(all().map(|it| Some(it.beats as u64)))),
            ("dominated_by", Column::Text(all().map(|it| names(&it.dominated_by)).collect())),
            ("share", Column::floats(all().map(|it| Some(it.fielded?.share)))),
            ("share_low", Column::floats(ranges().map(|range| Some(range?.0)))),
            ("share_high", Column::floats(ranges().map(|range| Some(range?.1)))),
            ("too_close", Column::wholes(all().map(|it| Some(it.too_close as u64)))),
        ])
    }

    pub fn matrix_table(&self) -> Table {
        let all = || self.seatings.iter();
        let (estimates, bounds) = Column::of_estimates("estimate", all().map(|it| it.estimate));
        let pairing = |it: &Seating| self.pairings[it.positions[0]][it.positions[1]]?.value;
        let mut columns: Vec<_> = estimates.into_iter().chain(bounds).collect();
        columns.push(("pairing", Column::floats(all().map(pairing))));
        let mut grid = self.design.grid.clone();
        grid.named = self.sides.map(|side| grid.dimensions[side].param).into();
        Table::of_cells(&grid, &all().map(|it| it.cell).collect::<Vec<_>>(), columns)
    }
}
