"""Interpreters that behave as another system's would."""

import sys
import sysconfig
import venv
from pathlib import Path


def other_pythons():
    """The supported versions that are installed beside this one, as pyenv does it."""
    own = Path(sys.base_prefix)
    return sorted(str(each / "bin/python3") for each in own.parent.glob("3.1[0-9]*") if each != own)


def python_that_starts_with(folder, code):
    builder = venv.EnvBuilder()
    builder.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "start_up.py").write_text(code)
    (packages / "start_up.pth").write_text("import start_up\n")
    return builder.ensure_directories(folder).env_exe
