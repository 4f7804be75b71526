"""What each release stored opens whole in today's code.

`releases/` holds one `pg_dump --no-owner --no-privileges | gzip` for each release, of a database in which
`tests.plants.plant_everything` has given Olive one of everything. Add one at each release, and never change one.
"""

import gzip
import subprocess
from pathlib import Path

import psycopg
import pytest

from lucid.embedded.programs import install_programs

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.sql.gz"))
READ_AS_OLIVE = """
from django.test import Client
from lucid.audit import audit
from network.models import User
from network.tokens import issue_token
token = issue_token(user=User.objects.get(display_name="Olive"), name="After the upgrade")
client = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
for path in ("me", "interests", "findings", "inputs", "outbox", "export"):
    print(client.get(f"/api/v1/{path}/", secure=True).status_code)
print("broken:", audit(), client.get("/api/v1/findings/", secure=True).content)
"""


def rows(url):
    with psycopg.connect(url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        return {
            name: [row for (row,) in connection.execute(f'SELECT to_jsonb(t) FROM "{name}" t')] for (name,) in tables
        }


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_database_migrates_and_is_whole(release, new_stack, own_servers, settings):
    url, lucid = own_servers["LUCID_DATABASE_URL"], new_stack(env=own_servers)
    psql = [install_programs(settings.LUCID_CACHE) / "psql", "--quiet", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=gzip.decompress(release.read_bytes()), check=True, capture_output=True)
    before = rows(url)

    lucid.manage("migrate")

    after = rows(url)
    assert before["discovery_finding"]
    for table, old_rows in before.items():
        assert [old for old in old_rows if not any(old.items() <= new.items() for new in after[table])] == [], table
    read = lucid.manage("shell", "--verbosity", "0", "--command", READ_AS_OLIVE)
    assert read.startswith("200\n" * 6 + "broken: {}")
    assert "repair cafe" in read
