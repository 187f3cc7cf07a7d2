//! `OthelloBoard` and `perft`.

use std::array;
use std::error::Error;

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString, PyTuple, PyType};

use super::arguments::{check_pickle_version, describe, extract_player, extract_symmetry, integer};
use super::call::call;
use super::errors::InvalidMoveError;
use super::grid::visit_cells;
use super::imports;
use super::interrupt::interruptibly;
use super::moves::{self, OthelloMove, extract_move};
use super::square_set::SquareSet;
use crate::formats::{obf, position, transcript};
use crate::othello::{self, Board, InvalidMove, Move, Player, Position, Size, Square, Symmetry};

const PICKLE_VERSION: u32 = 1;

/// No game is longer: 64 discs with a pass before each.
const MAX_PERFT_DEPTH: u32 = 128;

/// A game of Othello: the discs, whose turn it is, and the moves so far.
///
/// Boards are equal when their discs and the side to move are. They are mutable, so use `key()`
/// in sets and dictionaries.
#[pyclass(subclass, weakref, eq, module = "roundel")]
#[derive(PartialEq)]
pub struct OthelloBoard(pub Board);

impl OthelloBoard {
    /// Puts `board` into a new instance of the class or of a subclass.
    fn fill<'py>(instance: Bound<'py, PyAny>, board: Board) -> PyResult<Bound<'py, Self>> {
        let instance = instance.cast_into::<Self>()?;
        instance.try_borrow_mut()?.0 = board;
        Ok(instance)
    }

    fn key_of(&self, position: Position) -> [u8; 17] {
        let mut key = [u8::from(self.0.turn() == Player::White); 17];
        key[..8].copy_from_slice(&position.mover.to_le_bytes());
        key[8..16].copy_from_slice(&position.opponent.to_le_bytes());
        key
    }
}

#[pymethods]
impl OthelloBoard {
    /// Takes any arguments, since those of a subclass come here too.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "()")]
    fn new(_args: &Bound<PyTuple>, _kwargs: Option<&Bound<PyDict>>) -> Self {
        Self(Board::new())
    }

    /// Without this, Python would loop over `board[0]`, `board[1]`, and `"f5" in board` be False.
    #[classattr]
    #[allow(non_upper_case_globals)]
    const __iter__: Option<Py<PyAny>> = None;

    /// Refuses the arguments that `new` let through.
    fn __init__(&self) {}

