//! How numbers are written.

use oddsmith_model::Unit;

use crate::parts::number::{Notation, labels};
use crate::parts::scale::Scale;

fn written(notation: Notation, values: &[f64]) -> Vec<String> {
    let format = notation.fitted_to(values);
    values.iter().map(|&value| format.write(value)).collect()
}

fn ticks(unit: Unit, values: &[f64]) -> Vec<String> {
    let scale = Scale::covering(values, Notation::plain(unit)).rounded(5.0);
    scale.ticks(5.0).into_iter().map(|tick| tick.label).collect()
}

#[test]
fn only_the_impossible_is_0_per_cent_and_only_the_certain_100() {
    assert_eq!(
        written(Notation::plain(Unit::Chance), &[0.0, 1e-9, 0.4167, 0.99999, 1.0]),
        ["0%", "<0.1%", "41.7%", ">99.9%", "100%"]
    );
}

#[test]
fn tiny_and_close_values_get_the_digits_that_tell_them_apart() {
    let chance = Notation::plain(Unit::Chance);
    assert_eq!(written(chance, &[1e-9, 2.5e-9]), ["1e−7%", "2.5e−7%"]);
    assert_eq!(written(chance, &[0.5001, 0.5004]), ["50.010%", "50.040%"]);
    assert_eq!(
        written(Notation::plain(Unit::Number), &[12_345.0, 1.234e15]),
        ["12,345", "1.23e15"]
    );
}

#[test]
fn differences_between_chances_are_signed_percentage_points() {
    let notation = Notation { unit: Unit::Chance, difference: true };
    assert_eq!(written(notation, &[0.125, -0.03, 0.0]), ["+12.5 pp", "−3.0 pp", "0 pp"]);
}

#[test]
fn whole_numbers_get_whole_ticks() {
    assert_eq!(ticks(Unit::Number, &[1.0, 2.0]), ["1", "2"]);
    assert_eq!(ticks(Unit::Number, &[1.0, 1.4]), ["1.0", "1.1", "1.2", "1.3", "1.4"]);
}

#[test]
fn a_scale_of_chances_stops_at_100_per_cent() {
    assert_eq!(ticks(Unit::Chance, &[1.0]).last().unwrap(), "100%");
    assert_eq!(ticks(Unit::Chance, &[0.0, 1.0 + 1e-12]).last().unwrap(), "100%");
}

#[test]
fn swept_values_are_labelled_without_rounding_noise() {
    assert_eq!(
        labels(&[-1.0, 0.1 + 0.2, 1.0 / 3.0, 20.0], Unit::Number),
        ["−1", "0.3", "0.3333", "20"]
    );
}
