import pytest

from discovery.projections.reading import list_findings
from tests.cast import NOTE, OTHER_NOTES, Eager, UserFactory, ask, settle, tell


@pytest.fixture
def found(client, owner, peer):
    tell(peer)
    tell(UserFactory(display_name="Robot", kind="synthetic"), OTHER_NOTES[0])
    ask(owner)
    settle(Eager)
    client.force_login(owner)
    return owner.findings.get(text=NOTE), owner.findings.get(text=OTHER_NOTES[0])


def listed(owner, **options):
    return [card.finding.id for card in list_findings(viewer=owner, **options)]


def test_findings_are_read_saved_dismissed_and_searched(client, owner, found):
    first, second = found

    client.get(f"/findings/{first.pk}/")
    assert listed(owner, shelf="new") == [second.pk]
    assert listed(owner, search="LIBRARY cafe") == listed(owner, search="pavel") == [first.pk]

    client.post(f"/findings/{first.pk}/mark/", {"state": "saved"})
    client.post(f"/findings/{second.pk}/mark/", {"state": "dismissed"})
    assert listed(owner) == listed(owner, shelf="saved") == [first.pk]
    assert listed(owner, shelf="dismissed") == [second.pk]


def test_only_a_synthetic_origin_is_labelled(client, found):
    assert ["not a real person" in client.get(f"/findings/{one.pk}/").text for one in found] == [False, True]
