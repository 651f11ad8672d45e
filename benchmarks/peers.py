"""Running peers in environments of their own: pySciSci needs pandas 2, metaknowledge is GPL."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from citedyn import settings
from citedyn.progress import notify

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "c472d98"  # 0.1
REQUIREMENTS = {
    "0.1": (f"citedyn @ git+{ROOT.as_uri()}@{RELEASE}",),
    "pyscisci": ("pyscisci==0.92", "pandas>=2,<3", "pyarrow"),
    "metaknowledge": ("metaknowledge==3.4.1",),
}


def run_pyscisci(script: str, *arguments: object) -> Any:
    return run_beside("pyscisci", script, *arguments)


def run_beside(peer: str, script: str, *arguments: object) -> Any:
    """Run Python source beside a peer, and return the JSON on the last line that it prints.

    The arguments arrive in `sys.argv[1:]`. Pass tables and arrays as files.
    """
    command = [str(interpreter(peer)), "-c", script, *map(str, arguments)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(printed.splitlines()[-1])


def interpreter(peer: str) -> Path:
    """The environment's Python, installed in the cache folder on first use."""
    folder = settings.cache() / peer
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "installed"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not installed.exists():
            uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
            if uv is None:
                sys.exit(f"This benchmark installs {peer} with uv. Run: pip install uv")
            notify(f"Installing {peer} in {folder}")
            subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, folder], check=True)
            install = [uv, "pip", "install", "-q", "--compile-bytecode", "-p", python]
            subprocess.run([*install, *REQUIREMENTS[peer]], check=True)
            installed.touch()
    return python
