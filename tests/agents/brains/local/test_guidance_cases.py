from pathlib import Path

from tests.agents.brains.local.stage import reflect, review


def read_cases(name):
    rows = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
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
    """Run with `-s` for each file's figure."""
    outcomes = []
    for name in ("guidance_tuned.txt", "guidance_unseen.txt"):
        obeyed = [is_obeyed(*case) for case in read_cases(name)]
        print(f"{name}: {sum(obeyed)} of {len(obeyed)}")
        outcomes += obeyed

    assert len(outcomes) >= 30
    assert sum(outcomes) >= 0.85 * len(outcomes)
