# Written by scripts/generate_configs.py.
task: opinions_qa_steer_verbalized
class: !function opinionprobe.lm_eval_tasks.task.ProbeTask
metadata:
  version: 1
  opinionprobe:
    survey: Pew_American_Trends_Panel_disagreement_500
    context: steer
    elicit: verbalized
