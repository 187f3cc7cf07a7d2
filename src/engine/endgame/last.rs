//! The last few empty squares, where choosing a move carefully costs more than it saves.

use std::hint::select_unpredictable;

use super::{Endgame, Ending, NO_MOVE, stability_bound};
use crate::engine::regions::prefer;
use crate::othello::kernel::Kernel;
use crate::othello::{Bits, Discs, Rules, Square};

/// The most empty squares that are solved here.
pub const MAX_EMPTIES: u32 = 5;

impl<K: Kernel, P: Discs> Endgame<'_, K, P> {
    /// Solves a position with at most [`MAX_EMPTIES`] empty squares.
    #[inline(always)]
    pub(super) fn last_few(&mut self, ending: Ending<P>, moves: P::Bits, alpha: i32) -> i32 {
        let position = ending.position;
        self.kernel.enter(
            #[inline(always)]
            move || match position.empties() {
                5 => self.by_parity::<5>(ending, moves, alpha),
                4 => self.by_parity::<4>(ending, moves, alpha),
                3 => self.by_parity::<3>(ending, moves, alpha),
                2 => self.last_two(position, alpha),
                1 => self.last_one(
                    position.rules(),
                    position.sides()[0],
                    position.empty().lowest(),
                ),
                _ => position.final_score(),
            },
        )
    }

    /// One copy for each count of empty squares, so that they all inline into straight code.
    #[inline(always)]
    fn by_parity<const EMPTIES: u32>(
        &mut self,
        mut ending: Ending<P>,
        mut moves: P::Bits,
        mut alpha: i32,
    ) -> i32 {
        self.nodes += 1;
        if EMPTIES >= 4
            && let Some(bound) = stability_bound(ending.position, alpha)
        {
            return bound;
        }
        let mut sign = 1;
        if moves.is_empty() {
            moves = ending.position.passed().moves_with(self.kernel);
            if moves.is_empty() {
                return ending.position.final_score();
            }
            (ending, alpha, sign) = (ending.passed(), -alpha - 1, -1);
        }
        let mut best = NO_MOVE;
        loop {
            let square = prefer(prefer(moves, ending.odd), self.prized).lowest();
            let child = self.play(ending, square);
            best = best.max(-match EMPTIES {
                5 => self.by_parity::<4>(child, child.position.moves_with(self.kernel), -alpha - 1),
                4 => self.by_parity::<3>(child, child.position.moves_with(self.kernel), -alpha - 1),
                _ => self.last_two(child.position, -alpha - 1),
            });
            moves = moves ^ Bits::single(square);
            if best > alpha || moves.is_empty() {
                return sign * best;
            }
        }
    }

    #[inline(always)]
    fn last_two(&mut self, position: P, alpha: i32) -> i32 {
        self.nodes += 1;
        match self.best_of_two(position, alpha) {
            NO_MOVE => match self.best_of_two(position.passed(), -alpha - 1) {
                NO_MOVE => position.final_score(),
                score => -score,
            },
            score => score,
        }
    }

    #[inline(always)]
    fn best_of_two(&mut self, position: P, alpha: i32) -> i32 {
        let empty = position.empty();
        let (a, b) = (empty.lowest(), empty.without_lowest().lowest());
        let (flips_a, flips_b) = (
            position.flips_with(self.kernel, a),
            position.flips_with(self.kernel, b),
        );
        if flips_a | flips_b == Bits::EMPTY {
            return NO_MOVE;
        }
        self.nodes += 1;
        let (flips, other) = select_unpredictable(!flips_a.is_empty(), (flips_a, b), (flips_b, a));
        let [_, opponent] = position.sides();
        let first = -self.last_one(position.rules(), opponent ^ flips, other);
        if (first > alpha) | (flips_a.is_empty()) | (flips_b.is_empty()) {
            return first;
        }
        self.nodes += 1;
        first.max(-self.last_one(position.rules(), opponent ^ flips_b, a))
    }

    /// The final margin of the mover, who has `discs`, when only `square` is empty.
    #[inline(always)]
    fn last_one(&self, rules: Rules, discs: P::Bits, square: Square) -> i32 {
        let (others, size) = (P::Bits::all(rules.size) ^ discs, rules.size);
        let difference = 2 * discs.count() as i32 - (size.squares() as i32 - 1);
        let own = Bits::last_flips(self.kernel, [discs, others], square, size);
        let other = Bits::last_flips(self.kernel, [others, discs], square, size);
        let unplayed = difference + (difference >> 31 | 1);
        let after_pass = select_unpredictable(other > 0, difference - 1 - 2 * other, unplayed);
        rules.sign() * select_unpredictable(own > 0, difference + 1 + 2 * own, after_pass)
    }
}
