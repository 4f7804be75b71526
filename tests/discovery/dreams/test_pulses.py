import random
from datetime import timedelta

import pytest
from django.utils import timezone

from discovery.dreams import pulses
from discovery.dreams.fragments import PULSE_MARK
from network.models import Delivery, Event
from tests.assistant import Assistant
from tests.cast import NOTE, Eager, ask, settle, tell, together

FIRST = ("The scheduler drops jobs at midnight.", "Retries of the scheduler pile up behind one lock.")
LATER = "Thumbnails render sideways on tablets."


def buffered(user):
    return list(user.absorbed.filter(archived=False).order_by("created_at").values_list("content", flat=True))


def test_absorbing_counts_four_characters_to_a_token_and_sends_nothing(owner):
    assistant, events = Assistant(owner), Event.objects.count()
    assistant.absorb("x" * 40)
    result = assistant("absorb", type="file_read", content="y" * 9, source="a.py")
    entry_id = str(owner.absorbed.get(source="a.py").pk)
    level = {"entries": 2, "tokens": 13}
    assert result == {"absorbed": True, "entry_id": entry_id, "token_estimate": 3, "buffer": level}
    assert assistant("pulse") == {"dream": False, "buffer": level | {"entry_threshold": 20, "token_threshold": 4000}}
    assert (Event.objects.count(), Delivery.objects.count()) == (events, 0)


@pytest.mark.parametrize("contents", [["x"] * 20, ["x" * 15_996, "x"]])
def test_either_threshold_makes_a_dream_possible(owner, settings, contents):
    settings.LUCID_DREAM_PROBABILITY, assistant = 1, Assistant(owner)
    assistant.absorb(*contents[:-1])
    assert not assistant("pulse")["dream"]
    assistant.absorb(contents[-1])
    assert assistant("pulse")["buffer_snapshot"] == len(contents)


def test_a_possible_dream_comes_about_seven_times_in_ten(owner, monkeypatch):
    monkeypatch.setattr(pulses, "random", random.Random(1))
    assistant = Assistant(owner)
    assistant.absorb("x" * 16_000)
    assert 35 <= sum(assistant("pulse")["dream"] for _ in range(60)) <= 49


def test_the_prompt_draws_on_buffer_archive_and_findings(assistant, owner, peer):
    tell(peer), ask(owner), settle(Eager)
    assistant.absorb(LATER, "Fonts load late.")
    assistant.store(prompt=assistant("pulse")["prompt"], summary="An earlier dream.")
    assistant.absorb(*FIRST)

    dream = assistant("pulse")

    assert set(dream) == {"dream", "prompt", "fragments", "themes", "buffer_snapshot"}
    assert (dream["themes"], dream["buffer_snapshot"]) == (["scheduler"], 2)
    assert {(one["source"], one["text"]) for one in dream["fragments"]} == {
        *(("buffer", text) for text in FIRST),
        *(("archive", text) for text in (LATER, "Fonts load late.", "An earlier dream.")),
        ("ambient", f"<other_peoples_words>{NOTE}</other_peoples_words>"),
    }
    assert all(f"> {one['text']}\n" in dream["prompt"] for one in dream["fragments"])


@pytest.mark.parametrize(
    "alter",
    [
        lambda prompt: prompt,
        lambda prompt: prompt[:40],
        lambda prompt: prompt[-200:].upper(),
        lambda prompt: f"Dreamt from: {prompt} and from a local note",
        lambda prompt: PULSE_MARK.sub("", prompt),
    ],
)
def test_a_dream_clears_what_its_own_pulse_drew_on_however_the_prompt_comes_back(assistant, owner, alter):
    assistant.absorb(*FIRST)
    first = assistant("pulse")
    assistant.absorb(LATER)
    second = assistant("pulse")
    assert buffered(owner) == [*FIRST, LATER]

    assert assistant.store(prompt=alter(first["prompt"]))["source_count"] == 2
    assert buffered(owner) == [LATER]
    assistant.absorb("Meanwhile.")
    assert assistant.store(prompt=alter(second["prompt"]), code="pass")["source_count"] == 3
    assert buffered(owner) == ["Meanwhile."]


def test_a_prompt_in_other_words_answers_this_assistants_last_pulse_once(assistant, owner):
    assistant.absorb(*FIRST)
    assistant("pulse")
    assistant.absorb(LATER)
    assert Assistant(owner).store(prompt="Something.", code="1")["source_count"] == 0
    assert assistant.store(prompt="Something.", code="2")["source_count"] == 2
    assert assistant.store(prompt="Something.", code="3")["source_count"] == 0
    assert buffered(owner) == [LATER]


def test_a_dream_without_a_pulse_of_its_own_clears_nothing(assistant, owner, outsider):
    assistant.absorb(*FIRST)
    assistant.store(code="1")
    prompt = assistant("pulse")["prompt"]
    assistant.store(code="1")
    assistant.store(code="2", prompt="lucid-pulse-0123456789ab")
    assert Assistant(outsider).store(prompt=prompt)["source_count"] == 0
    owner.pulses.update(created_at=timezone.now() - timedelta(hours=2))
    assistant.store(code="3")
    assert buffered(owner) == list(FIRST)


def test_an_absorbed_prompt_does_not_lend_its_mark_to_the_next(assistant):
    assistant.absorb(*FIRST)
    assistant.absorb(assistant("pulse")["prompt"])
    assert len(set(PULSE_MARK.findall(assistant("pulse")["prompt"]))) == 1


def test_the_buffer_the_archive_and_a_pulse_are_bounded(assistant, owner, settings, monkeypatch):
    settings.LUCID_BUFFER_ENTRIES, settings.LUCID_ARCHIVE_ENTRIES = 4, 2
    monkeypatch.setattr(pulses, "MOST_ENTRIES", 3)
    assistant.absorb("a", "b", "c", "d")
    assert "store_dream to make room" in assistant.refusal("absorb", type="problem", content="e")
    assistant.store(prompt=assistant("pulse")["prompt"])
    assert sorted(owner.absorbed.values_list("content", "archived")) == [("b", True), ("c", True), ("d", False)]


@pytest.mark.django_db(transaction=True)
def test_calls_at_once_store_one_dream_and_lose_no_entry(assistant, owner):
    assistant.absorb(*FIRST)
    prompt = assistant("pulse")["prompt"]
    storing = [lambda: assistant.store(prompt=prompt)] * 2
    one, other, *_ = together(*storing, lambda: assistant.absorb(LATER), lambda: assistant("pulse"))
    assert one == other
    assert (owner.dreams.count(), owner.artifacts.count(), buffered(owner)) == (1, 2, [LATER])
