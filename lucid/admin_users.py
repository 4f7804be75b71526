"""The admin's list of users, and all that an administrator can do to one."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agents.controls import retry_agent
from lucid.accounts import retire_user
from network.admin import Diagnostic
from network.models import User
from network.refusals import Conflict, Refusal
from network.sign_in.administrators import set_administrator
from network.tokens import issue_sign_in_link
from network.users import disable_user, enable_user

logger = logging.getLogger(__name__)

HANDED_LINK_LIFETIME = timedelta(days=1)
Users = QuerySet[User]


class UserAdmin(Diagnostic):
    list_display = ("name", "email", "kind", "status", "administrator", "last_login", "created_at")
    details = ("id",)
    list_filter = ("status", "kind", "is_staff")
    search_fields = ("display_name", "email")
    ordering = ("kind", "display_name")
    actions = ("make_link", "retry", "disable", "enable", "promote", "demote", "retire")

    @admin.display(ordering="display_name")
    def name(self, user: User) -> str:
        return user.credited_name

    @admin.display(boolean=True, ordering="is_staff")
    def administrator(self, user: User) -> bool:
        return user.is_staff

    @admin.action(description="Make a sign-in link")
    def make_link(self, request: HttpRequest, users: Users) -> HttpResponse | None:
        if users.count() != 1 or not (user := users.get()).is_active:
            self.message_user(request, "Choose one active user.", messages.ERROR)
            return None
        self.log_change(request, user, "Made a sign-in link.")
        link = issue_sign_in_link(user=user, lifetime=HANDED_LINK_LIFETIME)
        return self._page(request, "link", title=f"A sign-in link for {user}", link=link)

    @admin.action(description="Retry what failed")
    def retry(self, request: HttpRequest, users: Users) -> None:
        self._each(request, users, retry_agent, "Retried", own_too=True)

    @admin.action(description="Disable")
    def disable(self, request: HttpRequest, users: Users) -> None:
        self._each(request, users, _disable, "Disabled")

    @admin.action(description="Enable")
    def enable(self, request: HttpRequest, users: Users) -> None:
        self._each(request, users, enable_user, "Enabled")

    @admin.action(description="Make an administrator")
    def promote(self, request: HttpRequest, users: Users) -> None:
        self._each(request, users, partial(set_administrator, is_staff=True), "Made an administrator")

    @admin.action(description="Make an ordinary member")
    def demote(self, request: HttpRequest, users: Users) -> None:
        self._each(request, users, partial(set_administrator, is_staff=False), "Made an ordinary member")

    @admin.action(description="Retire, and erase their data")
    def retire(self, request: HttpRequest, users: Users) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            return self._page(request, "retire", title="Retire these users?", users=users)
        self._each(request, users, retire_user, "Retired")
        return None

    def _each(
        self, request: HttpRequest, users: Users, change: Callable[..., object], done: str, *, own_too: bool = False
    ) -> None:
        changed = 0
        for user in users:
            try:
                if user == request.user and not own_too:
                    raise Conflict("Ask another administrator to do this to your own account.")
                change(user=user)
            except Refusal as refusal:
                # Messages travel in a cookie and may outlive the user, so they name nobody.
                self.message_user(request, refusal.message, messages.ERROR)
                continue
            changed += 1
            if user.status == User.Status.RETIRED:  # Their history has just been erased.
                logger.warning("Administrator %s retired user %s.", request.user.pk, user.pk)
            else:
                self.log_change(request, user, f"{done}.")
        if changed:
            self.message_user(request, f"{done}: {changed:,}.")

    def _page(self, request: HttpRequest, name: str, **shown: Any) -> HttpResponse:
        return render(request, f"admin/{name}.html", self.admin_site.each_context(request) | shown)


def _disable(*, user: User) -> None:
    disable_user(user=user)
    user.sessions.all().delete()  # Or they would work again once the user is enabled.
