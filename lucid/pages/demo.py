"""The synthetic neighbours that `lucid up --demo` adds."""

from dataclasses import dataclass
from importlib.resources import files

from django.contrib import messages
from django.core.exceptions import PermissionDenied

from lucid.accounts import remove_ingress_users
from network.models import User
from network.pages.views import PageRequest, action

PREFIX = "demo-"


@dataclass(frozen=True)
class Demo:
    starters: list[str]  # those that the viewer has yet to try


def describe_demo(*, viewer: User) -> Demo | None:
    if not User.objects.filter(from_ingress=True, registration_key__startswith=PREFIX).exists():
        return None
    starters = (files("simulator") / "demo_interests.txt").read_text(encoding="utf-8").splitlines()
    tried = set(viewer.interests.filter(text__in=starters).values_list("text", flat=True))
    return Demo([starter for starter in starters if starter not in tried])


@action
def remove(request: PageRequest) -> None:
    if not request.user.is_staff:
        raise PermissionDenied
    remove_ingress_users(prefix=PREFIX)
    messages.success(request, "The synthetic neighbours are gone, and so are the findings that came from them.")
