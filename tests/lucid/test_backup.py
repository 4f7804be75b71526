import stat

import pytest

from tests.stack import Client, reach_a_finding


@pytest.fixture(scope="module")
def backup(stack, tmp_path_factory):
    """A backup taken from a running Lucid, and a user who had a finding in it."""
    stack.reset()
    owner = stack.register("Owner")
    reach_a_finding(stack.register("Peer"), owner)
    stack.settle()
    folder = tmp_path_factory.mktemp("backups")
    stack.manage("backup", folder)
    [file] = folder.iterdir()
    yield file, owner
    stack.reset()


def test_a_backup_restores_into_an_empty_home(stack, new_stack, backup):
    file, owner = backup
    restored = new_stack()

    restored.manage("restore", file)
    restored.start()

    findings = owner.list("/api/v1/findings/")
    assert len(findings) == 1
    assert Client(restored.url, owner.token).list("/api/v1/findings/") == findings
    assert (restored.home / "secret_key").read_text() == (stack.home / "secret_key").read_text()
    newcomer = restored.register("Newcomer")
    assert "repair cafe" in reach_a_finding(restored.register("Another"), newcomer)


def test_a_backup_is_private_and_nothing_is_overwritten(stack, backup):
    file, owner = backup
    content = file.read_bytes()

    assert "already exists" in stack.refusal("backup", file)
    assert "already holds data" in stack.refusal("restore", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_bytes() == content
    assert len(owner.list("/api/v1/findings/")) == 1


def test_an_operators_database_takes_only_a_whole_backup_with_its_key(stack, new_stack, own_servers, backup, tmp_path):
    file, _ = backup
    lucid = new_stack(env=own_servers)
    cut = tmp_path / "cut.tar"
    cut.write_bytes(file.read_bytes()[:20_000])

    assert "cut short" in lucid.refusal("restore", cut)
    assert "the backup's key" in lucid.refusal("restore", file)
    assert "no Lucid data" in lucid.refusal("backup", tmp_path)

    lucid.manage("restore", file, env={"LUCID_SECRET_KEY": (stack.home / "secret_key").read_text()})
    lucid.manage("check_servers")
