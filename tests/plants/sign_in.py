from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import CHANGE, LogEntry

from network.sign_in.administrators import set_administrator
from network.sign_in.invitations import issue_invitation
from network.tokens import issue_sign_in_link
from tests.plants import signed_in


def plant(owner, peer, secret):
    set_administrator(user=owner, is_staff=True)
    owner.refresh_from_db()
    issue_invitation(inviter=owner, email=f"{secret}@example.org")
    issue_sign_in_link(user=owner)
    signed_in(owner)
    SocialAccount.objects.create(user=owner, provider="google", uid="1", extra_data={"name": secret})
    LogEntry.objects.log_actions(peer.pk, [owner], CHANGE, "Enabled.")
    LogEntry.objects.log_actions(owner.pk, [peer], CHANGE, "Enabled.")
    return list(owner.invitations.values_list("pk", flat=True))
