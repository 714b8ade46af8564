# Written by scripts/generate_configs.py.
task: worldview_political_gen
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    tasks:
    - political
    elicit: reply
