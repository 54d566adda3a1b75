"""Stubwise as a user gets it: from a wheel, away from the checkout."""

import os
import subprocess
import sys

import pytest

from scripts.install import PINS, ROOT, compiler, find_python, pinned_install
from scripts.sandbox import BOT, BOT_PASSWORD
from stubwise.post.format.readback import read_items
from tests import sample_wiki


@pytest.fixture(params=["3.15"] if find_python("3.15") else ["3.14", "3.15"])
def venv(request, tmp_path):
    """The wheel and its dependencies, without gensim, on the newest Python."""
    python = find_python(request.param) or pytest.skip(f"Python {request.param} is not installed")
    venv = tmp_path / "venv"

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", *arguments], env=os.environ | {"PYTHONWARNINGS": ""}, check=True)

    uv("build", "--quiet", "--wheel", "--build-constraints", PINS.as_uri(), "--out-dir", tmp_path, ROOT)
    uv("venv", "--quiet", "--python", python, venv)
    compiler(venv / "bin/python")
    uv(*pinned_install(venv / "bin/python"), *tmp_path.glob("*.whl"))
    return venv


def test_a_wheel_does_the_main_job_on_a_real_wiki_and_writes_only_under_data(venv, sample_sandbox, tmp_path):
    place = tmp_path / "place"
    installed = set(venv.rglob("*"))

    place.mkdir()
    sample = (ROOT / "user-config.py.sample").read_text().replace("ExampleBot", BOT)
    sample = sample.replace("https://wiki.example.org/w/api.php", sample_sandbox.api_url)
    (place / "user-config.py").write_text(
        sample.replace("# family_files", "family_files").replace("# usernames", "usernames")
    )
    (place / "user-password.py").write_text(f"('{BOT}', BotPassword('sandbox', '{BOT_PASSWORD}'))")
    environment = {"HOME": place, "TMPDIR": place, "PATH": os.defpath, "PYTHONDONTWRITEBYTECODE": "1"}
    environment["PYTHONWARNINGS"] = os.environ["PYTHONWARNINGS"]
    command = [
        venv / "bin/stubwise",
        "run",
        "--wiki",
        sample_sandbox.url,
        "--category",
        "Physics stubs",
        "--data",
        "data",
    ]
    done = subprocess.run(
        [*command, "--post", "--edit-delay", "0"], cwd=place, env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert {path.name for path in place.iterdir()} == {"user-config.py", "user-password.py", "data"}
    assert set(venv.rglob("*")) == installed
    more = "suggest", "--method", "encycatalogrec", "--template", "Physics-stub"
    subprocess.run([command[0], *more, "--data", "data"], cwd=place, env=environment, check=True)
    particle = sample_wiki.KINDS[0]
    for title, text in sample_wiki.stubs("Physics").items():
        items = read_items(sample_sandbox.text(f"Talk:{title}"))
        assert {item.name for item in items if item.kind == "sections"} >= set(particle.sections)
        named = {page for pages in particle.sections.values() for page in pages if page.lower() in text}
        assert len(named & {item.name for item in items}) == 2
