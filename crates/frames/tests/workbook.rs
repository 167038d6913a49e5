//! What a workbook's cells cannot hold.

use oddsmith_model::{Column, Table};

#[test]
fn only_a_fraction_may_be_too_long_for_its_cell() {
    let long = format!("1/{}", "7".repeat(40_000));
    let workbook = |title| {
        let table = Table::new(vec![(title, Column::texts([long.as_str()].into_iter()))]);
        oddsmith_frames::xlsx_of(&[("odds".to_owned(), table.into())])
    };
    assert!(workbook("fraction").is_ok() && workbook("name").is_err());
}
