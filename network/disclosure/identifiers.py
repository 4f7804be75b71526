"""Everything that the gate finds by its shape, with no model."""

import re
from itertools import pairwise

from network.disclosure.accounts import find_accounts
from network.disclosure.contacts import ADDRESS, find_contacts, find_profile_links
from network.disclosure.credentials import find_credentials, find_link_secrets
from network.disclosure.folding import Folded
from network.disclosure.results import Cut, merge_cuts
from network.disclosure.sums import find_sums
from network.disclosure.words import LINK


def find_identifiers(text: str) -> list[Cut]:
    folded = Folded(text)
    # A link's digits and slugs are not phone numbers or keys, so only its own rules read it.
    outside_links = LINK.sub(lambda link: "\0" * len(link.group()), folded.text)
    cuts = [
        *find_profile_links(folded.text),
        *find_link_secrets(folded.text),
        *find_credentials(outside_links),
        *find_accounts(outside_links),
        *find_contacts(outside_links),
        *find_sums(outside_links),
    ]
    return _join_address_lines(text, merge_cuts(map(folded.unfold, cuts)))


def _join_address_lines(text: str, cuts: list[Cut]) -> list[Cut]:
    """A street and its postcode are one address, with the town between them."""
    towns = [
        Cut(first.start, second.end, ADDRESS)
        for first, second in pairwise(cuts)
        if first.kind == second.kind == ADDRESS
        and re.fullmatch(r"[, ]{1,2}(?:\w{3,20}[, ]{1,2}){0,2}", text[first.end : second.start])
    ]
    return merge_cuts([*cuts, *towns])
