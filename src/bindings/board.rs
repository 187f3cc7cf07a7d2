//! `OthelloBoard` and `perft`.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple, PyType};

use super::arguments::{
    check_pickle_version, describe, extract_player, extract_size, extract_symmetry, integer,
    size_repr, wrong_type,
};
use super::call::call;
use super::errors::InvalidMoveError;
use super::interrupt::interruptibly;
use super::moves::{self, OthelloMove, extract_move, own_move};
use super::pickles::{self, PICKLE_VERSION};
use super::square_set::SquareSet;
use super::{grid, imports, replay};
use crate::formats::{obf, transcript};
use crate::othello::{
    self, AnyBoard, AnyMove, AnyPosition, Bitboard, Bits, Board, Discs, InvalidMove, Player, Rules,
    Size,
};

/// A game of Othello: the discs, whose turn it is, and the moves so far.
///
/// - `size`: one number or `(rows, cols)`, each even and from 4 to 16.
/// - `fewest_wins`: the side with fewer discs wins. That reverses the outcome's `winner` and
///   `margin`, but not `get_value()`.
///
/// `board[row, col]` or `board["f5"]` is the `Player` on a square, or None if it is empty.
///
/// Boards are equal when their rules, their discs and the side to move are, whatever their
/// histories. They are mutable, so use `key()` in sets and dictionaries. Copies and pickles keep
/// the history.
///
/// A subclass keeps its type and attributes in pickles and copies, and a copy shares the
/// attributes' values. It may take arguments of its own, but the `from_` methods give it none.
#[pyclass(subclass, weakref, eq, module = "roundel")]
#[derive(PartialEq)]
pub struct OthelloBoard(pub AnyBoard);

impl OthelloBoard {
    /// Puts `board` into a new instance of the class or of a subclass.
    fn fill<'py>(instance: Bound<'py, PyAny>, board: AnyBoard) -> PyResult<Bound<'py, Self>> {
        let instance = instance.cast_into::<Self>()?;
        instance.try_borrow_mut()?.0 = board;
        Ok(instance)
    }

    /// An instance of the class that holds `board`, made without any code of a subclass.
    fn holding<'py>(class: &Bound<'py, PyType>, board: AnyBoard) -> PyResult<Bound<'py, Self>> {
        let base = class.py().get_type::<Self>();
        Self::fill(base.call_method1("__new__", (class,))?, board)
    }

    /// The attributes of a subclass, as a pickle holds them.
    fn attributes<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let reduce = this.py().get_type::<PyAny>().getattr("__reduce_ex__")?;
        call(&reduce, (this, 2))?.get_item(2)
    }

    /// A new object with the type and the attributes of `this`, and the game that `derive` makes.
    ///
    /// `copy.copy` would call a subclass's `__copy__`, which may itself be built on `copy()`.
    #[inline(always)]
    fn derived<'py>(
        this: &Bound<'py, Self>,
        derive: impl FnOnce(&AnyBoard) -> AnyBoard,
    ) -> PyResult<Bound<'py, Self>> {
        let board = derive(&this.try_borrow()?.0);
        if this.is_exact_instance_of::<Self>() {
            return Bound::new(this.py(), Self(board));
        }
        let twin = Self::holding(&this.get_type(), board)?;
        pickles::set_attributes(&twin, Self::attributes(this)?)?;
        Ok(twin)
    }

    /// Reads a move on this board. That may run Python code which looks at the board, so it is not
    /// borrowed meanwhile.
    #[inline(always)]
    fn read(this: &Bound<Self>, value: &Bound<PyAny>) -> PyResult<Result<AnyMove, InvalidMove>> {
        let size = this.try_borrow()?.0.size();
        Ok(extract_move(value, size))
    }

    /// The answer to a question about one player's squares.
    #[inline(always)]
    fn squares(
        this: &Bound<Self>,
        player: &Bound<PyAny>,
        question: fn(&AnyBoard, Player) -> Bitboard,
    ) -> PyResult<SquareSet> {
        let player = extract_player(player)?;
        let board = &this.try_borrow()?.0;
        Ok(SquareSet::on(board.size(), question(board, player)))
    }

    /// The discs and the side to move, and the rules too if they are not the standard ones.
    #[inline(always)]
    fn key_of<'py>(&self, py: Python<'py>, position: AnyPosition) -> Bound<'py, PyBytes> {
        let [mover, opponent] = position.sides.map(|side| side.0.map(u64::to_le_bytes));
        let turn = u8::from(self.0.turn() == Player::White);
        if self.0.standard().is_some() {
            return PyBytes::new(py, &[mover[0], opponent[0], [turn; 8]].as_flattened()[..17]);
        }
        let Rules { size, fewest_wins } = self.0.rules();
        let rest = [turn, size.rows(), size.cols(), fewest_wins.into()];
        let len = size.squares().div_ceil(8);
        let parts = [
            &mover.as_flattened()[..len],
            &opponent.as_flattened()[..len],
            &rest,
        ];
        PyBytes::new(py, &parts.concat())
    }
}

