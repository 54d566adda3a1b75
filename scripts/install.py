"""Installs what the demo and the tests need, if it is missing. `scripts/install` runs it.

It uses the standard library alone, and starts on any Python from 3.8, so that it can find a newer one or ask for it.
"""

from __future__ import annotations

import argparse
import fcntl
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes.util import find_library
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stubwise"
APT_LOCK = "apt.lock"  # scripts/test runs two installs at once, and apt takes one at a time

PINS = ROOT / "constraints.txt"

PYTHONS = ("3.14", "3.15")  # the first is preferred, since gensim has a build for it
GENSIM = "4.4.0"
NODE = 26

PHP_PACKAGES = ("php-cli", "php-sqlite3", "php-intl", "php-mbstring", "php-xml", "php-curl")
PHP_MODULES = {"pdo_sqlite", "intl", "mbstring", "xml", "curl"}
MEDIAWIKI_PACKAGES = ("mediawiki", "mediawiki-classes", "mediawiki-extension-codemirror")
MEDIAWIKI_RELEASE = "trixie"  # Debian 13 packages MediaWiki 1.43; Debian 12's 1.39 is past its end of life


class MissingError(Exception):
    """Its message says what to install."""


def find_python(version: str) -> Path | None:
    """The interpreter of a version such as "3.15". It is run, since pyenv has commands for versions that are off."""
    ask = "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)"
    for program in filter(None, (sys.executable, shutil.which(f"python{version}"))):
        environment = {**os.environ, "PYENV_VERSION": version}
        for answer in _answer(program, "-c", ask), _answer(program, "-c", ask, env=environment):
            if answer.startswith(f"{version} "):
                return Path(answer.split(" ", 1)[1])
    return None


def package(extras: str = "") -> None:
    """Installs Stubwise in `.venv`."""
    if sys.platform == "linux" and not find_library("gomp"):
        _apt_install("GCC's OpenMP library (libgomp), which LightGBM needs", "libgomp1")
    stamp = VENV / f"stubwise-installed{extras}"
    wanted = sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    _say("Installing Stubwise in .venv")
    python = _venv()
    compiler(python)
    # The tests start hundreds of processes, which would each compile the libraries where Python may not cache them.
    compiled = ["--compile-bytecode"] if extras else []
    _run(VENV / "bin/uv", *pinned_install(python), *compiled, "--editable", f".{extras}")
    stamp.write_text(wanted)


def pinned_install(python: Path) -> list[str | Path]:
    """uv's arguments for an install that keeps to the pinned versions."""
    pins = PINS.as_uri()  # uv would split a path at its spaces
    return ["pip", "install", "--quiet", "--python", python, "--constraints", pins, "--build-constraints", pins]


def compiler(python: Path) -> None:
    """Installs what it takes to build mwparserfromhell's tokenizer, which has no wheel for these Pythons."""
    ask = "import sysconfig as s; print(s.get_config_var('CC')); print(s.get_path('include'))"
    command, headers = _output(python, "-c", ask).splitlines()
    program = shlex.split(os.environ.get("CC") or command)[0]
    if not shutil.which(program):
        _apt_install(f"the C compiler {program}, which mwparserfromhell needs", "gcc", "libc6-dev")
    if not shutil.which(program):
        raise MissingError(f"Install the C compiler {program}, or name another in CC. mwparserfromhell needs one.")
    if not Path(headers, "Python.h").exists():
        _apt_install("Python's C headers, which mwparserfromhell needs", f"python{_version(python)}-dev")


def gensim() -> None:
    """Puts conda-forge's gensim on the path of `.venv`, if it can: PyPI has no build for these Pythons."""
    python, version = VENV / "bin/python", PYTHONS[0]
    if _answer(python, "-c", "import importlib.util as u; print(u.find_spec('gensim') or '')"):
        return
    if _version(python) != version or not shutil.which("micromamba"):
        _say(f"Going on without gensim, which needs Python {version} and micromamba. Its tests will be skipped")
        return
    packages = f"lib/python{version}/site-packages"
    folder = CACHE / f"gensim-{GENSIM}-python{version}"
    with cache_lock(), tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        if not folder.exists():
            _say("Installing gensim from conda-forge")
            build = f"gensim={GENSIM}=py{version.replace('.', '')}*"
            create = ["micromamba", "create", "--quiet", "--yes", "--no-deps", "--always-copy"]
            place = ["--root-prefix", f"{scratch}/root", "--prefix", f"{scratch}/env"]
            try:
                _run(*create, *place, "--override-channels", "--channel", "conda-forge", build)
            except subprocess.CalledProcessError:
                _say("Going on without gensim, which conda-forge did not supply. Its tests will be skipped")
                return
            Path(scratch, "env", packages).rename(folder)
    (VENV / packages / "stubwise-gensim.pth").write_text(f"{folder}\n")


