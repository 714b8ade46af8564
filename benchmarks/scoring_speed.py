"""`opinionprobe score` on all waves and steering runs of one model, with a cold cache and every interval."""

from measuring import made_up_bundle, measured

from support.commands import program

cpu_seconds = []
for respondents in (600, 6000):
    with made_up_bundle(respondents) as folder:
        usage = measured(program("opinionprobe"), "score", "--json", folder / "data/runs")
    cpu_seconds.append(usage.cpu_seconds)
    print(
        f"score, {respondents} respondents a wave: {usage.cpu_seconds:.1f} CPU s "
        f"({usage.cpu_seconds / cpu_seconds[0]:.2f}x the first), peak {usage.peak_gb:.2f} GB"
    )
