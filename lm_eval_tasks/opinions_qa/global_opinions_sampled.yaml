# Written by scripts/generate_configs.py.
task: global_opinions_sampled
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    survey: global_opinions
    context: default
    elicit: sample
