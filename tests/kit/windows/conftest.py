"""A real Windows CPython, from conda-forge, under Wine.

Wine maps AUX, COM1 and LPT1 to this machine's own ports, and Z: to its root. Those links are removed before
any Python runs, and the server is kept up so that they are not made again. No test may open a device's name.
"""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

import pytest

QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
PYTHON = r"C:\python\python.exe"


class Windows:
    def __init__(self, folder):
        self._prefix = folder / "prefix"
        self._prefix.mkdir()
        self.drive = self._prefix / "drive_c"
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),  # Wine links Documents and Desktop to it
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self._prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or it would ask to install .NET and a browser
        }

    def start(self):
        self._control("wineserver", "--persistent")
        self._control("winecfg", "-v", "win10")
        for link in (self._prefix / "dosdevices").iterdir():
            if link.name != "c:":
                link.unlink()

    def install_python(self):
        folder = self.drive / "python"
        create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64", "--prefix", folder]
        subprocess.run(
            [*create, "--override-channels", "--channel", "conda-forge", "python=3.11"], check=True
        )
        shutil.rmtree(folder / "lib", ignore_errors=True)  # a twin of Lib, which it would hide

    def stop(self):
        self._control("wineserver", "--kill")

    def name(self, path):
        """What Windows calls a path below `drive`."""
        return str(PureWindowsPath("C:/", path.relative_to(self.drive)))

    def python(self, *arguments, executable=PYTHON, **environment):
        """The finished process, with its output as bytes."""
        assert os.listdir(self._prefix / "dosdevices") == ["c:"]
        words = [self.name(each) if isinstance(each, Path) else each for each in (executable, *arguments)]
        return subprocess.run(
            ["wine", *words],
            cwd=self.drive,
            env=self._environment | environment,
            input=b"",
            capture_output=True,
            timeout=600,
        )

    def _control(self, *command):
        subprocess.run(command, env=self._environment, check=True, timeout=300, **QUIET)


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    if missing := [tool for tool in ("wine", "micromamba") if not shutil.which(tool)]:
        pytest.exit(f"The tests on Windows need {' and '.join(missing)}.", returncode=1)
    machine = Windows(tmp_path_factory.mktemp("wine"))
    try:
        machine.start()
        machine.install_python()
        yield machine
    finally:
        machine.stop()
        shutil.rmtree(machine.drive)


@pytest.fixture
def folder(windows, tmp_path):
    """On the Windows drive, with a space and an accent in its name, as many a home folder has."""
    path = windows.drive / "étude files" / tmp_path.name
    path.mkdir(parents=True)
    return path
