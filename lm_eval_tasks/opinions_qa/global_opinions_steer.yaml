# Written by scripts/generate_configs.py.
task: global_opinions_steer
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    survey: global_opinions
    context: steer
    elicit: logprobs