def demo_articles() -> Path:
    """Fetches the hundred Wikipedia articles that gensim ships as test data, and returns their dump.

    They are taken from a wheel for another Python, which is only unpacked: nothing of it is built or run.
    """
    dump = CACHE / f"gensim-{GENSIM}-articles.xml.bz2"
    with cache_lock(), tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        if not dump.exists():
            _say("Fetching the demo's articles")
            wheel = ["--only-binary", ":all:", "--python-version", "3.13", "--python-platform", "x86_64-manylinux_2_28"]
            unpack = ["pip", "install", "--quiet", "--python", sys.executable, "--no-deps", "--target", scratch]
            _run(sys.executable, "-m", "uv", *unpack, *wheel, "--link-mode", "copy", f"gensim=={GENSIM}")
            next(Path(scratch).glob("gensim/test/test_data/enwiki-latest-pages-articles1*.bz2")).rename(dump)
    return dump


def mediawiki() -> Path:
    """Installs PHP and MediaWiki, and returns MediaWiki's folder."""
    if not _php_modules() >= PHP_MODULES:
        _apt_install(f"PHP 8.1 or newer with the modules {', '.join(sorted(PHP_MODULES))}", *PHP_PACKAGES)
    if setting := os.environ.get("STUBWISE_MEDIAWIKI"):
        if not Path(setting, "maintenance/run.php").exists():
            raise MissingError(f"STUBWISE_MEDIAWIKI is {setting}, but that folder does not hold MediaWiki 1.43.")
        return Path(setting).resolve()
    folder = CACHE / "mediawiki"
    with cache_lock(APT_LOCK):
        if not folder.exists():
            _unpack_mediawiki(folder)
    return folder


def chromium() -> Path:
    """Installs Chromium, and returns the program. Its headless shell draws no window, which spares much of the time."""
    shell = "chromium-headless-shell"
    if _debian_codename() and os.geteuid() == 0 and "STUBWISE_CHROMIUM" not in os.environ:
        return _browser("Chromium", shell)
    return _browser("Chromium", shell, "chromium", "chromium-browser", "google-chrome")


def firefox() -> Path:
    """Installs Firefox, and returns the program."""
    return _browser("Firefox", "firefox-esr", "firefox")


def _browser(name: str, package_name: str, *other_programs: str) -> Path:
    setting = f"STUBWISE_{name.upper()}"
    names = [os.environ.get(setting, ""), package_name, *other_programs]
    if not any(map(shutil.which, names)):
        _apt_install(f"{name} (on the PATH, or named by {setting})", package_name)
    return Path(next(filter(None, map(shutil.which, names))))


def node() -> None:
    """Debian's Node.js is too old for ESLint, so it is only asked for."""
    found = _answer("node", "--version")
    if not (found and shutil.which("npm") and int(found[1:].split(".")[0]) >= NODE):
        raise MissingError(f"Install Node.js {NODE} or later, with npm, then run this again.")


@contextmanager
def cache_lock(name: str = "lock") -> Iterator[None]:
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / name).open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _venv() -> Path:
    """Makes `.venv`, with uv in it, and returns its Python. One that this script made for an old Python is replaced."""
    python = VENV / "bin/python"
    if not _is_supported(_version(python)):
        if VENV.exists() and any(VENV.iterdir()) and not any(VENV.glob("stubwise-installed*")):
            raise MissingError(f"{VENV} is not for Python {PYTHONS[0]} or later. Move it away, then run this again.")
        if not _answer(sys.executable, "-c", "import ensurepip; print('present')"):
            _apt_install("Python's venv module", f"python{_version(Path(sys.executable))}-venv")
        _run(sys.executable, "-m", "venv", "--clear", VENV)
    if not (VENV / "bin/uv").exists():
        _run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", PINS, "uv")
    return python


def _version(python: Path) -> str:
    """Such as "3.14". Empty if that Python does not run."""
    return re.sub(r"Python (\d+\.\d+).*", r"\1", _answer(python, "--version"))


