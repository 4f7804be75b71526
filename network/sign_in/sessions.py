"""The session engine, and starting and renewing a session."""

from typing import Any, cast

from django.contrib.auth import SESSION_KEY, login
from django.contrib.sessions.backends import db
from django.http import HttpRequest
from django.utils import timezone

from network.models import User
from network.sign_in.models import Session

RENEWED = "renewed"


class SessionStore(db.SessionStore):
    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Session:
        session = cast(Session, super().create_model_instance(data))
        session.user_id = data.get(SESSION_KEY)
        return session


def start_session(request: HttpRequest, *, user: User) -> None:
    SessionStore.clear_expired()
    login(request, user)
    request.session[RENEWED] = _today()


def renew_session(request: HttpRequest) -> None:
    """A session runs out only when left unused. It is saved once a day, not at every poll."""
    if request.session.get(RENEWED, _today()) != _today():
        request.session[RENEWED] = _today()


def end_other_sessions(request: HttpRequest, *, user: User) -> None:
    user.sessions.exclude(pk=request.session.session_key).delete()


def _today() -> int:
    return timezone.now().toordinal()
