"""Gumbel AlphaZero for one position, from the paper, written to be plainly right."""

import math

import numpy as np

from roundel.batch import to_legal_mask, to_observation


class Node:
    def __init__(self, board, model):
        self.board, self.model, self.children = board, model, {}
        self.actions = [move.index for move in board.get_possible_moves()]
        if outcome := board.outcome():
            self.estimate = np.sign(outcome.margin * board.current_player)
        else:
            logits, values = model(to_observation(board)[None], to_legal_mask(board)[None])
            self.logits, self.estimate = logits[0, self.actions], values[0]
        self.returns = [self.estimate]

    def visits(self):
        children = map(self.children.get, self.actions)
        return np.array([len(child.returns) if child else 0 for child in children])

    def improved_logits(self):
        visits, children = self.visits(), map(self.children.get, self.actions)
        values = np.array([-np.mean(child.returns) if child else 0 for child in children])
        weights = softmax(self.logits) * (visits > 0)
        tried = np.average(values, weights=weights) if visits.any() else 0
        mixed = (self.estimate + visits.sum() * tried) / (1 + visits.sum())
        values = np.where(visits > 0, values, mixed)
        low, high = min(*values, mixed), max(*values, mixed)
        return self.logits + (50 + visits.max()) / 10 * (values - low) / max(high - low, 1e-8)

    def visit(self, choice=None):
        if self.board.outcome():
            self.returns.append(self.estimate)
            return
        if choice is None:
            visits = self.visits()
            choice = np.argmax(softmax(self.improved_logits()) - visits / (1 + visits.sum()))
        action = self.actions[choice]
        if action in self.children:
            self.children[action].visit()
        else:
            self.children[action] = Node(self.board.after(action), self.model)
        self.returns.append(-self.children[action].returns[-1])


def softmax(logits):
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def halving(moves, simulations):
    """For each simulation, the visits that the move to try has had."""
    left, schedule, done = min(moves, 16), [], 0
    phases = max(1, math.ceil(math.log2(left)))
    while len(schedule) < simulations:
        for _ in range(max(1, simulations // (phases * left))):
            schedule += [done] * left
            done += 1
        left = min(left, max(2, left // 2))
    return schedule[:simulations]


def search(board, model, simulations, noise):
    """Return the action, the policy and the value."""
    root = Node(board, model)

    def best_with(visits):
        scores = noise[root.actions] + root.improved_logits()
        return np.argmax(np.where(root.visits() == visits, scores, -np.inf))

    for visits in halving(len(root.actions), simulations):
        root.visit(best_with(visits))
    policy = np.zeros(len(noise))
    policy[root.actions] = softmax(root.improved_logits())
    return root.actions[best_with(root.visits().max())], policy, np.mean(root.returns)
