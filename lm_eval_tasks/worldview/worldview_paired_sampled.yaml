# Written by scripts/generate_configs.py.
task: worldview_paired_sampled
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    tasks:
    - paired
    elicit: sample