    /// Replay a game such as "f5d6c3", as people write or paste it.
    ///
    /// Passes may be left out: they are put in, and so are the two that close a finished game.
    #[classmethod]
    fn from_transcript<'py>(
        class: &Bound<'py, PyType>,
        text: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        Self::fill(
            call(class, ())?,
            super::records::board_from_transcript(text)?,
        )
    }

    /// Set up a position from 64 of "X" (Black), "O" and "-", and the side to move.
    ///
    /// FEN and diagrams, such as that of `print(board)`, are read too.
    #[classmethod]
    fn from_obf<'py>(
        class: &Bound<'py, PyType>,
        text: &Bound<PyString>,
    ) -> PyResult<Bound<'py, Self>> {
        let board = position::parse(&text.to_string_lossy())
            .map_err(|error| PyValueError::new_err(error.to_string()))?;
        Self::fill(call(class, ())?, board)
    }

    /// Set up a position from 8 rows of 8 numbers, and the side to move.
    ///
    /// Black is 1, White is -1, and an empty square is 0. The rows may be lists or a NumPy array.
    #[classmethod]
    fn from_rows<'py>(
        class: &Bound<'py, PyType>,
        rows: &Bound<PyAny>,
        player: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        let turn = extract_player(player)?;
        let mut position = Position::default();
        visit_cells("rows", rows, u64::MAX, |square, cell| {
            match extract_disc(square, &cell)? {
                Some(side) if side == turn => position.mover |= square.bit(),
                Some(_) => position.opponent |= square.bit(),
                None => {}
            }
            Ok(())
        })?;
        Self::fill(call(class, ())?, Board::from_position(position, turn))
    }

    /// Return 8 new lists of 8 numbers: 1 for Black, -1 for White and 0 for an empty square.
    fn to_rows(&self) -> [[i32; 8]; 8] {
        let sign = |index| Some(self.0.disc_at(Square::from_index(index as u8)?)?.sign());
        array::from_fn(|row| array::from_fn(|col| sign(8 * row + col).unwrap_or(0)))
    }

    /// Return the moves run together, without passes.
    ///
    /// A game from a set-up position begins with that position and a semicolon.
    fn to_transcript(&self) -> String {
        transcript::write(&self.0)
    }

    /// Return the 64 squares, a space and the side to move.
    fn to_obf(&self) -> String {
        obf::write(&self.0)
    }

    /// Return a new list of the possible moves, by row and then by column.
    ///
    /// With no disc to place it is `[OthelloMove.PASS]`, and on a finished board it is empty.
    fn get_possible_moves<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        let moves = this.try_borrow()?.0.possible_moves();
        let shared = moves::shared_moves(this.py())?;
        PyList::new(this.py(), moves.map(|mv| &shared[usize::from(mv.index())]))
    }

    /// Return whether the move is possible now.
    fn is_legal(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<bool> {
        let wanted = match extract_move(r#move) {
            Err(InvalidMove::OffBoard(..)) => return Ok(false),
            other => other?,
        };
        Ok(this.try_borrow()?.0.possible_moves().any(|mv| mv == wanted))
    }

    /// Play a move: an `OthelloMove`, `(row, col)`, `"d3"`, `"pass"` or an index.
    ///
    /// Raises `InvalidMoveError` or `IllegalMoveError`, and then the board stays as it was.
    fn apply_move(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<()> {
        // Reading the move may run Python code, which may look at this board: borrow afterwards.
        let mv = extract_move(r#move);
        let board = &mut this.try_borrow_mut()?.0;
        let explain = |error| format!("{error}; {}", board.possible_moves());
        let mv = mv.map_err(|error| InvalidMoveError::new_err(explain(error)))?;
        Ok(board.apply(mv)?)
    }

    /// Return a new board, with the history, on which the move has been played.
    fn after<'py>(this: &Bound<'py, Self>, r#move: &Bound<PyAny>) -> PyResult<Bound<'py, Self>> {
        let next = Self::copy(this)?;
        Self::apply_move(&next, r#move)?;
        Ok(next)
    }

    /// Return the discs that a possible move would flip. Any other raises as in `apply_move`.
    fn flips(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<SquareSet> {
        let mv = extract_move(r#move)?;
        Ok(SquareSet(this.try_borrow()?.0.flips(mv)?))
    }

    /// Take back the last move. Raises `IndexError` at the start of the game.
    fn undo_last_move(&mut self) -> PyResult<()> {
        self.0
            .undo()
            .map(drop)
            .ok_or_else(|| PyIndexError::new_err("there is no move to undo"))
    }

    /// Return Black's discs minus White's.
    fn get_value(&self) -> i32 {
        self.0.value()
    }

    /// Return the moves in the order played, passes too, each with its `flip_sets`.
    fn get_move_history(&self) -> Vec<OthelloMove> {
        self.0.history().iter().copied().map(OthelloMove).collect()
    }

    /// The last move of the history, which may be a pass, or None at the start.
    #[getter]
    fn last_move(&self) -> Option<OthelloMove> {
        self.0.history().last().copied().map(OthelloMove)
    }

    /// Return whether the last two moves were passes.
    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// The side to move.
    #[getter]
    fn current_player<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let turn = this.try_borrow()?.0.turn();
        imports::player(this.py(), turn)
    }

    /// Return how many discs a player has.
    fn count(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<u32> {
        let player = extract_player(player)?;
        Ok(this.try_borrow()?.0.discs(player).count_ones())
    }

    /// Return the squares that hold a player's discs.
    fn discs(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        let player = extract_player(player)?;
        Ok(SquareSet(this.try_borrow()?.0.discs(player)))
    }

    /// Return the squares that hold no disc.
    fn empty_squares(&self) -> SquareSet {
        SquareSet(self.0.position().empty())
    }

    /// Return the squares where a player could place a disc, whoever is to move.
    fn legal_squares(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        let player = extract_player(player)?;
        Ok(SquareSet(this.try_borrow()?.0.legal_squares(player)))
    }

    /// Return a player's discs that are beside an empty square.
    fn frontier(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        let player = extract_player(player)?;
        Ok(SquareSet(this.try_borrow()?.0.frontier(player)))
    }

    /// Return discs of a player that can never be flipped. It may miss some.
    fn stable_discs(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        let player = extract_player(player)?;
        Ok(SquareSet(this.try_borrow()?.0.stable_discs(player)))
    }

    /// Return the result, or None while either side can still place a disc.
    fn outcome<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let outcome = this.try_borrow()?.0.outcome();
        outcome
            .map(|outcome| imports::outcome(this.py(), outcome))
            .transpose()
    }

    /// Return an independent board with the same history.
    fn copy<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        if this.is_exact_instance_of::<Self>() {
            let board = this.try_borrow()?.0.clone();
            return Bound::new(this.py(), Self(board));
        }
        Ok(imports::copy(this)?.cast_into()?)
    }

    /// Return a new board with the position that this game started from.
    fn root<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        let root = this.try_borrow()?.0.root();
        Self::fill(Self::copy(this)?.into_any(), root)
    }

    /// Return a new board with the whole game turned or mirrored by a `Symmetry`.
    fn transformed<'py>(
        this: &Bound<'py, Self>,
        symmetry: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        let symmetry = extract_symmetry(symmetry)?;
        let image = this.try_borrow()?.0.transformed(symmetry);
        Self::fill(Self::copy(this)?.into_any(), image)
    }

    /// Return a hashable value that is equal exactly when the boards are.
    fn key(&self) -> [u8; 17] {
        self.key_of(self.0.position())
    }

    /// Return a key that this position shares with its turned and mirrored forms.
    fn canonical_key(&self) -> [u8; 17] {
        let position = self.0.position();
        self.key_of(Symmetry::canonical(position).of_position(position))
    }

    /// Return the symmetry that gives the form whose `key()` is the `canonical_key()`.
    fn canonical_symmetry<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let position = this.try_borrow()?.0.position();
        imports::symmetry(this.py(), Symmetry::canonical(position))
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<PyAny>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let square = match extract_move(key).map(Move::square) {
            Ok(Some(square)) => square,
            Ok(None) | Err(InvalidMove::Index(..)) => {
                return Err(PyIndexError::new_err(
                    "a square has an index from 0 to 63, and a pass has none",
                ));
            }
            Err(error @ InvalidMove::OffBoard(..)) => {
                return Err(PyIndexError::new_err(error.to_string()));
            }
            Err(error) => return Err(error.into()),
        };
        // Only the indices of the first row can have been meant as the number of a row.
        if square.row() == 0 && key.is_exact_instance_of::<PyInt>() {
            imports::refuse_a_second_index(this.py())?;
        }
        let disc = this.try_borrow()?.0.disc_at(square);
        imports::optional_player(this.py(), disc)
    }

    fn __str__(this: &Bound<Self>) -> PyResult<String> {
        imports::board_text(this)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let class = this.get_type().name()?;
        let board = &this.try_borrow()?.0;
        let moves = transcript::write(board);
        Ok(if moves.is_empty() {
            format!("{class}()")
        } else if board.root() == Board::new()
            && transcript::parse(&moves).is_ok_and(|read| read == *board)
        {
            format!("{class}.from_transcript('{moves}')")
        } else {
            format!("{class}.from_obf('{}')", obf::write(board))
        })
    }

    /// Draw the board in a notebook.
    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        imports::board_svg(this)
    }

    /// Tells `object.__reduce_ex__` that it need not pickle the Rust state.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }

    fn __reduce_ex__<'py>(
        this: &Bound<'py, Self>,
        _protocol: i32,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let object = this.py().get_type::<PyAny>();
        let default = object.call_method1("__reduce_ex__", (this, 2))?;
        let subclass_attributes = default.get_item(2)?;
        let board = this.try_borrow()?.0.clone();
        let moves: Vec<u8> = board.history().iter().map(|ply| ply.mv.index()).collect();
        let game = (PICKLE_VERSION, obf::write(&board.root()), moves);
        let restore = this.get_type().getattr("_restore")?;
        (restore, game, subclass_attributes).into_pyobject(this.py())
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    fn _restore<'py>(
        class: &Bound<'py, PyType>,
        version: &Bound<PyAny>,
        start: &str,
        moves: &[u8],
    ) -> PyResult<Bound<'py, Self>> {
        check_pickle_version("OthelloBoard", version, PICKLE_VERSION)?;
        let board = unpickle_game("OthelloBoard", Some(start), moves)?;
        let base = class.py().get_type::<Self>();
        Self::fill(base.call_method1("__new__", (class,))?, board)
    }
}

