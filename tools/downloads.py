"""Fetches what the runtime is made from: npm's packages, and wheels pinned by hash."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
NODE_MODULES = ROOT / "node_modules"
MIN_NODE = 20

WHEELS = {
    "chardet": ("7.8.0", "e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11"),
    "numpy": ("2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
}


def fingerprint(paths: Iterable[Path]) -> str:
    hashed = hashlib.sha256()
    for path in sorted(paths):
        hashed.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return hashed.hexdigest()[:12]


def node(*arguments: str | Path) -> None:
    subprocess.run(["node", *arguments], cwd=ROOT, check=True)


def install_node_modules() -> None:
    npm = shutil.which("npm")
    needed = f"Building Forward Lab from source needs Node.js {MIN_NODE} or later, with npm"
    if not npm or not shutil.which("node"):
        raise SystemExit(
            f"{needed}, and it is not on PATH. Install it from nodejs.org, or install a built "
            "wheel."
        )
    version = subprocess.run(
        ["node", "--version"], capture_output=True, text=True, check=True
    ).stdout
    if int(version.strip("v\n").partition(".")[0]) < MIN_NODE:
        raise SystemExit(f"{needed}, but PATH has {version.strip()}.")
    lock, stamp = (ROOT / "package-lock.json").read_bytes(), NODE_MODULES / ".installed-lock"
    if not stamp.exists() or stamp.read_bytes() != lock:
        subprocess.run([npm, "ci", "--ignore-scripts", "--include=dev"], cwd=ROOT, check=True)
        stamp.write_bytes(lock)


def wheel(name: str) -> Path:
    version, sha256 = WHEELS[name]
    folder = CACHE / "wheels" / f"{name}-{version}"
    if not any(folder.glob("*.whl")):
        platform = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
        options = ["--quiet", "--no-deps", "--only-binary=:all:", *platform, "--dest", str(folder)]
        subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, f"{name}=={version}"], check=True
        )
    path = next(folder.glob("*.whl"))
    if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        path.unlink()
        raise SystemExit(
            f"{path.name} does not match its pinned hash, and was deleted. Build again."
        )
    return path
