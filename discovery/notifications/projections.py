"""Channels as their owner sees them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from discovery.notifications.models import Channel


@dataclass(frozen=True)
class ChannelView:
    id: UUID
    kind: str
    label: str
    pace: str
    state: str
    sent_at: datetime | None
    failure: str
    retry_at: datetime | None


def describe_channels(channels: Iterable[Channel]) -> list[ChannelView]:
    return [
        ChannelView(
            id=channel.pk,
            kind=channel.kind,
            label=channel.label,
            pace=channel.pace,
            state=channel.state,
            sent_at=channel.sent_at,
            failure=channel.failure,
            retry_at=channel.not_before if channel.failure and channel.batch else None,
        )
        for channel in channels
    ]
