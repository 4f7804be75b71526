from network.imports.pieces import advance_import
from tests.network.imports.files import bring, start


def plant(owner, peer, secret):
    """A finished import, and one whose file has been read but not yet added."""
    done = bring(owner, f"{secret}.txt", f"The key is with {secret}.", sharing="never")
    waiting = start(owner, "more.txt", f"And the spare is with {secret}.", sharing="never")
    advance_import(import_id=waiting.pk)
    return [done.pk, waiting.pk, done.notes.get().pk]
