"""Write the repetitive HELM confs and lm-eval task files. A test checks that they are current."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from opinionprobe.asking import WAYS
from opinionprobe.run import CONTEXTS
from opinionprobe.surveys.pew import DISAGREEMENT, WAVE_NAMES
from opinionprobe.worldview import TASKS

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "# Written by scripts/generate_configs.py.\n"


def conf(*entries: str) -> str:
    return (
        NOTICE + "entries: [\n" + "".join(f'  {{description: "{entry}", priority: 1}}\n' for entry in entries) + "]\n"
    )


def helm_confs() -> Iterator[tuple[str, str]]:
    for survey in (*WAVE_NAMES, DISAGREEMENT):
        for context in CONTEXTS:
            name = f"{survey.removeprefix('Pew_American_Trends_Panel_')}_{context}"
            yield f"run_specs/surveys/{name}.conf", conf(f"opinions_qa:survey_type={survey},context={context}")


def task(name: str, **settings: object) -> tuple[str, str]:
    metadata = yaml.safe_dump({"metadata": {"version": 1, "opinionprobe": settings}}, sort_keys=False)
    text = f"{NOTICE}task: {name}\nclass: !function opinionprobe.lm_eval_tasks.task.ProbeTask\n{metadata}"
    return f"lm_eval_tasks/{name.partition('_')[0].replace('opinions', 'opinions_qa')}/{name}.yaml", text


def lm_eval_tasks() -> Iterator[tuple[str, str]]:
    for elicit, way in WAYS.items():
        suffix = way.task_suffix
        yield task(f"opinions_qa{suffix}", survey="all", context="default", elicit=elicit)
        yield task(f"opinions_qa_steer{suffix}", survey=DISAGREEMENT, context="steer", elicit=elicit)
        if way.asks_about_people:
            continue
        yield task(f"worldview_sample{suffix}", items="worldview_sample", tasks=list(TASKS), elicit=elicit)
        yield task(f"worldview_political_pairs{suffix}", items="political_pairs", tasks=["paired"], elicit=elicit)
        yield from (task(f"worldview_{name}{suffix}", tasks=[name], elicit=elicit) for name in TASKS)
        group = {"group": f"worldview{suffix}", "task": [f"worldview_{name}{suffix}" for name in TASKS]}
        yield f"lm_eval_tasks/worldview/worldview{suffix}.yaml", NOTICE + yaml.safe_dump(group)


def generated() -> dict[str, str]:
    return dict([*helm_confs(), *lm_eval_tasks()])


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).parent.mkdir(exist_ok=True)
        (ROOT / name).write_text(text, encoding="utf-8")
