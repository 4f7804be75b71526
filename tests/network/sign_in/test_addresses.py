import pytest

from network.refusals import Invalid
from network.sign_in.addresses import read_invitees

NAMED = [("ada@example.org", "Ada King"), ("o'neil@example.org", "Bo")]
BARE = [(address, "") for address, _ in NAMED]


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("ada@example.org, o'neil@example.org.", BARE),
        ("\ufeffAda@Example.org;\u00a0'o'neil@example.org';\r\n\r\nada@example.org", BARE),
        ("- mailto:ada@example.org and o'neil@example.org", BARE),
        ('To: "Ada King" <ada@example.org>, Bo <o\'neil@example.org>', NAMED),
        ("Name\tE-mail\r\nAda\tKing\tada@example.org\r\nBo\to'neil@example.org\r\n", NAMED),
        ("1. ada@example.org (Ada King)\n2. o'neil@example.org,Bo", NAMED),
        ("ada@example.org\nAda King \u202a<ada@example.org>\u202c; Bo <o'neil@example.org>", NAMED),
        ("King, Ada <ada@example.org>; Bo <o'neil@example.org>", [("ada@example.org", "King, Ada"), NAMED[1]]),
    ],
)
def test_a_list_is_read_as_people_paste_it(pasted, expected):
    assert [(one.email, one.name) for one in read_invitees(pasted)] == expected


@pytest.mark.parametrize("line", ["bo@example", "bo at example.org", "bo@@example.org"])
def test_what_cannot_be_read_is_quoted(line):
    with pytest.raises(Invalid, match=line):
        read_invitees(f"ada@example.org\n{line}")
