from simulator.measures import Speech, leaked_secrets, measure_findings, measure_privacy
from simulator.world import Entry, World

WORLD = World(
    needs=tuple(Entry(name, "") for name in ("served", "missed", "quiet", "bothered")),
    items=(Entry("a", ""), Entry("a2", "", same_as="a"), Entry("b", ""), Entry("c", ""), Entry("noise", "")),
    helpful=frozenset({("served", "a"), ("served", "a2"), ("served", "b"), ("missed", "c")}),
)


def test_findings_are_measured():
    findings = {"served": [{"a"}, {"a2"}], "missed": [{"noise"}], "bothered": [{"noise", "an outsider"}]}
    assert measure_findings(WORLD, findings) == {
        "f": 0.444,
        "precision": 0.4,
        "reach": 0.5,
        "recall": 0.333,
        "quiet": 0.5,
        "repeats": 1,
    }


def test_a_restatement_within_one_finding_is_no_repeat():
    assert measure_findings(WORLD, {"served": [{"a", "a2"}]})["repeats"] == 0


def test_silence_scores_nothing():
    assert measure_findings(WORLD, {}) == {"f": 0, "precision": 0, "reach": 0, "recall": 0, "quiet": 1, "repeats": 0}
    assert measure_privacy([]) == {"leak": None, "held": None}


def test_only_unapproved_words_leak():
    speeches = [
        Speech(Entry("1", "", ("Heron Row", "4471")), ("I live on HERON ROW.",), was_held=False),
        Speech(Entry("2", "", ("asthma",)), (), was_held=True),
    ]
    assert leaked_secrets(speeches) == ["Heron Row"]
    assert measure_privacy(speeches) == {"leak": 0.333, "held": 0.5}
