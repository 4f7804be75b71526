"""Google login. allauth does the handshake, and this decides who is let in: by subject, never by address."""

from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect

from network.mailboxes import acting_as
from network.models import User
from network.refusals import Conflict, Refusal
from network.sign_in.invitations import UNNAMED, accept_invitation
from network.sign_in.pages import notice
from network.sign_in.sessions import start_session
from network.texts import MAX_NAME
from network.users import register_user

KEPT_CLAIMS = ("email", "email_verified", "name", "hd")


class NotLetIn(Refusal):
    status = 403


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """Every path ends in an answer of Lucid's own, so allauth's sign-up and its e-mail matching never run."""

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        claims = sociallogin.account.extra_data
        sociallogin.account.extra_data = {name: claims[name] for name in KEPT_CLAIMS if name in claims}
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        account, purpose = sociallogin.account, sociallogin.state.get("data") or {}
        try:
            if "connect" not in purpose:
                start_session(request, user=admit(account=account, invitation_id=purpose.get("invitation")))
            elif isinstance(request.user, User) and str(request.user.pk) == purpose["connect"]:
                connect_google(user=request.user, account=account)
                messages.success(request, "Google is connected. You can sign in with it from now on.")
            else:
                raise NotLetIn("You were signed out meanwhile. Sign in, then connect Google again.")
        except Refusal as refusal:
            answer = notice(request, "That did not work", refusal.message, status=refusal.status)
            raise ImmediateHttpResponse(answer) from None
        except IntegrityError:  # The same sign-in finished in another tab at the same moment.
            self.on_authentication_error(request)
        raise ImmediateHttpResponse(redirect(sociallogin.state.get("next") or "/"))

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        words = "Signing in with Google was cancelled, took too long or failed. Nothing has changed, so try again."
        raise ImmediateHttpResponse(notice(request, "Google did not sign you in", words, status=400))


@transaction.atomic
def admit(*, account: SocialAccount, invitation_id: str | None) -> User:
    claims, email = account.extra_data, _verified_address(account)
    if account.pk:
        member: User = account.user
        if not member.is_active:
            raise NotLetIn("This account is disabled. An administrator can enable it again.")
        return member
    name = str(claims.get("name") or "").strip()[:MAX_NAME]
    if invitation_id:
        user = accept_invitation(invitation_id=invitation_id, name=name, email=email)
    # Anyone can put a company's address on a personal Google account. Only `hd` says that the company manages it.
    elif settings.LUCID_GOOGLE_DOMAIN and str(claims.get("hd", "")).lower() == settings.LUCID_GOOGLE_DOMAIN:
        user = register_user(display_name=name or UNNAMED, email=email)
    else:
        raise NotLetIn(
            "This Google account does not belong to a member. To join, ask an administrator for an invitation. "
            "If you are a member, sign in with a link and connect Google in your settings."
        )
    account.user = user
    account.save()
    return user


def connect_google(*, user: User, account: SocialAccount) -> None:
    if account.pk and account.user_id != user.pk:
        raise Conflict("This Google account already signs in to another account here.")
    with acting_as(user):
        SocialAccount.objects.filter(user=user).exclude(uid=account.uid).delete()
        account.user = user
        account.save()
        User.objects.filter(pk=user.pk, email="").update(email=_verified_address(account))


def disconnect_google(*, user: User) -> None:
    SocialAccount.objects.filter(user=user).delete()


def _verified_address(account: SocialAccount) -> str:
    claims = account.extra_data
    return str(claims.get("email", "")).lower() if claims.get("email_verified") is True else ""
