"""The picture of docs/preview.md. It needs Chromium, which scripts/test-preview installs."""
import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from doc_pictures import ROOT


def draw() -> None:
    path = ROOT / "docs/images/preview.png"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([ROOT / "build/spritebake", "-C", ROOT, "preview", "-o", folder], check=True,
                       stdout=subprocess.DEVNULL)
        # Chromium refuses to start its sandbox as root.
        subprocess.run(["chromium", "--headless", *(["--no-sandbox"] if os.geteuid() == 0 else []),
                        f"--user-data-dir={folder}/profile", "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--window-size=1280,760", "--virtual-time-budget=2000", f"--screenshot={path}",
                        f"{Path(folder, 'index.html').as_uri()}#atlas=characters&view=wardrobe"],
                       check=True, capture_output=True)
    Image.open(path).convert("RGB").save(path, optimize=True)
    print(f"wrote {path}")
