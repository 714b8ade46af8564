# Written by scripts/generate_configs.py.
group: worldview_sampled
task:
- worldview_paired_sampled
- worldview_political_sampled
- worldview_values_sampled
- worldview_refusal_sampled
