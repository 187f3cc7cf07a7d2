//! Trains the evaluations by self-play.
//!
//! The network starts from the file `START`, or from nothing. Each round plays games with the latest
//! weights, and fits those of the start to the games of all rounds. Everything is seeded and is
//! saved in `FOLDER` as it is made, so the same command goes on from where it was stopped. The
//! results are `weights.bin` and, for the other boards, `plain_weights.in`.

mod errors;
mod fit;
mod games;
mod offsets;
mod people;
mod plain;
mod stretch;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

use games::{Game, Sample};
use people::People;
use roundel::engine::Engine;
use roundel::engine::evaluation::weights::Weights;

const USAGE: &str = "usage: train FOLDER WTHOR [START]";

/// Games are played and saved in batches of this many.
const BATCH: usize = 10_000;

/// How many batches each round plays, and of how many fits it takes the mean.
const ROUNDS: [(usize, u64); 2] = [(120, 1), (110, 3)];

/// The years of people's games that are learned from. Later ones are left for the benchmark.
const YEARS: RangeInclusive<u32> = 1977..=2014;

/// How many samples of self-play an exact score of a person's position counts for.
const WEIGHT_OF_SOLVED: usize = 20;

/// So many of a round's games are kept out of the fit, to check it and for the error model.
const HELD_OUT: usize = 2000;

/// How many positions the error model is fitted to.
const ERROR_SAMPLES: usize = 8000;

/// How often a fit goes over its positions.
const PASSES: usize = 2;

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match &arguments[..] {
        [folder, wthor] => train(folder, wthor, None),
        [folder, wthor, start] => train(folder, wthor, Some(load_weights(start)?)),
        _ => Err(io::Error::other(USAGE)),
    }
}

fn train(folder: &Path, wthor: &Path, start: Option<&'static Weights>) -> io::Result<()> {
    let people = People::read(wthor, YEARS)?;
    fs::create_dir_all(folder)?;
    let mut weights = start.unwrap_or_else(untrained);
    let plain = folder.join("plain_weights.in");
    if !plain.exists() {
        save(&plain, plain::source(&engine(weights, 1 << 17)?).as_bytes())?;
    }
    for (round, (_, fits)) in ROUNDS.into_iter().enumerate() {
        let path = folder.join(format!("weights-{round}.bin"));
        if !path.exists() {
            play_round(folder, round, weights, &people)?;
            let games = load_games(folder, round)?;
            // Going on from the last round would learn the exact scores by heart.
            let learned = learn(start, &games, &people, fits)?;
            save(&path, bytemuck::bytes_of(&*learned))?;
        }
        weights = load_weights(&path)?;
    }
    save(&folder.join("weights.bin"), bytemuck::bytes_of(weights))
}

fn load_weights(path: &Path) -> io::Result<&'static Weights> {
    Weights::from_bytes(fs::read(path)?.leak()).map_err(io::Error::other)
}

fn engine(weights: &Weights, hash_bytes: usize) -> io::Result<Engine<'_>> {
    Engine::new(weights, 1, hash_bytes).map_err(io::Error::other)
}

fn untrained() -> &'static Weights {
    Box::leak(fit::untrained())
}

/// Fits the weights, from those of `start` if there are any, and then their offsets and their
/// error model.
fn learn(
    start: Option<&'static Weights>,
    games: &[Game],
    people: &People,
    fits: u64,
) -> io::Result<Box<Weights>> {
    let solved = &people.solved;
    let (training, held_out) = games.split_at(games.len() - HELD_OUT);
    let mut samples: Vec<_> = training.iter().flat_map(Game::samples).collect();
    let factor = match start {
        Some(start) => stretch::measure(&engine(start, 1 << 17)?, &samples, solved),
        None => 1.0,
    };
    stretch::apply(&mut samples, factor);
    samples.extend(solved.repeat(WEIGHT_OF_SOLVED));
    let start = start.unwrap_or_else(untrained);
    let fit = |seed| fit::fit(start, &mut samples, PASSES, seed);
    let mut weights = fit::mean((0..fits).map(fit).collect());
    offsets::fit(&mut weights, people)?;

    let engine = engine(&weights, 1 << 24)?;
    let mut held_out: Vec<_> = held_out.iter().flat_map(Game::samples).collect();
    stretch::apply(&mut held_out, factor);
    let miss = |&(position, score): &Sample| (engine.evaluate(position) - score).abs();
    let error = held_out.iter().map(miss).sum::<f32>() / held_out.len() as f32;
    eprintln!("labels stretched by {factor:.3}; off by {error:.3} discs on unseen games");
    let spread = held_out.iter().step_by(held_out.len() / ERROR_SAMPLES);
    weights.errors = errors::fit(&engine, spread.map(|&(position, _)| position));
    Ok(weights)
}

fn batch_name(round: usize, batch: usize) -> String {
    format!("games-{round}-{batch}.bin")
}

/// Plays the batches of a round that are not saved yet, on all cores.
fn play_round(folder: &Path, round: usize, weights: &Weights, people: &People) -> io::Result<()> {
    let (next, batches) = (AtomicUsize::new(0), ROUNDS[round].0);
    let work = || -> io::Result<()> {
        while let batch = next.fetch_add(1, Ordering::Relaxed)
            && batch < batches
        {
            let path = folder.join(batch_name(round, batch));
            if !path.exists() {
                let seed = (round << 16 | batch) as u64;
                let games = games::play(&engine(weights, 1 << 17)?, &people.games, BATCH, seed);
                save(&path, bytemuck::cast_slice(&games))?;
                eprintln!("round {round}: played batch {} of {batches}", batch + 1);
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

fn load_games(folder: &Path, last_round: usize) -> io::Result<Vec<Game>> {
    let mut games = Vec::new();
    for (round, &(batches, _)) in ROUNDS[..=last_round].iter().enumerate() {
        for batch in 0..batches {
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
