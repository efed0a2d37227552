"""Cards as Monsoon thinks of them: a face if it has seen one, and otherwise a chance of each."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.layout import Layout
from cardlab.games.gabo import constants as c

# Suits matter only to kings, so a face is a rank, but for one more that the red kings have.
RANKS: Final = 14
RED_KING: Final[i64] = 14
FACES: Final = 15
UNSEEN: Final[i64] = -1  # the face and the rank of a hidden card
EVERYONE: Final[i64] = -1  # as a set of seats

_KING: Final[i64] = c.KING


def face_of(card: i64) -> i64:
    rank = c.rank_of(card)
    return RED_KING if rank == _KING and c.ability_of(card) == c.NO_ABILITY else rank


def rank_of_face(face: i64) -> i64:
    return _KING if face == RED_KING else face


@final
class Pack:
    """What each face is worth under a game's settings."""

    def __init__(self, layout: Layout, high_from: float) -> None:
        self.faces: Final = vec[i64]([face_of(card) for card in range(c.JOKER + 1)])
        self.values: Final = vec[i64]([0] * FACES)
        self.points: Final = vec[float]([0.0] * FACES)
        self.excess: Final = vec[float]([0.0] * FACES)
        self.abilities: Final = vec[i64]([0] * FACES)
        for card in range(len(self.faces)):
            face = self.faces[card]
            self.values[face] = layout.values[card]
            self.points[face] = layout.real_values[card]
            self.excess[face] = max(layout.real_values[card] - high_from, 0.0)
            self.abilities[face] = c.ability_of(card)
        ordered = sorted([(self.values[face], face) for face in range(FACES)])
        self.cheapest_first: Final = vec[i64]([face for _, face in ordered])
        self.least: Final[i64] = min(ordered[0][0], 0)
        self.most: Final[i64] = ordered[-1][0]


@final
class BelievedCard:
    """`points` and `excess`, the points by which it is a high card, are means if it is hidden."""

    def __init__(self, pack: Pack) -> None:
        self.pack: Final = pack
        self.place: i64 = c.NOBODY
        self.seen_by: i64 = 0
        self.face: i64 = UNSEEN
        self.rank: i64 = UNSEEN
        self.points = 0.0
        self.excess = 0.0
        self.chances: Final = vec[float]([0.0] * FACES)  # of a hidden card only

    def show(self, face: i64) -> None:
        self.face = face
        self.rank = rank_of_face(face)
        self.points = self.pack.points[face]
        self.excess = self.pack.excess[face]

    def hide(self) -> None:
        """Become a hidden card, given any positive multiple of its chances in `chances`."""
        chances, points, excess = self.chances, self.pack.points, self.pack.excess
        mass = 0.0
        total = 0.0
        total_excess = 0.0
        for face in range(len(chances)):
            mass += chances[face]
            total += chances[face] * points[face]
            total_excess += chances[face] * excess[face]
        scale = 1.0 / mass if mass > 0.0 else 0.0
        for face in range(len(chances)):
            chances[face] *= scale
        self.face = self.rank = UNSEEN
        self.points = total * scale
        self.excess = total_excess * scale

    def hide_as(self, other: BelievedCard) -> None:
        chances, source = self.chances, other.chances
        for face in range(len(chances)):
            chances[face] = source[face]
        self.face = self.rank = UNSEEN
        self.points = other.points
        self.excess = other.excess

    def chance_of_rank(self, rank: i64) -> float:
        """Return the chance that a hidden card has `rank`."""
        return self.chances[rank] + self.chances[RED_KING] if rank == _KING else self.chances[rank]

    def is_seen_by(self, seat: i64) -> bool:
        return self.seen_by >> seat & 1 != 0
