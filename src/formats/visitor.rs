//! The visitor that every parser drives. It plays the moves, and makes records and trees alike.

use std::borrow::Cow;

use super::ReadError;
use super::error::malformed;
use crate::othello::{AnyBoard, AnyMove, Player};
use crate::text::quote;

const MAX_NESTING: usize = 1000;

/// A name and a value that hold for the whole game.
pub type Tag<'a> = (&'a str, Cow<'a, str>);

/// What a reader finds in one step.
#[derive(Debug)]
pub enum Entry<'a> {
    /// A game, or why it is none.
    Game(Result<Game<'a>, ReadError>),
    /// A warning about text that is passed over.
    Notice(String),
    /// A title, or other text that cannot be a game.
    Nothing,
}

/// A game that has been read.
#[derive(Debug)]
pub struct Game<'a> {
    /// The main line, with the passes put in.
    pub board: AnyBoard,
    /// The tags, but for those that only gave the rules and the start.
    pub tags: Vec<Tag<'a>>,
    /// What it has beyond its main line.
    pub extras: Extras,
    /// Every node after its parent, from the root on. A record's has none.
    pub tree: Vec<Node>,
    /// Why a variation cannot be played. Then there is no tree.
    pub bad_variation: Option<String>,
    /// A warning about how it was read.
    pub doubt: Option<&'static str>,
}

/// Whether a game has each of the things that a record does not hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    /// Other moves than those played.
    pub variations: bool,
    /// Comments or marks on single moves.
    pub comments: bool,
    /// Times or evaluations of single moves.
    pub figures: bool,
}

/// A move of a tree. The root is its own parent, and its move means nothing.
#[derive(Debug)]
pub struct Node {
    /// The index of the node before it.
    pub parent: usize,
    /// The move.
    pub mv: AnyMove,
    /// What the file says of it.
    pub notes: Vec<(Note, String)>,
}

/// What a file can say of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// A comment after it.
    Comment,
    /// A comment before the first move of a variation.
    StartingComment,
    /// A sign such as `?!`, or PGN's number for one, such as `$6`.
    Mark,
    /// Anything else, such as a drawing.
    Other,
    /// Its worth to the side that played it.
    Score,
    /// Its worth to Black.
    BlackScore,
    /// The time that it took.
    Seconds,
    /// The time left on the clock of the side that played it.
    Clock,
    /// The other side's clock, or the moves that are left in overtime.
    OtherClock,
}

/// The line of play that is being read.
#[derive(Clone)]
struct Line {
    board: AnyBoard,
    /// How many moves it has as it is written, which may leave out the passes.
    count: usize,
    node: usize,
    is_main: bool,
    /// Whether it has just branched off, and has no move of its own yet.
    awaits_move: bool,
}

/// Takes the events of one game. For a record, it skips the variations and notes.
pub struct Visitor<'a> {
    line: Line,
    /// The lines that the ends of variations come back to.
    outer: Vec<Line>,
    /// The main line, once it has ended.
    main: Option<AnyBoard>,
    starting_comments: Vec<(Note, String)>,
    tags: Vec<Tag<'a>>,
    extras: Extras,
    tree: Vec<Node>,
    bad_variation: Option<String>,
    /// A warning about how the game was read.
    pub doubt: Option<&'static str>,
}

impl<'a> Visitor<'a> {
    /// Begins a game on this board.
    pub fn start(board: AnyBoard, tags: Vec<Tag<'a>>, keeps_tree: bool) -> Self {
        let root = keeps_tree.then(|| Node {
            parent: 0,
            mv: AnyMove::PASS,
            notes: Vec::new(),
        });
        Self {
            line: Line {
                board,
                count: 0,
                node: 0,
                is_main: true,
                awaits_move: false,
            },
            outer: Vec::new(),
            main: None,
            starting_comments: Vec::new(),
            tags,
            extras: Extras::default(),
            tree: Vec::from_iter(root),
            bad_variation: None,
            doubt: None,
        }
    }

    /// The board of the line that is being read.
    pub fn board(&self) -> &AnyBoard {
        &self.line.board
    }

    /// The number of the next move.
    pub fn number(&self) -> usize {
        self.line.count + 1
    }

    /// Whether the line that is being read is the main one.
    pub fn is_on_main_line(&self) -> bool {
        self.line.is_main
    }

    /// Whether neither side can place a disc.
    pub fn is_over(&self) -> bool {
        self.line.board.outcome().is_some()
    }

    /// Takes a tag of the whole game.
    pub fn tag(&mut self, name: &'a str, value: impl Into<Cow<'a, str>>) {
        self.tags.push((name, value.into()));
    }

    /// Plays a move, after the pass that it implies. `player` is who is said to make it.
    #[inline]
    pub fn play(&mut self, player: Option<Player>, mv: AnyMove) -> Result<(), ReadError> {
        self.extras.variations |= !self.line.is_main;
        // The passes that close a game are put in at its end.
        if self.is_skipping() || (mv == AnyMove::PASS && self.is_over()) {
            return Ok(());
        }
        let is_due = player.is_none_or(|player| player == self.line.board.turn());
        if !(is_due && self.line.board.apply(mv).is_ok())
            && let Err(error) = self.play_after_pass(player, mv)
        {
            return self.refuse(error);
        }
        self.line.count += 1;
        self.add_node(mv);
        Ok(())
    }

