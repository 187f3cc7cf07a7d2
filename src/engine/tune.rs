#![allow(missing_docs)]
pub const P: [i32; 40] = [
    192, 11, 7, 13, 100, 160, 230, 150, 10,
    14, // 0 cache kb, 1 endgame empties, 2 sorted from, 3 etc from, 4-6 t, 7 midgame t, 8 gap, 9 split
    16, 16, 4, 8, 2, 17, 21, 24, 0,
    0, // 10 mob, 11 corner mob, 12 parity, 13 square, 14 frontier
    12, 12, 2, 17, 3, 6, 13, 8, 0,
    0, // 20 mob 21 corner 22 frontier 23 depth1 from 24 step 25 pv bonus 26 probcut empties 27 margin
    0, 0, 0, 0, 0, 2, 2, 2, 0, 0,
];
#[inline(always)]
pub fn get(i: usize) -> i32 {
    P[i]
}
