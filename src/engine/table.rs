//! The transposition table that all threads share, without locks.
//!
//! A slot holds the whole position, so two positions are never confused. The position's words are
//! stored mixed with the data, so a slot that two threads wrote at once matches nothing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::effort::{Confidence, Effort};
use super::memory::{prefer_huge_pages, prefetch};
use super::score::{INFINITY, Window};
use crate::othello::{Bits, Discs, Rules, Square};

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
            -INFINITY
        };
        let upper = if score < window.beta { score } else { INFINITY };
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
        let best = self.best.map_or(256, Square::index) as u64;
        let bounds = u64::from(self.lower as u16) | u64::from(self.upper as u16) << 16;
        bounds
            | best << 32
            | (self.effort.confidence as u64) << 44
            | u64::from(self.effort.depth) << 48
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        Self {
            lower: (data as i16).into(),
            upper: ((data >> 16) as i16).into(),
            best: u8::try_from(data >> 32 & 511).ok().map(Square),
            effort: Effort {
                confidence: Confidence::ALL[(data >> 44) as usize & 3],
                depth: (data >> 48) as u32,
            },
        }
    }
}

/// The packed entry, the search that wrote it, and the words of the position. Two slots make a
/// bucket, which is one cache line on boards of up to 8 by 8.
type Slot = [AtomicU64];

const CACHE_LINE_WORDS: usize = 8;

/// Marks the searches of other games than the standard one, so that no later search builds on them.
const OTHER_GAME: u64 = 1 << 63;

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
        let words = bytemuck::try_zeroed_slice_box((bytes / 8).max(4 * CACHE_LINE_WORDS));
        let words = words.map_err(|()| OutOfMemory(bytes))?;
        if bytes <= MAX_BYTES_IN_HUGE_PAGES {
            prefer_huge_pages(&words);
        }
        Ok(Self {
            words,
            searches: AtomicU64::new(0),
        })
    }

    /// The table for a new search, to which everything already there looks empty, unless it is of
    /// the standard game and `builds_on_earlier` ones.
    pub fn open(&self, rules: Rules, builds_on_earlier: bool) -> Transpositions<'_> {
        let skip = (self.words.as_ptr().addr() / 8).wrapping_neg() % CACHE_LINE_WORDS;
        // The count must not depend on the address, or searches would not repeat.
        let words = &self.words[skip..][..self.words.len() - CACHE_LINE_WORDS];
        let search = self.searches.fetch_add(1, Relaxed) + 1;
        let is_standard = rules == Rules::STANDARD;
        Transpositions {
            words,
            search: search | (OTHER_GAME * u64::from(!is_standard)),
            earlier_searches: (search - 1) * u64::from(is_standard && builds_on_earlier),
        }
    }
}

/// One search's view of the table.
#[derive(Clone, Copy)]
pub struct Transpositions<'a> {
    words: &'a [AtomicU64],
    /// Searches are numbered from 1, as a slot that was never written says 0.
    search: u64,
    /// How many of the searches before this one count too.
    earlier_searches: u64,
}

impl Transpositions<'_> {
    #[inline(always)]
    pub fn get(&self, position: impl Discs) -> Option<Entry> {
        let [first, second] = self.bucket(position);
        self.read(first, position)
            .or_else(|| self.read(second, position))
    }

    /// Starts to load a position's bucket, ahead of `get`.
    #[inline(always)]
    pub fn prefetch(&self, position: impl Discs) {
        prefetch(&self.bucket(position)[0][0]);
    }

    /// Adds to what is known about the position, or replaces the bucket's cheaper entry.
    #[inline]
    pub fn put(&self, position: impl Discs, entry: Entry) {
        let bucket = self.bucket(position);
        let known = bucket
            .into_iter()
            .find_map(|slot| Some((slot, entry.merged(self.read(slot, position)?))));
        let cheaper = || {
            let [first, second] = bucket.map(|slot| self.replacement_priority(slot));
            bucket[usize::from(second < first)]
        };
        let (slot, entry) = known.unwrap_or_else(|| (cheaper(), entry));
        let data = entry.pack();
        slot[0].store(data, Relaxed);
        slot[1].store(self.search, Relaxed);
        for (cell, word) in slot[2..].iter().zip(words(&position.sides())) {
            cell.store(word ^ mix(data), Relaxed);
        }
    }

    #[inline(always)]
    fn read(&self, slot: &Slot, position: impl Discs) -> Option<Entry> {
        let data = slot[0].load(Relaxed);
        let stored = slot[2..].iter().map(|cell| cell.load(Relaxed) ^ mix(data));
        let found = stored.eq(words(&position.sides()).iter().copied())
            && self.search.wrapping_sub(slot[1].load(Relaxed)) <= self.earlier_searches;
        found.then(|| Entry::unpack(data))
    }

    /// An earlier search's entry is worth less than any of this one's.
    fn replacement_priority(&self, slot: &Slot) -> Option<Effort> {
        (slot[1].load(Relaxed) == self.search).then(|| Entry::unpack(slot[0].load(Relaxed)).effort)
    }

    #[inline(always)]
    fn bucket(&self, position: impl Discs) -> [&Slot; 2] {
        let len = 2 + words(&position.sides()).len();
        let index = slot_index(position, self.words.len() / (2 * len));
        self.words[2 * len * index..][..2 * len]
            .split_at(len)
            .into()
    }
}

#[inline(always)]
fn words<B: Bits>(sides: &[B; 2]) -> &[u64] {
    bytemuck::cast_slice(sides)
}

/// Where a position goes among `len` places.
#[inline(always)]
pub fn slot_index(position: impl Discs, len: usize) -> usize {
    let add = |hash: u64, word: &u64| mix(word ^ hash.rotate_left(32));
    let hash = words(&position.sides()).iter().rfold(0, add);
    ((u128::from(hash) * len as u128) >> 64) as usize
}

/// Spreads each bit over the higher ones. The factor is 2^64 over the golden ratio.
#[inline(always)]
fn mix(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
