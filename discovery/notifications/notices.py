"""A notice is a few words for a user, from themselves or their agent. It is shown on Home and sent like a finding."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from discovery.notifications.models import Notice
from network.models import User
from network.texts import clean_text
from network.tokens import digest

MAX_NOTICE = 2_000


def notify(*, user: User, text: str, key: str, interest_id: UUID | None = None) -> None:
    """Once for each key. It takes no lock and sends nothing, so call it in the transaction that holds the mailbox.

    Name the interest that it is about, if any: the notice is then as discreet as that interest, and is erased with it.
    Long words are cut short, and blank ones raise `Invalid`.
    """
    text = text if len(text) <= MAX_NOTICE else f"{text[: MAX_NOTICE - 1]}…"
    text = clean_text(text, field="text", limit=MAX_NOTICE)
    if User.objects.filter(pk=user.pk, status=User.Status.ACTIVE).exists():
        notice = Notice(user=user, interest_id=interest_id, text=text, key=digest(key))
        Notice.objects.bulk_create([notice], ignore_conflicts=True)


def open_notices(*, viewer: User) -> QuerySet[Notice]:
    return viewer.notices.exclude(text="").order_by("-created_at")


def own_notice(*, viewer: User, notice_id: object) -> Notice:
    return get_object_or_404(viewer.notices, pk=notice_id)


def dismiss_notice(*, notice: Notice) -> None:
    Notice.objects.filter(pk=notice.pk).update(text="")
