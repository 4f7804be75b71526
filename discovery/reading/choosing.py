"""Which entries are near enough to an interest to be worth its agent's review."""

from uuid import UUID

from network.encoder import Vector
from network.feeds.entries import NearEntry, nearest_entries

# A peer's agent passes on only what fits. A feed has no agent, and some of its many entries are near by chance, so an
# entry must lead the user's others. The highest bar keeps a feed on the very subject from silencing itself.
LOWEST_BAR, HIGHEST_BAR = 0.42, 0.55
CROWD_RANK = 10
LEAD = 0.18


def candidates(*, user_id: UUID, vector: Vector) -> list[NearEntry]:
    """The best first."""
    near = nearest_entries(user_id=user_id, vector=vector, floor=LOWEST_BAR - LEAD)
    crowd = near[CROWD_RANK - 1].cosine if len(near) >= CROWD_RANK else 0
    bar = min(max(crowd + LEAD, LOWEST_BAR), HIGHEST_BAR)
    return [entry for entry in near if entry.cosine >= bar]
