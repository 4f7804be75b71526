"""The `lucid` command."""

import argparse
import os
import sys
from importlib.metadata import version

from lucid.embedded import Refusal
from lucid.mcp import command as mcp


def main() -> None:
    try:
        if sys.argv[1:2] == ["mcp"]:
            mcp.main(sys.argv[2:])
        else:
            _with_django(sys.argv[1:] or ["--help"])
    except KeyboardInterrupt:
        sys.exit(130)


def _with_django(arguments: list[str]) -> None:
    """The imports wait until here, because the bridge must load neither Django nor a `.env`."""
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError

    import lucid.environment  # noqa: F401 (reads `.env`, which may hold some of what is dropped below)

    # What another project left in the shell would send Lucid to that project's settings and broker.
    os.environ["DJANGO_SETTINGS_MODULE"] = "lucid.settings"
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    try:
        _run(arguments)
    except (Refusal, ImproperlyConfigured, CommandError) as refusal:
        sys.exit(str(refusal))


def _run(arguments: list[str]) -> None:
    from lucid.embedded import beside, separate, together
    from lucid.environment import text

    parser = argparse.ArgumentParser(
        prog="lucid",
        description="Private agents that find who in your community knows what you are looking for.",
        epilog="Anything else is a management command, such as migrate, backup or restore; `lucid help` lists them.",
    )
    parser.add_argument("--version", action="version", version=version("lucid-discovery"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    up = commands.add_parser("up", help="run Lucid on this computer, for yourself")
    up.add_argument("--dev", action="store_true", help="turn on the development ingress, which simulators use")
    up.add_argument("--demo", action="store_true", help="the same, and fill the network with synthetic people")
    up.set_defaults(run=together.up)

    commands.add_parser("open", help="print a new sign-in link").set_defaults(run=beside.open_link)
    commands.add_parser("mcp", help=mcp.HELP)

    serve = commands.add_parser("serve", help="run Lucid for a team, behind a TLS proxy")
    serve.add_argument("--public-url", default=text("LUCID_PUBLIC_URL"), help="such as https://lucid.example.org")
    serve.set_defaults(run=together.serve)

    web = commands.add_parser("web", help="run only the web server, on your own PostgreSQL and Redis")
    web.set_defaults(run=separate.web)
    hooks = commands.add_parser("hooks", help="run only a server for webhook addresses, likewise")
    hooks.add_argument("--port", type=_port, default=3081, help="the port to listen on (default: %(default)s)")
    hooks.set_defaults(run=separate.hooks)
    commands.add_parser("worker", help="run only a worker, likewise").set_defaults(run=separate.worker)
    commands.add_parser("beat", help="run only the scheduler, likewise").set_defaults(run=separate.beat)

    for listener in (serve, web, hooks):
        listener.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    for listener in (up, serve, web):
        listener.add_argument("--port", type=_port, default=3080, help="the port to listen on (default: %(default)s)")
    for listener in (up, serve):
        listener.add_argument("--hook-port", type=_port, help="also serve webhook addresses, and nothing else, here")

    if arguments[0] in commands.choices or arguments[0].startswith("-"):
        options = vars(parser.parse_args(arguments))
        options.pop("run")(**options)
    else:
        beside.manage(arguments)


def _port(value: str) -> int:
    if not value.isdecimal() or not 1 <= int(value) <= 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a number from 1 to 65535")
    return int(value)


if __name__ == "__main__":
    main()
