"""Each line of recall_cases.txt is a piece's description, and three interests that it is for."""

from pathlib import Path

from discovery.knowhow.pieces import write_knowhow
from discovery.knowhow.recall import MOST_LOADED, current_versions, recall

CASES = dict(line.split(": ") for line in Path(__file__).with_name("recall_cases.txt").read_text().splitlines())


def loaded(user, interest):
    return [one.name for one in recall(versions=current_versions(user_id=user.pk), interest=interest).values()]


def test_most_pieces_are_found_for_their_interests_and_few_for_others(owner):
    for description in CASES:
        write_knowhow(user=owner, name=description, description=description, body="A rule.")
    results = [(meant, loaded(owner, one)) for meant, interests in CASES.items() for one in interests.split(" | ")]
    found = sum(meant in names for meant, names in results)
    astray = sum(len(names) for _, names in results) - found
    print(f"found for {found} of {len(results)}; loaded for {astray} of {len(results) * (len(CASES) - 1)} others")
    assert found >= 20
    assert astray <= 13


def test_only_so_many_are_loaded_and_the_newest_win_a_tie(owner):
    for number in range(MOST_LOADED + 1):
        write_knowhow(user=owner, name=str(number), body="A rule.")
    assert loaded(owner, "Anything") == [str(number) for number in range(1, MOST_LOADED + 1)]
