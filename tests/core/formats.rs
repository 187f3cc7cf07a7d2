//! The readers of `roundel::formats`, against the board and against damage.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roundel::formats::{Entry, Format, Reader, obf, transcript, wthor};
use roundel::othello::{AnyBoard, Board, Rules};

fn parse(text: &str) -> Option<Board> {
    let board = transcript::parse(text, Rules::STANDARD).ok()?;
    board.standard().cloned()
}

fn write(board: &Board) -> String {
    transcript::write(&board.clone().into())
}

/// The game in which each choice picks one of the possible moves.
fn game(choices: &[usize]) -> Board {
    let mut board = Board::new();
    for choice in choices {
        let moves: Vec<_> = board.possible_moves().iter().collect();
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
    let squares = board.history().iter().filter_map(|step| step.square);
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
        let read = parse(&write(&board)).unwrap();
        prop_assert_eq!(read.history(), board.history());
        let read = wthor::parse(&wthor_codes(&board)).unwrap().board;
        prop_assert_eq!(read.history(), board.history());
    }

    #[test]
    fn the_main_line_is_the_same_with_variations(board in whole_games(), at in 0..9usize) {
        let squares = board.history().iter().filter_map(|step| step.square);
        let moves: Vec<_> = squares.map(|square| square.to_string()).collect();
        let (early, late) = (moves[..at].join(" "), moves[at..].join(" "));
        let read = parse(&format!("[Round \"1\"] {early} (a1 {{é)}} (b2)) {late}")).unwrap();
        prop_assert_eq!(read.history(), board.history());
    }

    #[test]
    fn a_record_and_a_tree_agree_on_any_text(
        text in r#"(\[Event "|"\]|\(;GM\[2\]|;[BW]\[|f5|d6|[\[\]{}();%$\\"é\n ]){0,30}"#,
    ) {
        for format in [Format::Pgn, Format::Sgf, Format::Ggf, Format::Quest, Format::Loose] {
            let [records, trees] = [false, true].map(|keeps_trees| {
                let mut reader = Reader::new(format, keeps_trees);
                let steps = std::iter::from_fn(|| reader.step(&text));
                Vec::from_iter(steps.map(|(line, entry)| match entry {
                    Entry::Game(Ok(game)) => (line, Some(transcript::write(&game.board))),
                    _ => (line, None),
                }))
            });
            prop_assert_eq!(records, trees);
        }
    }

    #[test]
    fn a_grid_of_junk_is_a_position_or_an_error(text in "(([1-8]?[ |]?[-XO●é1][ |]?){7,9}\n){7,9}X") {
        if let Ok(board) = transcript::parse_position(&text, Rules::STANDARD) {
            prop_assert_eq!(parse(&text).map(|read| AnyBoard::from(read).root()), Some(board));
        }
    }

    #[test]
    fn positions_come_back(choices in prop::collection::vec(0..64usize, 0..70)) {
        let board = AnyBoard::from(game(&choices));
        prop_assert_eq!(obf::parse(&obf::write(&board), Rules::STANDARD).ok(), Some(board));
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
        let mut text = write(&board);
        text.insert_str(at.index(text.len()), &junk);
        if let Some(read) = parse(&text) {
            prop_assert_eq!(read.history(), board.history());
        }
    }
}
