//! Every limit on input. `docs/limits.md` explains them to users.

/// Bytes in a rule, analysis or spreadsheet file.
pub const FILE_BYTES: u64 = 4 << 20;
/// Bytes in a workbook, which may hold pictures.
pub const WORKBOOK_BYTES: u64 = 32 << 20;
/// Bytes in a workbook once it is unpacked.
pub const UNPACKED_BYTES: u64 = 64 << 20;
/// Rows times columns of all the sheets of an `.ods` workbook, which are read together.
pub const WORKBOOK_CELLS: usize = 5_000_000;
/// Levels of brackets, blocks, operators and calls inside one another.
pub const NESTING: usize = 200;
/// Loops inside one another, through calls too.
pub const LOOP_NESTING: usize = 8;
/// Expressions in a rule once every function and used rule is inlined.
pub const EXPANSION: usize = 200_000;
/// Steps in the plan of one cell.
pub const PLAN_STEPS: usize = 500_000;
/// Bytes of columns that one thread of the kernel may hold.
pub const COLUMN_BYTES: usize = 64 << 20;
/// Dice in one term, before explosions.
pub const DICE: i64 = 10_000;
/// Sides of a die.
pub const SIDES: i64 = 1_000_000_000;
/// Items in a list that the engines must hold one by one, as they must if its order is used.
pub const LIST_LENGTH: usize = 256;
/// Items in any list.
pub const LIST_ITEMS: usize = 10_000;
/// Items and fields in one value, those of the lists and records inside it included.
pub const VALUE_PARTS: usize = 500_000;
/// Mistakes in a rule that are reported together.
pub const MISTAKES: usize = 20;
/// Rows or columns of a table.
pub const TABLE_KEYS: usize = 1_000;
/// Rows times columns of a spreadsheet.
pub const SHEET_CELLS: usize = 250_000;
/// Loop passes, explosions and rerolls in one trial, together.
pub const PASSES: u64 = 1_000_000;
/// Distinct values of one output in one cell.
pub const DISTINCT_VALUES: usize = 1_000_000;
/// States of a game with choices, at its rolls and its choices together.
pub const GAME_STATES: usize = 4_000_000;
/// Cells in a sweep, and values of one swept parameter.
pub const CELLS: usize = 1_000_000;
/// Choices of one side of a roster.
pub const CHOICES: usize = 150;
/// Rows of the probabilities table, over all cells.
pub const RESULT_ROWS: usize = 5_000_000;
/// Trials in one cell.
pub const TRIALS: u64 = 10_000_000_000_000;
/// The chance that the cross-check raises a false alarm, over all the tests of a run together.
pub const FALSE_ALARMS: f64 = 1e-6;
/// Threads.
pub const THREADS: usize = 1_024;