#[pymethods]
impl OthelloBoard {
    /// Takes any arguments, since those of a subclass come here too.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(size=8, *, fewest_wins=False)")]
    fn new(_args: &Bound<PyTuple>, _kwargs: Option<&Bound<PyDict>>) -> Self {
        Self(Board::new().into())
    }

    /// Without this, Python would loop over `board[0]`, `board[1]`, and `"f5" in board` be False.
    #[classattr]
    #[allow(non_upper_case_globals)]
    const __iter__: Option<Py<PyAny>> = None;

    #[pyo3(signature = (size = Size::STANDARD, *, fewest_wins = false))]
    fn __init__(&mut self, #[pyo3(from_py_with = extract_size)] size: Size, fewest_wins: bool) {
        let rules = Rules { size, fewest_wins };
        if rules != self.0.rules() {
            self.0 = AnyBoard::new(rules);
        }
    }

    /// The number of rows.
    #[getter]
    fn rows(&self) -> u8 {
        self.0.size().rows()
    }

    /// The number of columns.
    #[getter]
    fn cols(&self) -> u8 {
        self.0.size().cols()
    }

    /// Whether the side with fewer discs wins.
    #[getter]
    fn fewest_wins(&self) -> bool {
        self.0.rules().fewest_wins
    }

    /// Replay a game such as "f5d6c3", as people write or paste it.
    ///
    /// Passes may be left out: they are put in, and so are the two that close a finished game.
    /// `roundel.records` describes all that is read.
    #[classmethod]
    #[pyo3(
        signature = (text, *, size = Size::STANDARD, fewest_wins = false),
        text_signature = "($cls, text, *, size=8, fewest_wins=False)"
    )]
    fn from_transcript<'py>(
        class: &Bound<'py, PyType>,
        text: &Bound<PyAny>,
        #[pyo3(from_py_with = extract_size)] size: Size,
        fewest_wins: bool,
    ) -> PyResult<Bound<'py, Self>> {
        let board = replay::from_transcript(text, Rules { size, fewest_wins })?;
        Self::fill(call(class, ())?, board)
    }

    /// Replay moves in any form, such as `[37, 43, 18]` or a row of `batch.random_games`.
    ///
    /// Passes may be left out, as in `from_transcript`. The list may be padded with -1 at its end.
    #[classmethod]
    #[pyo3(
        signature = (moves, *, size = Size::STANDARD, fewest_wins = false),
        text_signature = "($cls, moves, *, size=8, fewest_wins=False)"
    )]
    fn from_moves<'py>(
        class: &Bound<'py, PyType>,
        moves: &Bound<PyAny>,
        #[pyo3(from_py_with = extract_size)] size: Size,
        fewest_wins: bool,
    ) -> PyResult<Bound<'py, Self>> {
        let board = replay::from_moves(moves, Rules { size, fewest_wins })?;
        Self::fill(call(class, ())?, board)
    }

    /// Set up a position from 64 of "X" (Black), "O" and "-", and the side to move.
    ///
    /// FEN and diagrams, such as that of `print(board)`, are read too: see `roundel.records`.
    #[classmethod]
    fn from_obf<'py>(
        class: &Bound<'py, PyType>,
        text: &Bound<PyString>,
    ) -> PyResult<Bound<'py, Self>> {
        let board = transcript::parse_position(&text.to_string_lossy(), Rules::STANDARD)?;
        Self::fill(call(class, ())?, board)
    }

    /// Set up a position from rows of numbers, and the side to move. The size is that of the rows.
    ///
    /// Black is 1, White is -1, and an empty square is 0. The rows may be lists or a NumPy array.
    #[classmethod]
    #[pyo3(signature = (rows, player, *, fewest_wins = false))]
    fn from_rows<'py>(
        class: &Bound<'py, PyType>,
        rows: &Bound<PyAny>,
        player: &Bound<PyAny>,
        fewest_wins: bool,
    ) -> PyResult<Bound<'py, Self>> {
        let (turn, size) = (extract_player(player)?, grid::size_of(rows)?);
        let mut cells = Vec::with_capacity(size.squares());
        grid::visit_cells("rows", rows, size, size.all(), |index, cell| {
            cells.push(extract_disc(index, size, &cell)?);
            Ok(())
        })?;
        let board = AnyBoard::from_cells(Rules { size, fewest_wins }, cells, turn);
        Self::fill(call(class, ())?, board)
    }

    /// Return a new list of numbers for each row: 1 for Black, -1 for White and 0 for empty.
    fn to_rows<'py>(this: &Bound<'py, Self>) -> PyResult<Vec<Bound<'py, PyList>>> {
        let (signs, cols) = {
            let board = &this.try_borrow()?.0;
            let signs = board.cells().map(|disc| disc.map_or(0, Player::sign));
            (signs.collect::<Vec<_>>(), board.size().cols())
        };
        signs
            .chunks(cols.into())
            .map(|row| PyList::new(this.py(), row))
            .collect()
    }

    /// Return the squares that were played, such as "f5d6c3", without passes.
    ///
    /// If the game has other rules than the standard ones, or began from a set-up position, the
    /// text begins with those and a semicolon.
    fn to_transcript(&self) -> String {
        transcript::write(&self.0)
    }

    /// Return the position on one line: the squares, a space and the side to move.
    ///
    /// If the game has other rules than the standard ones, the line begins with those.
    fn to_obf(&self) -> String {
        obf::write(&self.0)
    }

    /// Return a new list of the possible moves, by row and then by column.
    ///
    /// With no disc to place it is `[OthelloMove.PASS]`, and on a finished board it is empty.
    fn get_possible_moves<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        // A new list may start a garbage collection, which runs Python code: let go of the board.
        let (py, board) = (this.py(), this.try_borrow()?);
        // The common case is quicker in one word than in a set for any board.
        if let Some(mut squares @ 1..) = board.0.standard().map(|board| board.position().moves()) {
            drop(board);
            let (shared, count) = (moves::shared_moves(py, Size::STANDARD)?, squares.count());
            // The processor sees sooner where a counted loop ends.
            let take = |_| {
                let index = squares.trailing_zeros() as usize;
                squares = squares.without_lowest();
                &shared[index]
            };
            return PyList::new(py, (0..count).map(take));
        }
        let (moves, size) = (board.0.possible_moves(), board.0.size());
        drop(board);
        let shared = moves::shared_moves(py, size)?;
        PyList::new(py, moves.indices().map(|index| &shared[index]))
    }

    /// Return whether the move is possible now.
    fn is_legal(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<bool> {
        match Self::read(this, r#move)? {
            Err(InvalidMove::OffBoard(..)) => Ok(false),
            read => Ok(this.try_borrow()?.0.allows(read?)),
        }
    }

    /// Return this board's own `OthelloMove` for a move in any form, possible or not.
    fn _move(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<Py<OthelloMove>> {
        let size = this.try_borrow()?.0.size();
        moves::to_python(this.py(), extract_move(r#move, size)?, size)
    }

    /// Play a move: an `OthelloMove`, `(row, col)`, `"d3"`, `"pass"` or an index.
    ///
    /// Raises `InvalidMoveError` or `IllegalMoveError`, and then the board stays as it was.
    fn apply_move(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<()> {
        // One of the board's own moves is the common case, and needs only one borrow.
        if let Ok(mut board) = this.try_borrow_mut()
            && let Some(mv) = own_move(r#move, board.0.size())
        {
            return Ok(board.0.apply(mv)?);
        }
        let mv = Self::read(this, r#move)?;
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

    /// Return the discs that a move would flip. A bad move raises as in `apply_move`.
    fn flips(this: &Bound<Self>, r#move: &Bound<PyAny>) -> PyResult<SquareSet> {
        let mv = Self::read(this, r#move)??;
        let board = &this.try_borrow()?.0;
        Ok(SquareSet::on(board.size(), board.flips(mv)?))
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
        self.0
            .history()
            .map(|ply| OthelloMove::played(ply, self.0.size()))
            .collect()
    }

    /// The last move of the history, which may be a pass, or None at the start.
    #[getter]
    fn last_move(&self) -> Option<OthelloMove> {
        self.0
            .history()
            .next_back()
            .map(|ply| OthelloMove::played(ply, self.0.size()))
    }

    /// Return whether the game has been closed by two passes in a row.
    ///
    /// `outcome()` has the result sooner, once neither side can place a disc.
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
        Ok(this.try_borrow()?.0.discs(player).count())
    }

    /// Return the squares that hold a player's discs.
    fn discs(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        Self::squares(this, player, AnyBoard::discs)
    }

    /// Return the squares that hold no disc.
    fn empty_squares(&self) -> SquareSet {
        SquareSet::on(self.0.size(), self.0.position().empty())
    }

    /// Return the squares where a player could place a disc, whoever is to move.
    fn legal_squares(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        Self::squares(this, player, AnyBoard::legal_squares)
    }

    /// Return a player's discs that are beside an empty square.
    fn frontier(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        Self::squares(this, player, AnyBoard::frontier)
    }

    /// Return discs of a player that can never be flipped. It may miss some.
    fn stable_discs(this: &Bound<Self>, player: &Bound<PyAny>) -> PyResult<SquareSet> {
        Self::squares(this, player, AnyBoard::stable_discs)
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
        Self::derived(this, AnyBoard::clone)
    }

    /// Return a new board with the position that this game started from.
    fn root<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::derived(this, AnyBoard::root)
    }

    /// Return a new board with the whole game turned or mirrored by a `Symmetry`.
    fn transformed<'py>(
        this: &Bound<'py, Self>,
        symmetry: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        let size = this.try_borrow()?.0.size();
        let symmetry = extract_symmetry(symmetry, size)?;
        Self::derived(this, |board| board.transformed(symmetry))
    }

    /// Return a hashable value that is equal exactly when the boards are.
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        self.key_of(py, self.0.position())
    }

    /// Return a key that this position shares with its turned and mirrored images.
    fn canonical_key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        self.key_of(py, self.0.canonical().1)
    }

    /// Return the symmetry that leads to the image whose `key()` is the `canonical_key()`.
    fn canonical_symmetry<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (symmetry, _) = this.try_borrow()?.0.canonical();
        imports::symmetry(this.py(), symmetry)
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<PyAny>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let square = match Self::read(this, key)? {
            Ok(AnyMove::PASS) | Err(InvalidMove::Index(..)) => {
                let last = this.try_borrow()?.0.size().squares() - 1;
                return Err(PyIndexError::new_err(format!(
                    "a square has an index from 0 to {last}, and a pass has none"
                )));
            }
            Ok(square) => square,
            Err(error @ InvalidMove::OffBoard(..)) => {
                return Err(PyIndexError::new_err(error.to_string()));
            }
            Err(error) => return Err(error.into()),
        };
        let disc = this.try_borrow()?.0.disc_at(square);
        imports::optional_player(this.py(), disc)
    }

    fn __str__(this: &Bound<Self>) -> PyResult<String> {
        imports::board_text(this)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let (class, board) = (this.get_type().name()?, &this.try_borrow()?.0);
        let rules = board.rules();
        // A transcript leaves out a pass at its end, which changes the side to move.
        let passes = board
            .history()
            .rev()
            .take_while(|ply| ply.mv == AnyMove::PASS);
        if board.root() != AnyBoard::new(rules) || passes.count() % 2 == 1 {
            return Ok(format!("{class}.from_obf('{}')", obf::write(board)));
        }
        let moves = transcript::moves(board);
        let method = if moves.is_empty() {
            ""
        } else {
            ".from_transcript"
        };
        let arguments = [
            (!moves.is_empty()).then(|| format!("'{moves}'")),
            moves::other_than_8x8(rules.size).map(|size| format!("size={}", size_repr(size))),
            rules.fewest_wins.then(|| "fewest_wins=True".to_owned()),
        ];
        let arguments: Vec<_> = arguments.into_iter().flatten().collect();
        Ok(format!("{class}{method}({})", arguments.join(", ")))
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
        let board = this.try_borrow()?.0.clone();
        let Rules { size, fewest_wins } = board.rules();
        let (start, size) = (obf::write_discs(&board.root()), (size.rows(), size.cols()));
        let moves = pickles::pickle_moves(&board);
        let game = (PICKLE_VERSION, start, moves, size, fewest_wins);
        let restore = this.get_type().getattr("_restore")?;
        (restore, game, Self::attributes(this)?).into_pyobject(this.py())
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    #[pyo3(signature = (version, start, moves, size = Size::STANDARD, fewest_wins = false))]
    fn _restore<'py>(
        class: &Bound<'py, PyType>,
        version: &Bound<PyAny>,
        start: &str,
        moves: &[u8],
        #[pyo3(from_py_with = extract_size)] size: Size,
        fewest_wins: bool,
    ) -> PyResult<Bound<'py, Self>> {
        check_pickle_version("OthelloBoard", version, PICKLE_VERSION)?;
        let board = pickles::unpickle_game(
            "OthelloBoard",
            Rules { size, fewest_wins },
            Some(start),
            moves,
        )?;
        Self::holding(class, board)
    }
}

/// The standard board inside, or the error that `what` is only for the standard game.
#[inline]
pub fn standard<'a>(board: &'a AnyBoard, what: &str) -> PyResult<&'a Board> {
    board.standard().ok_or_else(|| {
        let rules = board.rules();
        PyValueError::new_err(format!(
            "{what} is only for the standard 8x8 game, not for {rules}"
        ))
    })
}

