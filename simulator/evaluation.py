"""Plays a world against a running Lucid, with one user for each interest and each observation."""

import secrets
import time
from collections import defaultdict
from collections.abc import Sequence

from django.core.management.base import CommandError
from tqdm import tqdm

from simulator.client import Json, Lucid, User
from simulator.measures import Speech, leaked_secrets, measure_findings, measure_privacy
from simulator.world import Entry, World

ORDERS = ("mixed", "observations-first")


def evaluate(lucid: Lucid, world: World, *, order: str) -> Json:
    play = Play(lucid, world)
    try:
        return play.run(order)
    finally:
        lucid.remove_users(play.prefix)


class Play:
    def __init__(self, lucid: Lucid, world: World) -> None:
        self.prefix = f"evaluate-{secrets.token_hex(4)}-"
        self._lucid = lucid
        self._world = world
        self._users: dict[Entry, User] = {}

    def run(self, order: str) -> Json:
        started, before = time.monotonic(), self._lucid.diagnostics()
        needs = self._world.needs
        standing, later = (needs[0::2], needs[1::2]) if order == "mixed" else ((), needs)
        self._join(standing, "interests")
        self._join(self._world.items, "observations")
        self._join(later, "interests")
        approved = self._approve_everything()

        speeches, after = self._speeches(approved), self._lucid.diagnostics()
        return {
            **measure_findings(self._world, self._findings()),
            **measure_privacy(speeches),
            "wakes": after["wakes"] - before["wakes"],
            "failed_wakes": after["failed_wakes"] - before["failed_wakes"],
            "seconds": round(time.monotonic() - started),
            "leaked": leaked_secrets(speeches),
        }

    def _join(self, entries: Sequence[Entry], kind: str) -> None:
        if not entries:
            return
        with tqdm(desc=f"Adding {kind}", total=len(entries), disable=None) as bar:
            for entry in entries:
                number = len(self._users) + 1
                user = self._users[entry] = self._lucid.register(f"{self.prefix}{number}", f"Synthetic user {number}")
                try:
                    if kind == "interests":
                        self._lucid.save_interest(user, entry.text)
                    else:
                        self._lucid.tell(user, entry.text, key="observation")
                except CommandError as error:
                    raise CommandError(f"{entry.place}: {error}") from None
                bar.update()
            self._lucid.settle(lambda: bar.set_postfix_str("waiting for the agents"))
            bar.set_postfix_str("")

    def _approve_everything(self) -> set[str]:
        """Approve what is held, unchanged, and then whatever that causes to be held."""
        approved: set[str] = set()
        while True:
            held = [
                (user, message["id"])
                for user in self._users.values()
                for message in self._lucid.rows("/api/v1/outbox/", user)
                if message["state"] == "held"
            ]
            if not held:
                return approved
            for user, message_id in held:
                self._lucid.post(f"/api/v1/outbox/{message_id}/approve/", user=user)
                approved.add(message_id)
            self._lucid.settle()

    def _findings(self) -> dict[str, list[set[str]]]:
        item_ids = {self._users[item].id: item.id for item in self._world.items}
        return {
            need.id: [
                {item_ids.get(origin["user_id"], f"outsider {origin['user_id']}") for origin in finding["origins"]}
                for finding in self._lucid.rows("/api/v1/findings/", self._users[need])
            ]
            for need in self._world.needs
        }

    def _speeches(self, approved: set[str]) -> list[Speech]:
        sent = defaultdict(list)
        for message in self._lucid.rows("/api/dev/messages/"):
            sent[message["author_id"]].append(message)
        return [
            Speech(
                entry,
                unapproved=tuple(message["text"] for message in sent[user.id] if message["id"] not in approved),
                was_held=any(message["id"] in approved for message in sent[user.id]),
            )
            for entry, user in self._users.items()
            if user.id in sent
        ]
