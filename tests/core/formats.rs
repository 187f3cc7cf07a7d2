//! The readers of `roundel::formats`, against the board and against damage.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roundel::formats::main_line::MainLine;
use roundel::formats::properties::Dialect;
use roundel::formats::{obf, pgn, position, transcript, wthor};
use roundel::othello::Board;

/// The game in which each choice picks one of the possible moves.
fn game(choices: &[usize]) -> Board {
    let mut board = Board::new();
    for choice in choices {
        let moves: Vec<_> = board.possible_moves().collect();
        if !moves.is_empty() {
            board.apply(moves[choice % moves.len()]).unwrap();
        }
    }
    board
}

fn whole_games() -> impl Strategy<Value = Board> {
    prop::collection::vec(0..64usize, 130).prop_map(|choices| game(&choices))
}

fn wthor_codes(board: &Board) -> [u8; wthor::GAME_BYTES] {
    let mut codes = [0; wthor::GAME_BYTES];
    let squares = board.history().iter().filter_map(|ply| ply.mv.square());
    for (code, square) in codes[8..].iter_mut().zip(squares) {
        *code = 10 * (square.row() + 1) + square.col() + 1;
    }
    codes
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn passes_are_put_back(board in whole_games()) {
        let read = transcript::parse(&transcript::write(&board)).unwrap();
        prop_assert_eq!(read.history(), board.history());
        let read = wthor::parse(&wthor_codes(&board)).unwrap().board;
        prop_assert_eq!(read.history(), board.history());
    }

    #[test]
    fn the_main_line_is_the_same_with_variations(board in whole_games(), at in 0..9usize) {
        let squares = board.history().iter().filter(|ply| ply.mv.square().is_some());
        let moves: Vec<_> = squares.map(|ply| ply.mv.to_string()).collect();
        let text = format!("{} (a1 {{é)}} (b2)) {}", moves[..at].join(" "), moves[at..].join(" "));
        let line = pgn::MainLine::read(&text).unwrap();
        let read = transcript::parse(&line.moves).unwrap();
        prop_assert_eq!(read.history(), board.history());
        prop_assert!(line.omitted.variations && line.omitted.comments);
    }

    #[test]
    fn cutting_pgn_into_games_loses_no_text(text in r#"(\[Event "|"\]|f5|[\[\]{}();%$\\"é\n ]){0,30}"#) {
        let (mut rest, mut joined) = (text.as_str(), String::new());
        while !rest.is_empty() {
            let (game, later) = rest.split_at(pgn::first_length(rest));
            prop_assert!(!game.is_empty());
            (rest, joined) = (later, joined + game);
        }
        prop_assert_eq!(joined, text);
    }

    #[test]
    fn what_follows_a_game_is_left_as_it_is(text in r"\(;(B\[|C\[|f5|[\]\[();\\é ]){0,20}") {
        for dialect in [Dialect::Sgf, Dialect::Ggf] {
            if let Ok(line) = MainLine::read(&text, dialect) {
                prop_assert!(text.strip_suffix(line.rest).unwrap().ends_with(')'));
            }
        }
    }

    #[test]
    fn a_grid_of_junk_is_a_position_or_an_error(text in "(([1-8]?[ |]?[-XO●é1][ |]?){7,9}\n){7,9}X") {
        if let Ok(board) = position::parse(&text) {
            prop_assert_eq!(transcript::parse(&text).ok(), Some(board));
        }
    }

    #[test]
    fn positions_come_back(choices in prop::collection::vec(0..64usize, 0..70)) {
        let board = game(&choices);
        prop_assert_eq!(obf::parse(&obf::write(&board)), Ok(board));
    }

    #[test]
    fn damaged_wthor_moves_are_refused_or_all_played(
        board in whole_games(),
        at in 8..wthor::GAME_BYTES,
        code in 0..100u8,
    ) {
        let mut codes = wthor_codes(&board);
        codes[at] = code;
        if let Ok(read) = wthor::parse(&codes) {
            prop_assert_eq!(wthor_codes(&read.board), codes);
        }
    }

    #[test]
    fn junk_inside_a_game_never_changes_it(
        board in whole_games(),
        at in any::<prop::sample::Index>(),
        junk in "[ -z\n\0é表ｘ]{1,4}",
    ) {
        let mut text = transcript::write(&board);
        text.insert_str(at.index(text.len()), &junk);
        if let Ok(read) = transcript::parse(&text) {
            prop_assert_eq!(read.history(), board.history());
        }
    }
}
