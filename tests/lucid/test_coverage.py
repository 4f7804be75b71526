"""R22 and the export, for every model that is installed."""

import io
import zipfile

from django.apps import apps

from discovery.models import Citation
from lucid.accounts import export_account, retire_user, shares
from tests.plants import SECRET, plant_everything, tables

# Models that hold nothing that a user wrote or that identifies one, and why.
HOLD_NOTHING = {
    "network.Mailbox": "counters and due times",
    "network.Pairing": "which request went to which mailbox, as ids",
    "agents.GlobalPause": "one time",
    "account": "allauth's own sign-up, which never runs",
    "socialaccount.SocialApp": "Google's client is in the settings",
    "socialaccount.SocialToken": "Google's tokens are not stored",
    "auth": "permissions and groups, which no user has",
    "contenttypes": "the names of models",
    "django_celery_beat": "the schedule of Lucid's own tasks",
}


def test_every_model_is_exported_or_erased():
    exported = {model for share in shares() for model in share.EXPORTED}
    erased = {model for share in shares() for model in share.ERASED}
    rest = [model._meta for model in apps.get_models() if model not in exported | erased]

    assert [meta.label for meta in rest if not {meta.label, meta.app_label} & set(HOLD_NOTHING)] == []
    assert exported - erased == set()


def test_the_export_holds_the_secret_and_retirement_leaves_it_only_in_anothers_finding(owner, peer):
    plant_everything(owner, peer)
    export_account(user=owner, to=(file := io.BytesIO()))
    with zipfile.ZipFile(file) as archive:
        holding = {name for name in archive.namelist() if SECRET.encode() in archive.read(name)}
    core = ("profile", "inputs", "offers", "requests", "outbox", "interests", "guidance-and-notes", "tokens", "sign-in")
    assert holding >= {f"{name}.json" for name in core}
    cited = list(Citation.objects.filter(author=owner, text__contains=SECRET).select_related("finding"))
    assert cited

    retire_user(user=owner)

    left = tables()
    findings = [str(id) for citation in cited for id in (citation.finding_id, citation.finding.event_id)]
    for table, rows in left.items():
        telling = [row for row in rows if SECRET in row.lower() or "Olive" in row]
        assert [row for row in telling if "Olive" in row or not any(id in row for id in findings)] == [], table
    for table in ("sign_in_session", "socialaccount_socialaccount", "django_admin_log", "network_signinlink"):
        assert [row for row in left[table] if str(owner.pk) in row] == [], table
