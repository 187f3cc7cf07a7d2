//! The `roundel._native` module: the only code that knows about Python.

mod arguments;
mod batch;
mod board;
mod call;
mod circle;
mod database;
mod engine;
mod errors;
mod fork;
mod grid;
mod imports;
mod interrupt;
mod memory;
mod moves;
mod pickles;
mod records;
mod replay;
mod square_set;

/// The Rust core of Roundel. Import what you need from `roundel` instead.
#[pyo3::pymodule(gil_used = false)]
mod _native {
    #[pymodule_export]
    use super::{
        arguments::{check_integer, check_pickle_version},
        batch::actions::{action_indices, narrow_actions},
        batch::positions::{
            advance_positions, first_finished, pack_boards, read_observations, write_planes,
        },
        batch::samples::{engine_rows, random_rows, random_squares, record_rows, score_packed},
        batch::{
            buffers::PooledBuffer, check_batch_size, games::BatchCore, load_numpy,
            search::ForestCore,
        },
        board::{OthelloBoard, check_standard, perft},
        circle::{CircleScores, CircleState},
        database::DatabaseCore,
        engine::{EngineCore, mcts_move, moves_avoiding_wipe_out},
        errors::{IllegalMoveError, InvalidMoveError},
        interrupt::{CancelFlag, Cancelled},
        moves::OthelloMove,
        records::{
            Entries, GameRecord, Text, game_hash, holds_game, is_fewest_wins,
            may_have_other_result, written_moves, wthor_games,
        },
        square_set::SquareSet,
    };
    use pyo3::prelude::*;

    /// Return how many cores this process may use. Unlike Python's count, this heeds a CPU quota.
    #[pyfunction]
    fn available_cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("MAX_PLAYOUTS", crate::mcts::MAX_PLAYOUTS)?;
        module.add("MAX_SIMULATIONS", crate::batch::search::MAX_SIMULATIONS)?;
        module.add("MAX_LEAVES", crate::batch::search::MAX_LEAVES)?;
        super::fork::register_hooks(module)?;
        // PyO3 lists every name as exported, but only `roundel` says what is public.
        module.delattr("__all__")
    }
}
