"""Many token sequences as one, in which each shared prefix stands once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class PrefixTree:
    """Tokens in depth-first order, so token j comes before token i in some sequence exactly if j <= i < ends[j].

    `lasts` holds the index of each sequence's last token.
    """

    tokens: Integers
    positions: Integers
    ends: Integers
    lasts: Integers

    def blocks(self, size: int) -> tuple[Integers, Integers, NDArray[np.bool_]]:
        """Split into runs of `size` tokens: (blocks, size) queries, (blocks, keys) keys, and which may see which.

        In depth-first order a run sees only itself and its first token's ancestors, so attention costs no more
        per token in a large tree than in a small one.
        """
        count = len(self.tokens)
        starts = np.arange(0, count, size)
        queries = np.minimum(starts[:, None] + np.arange(size), count - 1)
        index = np.arange(count)
        needed = (index < starts[:, None] + size) & (self.ends > starts[:, None])
        # Each row's needed keys come first. Those that fill the row up are no ancestors, so the mask hides them.
        keys = np.argsort(~needed, axis=1, kind="stable")[:, : needed.sum(axis=1).max()]
        visible = (keys[:, None] <= queries[..., None]) & (queries[..., None] < self.ends[keys][:, None])
        return queries, keys, visible


def grow_tree(sequences: Iterable[Sequence[int]], most_tokens: int) -> PrefixTree:
    """Take sequences, best in sorted order, while they fit. The first is always taken."""
    tokens: list[int] = []
    positions: list[int] = []
    ends: list[int] = []
    lasts: list[int] = []
    path: list[int] = []
    for sequence in sequences:
        shared = 0
        while shared < min(len(path), len(sequence)) and tokens[path[shared]] == sequence[shared]:
            shared += 1
        added = len(sequence) - shared
        if lasts and len(tokens) + added > most_tokens:
            break
        for node in path[shared:]:
            ends[node] = len(tokens)
        path[shared:] = range(len(tokens), len(tokens) + added)
        tokens += sequence[shared:]
        positions += range(shared, len(sequence))
        ends += [0] * added
        lasts.append(path[-1])
    for node in path:
        ends[node] = len(tokens)
    return PrefixTree(*(np.array(values, np.int64) for values in (tokens, positions, ends, lasts)))
