#!/usr/bin/env python3
"""Sets up whatever is missing, then builds, serves, tests or measures Forward Lab."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - this is the file that an older Python would run
    sys.exit("Forward Lab needs Python 3.11 or later.")

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> None:
    # The matrices are small, so BLAS's threads only fight the other test process for the cores.
    environment = os.environ | {"PYTHONPATH": str(ROOT / "py"), "OPENBLAS_NUM_THREADS": "1"}
    if code := subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode:
        sys.exit(code)


def install_python_packages(for_development: bool) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = (
        project["project"]["dependencies"] + project["dependency-groups"]["dev"] * for_development
    )
    stamp = VENV / "installed.txt"
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    if not stamp.exists() or not set(wanted) <= set(stamp.read_text().splitlines()):
        run(PYTHON, "-m", "pip", "install", "--quiet", *wanted)
        stamp.write_text("\n".join(wanted))


def lint() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    run("node", "node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings")
    run("node", "node_modules/prettier/bin/prettier.cjs", "--check", "web", "tools/**/*js")
    run("node", "node_modules/typescript/bin/tsc")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "task", nargs="?", default="build", choices=["build", "serve", "test", "bench", "score"]
    )
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to the task")
    arguments = parser.parse_args()
    install_python_packages(for_development=arguments.task in ("test", "bench"))
    if arguments.task == "score":
        run(PYTHON, "-m", "tools.score", *arguments.options)
        return
    run(PYTHON, "-m", "tools.assets")
    if arguments.task == "build":
        run(PYTHON, "-m", "forward_lab", "build", "--out", "dist")
    elif arguments.task == "serve":
        run(PYTHON, "-m", "forward_lab", "serve", *arguments.options)
    elif arguments.task == "bench":
        run(PYTHON, "-m", "tools.browsers")
        run(PYTHON, "-m", "tools.bench", *arguments.options)
    else:
        run(PYTHON, "-m", "tools.browsers")
        lint()
        run(PYTHON, "-m", "pytest", "-q", "-n", "2", *arguments.options)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
