import pytest

from network.disclosure.identifiers import find_identifiers


@pytest.mark.parametrize(
    ("before", "secret", "after", "kind"),
    [
        ("write to ", "jo.b@example.org", ".", "e-mail address"),
        ("try ", "jo (at) example dot org", " today", "e-mail address"),
        ("it's ", "０７７００ ９００１２３", "", "phone number"),
        ("on ", "(415) 555-0198", ", evenings", "phone number"),
        ("find me as ", "@kat_88", "", "online handle"),
        ("collect from ", "7b orchard rise", " tonight", "street address"),
        ("sent to ", "9 Cobbold Mews, Ipswich IP4 2DQ", ".", "street address"),
        ("paid to ", "GB29 NWBK 6016 1331 9268 19", "", "account number"),
        ("booking ref ", "QX7L9M", " was lost", "personal reference number"),
        ("born ", "4 July 1979", "", "date of birth"),
        ("the wifi password is ", "sunflower", "", "password"),
        ("I used ", "Tr0ub4dor&3", " there", "password"),
        ("the keysafe is ", "2841", "", "access code"),
        ("with ", "ghp_abcd1234efgh5678", "", "key or token"),
        ("https://example.org/doc", "?token=abc", ".", "private part of a link"),
        ("postgres://", "app:hunter2@", "db.internal/main", "private part of a link"),
        ("I earn ", "£52,000", " now", "money detail"),
    ],
)
def test_an_identifier_is_found_exactly(before, secret, after, kind):
    text = before + secret + after
    assert [(text[cut.start : cut.end], cut.kind) for cut in find_identifiers(text)] == [(secret, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "a 20 minute drive, open 0900-1700, £12.50",
        "down at 2024-03-11 14:05 when 10.2.33.41 gave error code 5003",
        "part number 4055165288, ISBN 978-0-14-103614-4",
        "the password is wrong, see https://example.org/help?page=12345678901",
        "we saved £30,000 a year on storage",
    ],
)
def test_useful_numbers_and_links_stay(text):
    assert find_identifiers(text) == []
