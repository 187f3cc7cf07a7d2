//! Three ways to hold the circle, for comparing their costs.

use std::collections::{TryReserveError, VecDeque};

/// How far counter-clockwise of the current marker a scoring turn reaches.
const REACH: usize = 7;

/// A circle of markers, one of which is current.
pub(super) trait Circle {
    /// A game's time grows as this power of its length.
    const COST_EXPONENT: i32 = 1;

    /// Marker 0 alone.
    fn new() -> Self;

    /// Makes room for so many more turns.
    fn reserve(&mut self, turns: usize) -> Result<(), TryReserveError>;

    /// Puts `marker` between the first and second markers clockwise, and makes it current.
    fn place(&mut self, marker: u32);

    /// Takes the seventh marker counter-clockwise. The one clockwise of it becomes current.
    fn remove(&mut self) -> u32;

    /// How many turns take about a millisecond at most.
    fn turns_between_polls(&self) -> u64 {
        50_000
    }
}

/// A doubly linked list with a cursor. A marker's links are stored at its own number.
pub(super) struct List {
    links: Vec<Links>,
    cursor: u32,
}

#[derive(Clone, Copy, Default)]
struct Links {
    previous: u32,
    next: u32,
}

impl List {
    fn links(&self, marker: u32) -> Links {
        self.links[marker as usize]
    }

    fn join(&mut self, previous: u32, next: u32) {
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
    }
}

impl Circle for List {
    fn new() -> Self {
        Self {
            links: vec![Links::default()],
            cursor: 0,
        }
    }

    fn reserve(&mut self, turns: usize) -> Result<(), TryReserveError> {
        self.links.try_reserve(turns)
    }

    fn place(&mut self, marker: u32) {
        let previous = self.links(self.cursor).next;
        let next = self.links(previous).next;
        self.links.resize(marker as usize + 1, Links::default());
        self.join(previous, marker);
        self.join(marker, next);
        self.cursor = marker;
    }

    fn remove(&mut self) -> u32 {
        let removed = (0..REACH).fold(self.cursor, |marker, _| self.links(marker).previous);
        let Links { previous, next } = self.links(removed);
        self.join(previous, next);
        self.cursor = next;
        removed
    }
}

/// A deque that runs clockwise, and is rotated to keep the current marker at the back.
#[derive(Clone, Debug)]
pub(super) struct Deque(VecDeque<u32>);

impl Deque {
    pub(super) fn current(&self) -> u32 {
        *self.0.back().expect("the circle is never empty")
    }

    /// The markers clockwise, the current one first.
    pub(super) fn clockwise(&self) -> Vec<u32> {
        let mut markers = Vec::from(self.0.clone());
        markers.rotate_right(1);
        markers
    }

    fn step_clockwise(&mut self) {
        if let Some(marker) = self.0.pop_front() {
            self.0.push_back(marker);
        }
    }
}

impl Circle for Deque {
    fn new() -> Self {
        Self(VecDeque::from([0]))
    }

    fn reserve(&mut self, turns: usize) -> Result<(), TryReserveError> {
        self.0.try_reserve(turns)
    }

    fn place(&mut self, marker: u32) {
        self.step_clockwise();
        self.0.push_back(marker);
    }

    fn remove(&mut self) -> u32 {
        self.0.rotate_right(REACH);
        let removed = self.0.pop_back().expect("the circle is never empty");
        self.step_clockwise();
        removed
    }
}

/// An array that runs clockwise. Each turn shifts every marker after the current one.
pub(super) struct Vector {
    markers: Vec<u32>,
    current: usize,
}

impl Circle for Vector {
    const COST_EXPONENT: i32 = 2;

    fn new() -> Self {
        Self {
            markers: vec![0],
            current: 0,
        }
    }

    fn reserve(&mut self, turns: usize) -> Result<(), TryReserveError> {
        self.markers.try_reserve(turns)
    }

    fn place(&mut self, marker: u32) {
        self.current = (self.current + 1) % self.markers.len() + 1;
        self.markers.insert(self.current, marker);
    }

    fn remove(&mut self) -> u32 {
        let index = (self.current + self.markers.len() - REACH) % self.markers.len();
        let removed = self.markers.remove(index);
        self.current = index % self.markers.len();
        removed
    }

    fn turns_between_polls(&self) -> u64 {
        (2_000_000 / self.markers.len() as u64).clamp(1, 2_000)
    }
}
