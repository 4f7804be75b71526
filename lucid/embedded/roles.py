"""The command lines of web, worker and Beat, the same whether Lucid or the operator watches over them."""

import os
import sys

from lucid.embedded.supervisor import Child

# -P keeps a folder called `network` or `agents` in the current directory from being imported as Lucid's.
PYTHON = [sys.executable, "-P"]
CELERY = ["-m", "celery", "--app", "lucid.celery", "--quiet"]
TUNING = {
    # The processes share the cores already, and idle thread pools and malloc arenas only take memory.
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "TOKENIZERS_PARALLELISM": "false",
    # macOS otherwise aborts a forked worker that touches a system framework.
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    "PYTHONUNBUFFERED": "1",
    # Django's checks would load every page into the workers and Beat.
    "CELERY_SKIP_CHECKS": "1",
}


def web(*, host: str, port: int, behind_proxy: bool) -> Child:
    return _child("web", _uvicorn("lucid.asgi", host=host, port=port, behind_proxy=behind_proxy))


def hooks(*, host: str, port: int) -> Child:
    command = _uvicorn("lucid.hooks", host=host, port=port, behind_proxy=False)
    # To the settings it is a web process, because it needs the same pool of connections.
    return Child("hooks", [*command, "--lifespan", "off"], options=_child("web", command).options)


def _uvicorn(module: str, *, host: str, port: int, behind_proxy: bool) -> list[str]:
    command = [*PYTHON, "-m", "uvicorn", f"{module}:application", "--host", host, "--port", str(port)]
    # Sign-in links carry tokens, so no address is logged.
    command += ["--no-access-log", "--log-level", "warning", "--no-server-header", "--timeout-graceful-shutdown", "5"]
    # The development ingress judges the real peer and its headers, so nothing may rewrite them.
    return [*command, "--proxy-headers" if behind_proxy else "--no-proxy-headers"]


def worker(*, concurrency: int) -> Child:
    command = [*PYTHON, "-W", "ignore:You're running the worker with superuser", *CELERY, "worker"]
    command += ["--pool", "prefork", "--concurrency", str(concurrency), "--queues", "live,bulk"]
    command += ["--hostname", f"lucid-{os.getpid()}@%h", "--loglevel", "WARNING"]
    command += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return _child("worker", command)


def beat() -> Child:
    return _child("beat", [*PYTHON, *CELERY, "beat", "--loglevel", "WARNING"])


def management_command(*arguments: str) -> Child:
    return _child(arguments[0], [*PYTHON, "-m", "django", *arguments])


def _child(name: str, command: list[str]) -> Child:
    return Child(name, command, options={"env": {**TUNING, **os.environ, "LUCID_PROCESS": name}})
