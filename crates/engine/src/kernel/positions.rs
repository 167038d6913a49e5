//! Tables for moving eight lanes at a time, by a byte that has a bit for each.

/// For each byte, the positions of its bits.
pub static POSITIONS: [[u8; 8]; 256] = tables()[0];
/// For each byte and position, how many bits lie below it. Where it has none, the top bit is set.
#[cfg(target_arch = "x86_64")]
pub static RANKS: [[u8; 8]; 256] = tables()[1];

const fn tables() -> [[[u8; 8]; 256]; 2] {
    let (mut positions, mut ranks, mut byte) = ([[0; 8]; 256], [[0x80; 8]; 256], 0);
    while byte < 256 {
        let (mut left, mut rank) = (byte as u8, 0);
        while left != 0 {
            let position = left.trailing_zeros() as usize;
            (positions[byte][rank], ranks[byte][position]) = (position as u8, rank as u8);
            (left, rank) = (left & (left - 1), rank + 1);
        }
        byte += 1;
    }
    [positions, ranks]
}
