import io
import json
import zipfile

import pytest
from django.db import connection

from discovery.interests import delete_interest
from discovery.notes import give_feedback, give_guidance
from discovery.projections.findings import describe_findings
from lucid.accounts import retire_user
from network.inputs import delete_input, edit_input
from network.models import Offer, Request
from network.refusals import Conflict
from network.users import enable_user
from tests.cast import INTEREST, NOTE, OTHER_NOTES, Dismissive, Eager, api, ask, settle, tell


def tables_holding(word):
    with connection.cursor() as cursor:

        def holds(table):
            cursor.execute(f'SELECT EXISTS (SELECT FROM "{table}" t WHERE t::text ILIKE %s)', [f"%{word}%"])
            return cursor.fetchone()[0]

        return {table for table in connection.introspection.table_names() if holds(table)}


@pytest.mark.parametrize("sharing", ["auto", "ask"])
def test_r22_deleting_an_input_erases_every_version_and_copy_and_no_other_offer(owner, peer, sharing):
    told = tell(peer, f"{NOTE} Ring +44 7911 123456.", sharing=sharing)
    tell(peer, OTHER_NOTES[0])
    ask(owner)
    settle(Dismissive)
    edit_input(told=told, text=NOTE.replace("Saturday", "Sunday"))
    settle(Dismissive, listen=False)
    assert {"network_contribution", "network_message", "network_offer"} <= tables_holding("library")
    delete_input(told=told)
    assert tables_holding("library") == tables_holding("7911 123456") == set()
    assert [offer.text for offer in Offer.objects.all()] == [OTHER_NOTES[0]]
    assert peer.messages.exclude(text="").get().text == OTHER_NOTES[0]


def test_r22_deleting_an_interest_erases_its_request_guidance_note_and_findings(owner, peer):
    tell(peer)
    interest = ask(owner)
    give_guidance(interest=interest, text="A walnut model.")
    settle(Eager)
    give_feedback(finding=owner.findings.get(), text="Walnut, I said.")
    assert tables_holding("walnut")
    assert tables_holding(INTEREST)
    delete_interest(interest=interest)
    settle(Eager)
    assert tables_holding("walnut") == tables_holding(INTEREST) == set()
    assert Request.objects.get().vector is None
    assert not owner.findings.exists()


def test_r22_only_what_a_finding_cites_survives_retirement_credited_to_a_former_user(owner, peer):
    tell(peer)
    ask(owner)
    settle(Eager)
    tell(peer, OTHER_NOTES[0])
    ask(peer, "Where can I buy duck eggs?")
    settle(Eager, listen=False)
    client = api(peer)
    assert tables_holding("haberdashery")
    retire_user(user=peer)
    settle(Eager)
    assert tables_holding("haberdashery") == tables_holding("duck eggs") == tables_holding("Pavel") == set()
    (finding,) = describe_findings(owner.findings.all())
    assert [(origin.display_name, origin.text) for origin in finding.origins] == [("A former user", NOTE)]
    assert client.get("/api/v1/me/").status_code == 401
    with pytest.raises(Conflict):
        enable_user(user=peer)


def test_an_export_holds_ones_own_words_and_never_names_an_asker(owner, peer):
    tell(peer)
    ask(owner)
    settle(Eager)

    def exported(user):
        archive = zipfile.ZipFile(io.BytesIO(api(user).get("/api/v1/export/").getvalue()))
        return {name: archive.read(name).decode() for name in archive.namelist()}

    assert json.loads(exported(owner)["findings.json"])[0]["origins"][0]["text"] == NOTE
    theirs = exported(peer)
    assert json.loads(theirs["inputs.json"])[0]["text"] == NOTE
    assert not any(mark in "".join(theirs.values()) for mark in ("Olive", str(owner.pk)))


def test_r22_a_key_is_erased_too_and_a_late_retry_does_not_bring_the_input_back(owner):
    delete_input(told=tell(owner, key="fertility-clinic"))
    assert tables_holding("fertility") == set()
    with pytest.raises(Conflict, match="deleted"):
        tell(owner, key="fertility-clinic")
