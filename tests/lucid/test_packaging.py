"""The wheel, installed away from the checkout. Its dependencies are borrowed from this environment, to be quick."""

import os
import pwd
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from django.conf import settings

from tests.stack import reach_a_finding

CHECKOUT = Path(__file__).parents[2]
DEPENDENCIES = sysconfig.get_path("purelib")
PYTHON = f"python3.{sys.version_info.minor}"


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory(prefix="lucid-wheel-") as name:
        Path(name).chmod(0o755)
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, CHECKOUT], check=True)
        yield Path(name)


def install(folder, python):
    venv = Path(tempfile.mkdtemp(dir=folder))
    venv.chmod(0o755)
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", *folder.glob("*.whl")], check=True)
    # The checkout's own entry there is a .pth file, which is not followed from a folder added this way.
    (venv / "lib" / PYTHON / "site-packages/dependencies.pth").write_text(DEPENDENCIES)
    # Another release of Python may need a package more.
    subprocess.run([*pip, "install", "-q", *folder.glob("*.whl")], check=True)
    return [str(venv / "bin/lucid")]


def test_the_wheel_runs_to_a_finding_and_serves_its_pages(new_stack, folder):
    lucid = new_stack(command=install(folder, sys.executable)).start()

    assert "repair cafe" in reach_a_finding(lucid.register("Peer"), lucid.register("Owner"))
    stylesheet = re.search(r'href="(/static/[^"]+\.css)', lucid.client.get("/sign-in/"))[1]
    assert "{" in lucid.client.get(stylesheet)


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_can_run_it(new_stack, folder, stack):
    nobody, python = pwd.getpwnam("nobody"), shutil.which(PYTHON, path=os.defpath)
    if not python or subprocess.run(["test", "-r", DEPENDENCIES], user=nobody.pw_uid, check=False).returncode:
        pytest.skip("this Python or its packages are where only root can read them")
    # The shared stack has filled the cache.
    env = {"LUCID_CACHE": str(settings.LUCID_CACHE), "HOME": str(folder)}
    lucid = new_stack(command=install(folder, python), user=nobody, env=env).start()

    assert "repair cafe" in reach_a_finding(lucid.register("Peer"), lucid.register("Owner"))
    assert {process.username() for process in lucid.process.children(recursive=True)} == {"nobody"}
    lucid.options = {}
    assert "run lucid as nobody" in lucid.refusal("open")
