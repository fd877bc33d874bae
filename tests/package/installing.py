"""What the tests of the packages share."""
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


def run(*command, status=0, **options):
    """Returns all that the command printed."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert done.returncode == status, done.stdout
    return done.stdout
