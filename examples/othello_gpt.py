"""Train a small transformer on random games, and probe it for the board.

The model reads only the squares played, and learns to predict the next. A linear probe then reads
from its activations whether each square is empty, the mover's or the opponent's.

It needs `pip install numpy torch`. Run it with: python examples/othello_gpt.py
"""

import argparse
import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from tqdm import trange

from roundel.batch import Samples, random_games

Games = NDArray[np.int8]

# No move is ever made on the four squares in the middle.
SQUARES = np.delete(np.arange(64), [27, 28, 35, 36])
PADDING = 60
TOKENS = np.full(65, PADDING)
TOKENS[SQUARES] = np.arange(60)

WIDTH, LAYERS, HEADS = 96, 3, 6
GAMES_IN_A_STEP = 32
PROBE_GAMES, TEST_GAMES = 2000, 1000


class Transformer(nn.Module):
    """Predicts each move from the moves before it."""

    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.places = nn.Embedding(61, WIDTH), nn.Embedding(59, WIDTH)
        for embedding in (self.tokens, self.places):
            nn.init.normal_(embedding.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                WIDTH, HEADS, 4 * WIDTH, dropout=0, batch_first=True, norm_first=True
            )
            for _ in range(LAYERS)
        )
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 60))

    def forward(self, games: Games) -> tuple[Tensor, list[Tensor]]:
        """Return the logits of moves 2 to 60, and each layer's activations before those moves."""
        stream = self.tokens(torch.from_numpy(TOKENS[games[:, :-1]])) + self.places.weight
        future, activations = nn.Transformer.generate_square_subsequent_mask(59), []
        for layer in self.layers:
            stream = layer(stream, future, is_causal=True)
            activations.append(stream)
        return self.head(stream), activations


def train(model: Transformer, games: Games) -> None:
    """Learn from each game once."""
    steps = len(games) // GAMES_IN_A_STEP
    optimizer = torch.optim.AdamW(model.parameters(), 5e-3, betas=(0.9, 0.98), fused=True)
    # The rate rises for 100 steps, and falls to nothing in the last third.
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 100, 1, 3 * (1 - step / max(steps, 1)))
    )
    for step in trange(steps, desc="Training", disable=None):
        batch = games[step * GAMES_IN_A_STEP :][:GAMES_IN_A_STEP]
        logits, _ = model(batch)
        targets = torch.from_numpy(TOKENS[batch[:, 1:]])
        optimizer.zero_grad()
        cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=PADDING).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()


@torch.no_grad()
def look(model: Transformer, games: Games) -> tuple[Samples, Tensor, list[Tensor]]:
    """Return the true position before each move but the first, and the model's view of it."""
    rows = Samples.from_games(games)
    rows = rows[(rows.moves != 64) & (rows.observations.sum(axis=(1, 2, 3)) > 4)]
    logits, activations = model(games)
    is_move = torch.from_numpy(games[:, 1:] >= 0)
    return rows, logits[is_move], [layer[is_move] for layer in activations]


def states(rows: Samples) -> Tensor:
    """Return 0 for each empty square, 1 for the mover's and 2 for the opponent's."""
    return torch.from_numpy(rows.observations[:, 0] + 2 * rows.observations[:, 1]).flatten(1).long()


def probe(inputs: Tensor, truth: Tensor, test_inputs: Tensor, test_truth: Tensor) -> float:
    """Fit a linear probe, and return its share of right squares in the test positions."""
    mean, scale = inputs.mean(0), inputs.std(0)
    linear = nn.Linear(inputs.shape[1], 3 * 64)
    optimizer = torch.optim.Adam(linear.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.05, total_steps=1000)
    for rows in torch.randint(len(inputs), (1000, 512)):
        optimizer.zero_grad()
        cross_entropy(linear((inputs[rows] - mean) / scale).view(-1, 3, 64), truth[rows]).backward()
        optimizer.step()
        schedule.step()
    guesses = linear((test_inputs - mean) / scale).view(-1, 3, 64).argmax(1)
    return float((guesses == test_truth).float().mean())


def report(name: str, model: Transformer, probe_games: Games, test_games: Games) -> None:
    """Print how often the model's first choice is legal, and what a probe finds in each layer."""
    rows, _, activations = look(model, probe_games)
    test, logits, test_activations = look(model, test_games)
    legal = test.legal_mask[np.arange(len(test)), SQUARES[logits.argmax(1).numpy()]].mean()
    shares = (
        f"{probe(inputs, states(rows), test_inputs, states(test)):.1%}"
        for inputs, test_inputs in zip(activations, test_activations, strict=True)
    )
    print(f"{name}: {legal:.1%} legal moves; squares probed right, by layer: {', '.join(shares)}")


def main() -> None:
    """Measure the model, train it, and measure it again on games that it has not seen."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=140_000, help="how many to train on")
    parser.add_argument("--seed", type=int, default=1)
    options, began = parser.parse_args(), time.process_time()
    torch.manual_seed(options.seed)
    games = random_games(TEST_GAMES + PROBE_GAMES + options.games, seed=options.seed)
    test_games, probe_games, training_games = np.split(
        games, [TEST_GAMES, TEST_GAMES + PROBE_GAMES]
    )
    model = Transformer()
    print(f"{sum(each.numel() for each in model.parameters()):,} parameters")
    report("Untrained", model, probe_games, test_games)
    train(model, training_games)
    report("Trained", model, probe_games, test_games)
    print(f"{time.process_time() - began:.0f} seconds of processor time")


if __name__ == "__main__":
    main()
