"""An interest's living brief: one file, rewritten whenever what it tells has changed."""

from uuid import UUID

from django.db.models import CharField, F, Func, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import MD5, Cast, Concat

from discovery.artifacts.briefs import name_for, sections
from discovery.artifacts.files import free_path, save_brief
from discovery.artifacts.models import Artifact, LivingBrief
from discovery.artifacts.pieces import Piece
from discovery.interests import changing
from discovery.models import Citation, Finding, Interest
from network.mailboxes import locked
from network.models import Request
from network.refusals import TooLarge

PER_SWEEP = 50
FOLDER = "briefs/living"


def living_brief(*, interest_id: UUID) -> LivingBrief | None:
    return LivingBrief.objects.filter(interest=interest_id).first()


def keep_living_brief(*, interest: Interest, keep: bool) -> None:
    """Stopping leaves the file as it is, and starting again carries on in it."""
    with changing(interest):
        if not keep:
            LivingBrief.objects.filter(interest=interest).delete()
            return
        earlier = interest.user.artifacts.filter(about=interest.pk, is_brief=True, folded__startswith=f"{FOLDER}/")
        path = earlier.values_list("path", flat=True).first()
        mark = _mark_now(interest)
        artifact = _write(interest, path or free_path(user=interest.user, path=f"{FOLDER}/{name_for(interest)}.md"))
        LivingBrief.objects.update_or_create(interest=interest, defaults={"artifact": artifact, "mark": mark})


def refresh_living_briefs() -> None:
    for interest_id, user_id in _stale().values_list("interest", "interest__user")[:PER_SWEEP]:
        with locked(user_id, skip_locked=True) as mailboxes:
            if mailboxes.is_active(user_id):
                _refresh(interest_id)


def _refresh(interest_id: UUID) -> None:
    brief = LivingBrief.objects.select_related("interest__user", "artifact").filter(interest=interest_id).first()
    if brief is None:
        return
    # Read first: dismissing a finding takes no lock, and one that slips in between must leave the brief stale.
    brief.mark, brief.full = _mark_now(brief.interest), False
    try:
        _write(brief.interest, brief.artifact.path)
    except TooLarge:
        brief.full = True
    brief.save()


def _write(interest: Interest, path: str) -> Artifact:
    pieces = [Piece("# Living brief\n"), *sections(user=interest.user, interests=[interest], since=None)]
    return save_brief(user=interest.user, path=path, pieces=pieces, why="Update the living brief", about=interest.pk)


def _stale() -> QuerySet[LivingBrief]:
    active = LivingBrief.objects.filter(interest__user__mailbox__active=True)
    return active.alias(now=_mark("interest", "interest__text")).exclude(mark=F("now"))


def _mark_now(interest: Interest) -> str:
    return str(Interest.objects.values_list(_mark("pk", "text"), flat=True).get(pk=interest.pk))


def _mark(interest: str, text: str) -> MD5:
    """Changes with the interest's words, its requests, and the citations of its findings that are not dismissed."""
    requests = Request.objects.filter(interest_id=OuterRef(interest)).values(
        n=Func("pk", function="count", output_field=CharField())
    )
    shown = [state for state in Finding.State if state != Finding.State.DISMISSED]
    cited = Citation.objects.filter(finding__interest=OuterRef(interest), finding__state__in=shown)
    citations = cited.values(n=Func("pk", template="sum(hashint8(%(expressions)s))", output_field=CharField()))
    counted = [Cast(Subquery(rows), CharField()) for rows in (requests, citations)]
    return MD5(Concat(counted[0], Value(" "), counted[1], Value(" "), text, output_field=CharField()))
