"""The wheel works by itself: outside the checkout, and with no Node."""

import subprocess
import sys
import zipfile
from pathlib import Path

from course import COURSE

ROOT = Path(__file__).parents[2]


def test_the_wheel_gives_forward_and_the_command(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        entry_points = next(name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        assert "forward-lab = forward_lab.__main__:main" in wheel.read(entry_points).decode()
    assert (tmp_path / "installed" / "forward.py").read_bytes() == (
        ROOT / "py" / "forward.py"
    ).read_bytes()
    for arguments in (
        ["new", "course/dense"],
        ["build", "course", "--out", "own"],
        ["build", "--out", "built-in"],
    ):
        command = [sys.executable, "-m", "forward_lab", *arguments]
        subprocess.run(
            command, cwd=tmp_path, env={"PYTHONPATH": "installed", "PATH": ""}, check=True
        )
    assert (tmp_path / "own" / "exercises" / "dense.json").exists()
    assert len(list((tmp_path / "built-in" / "exercises").glob("*.json"))) == len(COURSE)
    assert list((tmp_path / "built-in" / "runtime").glob("core-*"))


def test_the_command_keeps_numpy_to_one_thread():
    script = (
        "import os, sys; from forward_lab.__main__ import main; assert 'numpy' not in sys.modules\n"
        "try: main()\n"
        "except SystemExit: print(os.environ['OPENBLAS_NUM_THREADS'])"
    )
    command, environment = [sys.executable, "-c", script], {"PYTHONPATH": str(ROOT / "py")}
    assert subprocess.check_output(command, env=environment, text=True) == "1\n"


def test_building_from_source_without_node_says_so():
    check = [sys.executable, "-c", "from tools.downloads import install_node_modules as run; run()"]
    failed = subprocess.run(
        check, cwd=ROOT, env={"PATH": ""}, capture_output=True, text=True, check=False
    )
    assert "needs Node.js 20 or later" in failed.stderr
