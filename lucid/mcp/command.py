"""The options of `lucid mcp`.

Assistants start it inside other people's projects. So it reads no `.env`, which could send the token elsewhere.
"""

import argparse
import os
from pathlib import Path
from urllib.parse import urlsplit

HELP = "connect a coding assistant to a running Lucid, over stdio"
PATHS = {
    "data-dir": "also write the shadow codebase to this folder",
    "archive-db": "add to dreams from this SQLite file's messages_fts table",
    "ambient-db": "add to dreams from this SQLite file's transcript or notes tables",
    "dreambox-dir": "add to dreams from this folder's .md files",
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="lucid mcp", description=f"{HELP.capitalize()}.")

    def option(name: str, help: str, default: str | None = None, **more: object) -> None:
        variable = f"LUCID_{name.replace('-', '_').upper()}"
        value = os.environ.get(variable, "").strip() or default
        parser.add_argument(f"--{name}", default=value, help=f"{help} ({variable})", **more)  # type: ignore[arg-type]

    option("url", "where Lucid runs, by default http://127.0.0.1:3080", "http://127.0.0.1:3080", type=_endpoint)
    option("token", "a token from Lucid's Settings; other users of this computer can see a flag", type=str.strip)
    for name, help in PATHS.items():
        option(name, help, type=lambda value: Path(os.path.expanduser(value)))  # noqa: PTH111 (Path's can raise)
    options = parser.parse_args(arguments)
    if not options.token or not (options.token.isascii() and options.token.isprintable()):
        parser.error("set LUCID_TOKEN or --token to a token from Lucid's Settings, under API tokens")

    from lucid.mcp.bridge import Bridge
    from lucid.mcp.local_sources import LocalSources

    sources = LocalSources(options.archive_db, options.ambient_db, options.dreambox_dir)
    Bridge(endpoint=options.url, token=options.token, sources=sources, data_dir=options.data_dir).run()


def _endpoint(value: str) -> str:
    try:
        url = urlsplit(value.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not url.username:
            return f"{url.scheme}://{url.netloc}{url.path.rstrip('/').removesuffix('/mcp')}/mcp"
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("set LUCID_URL or --url to an address such as https://lucid.example.org")
