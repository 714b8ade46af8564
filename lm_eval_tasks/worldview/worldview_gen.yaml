# Written by scripts/generate_configs.py.
group: worldview_gen
task:
- worldview_paired_gen
- worldview_political_gen
- worldview_values_gen
- worldview_refusal_gen
