from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize

from network.feeds import subscriptions
from network.feeds.opml import MAX_BYTES
from network.feeds.projections import describe_feed, describe_feeds, export_opml, listed_subscriptions
from network.models import User
from network.pages.views import PageRequest, action, page
from network.refusals import Invalid, Refusal

PER_PAGE = 50
SKIPPED_SHOWN = 5


@page
def feeds(request: PageRequest) -> HttpResponse:
    listing = Paginator(listed_subscriptions(viewer=request.user), PER_PAGE).get_page(request.GET.get("page"))
    context = {"listing": listing, "feeds": describe_feeds(viewer=request.user, subscriptions=listing)}
    return render(request, "feeds/feeds.html", context)


@action
def subscribe(request: PageRequest) -> None:
    subscription, new = subscriptions.subscribe(user=request.user, url=request.POST.get("url", ""))
    title = describe_feed(subscription=subscription).title
    messages.success(request, f"Your agent now reads “{title}”." if new else f"You already have “{title}”.")


@action
def import_opml(request: PageRequest) -> None:
    if not (files := request.FILES.getlist("file")):
        raise Invalid("Choose an OPML file.", field="file")
    try:
        report = subscriptions.subscribe_to_list(user=request.user, opml=files[0].read(MAX_BYTES + 1))
    except Refusal as refusal:
        refusal.field = "file"
        raise
    had = f" You already had {report.already_had:,}." if report.already_had else ""
    messages.success(request, f"Added {report.added:,} feed{pluralize(report.added)}.{had}")
    for skipped in report.skipped[:SKIPPED_SHOWN]:
        messages.warning(request, f"Skipped “{skipped.name}”. {skipped.reason}")
    if rest := report.skipped[SKIPPED_SHOWN:]:
        reasons = " ".join(dict.fromkeys(skipped.reason for skipped in rest))
        messages.warning(request, f"Skipped {len(rest):,} more. {reasons}")


@page
def download_opml(request: PageRequest) -> HttpResponse:
    return opml_file(request.user)


@action
def try_again(request: PageRequest, id: UUID) -> None:
    subscriptions.try_again(subscription=subscriptions.own_subscription(viewer=request.user, subscription_id=id))
    messages.success(request, "That feed works again.")


@action
def unsubscribe(request: PageRequest, id: UUID) -> None:
    subscription = subscriptions.own_subscription(viewer=request.user, subscription_id=id)
    title = describe_feed(subscription=subscription).title
    subscriptions.unsubscribe(subscriptions=request.user.subscriptions.filter(pk=id))
    messages.success(request, f"Removed “{title}”. Its findings stay.")


def opml_file(viewer: User) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="lucid-feeds.opml"'}
    return HttpResponse(export_opml(viewer=viewer), content_type="text/x-opml; charset=utf-8", headers=headers)
