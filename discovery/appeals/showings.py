"""Putting unanswered requests before people. Two sweeps at once do the same as one."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from discovery.appeals import helpers
from discovery.appeals.models import Appeal, Showing
from network.encoder import encoder_name
from network.mailboxes import acting_as, locked
from network.models import Contribution, Request, User

BATCH = 50
SOONEST = timedelta(seconds=30)


def open_showings(*, viewer: User) -> QuerySet[Showing]:
    """A later block hides none: a request that vanished with it would be known to be that person's."""
    return Showing.objects.filter(
        user=viewer,
        user__appeals_opt_out=None,
        state=Showing.State.SHOWN,
        request__state=Request.State.OPEN,
        request__user__status=User.Status.ACTIVE,
        request__interest_id__in=Appeal.objects.values("pk"),
    ).order_by("-created_at")


def own_showing(*, viewer: User, showing_id: object) -> Showing:
    return get_object_or_404(Showing, user=viewer, pk=showing_id)


def pass_showing(*, showing: Showing) -> None:
    with acting_as(showing.user):
        Showing.objects.filter(pk=showing.pk, state=Showing.State.SHOWN).update(state=Showing.State.PASSED)


def show_due_appeals() -> None:
    wait = timedelta(seconds=settings.LUCID_APPEAL_AFTER_SECONDS)
    for appeal in Appeal.objects.filter(look_at__lte=timezone.now()).order_by("look_at")[:BATCH]:
        # A request that is published after this look has not waited its time before the next.
        next_look = timezone.now() + max(wait, SOONEST)
        live = Request.objects.filter(state=Request.State.OPEN, user__status=User.Status.ACTIVE)
        if request := live.filter(interest_id=appeal.pk).first():
            if request.created_at + wait > timezone.now():
                next_look = request.created_at + wait
            elif not request.matched or request.encoder != encoder_name():
                next_look = timezone.now() + SOONEST
            elif not _is_answered(request):
                _show(request)
        Appeal.objects.filter(pk=appeal.pk).update(look_at=next_look)


def _is_answered(request: Request) -> bool:
    """A reply that is held, or that the asker's agent found no use for, is no answer."""
    useful = [Contribution.Outcome.PENDING, Contribution.Outcome.CITED]
    return request.contributions.filter(outcome__in=useful).exclude(event=None).exists()


def _show(request: Request) -> None:
    # A check that repeats the words is the same appeal, so those who have yet to decide keep it at no new cost.
    undecided = Showing.objects.filter(
        request__interest_id=request.interest_id, request__text=request.text, state=Showing.State.SHOWN
    )
    kept = dict(undecided.exclude(request=request).values_list("user", "pk"))
    wanted = settings.LUCID_APPEAL_PEOPLE - request.showings.count() - len(kept)
    likely = helpers.likely_helpers(request, wanted=wanted + len(kept)) if wanted > 0 else []
    if not kept and not likely:
        return
    # The asker's lock bounds the people for one request, and each person's bounds their week.
    with locked(request.user_id, *kept, *likely):
        still_wanted = Request.objects.filter(pk=request.pk, state=Request.State.OPEN)
        if not still_wanted.filter(interest_id__in=Appeal.objects.values("pk")).exists():
            return
        undecided.filter(pk__in=kept.values()).exclude(user__in=request.showings.values("user")).update(request=request)
        room = max(settings.LUCID_APPEAL_PEOPLE - request.showings.count(), 0)
        Showing.objects.bulk_create(
            Showing(request=request, user_id=pk) for pk in helpers.available(likely, request)[:room]
        )
