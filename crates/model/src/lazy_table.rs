//! Tables that are made piece by piece as they are written, as a large sweep's would not fit in memory.

use std::borrow::Cow;
use std::sync::Arc;

use crate::results::SweepResults;
use crate::sweep_tables::SweepTable;
use crate::table::{Column, Table};

/// A piece ends with the cell that gives it so many rows.
const PIECE_ROWS: usize = 16_384;

#[derive(Debug, Clone)]
pub enum LazyTable {
    Made(Arc<Table>),
    OfSweep(Arc<SweepResults>, SweepTable),
}

impl From<Table> for LazyTable {
    fn from(table: Table) -> Self {
        Self::Made(table.into())
    }
}

impl LazyTable {
    pub fn whole(&self) -> Cow<'_, Table> {
        match self {
            Self::Made(table) => Cow::Borrowed(table),
            Self::OfSweep(results, table) => {
                Cow::Owned(results.table(*table, &results.found().collect::<Vec<_>>()))
            }
        }
    }

    /// How many rows it has. The count stops soon after `most`.
    pub fn rows_up_to(&self, most: usize) -> usize {
        let (mut pieces, mut rows) = (self.pieces(), 0);
        while rows <= most
            && let Some(piece) = pieces.next()
        {
            rows += piece.row_count();
        }
        rows
    }

    /// At least one. They all have the same columns, of the same types.
    pub fn pieces(&self) -> Box<dyn Iterator<Item = Cow<'_, Table>> + '_> {
        let Self::OfSweep(results, table) = self else {
            return Box::new([self.whole()].into_iter());
        };
        let grid = &results.design.grid;
        let has_fraction = |param: &usize| {
            let mut values =
                results.cells.indices().map(|cell| grid.value(cell, *param).as_number());
            values.any(|value| value.is_some_and(|value| value.to_whole().is_none()))
        };
        let are_fractional: Vec<bool> = grid.named.iter().map(has_fraction).collect();
        let (mut cells, mut is_first) = (table.cells(results), true);
        Box::new(std::iter::from_fn(move || {
            let (mut some, mut rows) = (Vec::new(), 0);
            while rows < PIECE_ROWS
                && let Some(cell) = cells.next()
            {
                rows += SweepTable::size_of(&cell.1);
                some.push(cell);
            }
            let mut piece = results.table(*table, &some);
            for ((_, column), _) in piece.columns.iter_mut().zip(&are_fractional).filter(|it| *it.1)
            {
                if let Column::Whole(values) = column {
                    *column = Column::floats(values.iter().map(|value| value.map(|it| it as f64)));
                }
            }
            (std::mem::take(&mut is_first) || !some.is_empty()).then_some(Cow::Owned(piece))
        }))
    }
}
