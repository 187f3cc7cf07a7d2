"""Circle Markers played exactly as the rules are worded."""


def play(players, last):
    """The circle, clockwise from the current marker, and the scores after marker `last`."""
    circle, current, scores = [0], 0, [0] * players
    for marker in range(1, last + 1):
        if marker % 23 == 0:
            current = (current - 7) % len(circle)
            scores[(marker - 1) % players] += marker + circle.pop(current)
            current %= len(circle)
        else:
            current = (current + 1) % len(circle) + 1
            circle.insert(current, marker)
    return circle[current:] + circle[:current], scores
