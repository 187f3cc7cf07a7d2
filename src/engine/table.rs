//! The transposition table that all threads share, without locks.
//!
//! A slot holds the whole position, so two positions are never confused. The position's words are
//! stored mixed with the data, so a slot that two threads wrote at once matches nothing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::effort::{Confidence, Effort};
use super::memory::{prefer_huge_pages, prefetch};
use super::score::{self, Window};
use crate::othello::{Position, Square};

/// The table could not be allocated.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("there is not enough memory for a table of {} MB", .0 >> 20)]
pub struct OutOfMemory(usize);

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub lower: i32,
    pub upper: i32,
    pub effort: Effort,
    pub best: Option<Square>,
}

impl Entry {
    /// The entry for a search that returned `score`.
    pub fn new(score: i32, window: Window, effort: Effort, best: Option<Square>) -> Self {
        let lower = if score > window.alpha {
            score
        } else {
            -score::MAX
        };
        let upper = if score < window.beta {
            score
        } else {
            score::MAX
        };
        Self {
            lower,
            upper,
            effort,
            best,
        }
    }

    /// A bound that tells whether the score is above `alpha`, if the entry has one.
    #[inline(always)]
    pub fn cutoff_bound(self, alpha: i32, effort: Effort) -> Option<i32> {
        match self.effort.covers(effort) {
            true if self.lower > alpha => Some(self.lower),
            true if self.upper <= alpha => Some(self.upper),
            _ => None,
        }
    }

    /// The best of two entries for the same position.
    fn merged(self, old: Self) -> Self {
        let best = self.best.or(old.best);
        let (lower, upper) = (self.lower.max(old.lower), self.upper.min(old.upper));
        if old.effort > self.effort {
            Self {
                best: old.best.or(best),
                ..old
            }
        } else if old.effort == self.effort && lower <= upper {
            Self {
                lower,
                upper,
                best,
                ..self
            }
        } else {
            Self { best, ..self }
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        let best = self.best.map_or(64, Square::index) as u64;
        let bounds = u64::from(self.lower as u16) | u64::from(self.upper as u16) << 16;
        bounds
            | best << 32
            | (self.effort.confidence as u64) << 40
            | u64::from(self.effort.depth) << 48
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        Self {
            lower: (data as i16).into(),
            upper: ((data >> 16) as i16).into(),
            best: Square::from_index((data >> 32) as u8),
            effort: Effort {
                confidence: Confidence::ALL[(data >> 40) as usize & 3],
                depth: (data >> 48) as u32,
            },
        }
    }
}

/// The mover's discs, the opponent's, the packed entry, and the search that wrote it.
type Slot = [AtomicU64; 4];

/// Two slots make a bucket, which is one cache line.
const BUCKET_WORDS: usize = 8;

/// The first few nodes of a search touch every huge page of a table, and each has to be cleared.
/// With more than this, that would overrun a time limit and waste memory on a short search.
const MAX_BYTES_IN_HUGE_PAGES: usize = 128 << 20;

/// The memory of the table.
pub struct Table {
    /// Plain words, because the system hands out zeroed pages lazily only for small alignments.
    words: Box<[AtomicU64]>,
    searches: AtomicU64,
}

impl Table {
    pub fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        let words = bytemuck::try_zeroed_slice_box((bytes / 8).max(2 * BUCKET_WORDS));
        let words = words.map_err(|()| OutOfMemory(bytes))?;
        if bytes <= MAX_BYTES_IN_HUGE_PAGES {
            prefer_huge_pages(&words);
        }
        Ok(Self {
            words,
            searches: AtomicU64::new(0),
        })
    }

    /// The table for a new search, to which everything already there looks empty.
    pub fn fresh(&self) -> Transpositions<'_> {
        let skip = (self.words.as_ptr().addr() / 8).wrapping_neg() % BUCKET_WORDS;
        // The count must not depend on the address, or searches would not repeat.
        let aligned = &self.words[skip..][..self.words.len() - BUCKET_WORDS];
        let buckets = aligned.as_chunks().0.as_chunks().0;
        let search = self.searches.fetch_add(1, Relaxed) + 1;
        Transpositions {
            buckets,
            search,
            earlier_searches: 0,
        }
    }

    /// The table for a new search that may use all that earlier ones found.
    pub fn continued(&self) -> Transpositions<'_> {
        let fresh = self.fresh();
        Transpositions {
            earlier_searches: fresh.search - 1,
            ..fresh
        }
    }
}

/// One search's view of the table.
#[derive(Clone, Copy)]
pub struct Transpositions<'a> {
    buckets: &'a [[Slot; 2]],
    /// Searches are numbered from 1, as a slot that was never written says 0.
    search: u64,
    /// How many of the searches before this one count too.
    earlier_searches: u64,
}

impl Transpositions<'_> {
    #[inline(always)]
    pub fn get(&self, position: Position) -> Option<Entry> {
        let [first, second] = self.bucket(position);
        self.read(first, position)
            .or_else(|| self.read(second, position))
    }

    /// Starts to load a position's bucket, ahead of `get`.
    #[inline(always)]
    pub fn prefetch(&self, position: Position) {
        prefetch(self.bucket(position));
    }

    /// Adds to what is known about the position, or replaces the bucket's cheaper entry.
    pub fn put(&self, position: Position, entry: Entry) {
        let bucket = self.bucket(position);
        let known = bucket
            .iter()
            .find_map(|slot| Some((slot, entry.merged(self.read(slot, position)?))));
        let cheaper = || {
            &bucket[usize::from(
                self.replacement_priority(&bucket[1]) < self.replacement_priority(&bucket[0]),
            )]
        };
        let (slot, entry) = known.unwrap_or_else(|| (cheaper(), entry));
        let data = entry.pack();
        let words = [
            position.mover ^ mix(data),
            position.opponent ^ mix(data),
            data,
            self.search,
        ];
        for (cell, word) in slot.iter().zip(words) {
            cell.store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn read(&self, [mover, opponent, data, search]: &Slot, position: Position) -> Option<Entry> {
        let data = data.load(Relaxed);
        let found = mover.load(Relaxed) ^ mix(data) == position.mover
            && opponent.load(Relaxed) ^ mix(data) == position.opponent
            && self.search.wrapping_sub(search.load(Relaxed)) <= self.earlier_searches;
        found.then(|| Entry::unpack(data))
    }

    /// An earlier search's entry is worth less than any of this one's.
    fn replacement_priority(&self, [_, _, data, search]: &Slot) -> Option<Effort> {
        (search.load(Relaxed) == self.search).then(|| Entry::unpack(data.load(Relaxed)).effort)
    }

    #[inline(always)]
    fn bucket(&self, position: Position) -> &[Slot; 2] {
        &self.buckets[slot_index(position, self.buckets.len())]
    }
}

/// Where a position goes among `len` places.
#[inline(always)]
pub fn slot_index(position: Position, len: usize) -> usize {
    let hash = mix(position.mover ^ mix(position.opponent).rotate_left(32));
    ((u128::from(hash) * len as u128) >> 64) as usize
}

/// Spreads each bit over the higher ones. The factor is 2^64 over the golden ratio.
#[inline(always)]
fn mix(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
