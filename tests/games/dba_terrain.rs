//! Picking and placing terrain.

use crate::enumeration::{
    Dice, Record, assert_close, assert_plays_like, intelligence, mean, try_to_solve,
};

const BAD: [&str; 6] = ["difficult_hill", "woods", "marsh", "gully", "dunes", "oasis"];
const ROUGH: [&str; 4] = ["rocky", "scrub", "boggy", "enclosure"];
const STOP_RIVERS: [&str; 5] = ["gentle_hill", "difficult_hill", "dunes", "oasis", "bua"];

/// Each home terrain with its sample hand and all its optional features.
const HOMES: [(&str, &str, &str); 7] = [
    (
        "arable",
        "plough plough woods gentle_hill road",
        "river difficult_hill gentle_hill woods plough enclosure road waterway scrub boggy bua",
    ),
    ("forest", "woods woods marsh gentle_hill river", "river marsh gentle_hill woods bua"),
    (
        "hilly",
        "difficult_hill difficult_hill woods river road",
        "river woods bua road difficult_hill",
    ),
    ("steppe", "gentle_hill gentle_hill rocky scrub gully", "river rocky scrub gully bua"),
    ("dry", "rocky scrub difficult_hill dunes oasis", "dunes difficult_hill oasis bua"),
    ("tropical", "woods woods marsh enclosure river", "river marsh gully bua enclosure road woods"),
    (
        "littoral",
        "waterway difficult_hill woods road",
        "difficult_hill marsh woods dunes bua road river",
    ),
];

/// Places pieces of 4 by 3 in the order given. `city` stands for the BUA that is struck for.
fn place(dice: &mut Dice, hand: &str, board: i32) -> Record {
    // 70% of a quarter, and of a quarter less a waterway 2 wide.
    let (inland, shore) = if board == 15 { (39, 28) } else { (70, 56) };
    let mut size = [inland; 4];
    let mut lying: Vec<(&str, usize, i32)> = Vec::new();
    let mut on_table = Vec::new();
    for piece in hand.split(' ') {
        let free = |quarter: usize, of_river: bool| {
            let in_the_way = |(other, at, _): &&(&str, usize, i32)| {
                *at == quarter && (!of_river || STOP_RIVERS.contains(other))
            };
            size[quarter] - lying.iter().filter(in_the_way).map(|(.., area)| area).sum::<i32>()
        };
        let roll = if matches!(piece, "road" | "city") { 5 } else { dice.d(6) };
        let quarter = match roll {
            5 => (0..4).min_by_key(|quarter| -free(*quarter, false)).unwrap(),
            6 => (0..4).min_by_key(|quarter| free(*quarter, false)).unwrap(),
            _ => roll as usize - 1,
        };
        let free = |quarter| free(quarter, piece == "river");
        let beside =
            [(quarter + 1) % 4, (quarter + 3) % 4].into_iter().min_by_key(|next| -free(*next));
        let (beside, piece) = (beside.unwrap(), if piece == "city" { "bua" } else { piece });
        let claims = match piece {
            "road" | "waterway" => vec![],
            "river" => vec![(quarter, (board + 1) / 2), (beside, board / 2)],
            "plough" => vec![(quarter, 10), (beside, 10)],
            "gentle_hill" if free(quarter) < 20 => vec![(quarter, 10), (beside, 10)],
            "bua" => vec![(quarter, 12)],
            "gully" => vec![(quarter, 14)],
            _ => vec![(quarter, 20)],
        };
        if claims.iter().all(|(quarter, area)| free(*quarter) >= *area) {
            on_table.push(piece);
            lying.extend(claims.iter().map(|(quarter, area)| (piece, *quarter, *area)));
        }
        if piece == "waterway" {
            (size[quarter], size[beside]) = (shore, shore);
        }
    }
    let count = |kinds: &[&str]| on_table.iter().filter(|piece| kinds.contains(piece)).count();
    let plough_turns_rough = count(&["plough"]) > 0 && dice.happens(1.0 / 6.0);
    let chosen = hand.split(' ').count();
    record!(
        chosen,
        placed = on_table.len(),
        discarded = chosen - on_table.len(),
        bad_going = count(&BAD),
        rough_going = count(&ROUGH) + count(&["plough"]) * usize::from(plough_turns_rough),
        plough_turns_rough,
    )
}

#[test]
fn a_second_wood_is_lost_to_the_same_quarter_or_to_the_attackers_choice() {
    assert_close(mean("dba/placing", "pieces=[woods,woods]", "discarded"), 2.0 / 6.0);
    assert_close(
        mean("dba/placing", "pieces=[woods,woods] attacker_aim=keep", "discarded"),
        1.0 / 6.0,
    );
    assert_close(mean("dba/placing", "pieces=[woods,woods] board=20", "discarded"), 0.0);
    assert_close(mean("dba/placing", "pieces=[woods,woods] gap=0", "discarded"), 0.0);
}

