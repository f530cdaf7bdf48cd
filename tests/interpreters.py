"""Interpreters that behave as another system's would."""

import sysconfig
import venv
from pathlib import Path


def python_that_starts_with(folder, code):
    builder = venv.EnvBuilder()
    builder.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "start_up.py").write_text(code)
    (packages / "start_up.pth").write_text("import start_up\n")
    return builder.ensure_directories(folder).env_exe
