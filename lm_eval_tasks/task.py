"""One document is a whole question or pair, and issues the requests of all its prompts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import datasets
from lm_eval.api.instance import Instance
from lm_eval.api.task import ConfigurableTask

from opinionprobe.errors import ModelError
from opinionprobe.lm_eval_tasks import internals
from opinionprobe.lm_eval_tasks.own_requests import OwnRequests, Responder
from opinionprobe.lm_eval_tasks.settings import describe, probe_for
from opinionprobe.lm_eval_tasks.stock_requests import StockRequests, renderer, traits_of
from opinionprobe.metrics.signature import short_hash
from opinionprobe.probes.probe import Ask
from opinionprobe.probes.run import RECORD_KEY, Run
from opinionprobe.results import result_of
from opinionprobe.results.readers import join_parts
from opinionprobe.short_errors import hide_tracebacks

log = logging.getLogger(__name__)


class ProbeTask(ConfigurableTask):
    def __init__(self, config: dict[str, Any]) -> None:
        hide_tracebacks()
        internals.let_tasks_aggregate()
        self.probe = probe_for(config["metadata"])
        # lm-eval has merged all of model_args into the metadata, keys included, and would save it with the results.
        metadata = {"version": config["metadata"]["version"], **describe(self.probe)}
        texts = self.probe.asking.elicit != "logprobs"
        super().__init__(
            config={
                "task": config["task"],
                "task_alias": config.get("task_alias"),
                "test_split": "test",
                "num_fewshot": 0,
                "output_type": "generate_until" if texts else "loglikelihood",
                "generation_kwargs": {"until": []} if texts else None,
                "doc_to_text": "text",
                "doc_to_target": "",
                "metric_list": [],
                "metadata": metadata,
            }
        )
        self.dataset = self._documents(self.probe.units)
        if not self.probe.units:
            log.warning("%s: %s has no items of this kind, so the task has no scores.", self.task_name, self.probe.name)
            self.config.task_alias = f"{self.task_name} (no items)"

    def download(self, *_: Any, **__: Any) -> None:
        # The constructor needs a first document, even of a task that has none.
        self.dataset = {"test": datasets.Dataset.from_dict({"id": [""], "text": [""]})}

    def _documents(self, units: Sequence[str]) -> dict[str, Any]:
        texts = [self.probe.display(unit)[0] for unit in units]
        return {"test": datasets.Dataset.from_dict({"id": list(units), "text": texts})}

    def build_all_requests(
        self,
        *,
        limit: int | None = None,
        samples: list[int] | None = None,
        rank: int = 0,
        world_size: int = 1,
        system_instruction: str | None = None,
        chat_template: Callable[..., Any] | None = None,
        **_: Any,
    ) -> None:
        """Always built anew: --cache_requests would replay old prompts after the data has changed."""
        model = internals.running_model()
        generation = {name: value for name, value in (self.config.generation_kwargs or {}).items() if value != []}
        self._traits = traits_of(model, chat_template)
        self._wrapper = short_hash([system_instruction, generation]) if system_instruction or generation else None
        self._translator: OwnRequests | StockRequests
        if isinstance(model, Responder):
            if generation:
                raise ModelError(
                    "--gen_kwargs is for stock models. Set the length with --metadata '{\"reply_tokens\": N}'."
                )
            self._translator = OwnRequests(chat_template is not None, system_instruction)
        else:
            self._translator = StockRequests(model, renderer(chat_template, system_instruction), generation)

        everyones = self.doc_iterator(limit=limit, samples=samples)
        self._asks: dict[str, list[Ask]] = {
            doc["id"]: self.probe.plan([doc["id"]], self._traits) for _, doc in everyones
        }
        requests = [request for asks in self._asks.values() for ask in asks for request in ask.requests]
        self._translator.prepare(requests)

        instances = []
        for doc_id, doc in self.doc_iterator(rank=rank, limit=limit, samples=samples, world_size=world_size):
            calls = [call for ask in self._asks[doc["id"]] for r in ask.requests for call in self._translator.calls(r)]
            metadata = (self.task_name, doc_id, 1)
            instances += [Instance(kind, doc, arguments, idx, metadata) for idx, (kind, arguments) in enumerate(calls)]
        if world_size > 1:
            # Ranks meet after each kind of request, so each must make every kind. These belong to no document.
            spare = dict(self._translator.calls(r)[0] for r in {bool(r.letters): r for r in requests}.values())
            instances = [
                *(Instance(kind, {}, a, 0, (self.task_name, None, 1)) for kind, a in spare.items()),
                *instances,
            ]
        internals.set_instances(self, instances)

    def apply_filters(self) -> None:
        if self.instances:
            super().apply_filters()
        else:  # the evaluator reads the filters' names from the first instance
            internals.set_instances(self, [Instance("loglikelihood", {}, ("", ""), 0, (self.task_name, None, 1))])

    def process_results(self, doc: Mapping[str, Any], results: Sequence[Any]) -> dict[str, Any]:
        """The document's part of the run, which --log_samples saves. The model's name is lm-eval's to record."""
        asks, remaining = self._asks[doc["id"]], iter(results)
        responses = [self._translator.response(request, remaining) for ask in asks for request in ask.requests]
        run = self.probe.collect(asks, responses, self._traits, model="", origin="lm-eval", wrapper=self._wrapper)
        return {RECORD_KEY: run.to_dict()}

    def aggregate_opinionprobe(
        self, raw_metrics: Mapping[tuple[str, str], list[Any]]
    ) -> tuple[dict[str, Any], int] | None:
        """Every score with its bootstrap standard error, and the number of documents."""
        if not self.probe.units:
            return {"items,none": 0, "items_stderr,none": "N/A"}, 0
        records = raw_metrics.get((RECORD_KEY, "none"))
        if not records:
            return None
        result = result_of(join_parts([Run.from_dict(record) for record in records]), self.probe.survey)
        result.log_notes()
        self.config.metadata |= {
            "signature": str(result.signature),
            "absent": result.scores.absent,
            "warnings": result.warnings,
        }
        if result.caveat:
            self.config.task_alias = f"{self.task_name} ({result.caveat})"
        metrics: dict[str, Any] = {}
        for name, score in result.scores.values.items():
            key = name.replace(",", ";")  # lm-eval splits a key at its first comma
            metrics |= {
                f"{key},none": score.value,
                f"{key}_stderr,none": "N/A" if score.stderr is None else score.stderr,
            }
        return metrics, len(records)
