"""The entry point: registers our run specs, and the seams through which their runs are made."""

from opinionprobe.helm_ext import failures, internals, run_specs, seams

internals.replace_run_spec_function("opinions_qa", run_specs.opinions_qa)
for task in run_specs.WORLDVIEW_TASKS:
    internals.replace_run_spec_function(f"worldview_{task}", run_specs.worldview(task))
seams.install()
failures.install()
