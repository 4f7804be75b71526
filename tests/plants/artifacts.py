from discovery.artifacts.changes import write_file
from discovery.artifacts.living import keep_living_brief


def plant(owner, peer, secret):
    """A file with two versions, and a living brief for each of the two, which credits the other."""
    for user in (owner, peer):
        keep_living_brief(interest=user.findings.earliest("created_at").interest, keep=True)
    for draft in ("Sow", "Water"):
        write_file(user=owner, path=f"{secret}/{secret}.md", content=f"{draft} {secret}.".encode(), why=f"For {secret}")
    return list(owner.artifacts.values_list("pk", flat=True))
