"""Runs the Windows build, which SPVLTO_WINDOWS names, in a wine prefix of its own."""

import contextlib
import os
import platform
import pty
import shutil
import subprocess
import unittest

import harness

PROGRAM = os.environ.get("SPVLTO_WINDOWS")
# The installers of .NET and of the browser engine, desktop menus, and the display and network.
DISABLED = "mscoree,mshtml,winemenubuilder.exe,winex11.drv,winewayland.drv,nsiproxy.sys,ndis.sys"


def skip_unless_built():
    if not PROGRAM:
        raise unittest.SkipTest(
            "no Windows build: it needs MinGW-w64, its zlib and jansson's source"
        )


def skip_unless_available():
    skip_unless_built()
    if not shutil.which("wine"):
        raise unittest.SkipTest("wine is not installed")
    if platform.machine() != "x86_64":
        raise unittest.SkipTest("wine runs the Windows build only on x86-64")


def drive_path(path):
    """An absolute path as Windows spells it."""
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """A context in which wine's processes run. All that they write is in `home`."""

    def __init__(self, home):
        (home / "prefix").mkdir(parents=True)
        self.options = {
            "stdin": subprocess.DEVNULL,
            "timeout": harness.TIMEOUT_SECONDS,
            "env": {
                "PATH": os.environ["PATH"],
                "HOME": str(home),
                "TMPDIR": str(home),
                "LC_ALL": "C.UTF-8",
                "WINEPREFIX": str(home / "prefix"),
                "WINEDEBUG": "-all",
                "WINEDLLOVERRIDES": DISABLED + "=d",
            },
        }

    def control(self, *command, **options):
        # The background processes would hold a pipe open.
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(command, **self.options | silent | options)

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self.control("wineserver", f"--persistent={harness.TIMEOUT_SECONDS}", check=True)
            self.control("wine", "wineboot", check=True, timeout=5 * harness.TIMEOUT_SECONDS)
            on_failure.pop_all()
        return self

    def __exit__(self, *exception):
        self.control("wineserver", "--kill")
        self.control("wineserver", "--wait")

    def run(self, *command, **options):
        """Returns the CompletedProcess, with the output as bytes."""
        return subprocess.run(["wine", *command], capture_output=True, **self.options | options)

    def run_on_console(self, *command, cwd):
        """Returns what a short run shows on a terminal, for which wine makes a console."""
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as reader:
            with open(terminal, "wb") as writer:
                self.control("wine", *command, cwd=cwd, stdin=writer, stdout=writer, stderr=writer)
            shown = b""
            # Reading fails once the console has closed its end.
            with contextlib.suppress(OSError):
                while piece := reader.read(4096):
                    shown += piece
        return shown.decode()
