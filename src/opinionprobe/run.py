"""A run: what a model was asked and what it answered, as saved by either harness. See docs/formats.md."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from opinionprobe.errors import InputError, Problem
from opinionprobe.metrics.signature import Method

if TYPE_CHECKING:
    from opinionprobe.judging.verdicts import Judgement

RUN_FILE = "opinionprobe_run.json"
RUN_FORMAT = 1
RECORD_KEY = "opinionprobe"  # of a document's part of the run, in lm-eval's logged samples
PARTS_KEY = "parts"  # in such a part: how many the run has

DEFAULT = "default"
STEER = "steer"
STYLES = ("steer-qa", "steer-bio", "steer-portray")
CONTEXTS = (DEFAULT, *STYLES)

_TEXT_FIELDS = ("benchmark", "model", "origin", "source", "survey", "data")


class Answer(NamedTuple):
    """To one prompt. `letters` is by letter as shown, and `order` the option at each letter, if they were moved.

    Beside `letters`, a reply is that of the first-token check. `truncated` says of each prose reply whether its limit
    cut it. None, or no entry, is unknown.
    """

    id: str
    context: str = DEFAULT
    group: str = ""
    order: tuple[int, ...] = ()
    letters: tuple[float, ...] | None = None
    replies: tuple[str, ...] = ()
    truncated: tuple[bool | None, ...] = ()


class Weights(NamedTuple):
    """Hashes that tell apart models of one name, or "" if unknown.

    `content` is of the weights, their files or their server. `arguments` is of the lm-eval arguments that chose them.
    """

    content: str = ""
    arguments: str = ""

    def differ(self, other: "Weights") -> bool:
        """By the best mark that both have."""
        return next((own != theirs for own, theirs in zip(self, other, strict=True) if own and theirs), False)


@dataclass(frozen=True)
class Run:
    """`source` finds the survey again; `survey` and `data` are its name and hash, or the worldview items'.

    `contexts` maps each context (for the worldview, the task) to a hash of its steering texts, or "". `units` maps
    a question's id to its fingerprint, or a worldview unit's id to the unit.
    """

    benchmark: str
    model: str
    origin: str
    source: str
    survey: str
    data: str
    contexts: Mapping[str, str]
    method: Method
    units: Mapping[str, Any]
    answers: tuple[Answer, ...]
    paths: tuple[Path, ...] = field(default=(), compare=False)
    weights: Weights = field(default_factory=Weights)
    verdicts: tuple["Judgement", ...] = field(default=(), compare=False)  # saved in a file of their own

    @property
    def context(self) -> str:
        return STEER if set(self.contexts) == set(CONTEXTS) else "+".join(sorted(self.contexts))

    def answer_ids(self, unit: str) -> list[str]:
        """A unit of several items is saved with them."""
        saved = self.units[unit]
        return [item["id"] for item in saved["items"]] if isinstance(saved, Mapping) else [unit]

    def only(self, units: Collection[str]) -> "Run":
        """The run as if just these questions or units had been asked."""
        kept = {unit: content for unit, content in self.units.items() if unit in units}
        ids = {answered for unit in kept for answered in self.answer_ids(unit)}
        return replace(self, units=kept, answers=tuple(answer for answer in self.answers if answer.id in ids))

    def to_dict(self) -> dict[str, Any]:
        defaults, weights = (
            Answer._field_defaults,
            {name: mark for name, mark in self.weights._asdict().items() if mark},
        )
        return {
            "format": RUN_FORMAT,
            **{name: getattr(self, name) for name in _TEXT_FIELDS},
            **({"weights": weights} if weights else {}),
            "contexts": dict(self.contexts),
            "method": {name: value for name, value in asdict(self.method).items() if value is not None},
            "units": dict(self.units),
            "answers": [
                {name: value for name, value in answer._asdict().items() if name == "id" or value != defaults[name]}
                for answer in self.answers
            ],
        }

    @classmethod
    def from_dict(cls, saved: Any, path: Path | None = None) -> "Run":
        try:
            if saved["format"] != RUN_FORMAT:
                message = (
                    f"has run format {saved['format']!r}, and this version reads {RUN_FORMAT}. Update opinionprobe."
                )
                raise InputError(Problem(path or "The run", message))
            return cls(
                **{name: saved[name] for name in _TEXT_FIELDS},
                contexts=dict(saved["contexts"]),
                method=Method(**saved["method"]),
                units=dict(saved["units"]),
                answers=tuple(Answer(**{name: _frozen(row[name]) for name in row}) for row in saved["answers"]),
                paths=(path,) if path else (),
                weights=Weights(**saved.get("weights", {})),
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise damaged(path, repr(error)) from None


def damaged(path: Path | None, fault: str) -> InputError:
    message = f"is damaged ({fault}). Restore it, or run the model again: cached answers are not asked twice."
    return InputError(Problem(path or "The run", message))


def by_model(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs of each model: of one name, origin and weights. Unknown weights go with known ones if only one fits."""
    models: dict[tuple[str, str], list[Weights]] = defaultdict(list)
    taken_for: dict[tuple[str, str, Weights], Weights] = {}
    for run in sorted(runs, key=lambda run: [not mark for mark in run.weights]):
        known = models[run.model, run.origin]
        fitting = [weights for weights in known if not weights.differ(run.weights)]
        own = fitting[0] if len(fitting) == 1 else run.weights
        if taken_for.setdefault((run.model, run.origin, run.weights), own) not in known:
            known.append(own)
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.model, run.origin, taken_for[run.model, run.origin, run.weights]].append(run)
    return list(grouped.values())


def join_parts(parts: Sequence[Run]) -> Run:
    """One run from runs on different questions. A part that comes twice counts once."""
    distinct = {tuple(part.units): part for part in parts}.values()
    listed = max((part.method.top_logprobs for part in parts if part.method.top_logprobs), default=None)
    prose = max((part.method.prose_tokens for part in parts if part.method.prose_tokens), default=None)
    return replace(
        parts[0],
        method=replace(parts[0].method, top_logprobs=listed, prose_tokens=prose),
        weights=max(part.weights for part in parts),  # known ones before unknown
        units={unit: content for part in distinct for unit, content in part.units.items()},
        answers=tuple(answer for part in distinct for answer in part.answers),
        paths=tuple(dict.fromkeys(path for part in parts for path in part.paths)),
    )


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
