//! A game whose rules are only known at run time.

use std::hash::Hasher;

use super::{
    AnyMove, AnyMoves, AnyPosition, Bitboard, Bits, Board, Discs, Fastest, IllegalMove, Outcome,
    Player, Ply, Rules, Size, Symmetry,
};

/// The [`Board`] that is fastest for its rules. Sets of squares go by the board's own indices.
///
/// ```
/// use roundel::othello::{AnyBoard, AnyMove, Board, Rules, Size};
///
/// let size = Size::new(6, 6)?;
/// let mut board = AnyBoard::new(Rules { size, fewest_wins: true });
/// board.apply(AnyMove::parse("e4", size)?)?;
/// assert_eq!((board.value(), board.standard()), (3, None));
/// assert_eq!(AnyBoard::new(Rules::STANDARD).standard(), Some(&Board::new()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnyBoard(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Standard(Board),
    Small(Board<AnyPosition<u64>>),
    Large(Box<Board<AnyPosition>>),
}

/// Evaluates `$body` with the board inside, whichever kind it is.
macro_rules! inside {
    ($kind:expr, |$board:ident| $body:expr) => {
        match $kind {
            Kind::Standard($board) => $body,
            Kind::Small($board) => $body,
            Kind::Large($board) => $body,
        }
    };
}

/// Methods that the board inside answers as they are.
macro_rules! forward {
    ($(fn $name:ident($this:ident: $kind:ty $(, $argument:ident: $type:ty)?) -> $result:ty;)*) => {$(
        #[doc = concat!("See [`Board::", stringify!($name), "`].")]
        #[inline(always)]
        pub fn $name($this: $kind $(, $argument: $type)?) -> $result {
            let Self(kind) = $this;
            inside!(kind, |board| board.$name($($argument)?))
        }
    )*};
}

impl AnyBoard {
    forward! {
        fn turn(self: &Self) -> Player;
        fn value(self: &Self) -> i32;
        fn is_finished(self: &Self) -> bool;
        fn outcome(self: &Self) -> Option<Outcome>;
        fn possible_moves(self: &Self) -> AnyMoves;
        fn allows(self: &Self, mv: AnyMove) -> bool;
        fn flips(self: &Self, mv: AnyMove) -> Result<Bitboard, Box<IllegalMove>>;
        fn apply(self: &mut Self, mv: AnyMove) -> Result<(), Box<IllegalMove>>;
        fn pass_while_forced(self: &mut Self) -> ();
        fn undo(self: &mut Self) -> Option<AnyMove>;
        fn hash_game(self: &Self, hasher: &mut impl Hasher) -> ();
    }

    /// The start of a game.
    #[inline]
    pub fn new(rules: Rules) -> Self {
        match rules {
            Rules::STANDARD => Board::new().into(),
            _ => Self::from_position(AnyPosition::start(rules), Player::Black),
        }
    }

    /// A set-up board, on which `turn` owns the mover's discs.
    pub fn from_position(position: AnyPosition, turn: Player) -> Self {
        Self(match position.fastest() {
            Fastest::Standard(position) => Kind::Standard(Board::from_position(position, turn)),
            Fastest::Small(position) => Kind::Small(Board::from_position(position, turn)),
            Fastest::Large(position) => Kind::Large(Board::from_position(position, turn).into()),
        })
    }

    /// A set-up board from its squares, by row and then by column. Any that are left out are empty.
    pub fn from_cells(
        rules: Rules,
        cells: impl IntoIterator<Item = Option<Player>>,
        turn: Player,
    ) -> Self {
        let mut sides = [Bitboard::EMPTY; 2];
        for (index, cell) in (0..rules.size.squares()).zip(cells) {
            if let Some(side) = cell {
                sides[usize::from(side != turn)].insert(index);
            }
        }
        Self::from_position(AnyPosition { sides, rules }, turn)
    }