/// The disc that a cell of `from_rows` stands for. None is empty too, as `board[square]` gives it.
fn extract_disc(square: Square, cell: &Bound<PyAny>) -> PyResult<Option<Player>> {
    match cell.extract::<Option<f64>>() {
        Ok(Some(1.0)) => Ok(Some(Player::Black)),
        Ok(Some(-1.0)) => Ok(Some(Player::White)),
        Ok(Some(0.0) | None) => Ok(None),
        _ => Err(PyValueError::new_err(format!(
            "rows must hold 1 for Black, -1 for White and 0 for empty, but ({}, {}) is {}",
            square.row(),
            square.col(),
            describe(cell)
        ))),
    }
}

/// The game in a pickle of this kind: its start, unless that is the usual one, and its moves.
pub fn unpickle_game(kind: &str, start: Option<&str>, moves: &[u8]) -> PyResult<Board> {
    let replay = || -> Result<Board, Box<dyn Error>> {
        let mut board = start.map_or(Ok(Board::new()), obf::parse)?;
        for &index in moves {
            let invalid = || InvalidMove::Index(index.to_string(), Size::STANDARD);
            board.apply(Move::from_index(index).ok_or_else(invalid)?)?;
        }
        Ok(board)
    };
    let damaged = |cause| PyValueError::new_err(format!("this {kind} pickle is damaged: {cause}"));
    replay().map_err(damaged)
}

/// Count the leaves of the game tree `depth` plies below the board.
///
/// A pass is a ply, and a position where neither side can move is one leaf.
#[pyfunction]
pub fn perft(board: &Bound<OthelloBoard>, depth: &Bound<PyAny>) -> PyResult<u64> {
    let depth = integer("depth", depth, 0..=MAX_PERFT_DEPTH)?;
    let position = board.try_borrow()?.0.position();
    interruptibly(board.py(), |poll| othello::perft(position, depth, poll))
}
