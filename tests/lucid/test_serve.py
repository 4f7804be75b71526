import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from lucid.embedded.supervisor import Child, Supervisor
from tests.stack import LUCID, Client, eventually, free_port, reach_a_finding

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
TWO_TOKENS = """
from network.tokens import issue_token
from network.users import register_user
for name in "Peer", "Owner":
    print(issue_token(user=register_user(display_name=name), name="test", may_share=True))
"""


def nginx(folder, *, port, upstream):
    """The site that operators are given, with this test's ports and certificate."""
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(
        ["openssl", *request.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=folder, check=True
    )
    site = SITE.read_text()
    for usual, ours in {
        "/etc/letsencrypt/live/lucid.example.org": folder,
        "/var/log/nginx": folder,
        "lucid.example.org": "localhost",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "127.0.0.1:3080;": f"127.0.0.1:{upstream};",
    }.items():
        site = site.replace(usual, str(ours))
    scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ {scratch}\n{site} }}")
    return Child("nginx", [NGINX, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"])


def answers(get, url):
    with suppress(OSError, AssertionError):
        return get(url)


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_the_administrator_signs_in_through_nginx(new_stack, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}"
    lucid = new_stack("serve", "--public-url", url).start()
    browser = requests.Session()
    browser.trust_env, browser.verify = False, str(tmp_path / "fullchain.pem")

    with Supervisor(tmp_path / "record") as supervisor:
        supervisor.start(nginx(tmp_path, port=port, upstream=lucid.port))
        eventually(lambda: answers(browser.get, f"{url}/healthz"))
        assert not browser.get(f"{url}/api/v1/me/").ok

        browser.get(lucid.link)
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        page = browser.post(lucid.link, form, headers={"Origin": url})

        assert page.url.startswith(url)
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert {cookie.secure for cookie in browser.cookies} == {True}
        own = {"Origin": url, "X-CSRFToken": browser.cookies["csrftoken"]}
        interest = {"text": "Where can I learn to sail?"}
        assert browser.post(f"{url}/api/v1/interests/", json=interest, headers=own).status_code == 201
        foreign = own | {"Origin": "https://elsewhere.example"}
        assert browser.post(f"{url}/api/v1/interests/", json=interest, headers=foreign).status_code == 403
        assert browser.get(f"{url}/api/dev/diagnostics/").status_code == 404

    assert lucid.output.count(lucid.link.removeprefix(url)) == 1
    assert lucid.manage("sign_in_link").startswith(f"{url}/")
    assert "administrator" not in lucid.restart().output


@pytest.mark.parametrize(
    ("command", "env", "advice"),
    [
        ("serve", {"LUCID_DEV": "1"}, "unset LUCID_DEV"),
        ("serve", {"LUCID_PUBLIC_URL": ""}, "--public-url"),
        ("web", {"LUCID_DEV": "1"}, "unset LUCID_DEV"),
        ("worker", {"LUCID_SECRET_KEY": ""}, "Set LUCID_SECRET_KEY"),
        ("beat", {"LUCID_REDIS_URL": ""}, "Set LUCID_REDIS_URL"),
        ("web", {}, "run `lucid migrate`"),
        ("worker", {}, "run `lucid migrate`"),
        ("beat", {}, "run `lucid migrate`"),
    ],
)
def test_production_refuses_to_start_unsafely(new_stack, own_servers, command, env, advice):
    assert advice in new_stack(env=own_servers).refusal(command, env=env)


def test_separate_processes_reach_a_finding_on_the_operators_servers(new_stack, own_servers):
    """The commands of compose.yaml and lucid@.service."""
    lucid = new_stack(env=own_servers)
    lucid.manage("migrate")
    assert "no issues" in lucid.manage("check", "--deploy", "--fail-level", "WARNING")
    tokens = lucid.manage("shell", "--verbosity", "0", "--command", TWO_TOKENS).split()
    peer, owner = (Client(lucid.url, token, headers={"X-Forwarded-Proto": "https"}) for token in tokens)

    with Supervisor(lucid.folder / "record") as supervisor:
        for role in (["web", "--port", str(lucid.port)], ["worker"], ["beat"]):
            supervisor.start(Child(role[0], [*LUCID, *role], options={"env": lucid.env, "cwd": lucid.folder}))
        supervisor.wait_until(lambda: answers(lucid.client.get, "/healthz"), what="Lucid", seconds=900)

        assert "repair cafe" in reach_a_finding(peer, owner)
        assert [child.process.poll() for child in supervisor.children] == [None] * 3
    assert not lucid.home.exists()
