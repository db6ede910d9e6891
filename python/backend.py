"""Builds the wheel for pip, with the project's own configure and make.

The wheel holds the library and its compiler beside the extension, so it needs no `make install`.
"""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# An sdist has pyproject.toml at its top, and the project in a folder.
TOP = HERE / "source" if (HERE / "source").is_dir() else HERE.parent
PARTS = ("configure.ac", "Makefile.am", "README.md", "NEWS", "bench", "docs", "examples", "include",
         "python", "src", "tests")
PACKAGE = "python/package/foldjit"
TAG = "cp311-abi3-" + re.sub("[-.]", "_", sysconfig.get_platform())


def version() -> str:
    return str(re.findall(r"AC_INIT\(\[\w+\], \[(.+?)\]", (TOP / "configure.ac").read_text())[0])


def metadata() -> bytes:
    project = tomllib.loads((HERE / "pyproject.toml").read_text())["project"]
    return (f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {version()}\n"
            f"Summary: {project['description']}\n"
            f"Requires-Python: {project['requires-python']}\n").encode()


def copy_source(to: Path) -> None:
    """Without what a build within the source tree has left there."""
    built = shutil.ignore_patterns("*.o", "*.lo", ".deps", ".libs", ".dirstamp", "__pycache__",
                                   "package", "installed")
    to.mkdir()
    for part in PARTS:
        if (TOP / part).is_dir():
            shutil.copytree(TOP / part, to / part, ignore=built)
        else:
            shutil.copy(TOP / part, to)


def build_package(work: Path) -> Path:
    if not shutil.which("autoreconf"):
        sys.exit("foldjit: install these packages: autoconf automake libtool pkg-config")
    copy_source(work)
    for command in (
        ["autoreconf", "--install"],
        ["./configure", "--quiet", "--disable-dependency-tracking", "--with-python",
         f"PYTHON={sys.executable}", f"CFLAGS={os.environ.get('CFLAGS', '-O2')}"],
        ["make", "-s", f"-j{len(os.sched_getaffinity(0))}"],
    ):
        if subprocess.run(command, cwd=work).returncode != 0:
            sys.exit(f"foldjit: {command[0]} failed")
    return work / PACKAGE


def write_wheel(package: Path, wheel: Path) -> None:
    info = f"foldjit-{version()}.dist-info"
    files = [(f"foldjit/{path.name}", path.read_bytes(), os.access(path, os.X_OK))
             for path in sorted(package.iterdir()) if path.is_file()]
    files.append((f"{info}/METADATA", metadata(), False))
    files.append((f"{info}/WHEEL", b"Wheel-Version: 1.0\nGenerator: foldjit\n"
                  b"Root-Is-Purelib: false\nTag: " + TAG.encode() + b"\n", False))
    record = ""
    for name, content, _ in files:
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(content)}\n"
    files.append((f"{info}/RECORD", f"{record}{info}/RECORD,,\n".encode(), False))
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content, is_program in files:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: dict[str, str] | None = None
) -> str:
    info = Path(metadata_directory, f"foldjit-{version()}.dist-info")
    info.mkdir()
    Path(info, "METADATA").write_bytes(metadata())
    return info.name


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """The setting `build-dir` names a finished build to take the files from."""
    name = f"foldjit-{version()}-{TAG}.whl"
    finished = (config_settings or {}).get("build-dir")
    with tempfile.TemporaryDirectory() as folder:
        package = (Path(finished, PACKAGE) if finished
                   else build_package(Path(folder, "source")))
        write_wheel(package, Path(wheel_directory, name))
    return name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    name = f"foldjit-{version()}"
    with tempfile.TemporaryDirectory() as folder:
        copy_source(Path(folder, "source"))
        for own in ("pyproject.toml", "backend.py"):
            shutil.copy(HERE / own, folder)
        Path(folder, "PKG-INFO").write_bytes(metadata())
        with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(folder, name)
    return f"{name}.tar.gz"
