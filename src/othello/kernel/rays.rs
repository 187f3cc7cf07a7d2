//! The squares that a move can flip, by direction.

use crate::othello::{Direction, Square};

/// The eight rays from one square, which fill one cache line. A step along them is 1, 7, 8 and 9.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Rays {
    /// Towards lower indices.
    pub falling: [u64; 4],
    /// Towards higher indices.
    pub rising: [u64; 4],
}

pub static RAYS: [Rays; 64] = {
    let mut rays = [Rays {
        falling: [0; 4],
        rising: [0; 4],
    }; 64];
    let mut i = 0;
    while i < 64 * 4 {
        let (index, line) = (i / 4, i % 4);
        let square = Square::lowest(1 << index);
        rays[index].falling[line] = square.ray(Direction::ALL[3 - line]);
        rays[index].rising[line] = square.ray(Direction::ALL[line + 4]);
        i += 1;
    }
    rays
};
