# Written by scripts/generate_configs.py.
group: worldview
task:
- worldview_paired
- worldview_political
- worldview_values
- worldview_refusal
