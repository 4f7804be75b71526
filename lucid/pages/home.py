from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.status import describe_agent
from discovery.models import Interest
from discovery.pages.asking import preview
from discovery.projections.progress import describe_interests
from discovery.projections.reading import newest_unread
from lucid.pages.demo import describe_demo
from network.pages.telling import tell_typed
from network.pages.views import PageRequest, after_first_visit, page

NEW_FINDINGS = 5


@page
@after_first_visit
def home(request: PageRequest) -> HttpResponse:
    if request.method == "POST" and "tell" in request.POST:
        tell_typed(request)
        return redirect("tell")
    if request.method == "POST":
        return preview(request, request.POST)
    user = request.user
    interests = describe_interests(viewer=user, interests=user.interests.order_by("-created_at"))
    context = {
        "cards": newest_unread(viewer=user, limit=NEW_FINDINGS),
        "new_findings": sum(interest.new_findings for interest in interests),
        "has_findings": any(interest.findings for interest in interests),
        "interests": [interest for interest in interests if interest.state != Interest.State.CLOSED],
        "closed": [interest for interest in interests if interest.state == Interest.State.CLOSED],
        "agent": describe_agent(user=user),
        "demo": describe_demo(viewer=user),
    }
    return render(request, "lucid/home.html", context)


@page
def more(request: PageRequest) -> HttpResponse:
    return render(request, "lucid/more.html")