    /// The board inside, if this is the standard game.
    #[inline(always)]
    pub fn standard(&self) -> Option<&Board> {
        match &self.0 {
            Kind::Standard(board) => Some(board),
            _ => None,
        }
    }

    /// The size, and who wins.
    #[inline]
    pub fn rules(&self) -> Rules {
        inside!(&self.0, |board| board.position().rules())
    }

    /// The size.
    #[inline]
    pub fn size(&self) -> Size {
        self.rules().size
    }

    /// See [`Board::position`].
    #[inline(always)]
    pub fn position(&self) -> AnyPosition {
        inside!(&self.0, |board| board.position().to_any())
    }

    /// See [`Board::history`].
    #[inline]
    pub fn history(&self) -> impl DoubleEndedIterator<Item = Ply> + ExactSizeIterator + Clone {
        (0..inside!(&self.0, |board| board.history().len())).map(
            #[inline(always)]
            |number| {
                inside!(&self.0, |board| {
                    let (step, size) = (board.history()[number], board.position().size());
                    let (mv, flips) = (board.move_to(step.square), step.flips.to_indices(size));
                    Ply { mv, flips }
                })
            },
        )
    }

    /// See [`Board::discs`].
    #[inline]
    pub fn discs(&self, player: Player) -> Bitboard {
        inside!(&self.0, |board| board.discs(player).to_indices(self.size()))
    }

    /// The squares where one side could place a disc, whoever is to move.
    #[inline]
    pub fn legal_squares(&self, player: Player) -> Bitboard {
        inside!(&self.0, |board| {
            board.seen_by(player).moves().to_indices(self.size())
        })
    }

    /// One side's discs that are beside an empty square.
    #[inline]
    pub fn frontier(&self, player: Player) -> Bitboard {
        inside!(&self.0, |board| {
            let (empty, size) = (board.position().empty(), self.size());
            (board.discs(player) & empty.spread(size)).to_indices(size)
        })
    }

    /// Discs of one side that can never be flipped. It may miss some.
    #[inline]
    pub fn stable_discs(&self, player: Player) -> Bitboard {
        inside!(&self.0, |board| {
            let (empty, size) = (board.position().empty(), self.size());
            board.discs(player).stable(empty, size).to_indices(size)
        })
    }

    /// The colour of the disc on a square. A pass and a square off the board have none.
    #[inline]
    pub fn disc_at(&self, square: AnyMove) -> Option<Player> {
        let index = self.size().index_of(square)?;
        let mut sides = [Player::Black, Player::White].into_iter();
        sides.find(|&side| self.discs(side).contains(index))
    }

    /// What is on each square, by row and then by column.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Option<Player>> {
        let mut cells = vec![None; self.size().squares()];
        for side in [Player::Black, Player::White] {
            self.discs(side)
                .indices()
                .for_each(|index| cells[index] = Some(side));
        }
        cells.into_iter()
    }

    /// The symmetry that gives the least image of the position, and that image.
    #[inline]
    pub fn canonical(&self) -> (Symmetry, AnyPosition) {
        inside!(&self.0, |board| {
            let symmetry = board.position().canonical_symmetry();
            (symmetry, board.position().transformed(symmetry).to_any())
        })
    }

    /// See [`Board::root`].
    pub fn root(&self) -> Self {
        Self(match &self.0 {
            Kind::Standard(board) => Kind::Standard(board.root()),
            Kind::Small(board) => Kind::Small(board.root()),
            Kind::Large(board) => Kind::Large(board.root().into()),
        })
    }

    /// See [`Board::transformed`].
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        Self(match &self.0 {
            Kind::Standard(board) => Kind::Standard(board.transformed(symmetry)),
            Kind::Small(board) => Kind::Small(board.transformed(symmetry)),
            Kind::Large(board) => Kind::Large(board.transformed(symmetry).into()),
        })
    }
}

impl From<Board> for AnyBoard {
    #[inline]
    fn from(board: Board) -> Self {
        Self(Kind::Standard(board))
    }
}
