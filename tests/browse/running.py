"""`citedyn browse` as a process of its own, and the browser for it."""

import re
import shutil
import subprocess
import sys

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


class Explorer:
    """It comes back on the same port, and must print nothing but its address."""

    def __init__(self):
        self.port = "0"
        self.start()

    def start(self):
        command = [sys.executable, "-m", "citedyn", "browse", "--port", self.port]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stderr.readline())
        self.address, self.port = found[0], found[1]

    def stop(self):
        self.process.terminate()
        assert self.process.communicate()[1] == ""
