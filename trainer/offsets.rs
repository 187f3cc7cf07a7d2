//! Makes searches right on average, whichever stage of the game they end at.
//!
//! A search ends with a choice of the most hopeful estimate, so it is too good for the side that
//! moves last. Labels of one parity add to that. A fit to single positions can see neither.

use std::io;

use roundel::engine::Request;
use roundel::engine::evaluation::weights::Weights;
use roundel::interrupt::never;
use roundel::othello::Position;

use crate::people::People;

/// The searches that are measured. Others turn out to be about as far off.
const DEPTHS: [u32; 2] = [6, 7];

/// With this many empty squares or fewer, a search is compared with the exact score.
const EXACT_FROM: u32 = 18;

/// How many positions each depth is measured on.
const POSITIONS: usize = 2000;

/// Earlier positions are too few to average over, and their stages take the offsets of later ones.
const MOST_EMPTIES: u32 = 54;

/// Sets the offsets from the end of the game back, so that each search agrees with one that looks
/// a move further, and so in the end with exact scores.
pub fn fit(weights: &mut Weights, people: &People) -> io::Result<()> {
    weights.offsets.fill(0);
    for stage in 1..=MOST_EMPTIES - DEPTHS[1] {
        let engine = crate::engine(weights, 1 << 20)?;
        let score = |position: Position, depth| {
            let request = Request {
                depth: Some(depth),
                ..Request::default()
            };
            let found = engine.analyse(position, request, &never, &|_| Ok(()));
            f64::from(found.expect("nothing interrupts")[0].score)
        };
        let mut shortfalls = Vec::new();
        for depth in DEPTHS {
            let empties = stage + depth;
            let deeper = if empties <= EXACT_FROM {
                empties
            } else {
                depth + 1
            };
            // An estimate is for the side that is to move where the search ends.
            let sign = if depth % 2 == 0 { 1.0 } else { -1.0 };
            let positions = people.positions(empties, POSITIONS);
            shortfalls.extend(positions.map(|at| sign * (score(at, deeper) - score(at, depth))));
        }
        let discs = shortfalls.iter().sum::<f64>() / shortfalls.len() as f64;
        let offset = weights.offsets[stage as usize] + (8.0 * discs).round() as i32;
        eprintln!("offset with {stage} empty squares: {offset:+} eighths");
        // A search prunes by the estimates of earlier stages, so those take this as a first guess.
        for earlier in weights.offsets[stage as usize..].iter_mut().step_by(2) {
            *earlier = offset;
        }
    }
    Ok(())
}
