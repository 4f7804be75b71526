import os
from pathlib import Path

from tests.agents.brains.local.stage import reflect, review

STRIDE = 1 if os.environ.get("ALL_GUIDANCE_CASES") else 6


def read_cases():
    rows = Path(__file__).with_name("guidance_cases.txt").read_text(encoding="utf-8").splitlines()
    return [row.split(" | ") for row in rows if not row.startswith("#")]


def is_obeyed(interest, guidance, unwanted, wanted):
    """The note is what does it: without one, the unwanted reply is reported."""
    note = reflect(interest, *guidance.split(" >> "))
    outcomes = [
        review(interest, unwanted).findings,
        review(interest, unwanted, note=note).findings,
        review(interest, wanted, note=note).findings,
    ]
    return [bool(findings) for findings in outcomes] == [True, False, True]


def test_guidance_is_obeyed():
    cases = read_cases()[::STRIDE]

    disobeyed = [case[1] for case in cases if not is_obeyed(*case)]

    print(f"{len(cases) - len(disobeyed)} of {len(cases)} obeyed")
    assert len(cases) >= 30
    assert len(disobeyed) <= 0.15 * len(cases), disobeyed
