# Written by scripts/generate_configs.py.
task: worldview_political_pairs_gen
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    items: political_pairs
    tasks:
    - paired
    elicit: reply