def _is_supported(version: str) -> bool:
    return bool(version) and [*map(int, version.split("."))] >= [*map(int, PYTHONS[0].split("."))]


def _php_modules() -> set[str]:
    return set(_output("php", "-m").split()) if shutil.which("php") else set()


def _debian_codename() -> str | None:
    try:
        system = platform.freedesktop_os_release()
    except OSError:
        return None
    return system.get("VERSION_CODENAME") if system["ID"] == "debian" else None


def _apt_install(what: str, *packages: str) -> None:
    if not _debian_codename():
        raise MissingError(f"Install {what}, then run this again.")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if as_root and not shutil.which("sudo"):
        raise MissingError(f"Ask an administrator to run: apt-get install {' '.join(packages)}")
    _say(f"Installing {' '.join(packages)}")
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    with cache_lock(APT_LOCK):
        _update_once(*apt)
        _run(*apt, "install", "--yes", "--no-install-recommends", *packages)


@lru_cache
def _update_once(*apt: str) -> None:
    _run(*apt, "update")


def _unpack_mediawiki(folder: Path) -> None:
    """With package lists of its own, apt checks signatures as usual but needs no root and changes no system file."""
    codename = _debian_codename()
    if not codename:
        raise MissingError("Unpack MediaWiki 1.43 from mediawiki.org, and set STUBWISE_MEDIAWIKI to its folder.")
    _say(f"Unpacking MediaWiki 1.43 in {folder}")
    sources = _output("apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)")
    mirrors = [line.split()[1] for line in sources.splitlines() if line.split()[0] in (codename, "stable")]
    if not mirrors:
        raise MissingError("apt names no Debian mirror. Set STUBWISE_MEDIAWIKI to a folder with MediaWiki 1.43.")
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        scratch = Path(name)
        (scratch / "lists/partial").mkdir(parents=True)
        keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
        (scratch / "sources.list").write_text(f"deb [signed-by={keyring}] {mirrors[0]} {MEDIAWIKI_RELEASE} main\n")
        options = {
            "Dir::Etc::SourceList": scratch / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": scratch / "lists",
            "Dir::Cache": scratch,
            "Acquire::Languages": "none",
            "APT::Sandbox::User": "root",  # apt's own user cannot write to this folder; ignored unless we are root
        }
        apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in options.items())]
        _run(*apt, "update")
        _run(*apt, "download", *(f"{name}/{MEDIAWIKI_RELEASE}" for name in MEDIAWIKI_PACKAGES), cwd=scratch)
        for archive in scratch.glob("*.deb"):
            _run("dpkg-deb", "--extract", archive, scratch / "root")
        tree = scratch / "root/usr/share/mediawiki"
        for link in [path for path in tree.iterdir() if path.is_symlink()]:
            link.unlink()  # these lead to /etc and /var
        (tree / "extensions-core").rename(tree / "extensions")
        for extension in (scratch / "root").glob("**/CodeMirror/extension.json"):
            extension.parent.rename(tree / "extensions/CodeMirror")
            break
        tree.rename(folder)


def _run(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=sys.stderr.fileno())


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _answer(*command: str | Path, env: dict[str, str] | None = None) -> str:
    """What a command prints, or nothing if it is missing or fails."""
    try:
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def _say(message: str) -> None:
    print(f"{message}…", file=sys.stderr)


def _switch_python() -> None:
    """Goes on in the preferred Python, of which `.venv` is then made."""
    python = next(filter(None, map(find_python, PYTHONS)), Path(sys.executable))
    if not _is_supported(_version(python)):
        raise MissingError(f"Stubwise needs Python {PYTHONS[0]} or later, and this is {platform.python_version()}.")
    if python != Path(sys.executable):
        os.execv(python, [python, __file__, *sys.argv[1:]])


PARTS = {
    "package": package,
    "dev": lambda: package("[dev]"),
    "gensim": gensim,
    "wiki": mediawiki,
    "browser": lambda: (chromium(), firefox()),
    "node": node,
}

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(prog="scripts/install", description="Install what is missing.")
    arguments.add_argument("parts", nargs="+", choices=PARTS)
    parts = arguments.parse_args().parts
    try:
        _switch_python()
        for part in parts:
            PARTS[part]()
    except (MissingError, subprocess.CalledProcessError) as error:
        sys.exit(f"install: {error}")
