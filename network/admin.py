"""What an administrator sees of mail and events: states and times, and nobody's words."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest

from network.models import Delivery, Mailbox


class Diagnostic(admin.ModelAdmin):  # type: ignore[type-arg]
    """Read-only, and only the fields that are named: a column added to a model later stays hidden."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    details: tuple[str, ...] = ()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (*self.list_display, *self.details)

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Django would let `?text__contains=…` filter by any column, and so spell out a hidden one."""
        return lookup.removesuffix("__exact") in self.list_filter

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class MailboxAdmin(Diagnostic):
    list_display = ("user", "unread", "due_at", "paused", "resting_until", "outages")
    details = ("active", "last_sequence", "floor", "queued_at", "execution_id", "lease_expires_at")
    list_filter = ("active", "paused")
    list_select_related = ("user",)
    search_fields = ("user__display_name",)
    ordering = ("due_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mailbox]:
        waiting = Delivery.objects.filter(mailbox=OuterRef("pk"), outcome=Delivery.Outcome.UNREAD)
        count = waiting.values("mailbox").annotate(count=Count("pk")).values("count")
        return Mailbox.objects.annotate(waiting=Coalesce(Subquery(count), 0))

    @admin.display(ordering="waiting")
    def unread(self, mailbox: Any) -> int:
        return int(mailbox.waiting)


class DeliveryAdmin(Diagnostic):
    """Without its event, which would say who asked whom."""

    list_display = ("id", "owner", "lane", "outcome", "reason", "failures", "due_at", "handled_at")
    details = ("sequence", "parked", "alone")
    list_filter = ("outcome", "lane")
    list_select_related = ("mailbox__user",)
    ordering = ("-id",)

    def owner(self, delivery: Delivery) -> str:
        return str(delivery.mailbox.user)


class EventAdmin(Diagnostic):
    """Without its author: an administrator is also a member, and is shown nameless requests."""

    list_display = ("id", "kind", "created_at")
    details = ("reply_to", "sources")
    list_filter = ("kind",)
    ordering = ("-created_at",)
