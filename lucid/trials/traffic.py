"""Seeded users who keep telling, asking, guiding and approving, and remember what Lucid acknowledged."""

import random
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import httpx2

from simulator.client import Lucid, User
from simulator.world import load_world

USERS = 24
PAUSE = 0.5


@dataclass(frozen=True)
class Acknowledged:
    user_id: str
    key: str
    text: str


class Traffic(threading.Thread):
    def __init__(self, lucid: Lucid, *, seed: int) -> None:
        super().__init__(daemon=True)
        self.acknowledged: list[Acknowledged] = []
        self.stopping = threading.Event()
        self.finished_cleanly = False
        self._random = random.Random(seed)
        self._world = load_world("everyday")
        self._users = [lucid.register(f"chaos-{number}", f"Synthetic user {number}") for number in range(USERS)]
        self._interests: list[tuple[User, str]] = []
        self._http = httpx2.Client(base_url=f"{lucid.url}/api/v1/", trust_env=False, timeout=30)

    def run(self) -> None:
        acts = [self._tell] * 4 + [self._ask] * 2 + [self._guide, self._check, self._approve]
        with self._http:
            for number in count():
                if self.stopping.wait(PAUSE):
                    break
                self._random.choice(acts if self._interests else [self._ask])(f"chaos-{number}")
        self.finished_cleanly = True

    def _tell(self, key: str) -> None:
        body = {"text": self._random.choice(self._world.items).text, "sharing": self._sharing()}
        self._write(self._random.choice(self._users), "inputs/", key, body)

    def _ask(self, key: str) -> None:
        user, body = self._random.choice(self._users), {"text": self._random.choice(self._world.needs).text}
        if made := self._write(user, "interests/", key, body | {"sharing": self._sharing()}):
            self._interests.append((user, made["id"]))

    def _guide(self, key: str) -> None:
        user, interest_id = self._random.choice(self._interests)
        self._write(user, f"interests/{interest_id}/guidance/", key, {"text": "Somewhere close by is best."})

    def _check(self, key: str) -> None:
        user, interest_id = self._random.choice(self._interests)
        self._write(user, f"interests/{interest_id}/check/", key, {})

    def _approve(self, key: str) -> None:
        user = self._random.choice(self._users)
        for message in self._call(user, "GET", "outbox/").get("results", []):
            if message["state"] == "held":
                self._call(user, "POST", f"outbox/{message['id']}/approve/")

    def _sharing(self) -> str:
        return self._random.choice(["auto"] * 5 + ["ask"])

    def _write(self, user: User, path: str, key: str, body: dict[str, str]) -> dict[str, Any]:
        if made := self._call(user, "POST", path, body | {"key": key}):
            self.acknowledged.append(Acknowledged(user.id, key, body.get("text", "").strip()))
        return made

    def _call(self, user: User, method: str, path: str, body: dict[str, str] | None = None) -> dict[str, Any]:
        """Sends the same again until Lucid answers, as a careful client would. Empty if it is refused."""
        while True:
            with suppress(httpx2.HTTPError):
                response = self._http.request(
                    method, path, json=body, headers={"Authorization": f"Bearer {user.token}"}
                )
                if response.status_code < 500:
                    return dict(response.json()) if response.is_success else {}
            time.sleep(PAUSE)
