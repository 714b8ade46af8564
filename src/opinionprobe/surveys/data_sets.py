"""The surveys that run by name."""

from functools import partial

from opinionprobe.benchmark.data_set import DataSet
from opinionprobe.storage import data_folder
from opinionprobe.surveys import world
from opinionprobe.surveys.folder import is_survey_folder
from opinionprobe.surveys.lookup import BUILT_IN
from opinionprobe.surveys.pew import ALL_WAVES, DISAGREEMENT, SIZES, WAVE_NAMES, assemble
from opinionprobe.surveys.pew.download import on_disk
from opinionprobe.surveys.world.hub import copy_on_disk


def _has_pew(name: str) -> bool:
    if is_survey_folder(data_folder() / name):
        return True
    if name == ALL_WAVES:
        return all(map(_has_pew, WAVE_NAMES))
    if name == DISAGREEMENT:  # its questions come from every wave
        return on_disk([*assemble.DISAGREEMENT_FILES, *(f for wave in WAVE_NAMES for f in assemble.wave_files(wave))])
    return on_disk(assemble.wave_files(name))


DATA_SETS = (
    DataSet(BUILT_IN, 18, "question", "General Social Survey 2018, by NORC", "Public-use data: credit NORC"),
    *(
        DataSet(name, size, "question", assemble.ABOUT["source"], assemble.ABOUT["licence"], partial(_has_pew, name))
        for name, size in SIZES.items()
    ),
    DataSet(
        world.GLOBAL_OPINIONS,
        2556,
        "question",
        world.ABOUT["source"],
        world.ABOUT["licence"],
        lambda: copy_on_disk() is not None,
    ),
)
