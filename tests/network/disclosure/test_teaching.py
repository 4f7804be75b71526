import numpy as np

from network.disclosure.convolution import forward
from network.disclosure.tagger import LABELS
from network.disclosure.teaching import learning, lessons


def test_every_character_of_a_lesson_has_a_label_and_every_label_is_taught(monkeypatch):
    monkeypatch.setattr(lessons, "LESSONS", 2000)
    composed = lessons.compose_lessons()
    assert [lesson.text for lesson in composed if len(lesson.text) != len(lesson.labels) or "{" in lesson.text] == []
    assert {label for lesson in composed for label in lesson.labels} == set(LABELS)


def test_the_network_learns_a_label_from_the_word_before(monkeypatch):
    monkeypatch.setattr(learning, "WIDTH", 32)
    random = np.random.default_rng(1)
    readings = []
    for _ in range(800):
        marks = random.integers(0, 2, 6)
        features = np.zeros((6, 30), dtype=np.float16)
        features[:, -1] = marks
        readings.append((features, np.r_[0, marks[:-1]]))
    weights = {name: weight.astype(np.float32) for name, weight in learning.learn(readings[20:]).items()}
    for features, labels in readings[:20]:
        assert forward(weights, features.astype(np.float32)).chances.argmax(axis=1).tolist() == labels.tolist()
