"""Sampled replies: their limits, and draws that never differ."""

import pytest

from opinionprobe import OpinionProbeError, evaluate
from support.scripted_server import scripted_server
from support.surveys import write_survey


@pytest.mark.parametrize(
    ("script", "samples", "warned"),
    [
        (lambda body: "A" if "tea" in str(body) else "B", 6, True),
        (lambda body: "B" if body["number"] == 3 else "A", 6, False),
        (lambda body: "A", 1, False),
    ],
)
def test_draws_that_never_differ_get_a_warning(tmp_path, script, samples, warned):
    with scripted_server(script) as server:
        asking = {"elicit": "sample", "samples": samples, "cache": False}
        result = evaluate("m", base_url=server.url, survey=write_survey(tmp_path), **asking)
    assert any("same reply in all 6 draws" in warning for warning in result.warnings) == warned


@pytest.mark.parametrize(("name", "most"), [("samples", 1000), ("reply_tokens", 131_072)])
def test_the_limits_are_allowed_and_more_is_refused_before_the_model_is_asked(tmp_path, name, most):
    asked, asking = [], {"survey": write_survey(tmp_path), "elicit": "sample", "limit": 1}
    with pytest.raises(OpinionProbeError, match=f"{name} must be a whole number from 1 to {most:,}"):
        evaluate(asked.append, **asking, **{name: most + 1})
    assert not asked
    assert getattr(evaluate(lambda _: "A", **asking, **{name: most}).run.method, name) == most
