import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError, CommandParser

from network.imports.managing import start_import
from network.imports.models import Import, Skip
from network.imports.pieces import advance_import
from network.imports.readers import KINDS
from network.imports.readers.notes import NOTE_SUFFIXES
from network.models import Sharing, User
from network.refusals import Refusal

BAR = 30


class Command(BaseCommand):
    help = f"Imports a folder of notes, or a file: {KINDS}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--user", default="", help="an id, e-mail address or name (default: the local user)")
        parser.add_argument("--sharing", choices=Sharing.values, default=Sharing.ASK.value)
        parser.add_argument("--column", default="", help="the text column of a CSV or JSON Lines file")
        parser.add_argument("--keep-original", action="store_true", help="keep the file among the user's own")

    def handle(self, *, path: Path, user: str, **options: Any) -> None:
        choices = {name: options[name] for name in ("sharing", "column", "keep_original")}
        try:
            with _opened(path) as (file, name):
                batch = start_import(user=_find_user(user), file=file, name=name, **choices)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
        self._report(self._follow(batch))

    def _follow(self, batch: Import) -> Import:
        """It does the pieces that no worker is doing, so it works whether or not Lucid is running."""
        while batch.state == "running":
            if not advance_import(import_id=batch.pk):
                time.sleep(0.2)
            current = Import.objects.filter(pk=batch.pk, deleting=False, user__status=User.Status.ACTIVE).first()
            if current is None:
                raise CommandError("The import was deleted, or its user disabled.")
            batch = current
            if batch.total and self.stderr.isatty():
                bar = f"[{'#' * (BAR * batch.position // batch.total):{BAR}}] {batch.position:,} of {batch.total:,}"
                self.stderr.write(bar, style_func=str, ending="\r" if batch.state == "running" else "\n")
        return batch

    def _report(self, batch: Import) -> None:
        problems = ["".join(filter(str.isprintable, problem)) for problem in batch.problems]
        if batch.stage == Import.Stage.ASKING:
            batch.delete()
        if batch.state == "failed":
            raise CommandError("\n".join(problems).replace("in the `column` field", "with --column"))
        self.stdout.write(f"Added {batch.added:,} ({batch.replaced:,} replaced), skipped {batch.skipped:,}.")
        for line in [*(f"{count:,} {Skip(reason).label}" for reason, count in batch.reasons.items()), *problems]:
            self.stdout.write(f"  {line}")


def _find_user(given: str) -> User:
    users = User.objects.filter(status=User.Status.ACTIVE)
    found = (
        users.filter(email__iexact=given) | users.filter(display_name=given) if given else users.filter(is_local=True)
    )
    with suppress(ValueError):
        found = users.filter(pk=UUID(given))
    if len(matches := list(found[:2])) == 1:
        return matches[0]
    if not given:
        raise CommandError("There is no local user yet. Run `lucid up` once, or name a user with --user.")
    raise CommandError(f"{'Several users match' if matches else 'No active user matches'} {given!r}. Give an id.")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    if not path.is_dir():
        with path.open("rb") as single:
            yield single, path.name
        return
    root = path.resolve()
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for child in sorted(root.rglob("*")):
                inner = child.relative_to(root)
                if child.is_file() and not any(part.startswith(".") for part in inner.parts):
                    name = f"{root.name.lstrip('.')}/{inner.as_posix()}".encode(errors="replace").decode()
                    # An attachment goes by its name alone, which is all that the report needs.
                    if child.suffix.lower() in NOTE_SUFFIXES:
                        archive.write(child, name)
                    else:
                        archive.writestr(name, b"")
        yield file, f"{root.name}.zip"
