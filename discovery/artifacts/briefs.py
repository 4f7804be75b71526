"""Briefs: what was asked, what was found, and from whom. They are put together in code, with no model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.text import slugify

from discovery.artifacts.files import artifact_at, free_path, save_brief
from discovery.artifacts.markdown import literal, quoted
from discovery.artifacts.models import Artifact
from discovery.artifacts.pieces import Piece
from discovery.models import Finding, Interest
from discovery.projections.findings import FindingView, Origin, describe_findings
from network.models import Request, User

MOST_FINDINGS = 500
MOST_WORDINGS = 10


def write_brief(*, user: User, since: datetime, interest: Interest | None = None) -> Artifact | None:
    """A dated brief of one interest or of all, unless nothing was asked or found. Hold the user's mailbox."""
    interests = [interest] if interest else list(user.interests.order_by("created_at"))
    body = sections(user=user, interests=interests, since=since)
    if not body:
        return None
    now, about = timezone.now(), interest.pk if interest else None
    title = Piece(f"# Brief for {_day(now, user)}\n\nWhat was asked and found since {_day(since, user)}.\n")
    date = now.astimezone(ZoneInfo(user.time_zone)).date()
    path = f"briefs/{date}-{name_for(interest)}.md" if interest else f"briefs/{date}.md"
    there = artifact_at(user=user, path=path)
    if not (there and there.is_brief and there.about == about):
        path = free_path(user=user, path=path)
    return save_brief(user=user, path=path, pieces=[title, *body], why="Write a brief", about=about)


def name_for(interest: Interest) -> str:
    words = slugify(interest.text, allow_unicode=True)[:40].strip("-")
    return "-".join(filter(None, [words, interest.pk.hex[:6]]))


def sections(*, user: User, interests: Sequence[Interest], since: datetime | None) -> list[Piece]:
    """With a `since`, interests to which nothing has happened are left out."""
    recent = {"created_at__gte": since} if since else {}
    asked: dict[UUID, dict[str, datetime]] = defaultdict(dict)
    requests = Request.objects.filter(user=user, interest_id__in=[one.pk for one in interests], **recent)
    for interest_id, text, at in requests.order_by("created_at").values_list("interest_id", "text", "created_at"):
        asked[interest_id].setdefault(text, at)
    kept = user.findings.filter(interest__in=interests, **recent).exclude(state=Finding.State.DISMISSED)
    findings = list(kept.defer("vector").order_by("-created_at", "pk")[:MOST_FINDINGS])
    # Until this commits no peer can retire unseen: their erasure comes before the names are read, or finds this brief.
    cited = Finding.objects.filter(pk__in=[one.pk for one in findings]).values("citations__author")
    list(User.objects.filter(pk__in=cited).select_for_update(no_key=True).order_by("pk").values_list("pk"))
    found: dict[UUID, list[FindingView]] = defaultdict(list)
    for finding in describe_findings(findings):
        found[finding.interest_id].append(finding)
    pieces = [
        piece._replace(interest=str(one.pk))
        for one in interests
        if since is None or asked[one.pk] or found[one.pk]
        for piece in _section(user, one, asked[one.pk], found[one.pk])
    ]
    if len(findings) == MOST_FINDINGS:
        pieces.append(Piece(f"\nA brief holds the newest {MOST_FINDINGS} findings at most.\n"))
    return pieces


def _section(user: User, interest: Interest, asked: dict[str, datetime], found: list[FindingView]) -> Iterator[Piece]:
    yield Piece(f"\n## {literal(interest.text)}\n")
    if asked:
        lines = [f"- {_day(at, user)}: {literal(text)}\n" for text, at in list(asked.items())[-MOST_WORDINGS:]]
        yield Piece("".join(["\n### Asked\n\n", *lines]))
    yield Piece("\n### Found\n" if found else "\nNothing found.\n")
    for finding in found:
        yield Piece(f"\n{quoted(finding.text)}\n\nFrom ", finding=str(finding.id))
        for place, origin in enumerate({(o.user_id, o.display_name): o for o in finding.origins}.values()):
            yield from [Piece(", ")] if place else []
            yield _credit(origin)
        yield Piece(f", {_day(finding.created_at, user)}.\n")


def _credit(origin: Origin) -> Piece:
    name = literal(origin.display_name or "a feed") + (" (simulated)" if origin.synthetic else "")
    return Piece(name, peer=str(origin.user_id or ""))


def _day(moment: datetime, user: User) -> str:
    local = moment.astimezone(ZoneInfo(user.time_zone))
    return f"{local.day} {local:%B %Y}"
