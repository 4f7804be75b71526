"""What a wake stages, and what a staged effect may use when it is committed."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import ClassVar
from uuid import UUID

from discovery.models import Interest
from discovery.notes import blocked_interests
from network import statements
from network.blocks import blocked_peers
from network.mailboxes import Mailboxes
from network.models import Delivery

ACTIONS_PER_WAKE = 2
INTEREST_BLOCKED = "interest-blocked"
_NEVER_SHARE = "SELECT never_share FROM network_user WHERE id = %s"


@dataclass(kw_only=True)
class Effect:
    deliveries: list[int]
    peers: set[UUID] = field(default_factory=set)  # whose mailboxes settlement must hold too

    is_action: ClassVar[bool] = False

    def apply(self, settling: "Settling") -> bool:
        """Commit it. If things have changed since it was staged, change nothing and return false."""
        raise NotImplementedError


@dataclass
class Staging:
    effects: list[Effect] = field(default_factory=list)

    @property
    def actions_left(self) -> int:
        return ACTIONS_PER_WAKE - sum(effect.is_action for effect in self.effects)

    def add(self, effect: Effect) -> None:
        self.effects.append(effect)

    def handle(self, deliveries: list[int], outcome: Delivery.Outcome, reason: str = "") -> None:
        self.effects += [Handled(deliveries=[pk], outcome=outcome, reason=reason) for pk in deliveries]


class Settling:
    """The state of things under the settlement's locks."""

    def __init__(self, mailboxes: Mailboxes, user_id: UUID, staging: Staging) -> None:
        self.mailboxes, self.user_id, self.staging = mailboxes, user_id, staging
        self.outcomes: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.parked: set[int] = set()

    @cached_property
    def never_share(self) -> list[str]:
        return list(json.loads(statements.run(_NEVER_SHARE, self.user_id)[0][0]))

    @cached_property
    def blocked(self) -> set[UUID]:
        return blocked_peers(self.user_id)

    def reaches(self, peer_id: UUID) -> bool:
        return self.mailboxes.is_active(peer_id) and peer_id not in self.blocked

    def park(self, deliveries: list[int], *, reason: str, until: datetime | None) -> None:
        Delivery.objects.filter(pk__in=deliveries).update(parked=True, reason=reason, due_at=until)
        self.parked.update(deliveries)


@dataclass(kw_only=True)
class Handled(Effect):
    outcome: Delivery.Outcome
    reason: str = ""

    def apply(self, settling: Settling) -> bool:
        settling.outcomes[self.outcome, self.reason] += self.deliveries
        return True


@dataclass(kw_only=True)
class InterestBlocked(Effect):
    interest_id: UUID

    def apply(self, settling: Settling) -> bool:
        # Had it been reopened meanwhile, nothing would ever unpark this mail.
        if not blocked_interests(user_id=settling.user_id, interests=Interest.objects.filter(pk=self.interest_id)):
            return False
        settling.park(self.deliveries, reason=INTEREST_BLOCKED, until=None)
        return True
