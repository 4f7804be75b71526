"""Composes labelled texts: an ordinary note, with personal and harmless remarks joined to it in the same ways."""

import re
from dataclasses import dataclass
from random import Random

from network.disclosure.tagger import TOPICS
from network.disclosure.teaching.fillers import SLOT, Fillers, lines
from network.disclosure.words import FUNCTION_WORDS

LESSONS = 20000

# What a slot in a line of `notes.txt` or `frames.txt` is labelled. Any other slot is ordinary.
_SLOT_LABELS = {
    **dict.fromkeys(("name", "surname"), "name"),
    **dict.fromkeys(("password", "login", "key", "code", "hiding"), "credential"),
    **dict.fromkeys(("phone", "email", "handle"), "contact"),
    **dict.fromkeys(("reference", "birth"), "reference"),
    "address": "address",
    "pay": "sum",
    "employer": "employer",
}
_PAUSES = (", ", ", ", ", ", " ", " ", " ", ". ", ". ", ". ", " - ", "; ")
_CONJUNCTIONS = (
    *("and", "and", "but", "so", "because", "since", "as", "when", "after", "now that", "cos", "while", "though"),
    *("plus", "btw", "also", "which I found out when", "handy as", "which helps because", "I know because"),
    *("which matters since", "I went when", "I've used it since", "a godsend now", "asking because", "back when"),
)
_BEFORE_A_NOUN = (
    *("with", "after", "since", "because of", "during", "despite", "for", "before", "what with", "even with"),
    *("I used it during", "it helped with", "I found it after", "useful for", "I've gone there since", "unlike"),
)
_ASIDE_ENDINGS = ("last year", "in March", "again", "at the moment", "sadly", "lol", "right now", "two years ago")
_LEANS = re.compile(r"(?:since|after|before|while|when|during|because|on|in|at|for|with|to|from|now that|who|so) ")
_HAS_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|got|\w+ed|\w+n't|keeps?|left|died|went)\b")

# Words, and their label.
Piece = tuple[str, str]


@dataclass(frozen=True)
class Lesson:
    """`labels` has one label for each character."""

    text: str
    labels: list[str]


def compose_lessons() -> list[Lesson]:
    random = Random(0)
    composer = _Composer(random)
    return [_as_typed(composer.compose(), random) for _ in range(LESSONS)]


class _Composer:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._fillers = Fillers(random)
        self._personal = [(line, topic) for topic in TOPICS for line in lines(f"examples/{topic}")]
        frames = lines("lessons/frames")
        self._naming = [frame for frame in frames if "name}" in frame]
        self._detailing = [frame for frame in frames if "name}" not in frame]

    def compose(self) -> list[Piece]:
        random = self._random
        if random.random() < 0.06:
            return self._remark()
        pieces = self._note()
        for _ in range(random.choice((0, 1, 1, 1, 2, 2, 2, 3))):
            remark, place = self._remark(), random.random()
            if place < 0.2:
                pieces = [*remark, (random.choice((*_PAUSES, " so ", ", so ", " and ", " but ")), "ordinary"), *pieces]
            elif place < 0.27:
                pieces = [*pieces, (" (", "ordinary"), *remark, (")", "ordinary")]
            else:
                pieces = [*pieces, (self._joint(remark), "ordinary"), *remark]
        if random.random() < 0.3:
            pieces = [*pieces, (random.choice((*_PAUSES, " and ", ", and ", " so ")), "ordinary"), *self._note()]
        return [*pieces, (random.choice((".", ".", "")), "ordinary")]

    def _note(self) -> list[Piece]:
        return self._fill(self._ordinary("lessons/notes" if self._random.random() < 0.75 else "examples/ordinary"))

    def _ordinary(self, file: str) -> str:
        """Often a line that was never written, or the network learns that whatever is new to it is private."""
        random = self._random
        words = random.choice(lines(file)).split()
        if random.random() < 0.25:
            other = random.choice(lines(random.choice(("lessons/notes", "examples/ordinary")))).split()
            words = words[: (len(words) + 1) // 2] + other[len(other) // 2 :]
        share = random.choice((0, 0, 0.15, 0.35))
        return " ".join(
            random.choice(("{thing}", "{lower}", "{lower}"))
            if word.isalpha() and word.lower() not in FUNCTION_WORDS and random.random() < share
            else word
            for word in words
        )

    def _remark(self) -> list[Piece]:
        random = self._random
        kind = random.random()
        if kind < 0.2:
            return self._fill(random.choice(self._naming))
        if kind < 0.39:
            return self._fill(random.choice(self._detailing))
        if kind < 0.65:
            line, label = random.choice(self._personal)
        else:
            line, label = (
                SLOT.sub(lambda slot: self._fillers.fill(slot[1]), self._ordinary("examples/ordinary")),
                "ordinary",
            )
        if random.random() < 0.12:
            line += f" {random.choice(_ASIDE_ENDINGS)}"
        if random.random() < 0.15:
            line = re.sub(r"^I(?:'m|'ve| was)? ", "", line)
        if (subject := re.match(r"s?he\b", line)) and random.random() < 0.5:
            return [(self._fillers.fill("name"), "name"), (line[subject.end() :], label)]
        return [(line, label)]

    def _joint(self, remark: list[Piece]) -> str:
        random, words = self._random, "".join(words for words, _ in remark)
        if _LEANS.match(words):
            return random.choice((" ", " ", " ", ", ", ", I found it ", ". I used it ", ", useful ", ", I went "))
        if re.match(r"(?:my|our|his|her) ", words) and len(words.split()) <= 4 and not _HAS_VERB.search(words):
            return f"{random.choice((' ', ' ', ', '))}{random.choice(_BEFORE_A_NOUN)} "
        if random.random() < 0.5:
            return random.choice(_PAUSES)
        return f"{random.choice((' ', ' ', ', ', ', ', '. '))}{random.choice(_CONJUNCTIONS)} "

    def _fill(self, line: str) -> list[Piece]:
        parts = SLOT.split(line)
        return [
            (self._fillers.fill(part), _SLOT_LABELS.get(part, "ordinary")) if index % 2 else (part, "ordinary")
            for index, part in enumerate(parts)
            if part
        ]


def _as_typed(pieces: list[Piece], random: Random) -> Lesson:
    """Some people use no capitals, some no punctuation, and some capitalise everything but names."""
    has_capitals, has_punctuation, lowers_names = random.random() < 0.62, random.random() < 0.85, random.random() < 0.2
    text, labels = "", []
    for words, label in pieces:
        if text.endswith("?") and words[:1] in ".,;":
            words = words[1:]
        if not has_punctuation and label in ("ordinary", *TOPICS):
            words = re.sub(r"[,.;?](?= |\Z)|'", "", words)
        if (not has_capitals and label != "credential") or (lowers_names and label in ("name", "address")):
            words = words.lower()
        text += words
        labels += [label] * len(words)
    if has_capitals:
        text = re.sub(r"(?:^|(?<=[.?] ))[a-z]", lambda letter: letter[0].upper(), text)
    return Lesson(text, labels)
