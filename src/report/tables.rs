//! The grids and tables of a page.

use serde_json::{Value as Json, json};

use super::hints;
use crate::base::words::{counted, thousands};
use crate::figure::{Fact, Subject, captions};
use crate::stats::Estimate;
use crate::sweep::{Dimension, Results};
use crate::table::{Column, Table};
use crate::terminal::Grids;
use crate::terminal::numbers::Unit;

/// Over all the grids.
const MOST_GRID_CELLS: usize = 12_000;
const MOST_GRIDS_OF_ONE_MEASURE: usize = 24;
const MOST_ROWS: usize = 200;

/// Each measure's grids, with a sentence in `left_out` if there are too many to show.
pub fn grids(results: &Results, left_out: &mut Vec<String>) -> Json {
    let Ok(grids) = Grids::of(results) else { return Json::Null };
    let (sweep, subjects) = (&results.sweep, Subject::all_of(&results.sweep));
    let size = grids.down().values.len() * grids.across().values.len();
    let (all, room) = (sweep.grid.len() / size, MOST_GRID_CELLS / size / subjects.len());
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
    let side = |dimension: &Dimension| {
        let values: Vec<String> = dimension.values.iter().map(captions::spoken).collect();
        json!({"title": captions::dimension_title(&sweep.grid, dimension), "labels": values})
    };
    let measure = |subject: Subject| {
        let cell = |&cell: &usize| {
            let fact =
                Fact { cell, subject, outcome: None, estimate: grids.estimate(subject, cell) };
            json!({"figure": grids.figure(subject, cell), "hint": hints::of_fact(sweep, &fact)})
        };
        let sheets = grids.sheets().take(shown).map(|sheet| {
            let rows: Json =
                sheet.rows.iter().map(|row| row.iter().map(cell).collect::<Json>()).collect();
            json!({"caption": sheet.caption, "rows": rows})
        });
        json!({
            "title": captions::quantity(sweep, subject).name,
            "formula": subject.formula(sweep),
            "method": grids.method(subject),
            "sheets": sheets.collect::<Json>(),
        })
    };
    json!({"down": side(grids.down()), "across": side(grids.across()), "measures": subjects.into_iter().map(measure).collect::<Json>()})
}

/// A study's table, rounded for reading, and without its empty columns.
pub fn table(table: &Table) -> Json {
    let rows = 0..table.rows().min(MOST_ROWS);
    let columns: Vec<_> = table
        .columns
        .iter()
        .filter(|(_, column)| rows.clone().any(|row| !column.text(row).is_empty()))
        .collect();
    let is_number = |column: &Column| matches!(column, Column::Whole(_) | Column::Float(_));
    let cell = |column: &Column, row: usize| {
        let text = match column {
            Column::Float(values) => Unit::Plain.value(&Estimate::solved(values[row])),
            _ => column.text(row),
        };
        json!({"text": text, "is_number": is_number(column)})
    };
    json!({
        "headings": columns.iter().map(|(name, column)| json!({"text": name, "is_number": is_number(column)})).collect::<Json>(),
        "rows": rows.map(|row| columns.iter().map(|(_, column)| cell(column, row)).collect::<Json>()).collect::<Json>(),
        "remark": (table.rows() > MOST_ROWS).then(|| format!("The first {MOST_ROWS} of {} rows. The CSV has all.", thousands(table.rows()))),
    })
}
