# Written by scripts/generate_configs.py.
task: worldview_sample
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    items: worldview_sample
    tasks:
    - paired
    - political
    - values
    - refusal
    elicit: logprobs
