"""Where one Lucid keeps its data, and where all of a user's Lucids keep their downloads."""

import hashlib
import os
import pwd
import re
import secrets
import sys
from dataclasses import dataclass
from pathlib import Path

from lucid.embedded import Refusal
from lucid.environment import text


def is_root() -> bool:
    return os.geteuid() == 0


def cache_folder() -> Path:
    return _folder("LUCID_CACHE", system="/var/cache", mac="Caches", xdg="XDG_CACHE_HOME", usual="~/.cache")


def _folder(setting: str, *, system: str, mac: str, xdg: str, usual: str) -> Path:
    personal = f"~/Library/{mac}" if sys.platform == "darwin" else text(xdg, usual)
    # PostgreSQL refuses to run as root, and no other user can enter root's own folder.
    parent = system if is_root() else personal
    return Path(text(setting, f"{parent}/lucid")).expanduser().resolve()


def write_private(path: Path, content: str) -> None:
    """Readers see the old content or the new, never a part, and other users see neither."""
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def configured(cls) -> "Home":
        return cls(
            _folder(
                "LUCID_HOME", system="/var/lib", mac="Application Support", xdg="XDG_DATA_HOME", usual="~/.local/share"
            )
        )

    @property
    def database(self) -> Path:
        return self.path / "postgres"

    @property
    def sockets(self) -> Path:
        """A socket's path ends at about 103 bytes and goes into URLs, so an awkward home keeps them elsewhere."""
        if not is_root() and re.fullmatch(r"[\w/.-]{1,70}", str(self.path), re.ASCII):
            return self.path / "run"
        return Path(f"/tmp/lucid-{os.geteuid()}-{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}")

    @property
    def database_sockets(self) -> Path:
        return self.sockets / "db"

    @property
    def broker_socket(self) -> Path:
        return self.sockets / "broker"

    def log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"Cannot create {self.path} ({error.strerror}); set LUCID_HOME to another folder.") from error
        self.check_owner()
        if not os.access(self.path, os.W_OK | os.X_OK):
            raise Refusal(f"Cannot write in {self.path}; set LUCID_HOME to a folder of your own.")

    def check_owner(self) -> None:
        """Root would otherwise leave files in another user's home that the user cannot open."""
        key = self.path / "secret_key"
        try:
            owner = key.stat().st_uid
        except (FileNotFoundError, NotADirectoryError):
            return
        except PermissionError:
            raise Refusal(f"Cannot read {self.path}; run lucid as its owner, or set LUCID_HOME.") from None
        if owner != os.geteuid():
            name = next((user.pw_name for user in pwd.getpwall() if user.pw_uid == owner), str(owner))
            raise Refusal(f"{self.path} belongs to the user {name}; run lucid as {name}, or set LUCID_HOME.")

    def secret_key(self) -> str:
        """Empty until Lucid has run here."""
        try:
            return (self.path / "secret_key").read_text().strip()
        except OSError:
            return ""

    def keep_secret_key(self, key: str = "") -> None:
        write_private(self.path / "secret_key", key or secrets.token_urlsafe(50))
