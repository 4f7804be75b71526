"""The real git, on an unzipped download."""

import io
import os
import subprocess
import zipfile


def unzipped(content, into):
    """A function that runs git in the repository, and gives all that it printed."""
    zipfile.ZipFile(io.BytesIO(content)).extractall(into)
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments):
        command = ["git", "-C", into / "lucid-files", "-c", "core.quotePath=false", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return done.stdout + done.stderr

    return git
