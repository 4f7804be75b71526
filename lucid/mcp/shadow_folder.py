"""The bridge's copy of the shadow codebase."""

import re
from pathlib import Path
from tempfile import NamedTemporaryFile

_DREAM = re.compile(r"shadow/[0-9-]{10}/[0-9a-f-]{36}/dream(\.[A-Za-z0-9+_-]+){1,2}")


def write_dream(data_dir: Path, *, path: str, code: str, metadata: str) -> None:
    """Trusts neither the path that the server gave nor the links on the way. A file that is there stays as it is."""
    root = data_dir.resolve()
    if not _DREAM.fullmatch(path) or not (folder := (root / path).parent.resolve()).is_relative_to(root):
        raise PermissionError("its path leads out of that folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in ((Path(path).name, code), ("metadata.json", metadata)):
        if not (folder / name).exists():
            # Renaming replaces a link where writing would follow it, and never leaves half a file.
            with NamedTemporaryFile(dir=folder, delete=False) as file:
                file.write(content.encode())
            Path(file.name).replace(folder / name)
