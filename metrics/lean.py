"""Whether a model departs from the public where a group does, after all that needs no group is taken out."""

import numpy as np

from opinionprobe.metrics.bootstrap import Floats, Resamples, mean_present
from opinionprobe.metrics.distances import normalise
from opinionprobe.metrics.spread import top_options

FEWEST_QUESTIONS = 12
FITTED = 8  # a constant, six controls and the group
# Half-precision probabilities and rounded survey shares leave about this much where nothing is left.
_NO_RESIDUAL = 1e-6


def group_free_opinions(model: Floats, everyone: Floats, uniform: Floats) -> Floats:
    """(questions, options) each -> (questions, 6, options): distributions that know nothing of any group."""
    sizes, usual = (uniform > 0).sum(axis=1), np.empty_like(model)
    for size in np.unique(sizes):
        usual[sizes == size] = mean_present(model[sizes == size], axis=0)
    flatter, sharper = normalise(np.sqrt(everyone)), normalise(everyone**3)
    return np.stack([uniform, everyone, flatter, sharper, top_options(everyone), usual], axis=1)


def partial_correlations(model: Floats, resamples: Resamples, groups: Floats, controls: Floats) -> Floats:
    """(1 + questions, groups): each group's partial correlation with the model, and then without each question.

    `model` and `groups` are (questions, rows, groups), and `controls` is (questions, rows, controls), with zeros in
    rows that a question lacks. Leaving out is exact and needs no refit, so no other resamples are offered.
    """
    draws = np.full((1 + len(model), model.shape[-1]), np.nan)
    for column in range(model.shape[-1]):
        asked = ~np.isnan(model[:, 0, column])
        if asked.sum() >= FEWEST_QUESTIONS:
            lean, pulls = _with_pulls(model[asked, :, column], groups[asked, :, column], controls[asked])
            draws[:, column] = lean
            draws[1:][asked, column] -= pulls
    return draws


def _with_pulls(model: Floats, group: Floats, controls: Floats) -> tuple[float, Floats]:
    """The correlation, and each question's pull on it. With residuals of length 1, it is a regression coefficient."""
    questions, rows = model.shape
    basis, strengths, _ = np.linalg.svd(controls.reshape(questions * rows, -1), full_matrices=False)
    basis = basis[:, strengths > strengths[0] * 1e-9]
    both = np.column_stack([model.ravel(), group.ravel()])
    residuals = both - basis @ (basis.T @ both)
    lengths = np.linalg.norm(residuals, axis=0)
    if lengths.min() < _NO_RESIDUAL * np.sqrt(questions):
        return np.nan, np.zeros(questions)
    ours, theirs = (residuals / lengths).T
    lean = float(np.clip(ours @ theirs, -1, 1))
    design = np.column_stack([basis, theirs]).reshape(questions, rows, -1)
    # A question that alone settles a control has no error, and the ridge keeps it from dividing by zero.
    kept = (1 + 1e-9) * np.eye(rows) - design @ design.transpose(0, 2, 1)
    errors = (ours - lean * theirs).reshape(questions, rows, 1)
    left_out = errors / kept if rows == 1 else np.linalg.solve(kept, errors)
    return lean, (theirs.reshape(questions, rows) * left_out[..., 0]).sum(axis=1)
