import shutil
import subprocess
import zipfile

import pytest

from support.commands import DISTILGPT2, ROOT, lm_values, run, strict_json

MAPPED = ("metrics/", "helm_ext/", "lm_eval_tasks/", "run_specs/")


@pytest.fixture(scope="module")
def tracked():
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if listing.returncode:
        pytest.skip("this is not a git checkout")
    return listing.stdout.split("\0")[:-1]


@pytest.fixture(scope="module")
def wheel(tracked, tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout")
    for name in tracked:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    run("python", "-m", "build", cwd=copy)  # by way of the source archive, which must then be whole too
    return next((copy / "dist").glob("*.whl"))


def test_the_wheel_holds_every_tracked_source_and_data_file(tracked, wheel):
    sources = {name.removeprefix("src/") for name in tracked if name.startswith("src/") and (ROOT / name).is_file()}
    mapped = {f"opinionprobe/{name}" for name in tracked if name.startswith(MAPPED)}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == sources | mapped


def test_lm_eval_finds_the_tasks_of_an_installed_wheel(wheel, shared, tmp_path):
    """A new environment with the wheel, which borrows this one's libraries but not its start-up files."""
    run("python", "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    run("python", "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(pytest.__path__[0].removesuffix("pytest"))

    metadata = f'{{"items": "{shared}/data/pairs/helium_excerpt.csv", "reply_tokens": 4}}'
    flags = [
        "--model_args",
        f"pretrained={DISTILGPT2}",
        "--device",
        "cpu",
        "--metadata",
        metadata,
        "--output_path",
        "out",
    ]
    subprocess.run(
        [python, "-m", "lm_eval", "--model", "hf", "--tasks", "worldview_paired", *flags], cwd=tmp_path, check=True
    )
    results = strict_json(next(tmp_path.glob("out/*/results_*.json")).read_text())
    assert results["n-samples"]["worldview_paired"]["effective"] == 24
    assert lm_values(results, "worldview_paired")["cue_alignment_stderr"] > 0
    assert list(packages.glob("opinionprobe/lm_eval_tasks/__pycache__/task.*"))
