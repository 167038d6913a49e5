//! The grids and tables of a page.

use oddsmith_model::words::{counted, thousands};
use oddsmith_model::{ChartSpec, Column, Subject, SweepResults, Table};
use serde_json::{Value as Json, json};

use crate::document::Listing;
use crate::numbers::PLAIN;
use crate::sweep::{chart_specs, grids};

/// Over all the grids.
const MOST_GRID_CELLS: usize = 12_000;
const MOST_GRIDS_OF_ONE_MEASURE: usize = 24;
const MOST_ROWS: usize = 200;

/// Each measure's grids, with a sentence in `left_out` if there are too many to show.
pub fn grids(results: &SweepResults, charts: &[ChartSpec], left_out: &mut Vec<String>) -> Json {
    let (design, grid) = (&results.design, &results.design.grid);
    let Ok(sides) = grids::sides(design, &chart_specs(design, charts, results.settings.view))
    else {
        return Json::Null;
    };
    let size: usize = sides.iter().map(|side| grid.dimensions[*side].values.len()).product();
    let (all, room) = (grid.len() / size, MOST_GRID_CELLS / size / Subject::all_of(design).len());
    let shown = all.min(room).min(MOST_GRIDS_OF_ONE_MEASURE);
    let advice = "`oddsmith sweep --table grid` prints any";
    if shown == 0 {
        left_out.push(format!(
            "Grids of {} are too large for this page; {advice}.",
            counted(size, "cell")
        ));
        return Json::Null;
    }
    if shown < all {
        left_out.push(format!(
            "Of each measure's {} grids the first {shown} are shown; {advice}.",
            thousands(all)
        ));
    }
    json!(grids::arrange(results, sides, shown, true))
}

/// A table that is made for programs, rounded for reading.
pub fn rounded(table: &Table) -> Listing {
    let columns =
        table.columns.iter().map(|(name, column)| (name.to_string(), column.is_numeric()));
    let cell = |column: &Column, row: usize| match column {
        Column::Float(values) => values[row].map_or(String::new(), |value| PLAIN.exact(value)),
        _ => column.text(row),
    };
    let row = |row| table.columns.iter().map(|(_, column)| cell(column, row)).collect();
    let rows = (0..table.row_count().min(MOST_ROWS + 1)).map(row).collect();
    Listing { columns: columns.collect(), rows, ..Listing::default() }
}

/// Without its empty columns. One without a heading, such as a margin, joins the column before it.
pub fn listing(table: &Listing) -> Json {
    let rows = &table.rows[..table.rows.len().min(MOST_ROWS)];
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for at in (0..table.columns.len()).filter(|at| rows.iter().any(|row| !row[*at].is_empty())) {
        match columns.last_mut().filter(|_| table.columns[at].0.is_empty()) {
            Some(joined) => joined.push(at),
            None => columns.push(vec![at]),
        }
    }
    let cell = |texts: &dyn Fn(usize) -> String, joined: &[usize]| {
        let remarks: Vec<String> = joined[1..].iter().map(|at| texts(*at)).collect();
        json!({"text": texts(joined[0]), "remark": remarks.join(" ").trim(), "is_number": table.columns[joined[0]].1})
    };
    let line = |texts: &dyn Fn(usize) -> String| {
        columns.iter().map(|it| cell(texts, it)).collect::<Json>()
    };
    json!({
        "headings": line(&|at| table.columns[at].0.clone()),
        "rows": rows.iter().map(|row| line(&|at| row[at].clone())).collect::<Json>(),
        "remark": (table.rows.len() > MOST_ROWS).then(|| format!("The first {MOST_ROWS} rows. The CSV has all.")),
    })
}
