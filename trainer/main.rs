//! Trains the evaluation from nothing, by self-play: `train FOLDER`.
//!
//! Each round plays games with the weights of the round before, and fits new weights to the latest
//! games. Everything is seeded and is saved in `FOLDER` as it is made, so the same command goes on
//! from where it was stopped. The result is `FOLDER/weights.gz`.

mod fit;
mod games;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

use games::{Game, Strength};
use roundel::engine::weights::Weights;

/// Games are played and saved in batches of this many.
const BATCH: usize = 5000;

struct Round {
    batches: usize,
    strength: Strength,
    /// See [`Game::labelled_positions`].
    hindsight: f32,
    /// The first round whose games are still good enough to learn from.
    learns_from: usize,
}

const fn round(
    batches: usize,
    depth: u32,
    exact_from: u32,
    hindsight: f32,
    learns_from: usize,
) -> Round {
    Round {
        batches,
        strength: Strength { depth, exact_from },
        hindsight,
        learns_from,
    }
}

const ROUNDS: [Round; 8] = [
    round(4, 1, 8, 1.0, 0),
    round(6, 1, 10, 1.0, 1),
    round(10, 2, 10, 1.0, 2),
    round(20, 2, 11, 0.9, 3),
    round(38, 3, 12, 0.85, 4),
    round(16, 4, 14, 0.85, 4),
    round(24, 4, 14, 0.8, 5),
    round(24, 4, 14, 0.75, 5),
];

fn main() -> io::Result<()> {
    let folder = std::env::args_os()
        .nth(1)
        .ok_or(io::Error::other("usage: train FOLDER"))?;
    let folder = Path::new(&folder);
    fs::create_dir_all(folder)?;
    let mut weights = Arc::new(Weights::zero());
    for (number, round) in ROUNDS.iter().enumerate() {
        let path = folder.join(format!("weights-{number}.gz"));
        if !path.exists() {
            play_round(folder, number, &weights)?;
            let games = load_games(folder, round.learns_from..=number)?;
            let mut file = Vec::new();
            fit::fit(&games, round.hindsight).write(&mut file)?;
            save(&path, &file)?;
        }
        weights = Arc::new(Weights::read(fs::File::open(&path)?)?);
        fs::copy(path, folder.join("weights.gz"))?;
    }
    Ok(())
}

fn batch_name(round: usize, batch: usize) -> String {
    format!("games-{round}-{batch}.bin")
}

/// Plays the batches of a round that are not saved yet, on all cores.
fn play_round(folder: &Path, number: usize, weights: &Arc<Weights>) -> io::Result<()> {
    let round = &ROUNDS[number];
    let next = AtomicUsize::new(0);
    let work = || -> io::Result<()> {
        while let batch = next.fetch_add(1, Ordering::Relaxed)
            && batch < round.batches
        {
            let path = folder.join(batch_name(number, batch));
            if !path.exists() {
                let seed = (number << 16 | batch) as u64;
                let games = games::play(weights, round.strength, BATCH, seed)?;
                save(&path, bytemuck::cast_slice(&games))?;
                eprintln!(
                    "round {number}: played batch {} of {}",
                    batch + 1,
                    round.batches
                );
            }
        }
        Ok(())
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("self-play does not panic"))
    })
}

fn load_games(folder: &Path, rounds: impl Iterator<Item = usize>) -> io::Result<Vec<Game>> {
    let mut games = Vec::new();
    for round in rounds {
        for batch in 0..ROUNDS[round].batches {
            let bytes = fs::read(folder.join(batch_name(round, batch)))?;
            games.extend(bytemuck::pod_collect_to_vec::<u8, Game>(&bytes));
        }
    }
    Ok(games)
}

/// Writes a file whole or not at all, so that a stopped run leaves nothing half done.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let partial = path.with_extension("partial");
    fs::write(&partial, bytes)?;
    fs::rename(partial, path)
}
