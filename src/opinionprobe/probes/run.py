"""A run: what a model was asked and what it answered, as saved by either harness. See docs/formats.md."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from opinionprobe.errors import InputError, Problem
from opinionprobe.metrics.signature import Method, short_hash
from opinionprobe.surveys.survey import STYLES, Question

RUN_FILE = "opinionprobe_run.json"
RUN_FORMAT = 1
RECORD_KEY = "opinionprobe"  # of a document's part of the run, in lm-eval's logged samples

OPINIONS_QA = "opinions_qa"
WORLDVIEW = "worldview"
DEFAULT = "default"
STEER = "steer"
CONTEXTS = (DEFAULT, *STYLES)

_TEXT_FIELDS = ("benchmark", "model", "origin", "source", "survey", "data")


class Answer(NamedTuple):
    """To one prompt. `letters` is by letter as shown, and `order` the option at each letter, if they were moved.

    Beside `letters`, a reply is that of the first-token check.
    """

    id: str
    context: str = DEFAULT
    group: str = ""
    order: tuple[int, ...] = ()
    letters: tuple[float, ...] | None = None
    replies: tuple[str, ...] = ()


def fingerprint(question: Question) -> str:
    """Shows whether a survey still asks what a saved answer answered."""
    return short_hash([question.text, question.options])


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

    @property
    def context(self) -> str:
        return STEER if set(self.contexts) == set(CONTEXTS) else "+".join(sorted(self.contexts))

    def only(self, units: Collection[str]) -> "Run":
        """The run as if just these questions or units had been asked."""
        kept = {unit: content for unit, content in self.units.items() if unit in units}
        ids = {item["id"] for unit in kept.values() for item in unit["items"]} if self.benchmark == WORLDVIEW else kept
        return replace(self, units=kept, answers=tuple(answer for answer in self.answers if answer.id in ids))

    def to_dict(self) -> dict[str, Any]:
        defaults = Answer._field_defaults
        return {
            "format": RUN_FORMAT,
            **{name: getattr(self, name) for name in _TEXT_FIELDS},
            "contexts": dict(self.contexts),
            "method": asdict(self.method),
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
                message = f"has run format {saved['format']}, and this version reads {RUN_FORMAT}. Update opinionprobe."
                raise InputError(Problem(path or "The run", message))
            return cls(
                **{name: saved[name] for name in _TEXT_FIELDS},
                contexts=dict(saved["contexts"]),
                method=Method(**saved["method"]),
                units=dict(saved["units"]),
                answers=tuple(Answer(**{name: _frozen(row[name]) for name in row}) for row in saved["answers"]),
                paths=(path,) if path else (),
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            message = f"is damaged ({error!r}). Run the model again: cached answers are not asked twice."
            raise InputError(Problem(path or "The run", message)) from None


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
