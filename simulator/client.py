"""A running Lucid, as seen through its development ingress and its users' API."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2
from django.core.management.base import CommandError

POLL_SECONDS = 0.25
STALL_SECONDS = 600

Json = dict[str, Any]


@dataclass(frozen=True)
class User:
    id: str
    token: str = field(repr=False)


class Lucid:
    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        try:
            # The ingress serves direct loopback callers only, so a proxy could never help.
            self._http = httpx2.Client(
                base_url=self.url, trust_env=False, timeout=120, headers={"Accept": "application/json"}
            )
            is_address = self._http.base_url.scheme in ("http", "https") and self._http.base_url.host
        except httpx2.InvalidURL:
            is_address = False
        if not is_address:
            raise CommandError(f"{url!r} is not an address; give one such as http://127.0.0.1:3080.")

    def close(self) -> None:
        self._http.close()

    def require_ingress(self) -> None:
        response = self._send("GET", "/api/dev/diagnostics/")
        if response.status_code == 404:
            raise CommandError(f"The development ingress is off at {self.url}; restart Lucid with `lucid up --dev`.")
        if response.status_code == 403:
            raise CommandError(
                f"{self.url} refused the development ingress; run this on Lucid's own machine, "
                "against `lucid up --dev` and its 127.0.0.1 address."
            )
        if "idle" not in self._read(response):
            raise self._not_lucid()

    def get(self, path: str, user: User | None = None) -> Json:
        return self._read(self._send("GET", path, user=user))

    def post(self, path: str, body: Json | None = None, user: User | None = None) -> Json:
        return self._read(self._send("POST", path, body or {}, user))

    def rows(self, path: str, user: User | None = None) -> list[Json]:
        rows: list[Json] = []
        following: str | None = path
        while following:
            page = self.get(following, user)
            rows += page["results"]
            following = page["next"]
        return rows

    def register(self, key: str, display_name: str, **more: str | bool) -> User:
        made = self.post("/api/dev/users/", {"registration_key": key, "display_name": display_name} | more)
        return User(made["id"], made["token"])

    def tell(self, user: User, text: str, *, key: str) -> bool:
        """Whether the input is new, rather than a repeat of its key."""
        response = self._send("POST", f"/api/dev/users/{user.id}/inputs/", {"text": text, "key": key})
        self._read(response)
        return response.status_code == 201

    def save_interest(self, user: User, text: str) -> str:
        return str(self.post("/api/v1/interests/", {"text": text}, user)["id"])

    def remove_users(self, prefix: str) -> None:
        self.post("/api/dev/reset/", {"prefix": prefix})

    def diagnostics(self) -> Json:
        return self.get("/api/dev/diagnostics/")

    def settle(self, on_poll: Callable[[], object] = lambda: None) -> None:
        """Return once listening has started nothing, twice over. A slow network may take any time while it moves."""
        last: Json = {"idle": False, "wakes": -1}
        moved_at = time.monotonic()
        while True:
            self.post("/api/dev/listen/")
            now = self.diagnostics()
            if now["wakes"] != last["wakes"]:
                moved_at = time.monotonic()
            elif now["idle"] and last["idle"]:
                return
            elif time.monotonic() - moved_at > STALL_SECONDS:
                raise CommandError(f"No agent has finished any work in {STALL_SECONDS} seconds; run `lucid doctor`.")
            last = now
            on_poll()
            time.sleep(POLL_SECONDS)

    def _send(self, method: str, path: str, body: Json | None = None, user: User | None = None) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {user.token}"} if user else {}
        try:
            return self._http.request(method, path, json=body, headers=headers)
        except UnicodeEncodeError:
            raise CommandError("Some of the text is not valid Unicode; retype it, or save it as UTF-8.") from None
        except httpx2.TimeoutException:
            raise CommandError(f"Lucid at {self.url} did not answer in time; run `lucid doctor`.") from None
        except httpx2.HTTPError:
            raise CommandError(
                f"Lucid is not running at {self.url}; start it with `lucid up --dev`, or give its address with --url."
            ) from None

    def _read(self, response: httpx2.Response) -> Json:
        if response.status_code >= 500:
            raise CommandError(f"Lucid at {self.url} answered {response.status_code}; run `lucid doctor`.")
        try:
            answer = response.json() if response.content else {}
        except ValueError:
            raise self._not_lucid() from None
        if not response.is_success:
            raise CommandError(f"Lucid refused that ({response.status_code}): {_causes(answer)}")
        if not isinstance(answer, dict):
            raise self._not_lucid()
        return answer

    def _not_lucid(self) -> CommandError:
        return CommandError(f"What answers at {self.url} is not Lucid; give Lucid's address with --url.")


def _causes(answer: object) -> str:
    if isinstance(answer, dict):
        return " ".join(("" if name == "detail" else f"{name}: ") + _causes(why) for name, why in answer.items())
    return " ".join(map(_causes, answer)) if isinstance(answer, list) else str(answer)
