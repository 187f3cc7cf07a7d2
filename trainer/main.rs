//! Trains the evaluation from nothing, by self-play: `train FOLDER`.
//!
//! Each round plays games with the weights of the round before, and fits new weights to the latest
//! games. Everything is seeded and is saved in `FOLDER` as it is made, so the same command goes on
//! from where it was stopped. The result is `FOLDER/weights.bin`.

mod errors;
mod fit;
mod games;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

use games::{Game, Sample, Strength};
use roundel::engine::Engine;
use roundel::engine::evaluation::weights::Weights;

/// Games are played and saved in batches of this many.
const BATCH: usize = 10_000;

/// So many of a round's games are kept out of the fit, to measure it and to fit the error model.
const HELD_OUT: usize = 2000;

/// How many positions the error model is fitted to.
const ERROR_SAMPLES: usize = 8000;

/// How often a fit goes over its positions.
const PASSES: usize = 2;

struct Round {
    batches: usize,
    strength: Strength,
    /// See [`Game::samples`].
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

const ROUNDS: [Round; 9] = [
    round(2, 1, 8, 1.0, 0),
    round(3, 1, 8, 1.0, 1),
    round(6, 1, 9, 0.95, 2),
    round(10, 2, 10, 0.9, 3),
    round(20, 2, 10, 0.85, 4),
    round(14, 3, 11, 0.7, 5),
    round(20, 3, 12, 0.7, 6),
    round(90, 3, 12, 0.7, 6),
    round(190, 3, 12, 0.7, 6),
];

fn main() -> io::Result<()> {
    let folder = std::env::args_os()
        .nth(1)
        .ok_or(io::Error::other("usage: train FOLDER"))?;
    let folder = Path::new(&folder);
    fs::create_dir_all(folder)?;
    let mut weights: &Weights = Box::leak(Weights::zero());
    for number in 0..ROUNDS.len() {
        let path = folder.join(format!("weights-{number}.bin"));
        if !path.exists() {
            play_round(folder, number, weights)?;
            save(&path, bytemuck::bytes_of(&*learn(folder, number)?))?;
        }
        weights = Weights::from_bytes(fs::read(&path)?.leak()).map_err(io::Error::other)?;
        fs::copy(path, folder.join("weights.bin"))?;
    }
    Ok(())
}

fn engine(weights: &Weights, hash_bytes: usize) -> io::Result<Engine<'_>> {
    Engine::new(weights, 1, hash_bytes).map_err(io::Error::other)
}

/// The weights that a round's games, and those before it, lead to.
fn learn(folder: &Path, number: usize) -> io::Result<Box<Weights>> {
    let round = &ROUNDS[number];
    let samples = |games: &[Game]| -> Vec<Sample> {
        let samples = games.iter().flat_map(|game| game.samples(round.hindsight));
        samples.collect()
    };
    let games = load_games(folder, round.learns_from..=number)?;
    let (training, held_out) = games.split_at(games.len() - HELD_OUT);
    let (mut weights, held_out) = (fit::fit(&mut samples(training), PASSES), samples(held_out));
    let engine = engine(&weights, 1 << 24)?;
    let miss = |&(position, label): &Sample| (engine.evaluate(position) - label).abs();
    let error = held_out.iter().map(miss).sum::<f32>() / held_out.len() as f32;
    eprintln!("round {number}: off by {error:.3} discs on unseen games");
    // Self-play is too shallow for ProbCut, so only the last weights need an error model.
    if number == ROUNDS.len() - 1 {
        let spread = held_out.iter().step_by(held_out.len() / ERROR_SAMPLES);
        weights.errors = errors::fit(&engine, spread.map(|&(position, _)| position));
    }
    Ok(weights)
}

fn batch_name(round: usize, batch: usize) -> String {
    format!("games-{round}-{batch}.bin")
}

/// Plays the batches of a round that are not saved yet, on all cores.
fn play_round(folder: &Path, number: usize, weights: &Weights) -> io::Result<()> {
    let round = &ROUNDS[number];
    let next = AtomicUsize::new(0);
    let work = || -> io::Result<()> {
        while let batch = next.fetch_add(1, Ordering::Relaxed)
            && batch < round.batches
        {
            let path = folder.join(batch_name(number, batch));
            if !path.exists() {
                let seed = (number << 16 | batch) as u64;
                let games = games::play(&engine(weights, 1 << 17)?, round.strength, BATCH, seed);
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