/// The disc that a cell of `from_rows` stands for. None is empty too, as `board[square]` gives it.
fn extract_disc(index: usize, size: Size, cell: &Bound<PyAny>) -> PyResult<Option<Player>> {
    match cell.extract::<Option<f64>>() {
        Ok(Some(1.0)) => Ok(Some(Player::Black)),
        Ok(Some(-1.0)) => Ok(Some(Player::White)),
        Ok(Some(0.0) | None) => Ok(None),
        _ => Err(PyValueError::new_err(format!(
            "rows must hold 1 for Black, -1 for White and 0 for empty, but ({}, {}) is {}",
            index / usize::from(size.cols()),
            index % usize::from(size.cols()),
            describe(cell)
        ))),
    }
}

/// Return `board` if it is one of the standard game, or raise an error that says `what` needs that.
#[pyfunction]
pub fn check_standard<'py>(board: Bound<'py, PyAny>, what: &str) -> PyResult<Bound<'py, PyAny>> {
    let Ok(game) = board.cast::<OthelloBoard>() else {
        return Err(wrong_type("board", "an OthelloBoard", &board));
    };
    standard(&game.try_borrow()?.0, what)?;
    Ok(board)
}

/// Count the ways to play `depth` more moves from the board.
///
/// A pass counts as a move, and a game that ends sooner counts once.
#[pyfunction]
pub fn perft(board: &Bound<OthelloBoard>, depth: &Bound<PyAny>) -> PyResult<u64> {
    let position = board.try_borrow()?.0.position();
    // No game is longer than a disc on every square, with a pass before each.
    let depth = integer("depth", depth, 0..=2 * position.size().squares() as u32)?;
    interruptibly(board.py(), |poll| othello::perft(position, depth, poll))
}
