"""Each conf's first comment is its command."""

import re
import shlex
from pathlib import Path

from helm.benchmark.presentation.run_entry import read_run_entries
from helm.benchmark.run import build_parser, validate_args

from opinionprobe.catalog import BENCHMARKS
from opinionprobe.cli import main
from support.commands import DISTILGPT2, ROOT


def test_helm_takes_each_command_as_one_run_of_all_the_questions(capsys):
    main(["path", "run-specs"])
    folder, parser = capsys.readouterr().out.strip(), build_parser()
    sizes = {data.name: data.size for benchmark in BENCHMARKS.values() for data in benchmark.data_sets}
    for conf in ROOT.glob("run_specs/**/*.conf"):
        line = conf.read_text().splitlines()[0].removeprefix("# ")
        program, *words = shlex.split(line.replace("$(opinionprobe path run-specs)", folder))
        arguments = parser.parse_args(words)
        validate_args(arguments)
        assert program == "helm-run" and Path(*arguments.conf_paths).read_text() == conf.read_text()
        assert arguments.models_to_run == [f"huggingface/{DISTILGPT2}"]
        (entry,) = read_run_entries(arguments.conf_paths).entries
        assert arguments.max_eval_instances == sizes[re.search(r"=(\w+)", entry.description)[1]]
