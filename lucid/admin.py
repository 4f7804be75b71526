"""The admin: diagnostics and lifecycle, with no private text. It shows only the models that are named here."""

from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.admin import WakeAdmin
from agents.controls import pause_everyone, resume_everyone
from agents.models import Wake
from discovery.admin import weekly_counts
from lucid import backlog, health
from lucid.admin_users import UserAdmin
from network.admin import DeliveryAdmin, EventAdmin, MailboxAdmin
from network.models import Delivery, Event, Mailbox, User

# Django's own ways in, and its look-ups into any installed model.
LEFT_OUT = ("login", "logout", "password_change", "password_change_done", "autocomplete", "view_on_site", None)


class Site(admin.AdminSite):
    site_header = site_title = "Lucid admin"
    index_title = "How Lucid is doing"
    index_template = "admin/overview.html"

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Administrators come through the ordinary sign-in. To another member there is no admin."""
        guarded = super().admin_view(view, cacheable)

        def for_administrators(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not self.has_permission(request):
                raise Http404
            return guarded(request, *args, **kwargs)

        return for_administrators

    def get_urls(self) -> list[URLPattern | URLResolver]:
        kept = [url for url in super().get_urls() if not (isinstance(url, URLPattern) and url.name in LEFT_OUT)]
        return [path("pause/", self.admin_view(pause), name="pause"), *kept]

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        shown = {
            "problems": health.problems(),
            "backlog": backlog.describe_backlog(),
            "wakes": backlog.wake_outcomes(since=timezone.now() - timedelta(hours=1)),
            "tokens": backlog.tokens_today(),
            "weeks": weekly_counts(),
        }
        return super().index(request, shown)


@require_POST
def pause(request: HttpRequest) -> HttpResponse:
    if "resume" in request.POST:
        resume_everyone()
        messages.success(request, "Agents are working again.")
    else:
        pause_everyone()
        messages.success(request, "Every agent is paused. Mail gathers until you resume.")
    return redirect("admin:index")


site = Site()
site.register(User, UserAdmin)
site.register(Mailbox, MailboxAdmin)
site.register(Delivery, DeliveryAdmin)
site.register(Event, EventAdmin)
site.register(Wake, WakeAdmin)
