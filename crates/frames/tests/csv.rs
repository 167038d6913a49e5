use oddsmith_model::{Column, Table};

#[test]
fn a_field_is_quoted_only_where_it_must_be() {
    let texts =
        [Some("a,b"), Some("6\" gun"), Some("two\nlines"), Some(""), None, Some(" =1"), Some("-3")];
    let floats = [0.25, 1.0, 1e-7, 1e21, -0.5, 0.1 + 0.2].map(Some).into_iter().chain([None]);
    let table = Table::new(vec![
        ("name, in full", Column::Text(texts.map(|text| text.map(Into::into)).into())),
        ("chance", Column::floats(floats)),
    ]);
    let mut bytes = Vec::new();
    oddsmith_frames::write_csv(&table.into(), &mut bytes).unwrap();
    let rows = [
        "\"name, in full\",chance",
        "\"a,b\",0.25",
        "\"6\"\" gun\",1.0",
        "\"two\nlines\",1e-7",
        "\"\",1e+21",
        ",-0.5",
        "' =1,0.30000000000000004",
        "-3,\n",
    ];
    assert_eq!(String::from_utf8(bytes).unwrap(), rows.join("\n"));
}
