"""What pyproject.toml cannot say: the package list, and the start-up file through which lm-eval finds our tasks."""

from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

START_UP_FILES = ("opinionprobe_lm_eval.pth", "_opinionprobe_lm_eval_hook.py")


class BuildWithStartUpFiles(build_py):
    def run(self) -> None:
        super().run()
        # An editable wheel takes nothing from build_lib.
        target = Path(self.get_finalized_command("install").install_lib if self.editable_mode else self.build_lib)
        target.mkdir(parents=True, exist_ok=True)
        for name in START_UP_FILES:
            self.copy_file(str(Path("src", name)), str(target / name))


# Found where they really are, as a source archive does not keep the links to them.
FOLDERS = ["metrics*", "helm_ext*", "lm_eval_tasks*", "run_specs*"]
MAPPED = {f"opinionprobe.{name}" for name in find_packages(".", include=FOLDERS)}
setup(packages=sorted({*find_packages("src"), *MAPPED}), cmdclass={"build_py": BuildWithStartUpFiles})
