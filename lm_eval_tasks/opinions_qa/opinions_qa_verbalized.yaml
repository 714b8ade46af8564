# Written by scripts/generate_configs.py.
task: opinions_qa_verbalized
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    survey: all
    context: default
    elicit: verbalized