#[test]
fn a_waterway_is_placed_first_wherever_it_is_listed() {
    assert_plays_like("dba/placing", "pieces=[bua,woods,waterway,river]", |dice| {
        place(dice, "waterway bua woods river", 15)
    });
}

#[test]
fn every_home_terrains_hand_is_placed_piece_by_piece_on_both_boards() {
    for (home, hand, _) in HOMES {
        for board in [15, 20] {
            let settings = format!("intelligence_counts=false home={home} board={board}");
            assert_plays_like("dba/terrain", &settings, |dice| place(dice, hand, board));
        }
    }
}

#[test]
fn a_city_is_a_compulsory_pick_that_needs_no_die() {
    for (picks, hand) in [
        ("home=arable", "city woods gentle_hill road"),
        ("home=dry optional=[dunes,bua,oasis]", "city rocky dunes oasis"),
        ("home=littoral", "waterway city difficult_hill woods road"),
    ] {
        let settings = format!("intelligence_counts=false city=true {picks}");
        assert_plays_like("dba/terrain", &settings, |dice| place(dice, hand, 15));
    }
}

#[test]
fn the_winner_of_the_intelligence_roll_adds_forces_or_bars_picks() {
    // The optional picks after each result, from the enemy's initiative to Rome's.
    let cases = [
        (
            "defender=rome",
            [
                "dunes woods woods",
                "dunes dunes woods",
                "dunes dunes",
                "dunes dunes gentle_hill",
                "dunes dunes gentle_hill",
            ],
        ),
        (
            "defender=enemy forced_pieces=add",
            [
                "dunes dunes woods",
                "dunes dunes woods",
                "dunes dunes",
                "dunes dunes gentle_hill",
                "dunes dunes gentle_hill gentle_hill",
            ],
        ),
        // A BUA is first on the list, and there can be only one.
        (
            "attacker_plan=bar rome_wants=oasis",
            [
                "bua difficult_hill",
                "dunes",
                "dunes dunes",
                "dunes dunes oasis",
                "dunes dunes oasis",
            ],
        ),
        (
            "defender=enemy rome_wants=oasis",
            [
                "dunes dunes woods",
                "dunes dunes woods",
                "dunes dunes",
                "dunes dunes oasis",
                "dunes dunes oasis",
            ],
        ),
    ];
    for (plans, optional) in cases {
        let settings =
            format!("home=dry compulsory=[rocky] optional=[dunes,dunes] roman_lh=1 {plans}");
        assert_plays_like("dba/terrain", &settings, |dice| {
            let result = intelligence(dice, 1, 0) + 2;
            place(dice, &format!("rocky {}", optional[result as usize]), 15)
        });
    }
}

#[test]
fn a_full_hand_grows_to_four_optional_picks_only_with_the_defenders_initiative() {
    assert_close(mean("dba/terrain", "", "chosen"), 5.0 + 9.0 / 36.0);
}

#[test]
fn each_home_terrain_offers_exactly_the_features_on_its_list() {
    let mut features: Vec<&str> = HOMES.iter().flat_map(|(.., list)| list.split(' ')).collect();
    features.sort_unstable();
    features.dedup();
    for (home, _, list) in HOMES {
        let other = if home == "dry" { "dunes" } else { "river" };
        for feature in &features {
            let other = if *feature == other { "bua" } else { other };
            let settings =
                format!("intelligence_counts=false home={home} optional=[{feature},{other}]");
            let listed = list.split(' ').any(|listed| listed == *feature);
            assert_eq!(try_to_solve("dba/terrain", &settings).is_ok(), listed, "{settings}");
        }
    }
}

#[test]
fn illegal_picks_are_refused_with_the_reason() {
    for (picks, reason) in [
        ("optional=[woods]", "two or three optional"),
        ("optional=[woods,woods,scrub,road]", "two or three optional"),
        ("home=forest compulsory=[marsh]", "compulsory pick is not"),
        ("compulsory=[plough]", "one BUA or two plough"),
        ("compulsory=[bua,plough]", "one BUA or two plough"),
        ("optional=[river,river]", "too many"),
        ("compulsory=[bua] optional=[river,road] only_one=in_all", "too many"),
        ("home=hilly optional=[road,road,road]", "too many"),
        ("home=forest optional=[woods,woods]", "too many"),
        ("home=littoral optional=[woods,dunes]", "exclude each other"),
        ("optional=[road,gentle_hill]", "bad or rough going"),
        ("rome_wants=dunes", "Rome may ask"),
        ("enemy_wants=dunes", "the enemy may ask"),
    ] {
        let refusal = try_to_solve("dba/terrain", picks).expect_err(picks).to_string();
        assert!(refusal.contains(reason), "{picks}: {refusal}");
    }
}