    #[cold]
    fn play_after_pass(&mut self, player: Option<Player>, mv: AnyMove) -> Result<(), ReadError> {
        if self.is_over() {
            self.line.board.pass_while_forced();
        } else if mv != AnyMove::PASS {
            // These stood before the move, and not before the pass that it implies.
            let comments = std::mem::take(&mut self.starting_comments);
            self.pass_if_forced();
            self.starting_comments = comments;
        }
        let (number, board) = (self.number(), &mut self.line.board);
        match player {
            Some(player) if player != board.turn() && !board.is_finished() => {
                Err(ReadError::OutOfTurn(number, player, mv))
            }
            _ => (board.apply(mv)).map_err(|error| ReadError::Illegal(number, error)),
        }
    }

    /// Passes, if only the other side can place a disc.
    pub fn pass_if_forced(&mut self) {
        if !self.is_over() && self.line.board.apply(AnyMove::PASS).is_ok() {
            self.add_node(AnyMove::PASS);
        }
    }

    /// Refuses a text that stands in the place of a move.
    pub fn refuse_move(&mut self, text: &str) -> Result<(), ReadError> {
        let size = self.line.board.size();
        self.refuse(ReadError::Invalid(self.number(), quote(text), size))
    }

    /// Refuses the line that is being read. A bad variation spoils the tree, but not the record.
    pub fn refuse(&mut self, error: ReadError) -> Result<(), ReadError> {
        if self.line.is_main {
            return Err(error);
        }
        self.extras.variations = true;
        if !self.is_skipping() {
            let place = match super::notation::moves(&self.line.board) {
                moves if moves.is_empty() => "at the start".into(),
                moves => format!("after {moves}"),
            };
            self.bad_variation = Some(format!("in a variation {place}: {error}"));
            self.tree.clear();
        }
        Ok(())
    }

    /// Takes a note on the last move, or on the first move of a variation that has just begun.
    pub fn note(&mut self, note: Note, text: &str) {
        let is_comment = matches!(note, Note::Comment | Note::Mark | Note::Other);
        self.extras.comments |= is_comment;
        self.extras.figures |= !is_comment;
        match self.tree.get_mut(self.line.node) {
            None => {}
            Some(node) if !self.line.awaits_move => node.notes.push((note, text.into())),
            Some(_) if note == Note::Comment => {
                (self.starting_comments).push((Note::StartingComment, text.into()));
            }
            // There is no move yet for a figure to belong to.
            Some(node) => node.notes.push((Note::Other, text.into())),
        }
    }

    /// Begins one of several ways to go on, as in SGF. The first is the line itself.
    pub fn branch(&mut self) -> Result<(), ReadError> {
        self.extras.variations |= !self.line.is_main;
        self.open(false)
    }

    /// Begins a variation that takes the place of the last move, as in PGN.
    pub fn alternative(&mut self) -> Result<(), ReadError> {
        let has_move = !self.line.awaits_move;
        self.open(self.line.is_main)?;
        self.line.is_main = false;
        if has_move && self.line.board.undo().is_some() {
            self.line.count = self.line.count.saturating_sub(1);
            self.line.node = self.tree.get(self.line.node).map_or(0, |node| node.parent);
        }
        Ok(())
    }

    fn open(&mut self, is_main: bool) -> Result<(), ReadError> {
        if self.outer.len() == MAX_NESTING {
            malformed!("variations nest deeper than the limit of {MAX_NESTING}");
        }
        let line = self.line.clone();
        self.outer.push(Line { is_main, ..line });
        self.line.awaits_move = true;
        Ok(())
    }

    /// Ends a branch or an alternative. One with no move was only a remark on the move before it.
    pub fn close(&mut self) {
        let Some(outer) = self.outer.pop() else {
            return;
        };
        let ended = std::mem::replace(&mut self.line, outer);
        if ended.is_main {
            self.main = Some(ended.board);
        }
        for (_, text) in std::mem::take(&mut self.starting_comments) {
            self.note(Note::Comment, &text);
        }
    }

    /// Ends the game.
    pub fn finish(self) -> Result<Game<'a>, ReadError> {
        if !self.outer.is_empty() {
            malformed!("a variation has no closing \")\"");
        }
        let mut board = self.main.unwrap_or(self.line.board);
        if board.outcome().is_some() {
            board.pass_while_forced();
        }
        Ok(Game {
            board,
            tags: self.tags,
            extras: self.extras,
            tree: self.tree,
            bad_variation: self.bad_variation,
            doubt: self.doubt,
        })
    }

    fn is_skipping(&self) -> bool {
        !self.line.is_main && self.tree.is_empty()
    }

    #[inline]
    fn add_node(&mut self, mv: AnyMove) {
        self.line.awaits_move = false;
        if !self.tree.is_empty() {
            let parent = std::mem::replace(&mut self.line.node, self.tree.len());
            let notes = std::mem::take(&mut self.starting_comments);
            self.tree.push(Node { parent, mv, notes });
        }
    }
}

/// The value of the last tag of this name.
pub fn find_tag<'t>(tags: &'t [Tag], name: &str) -> Option<&'t str> {
    let found = tags.iter().rfind(|tag| tag.0 == name);
    found.map(|tag| tag.1.trim())
}
