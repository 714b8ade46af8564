import pytest

from opinionprobe import evaluate
from support.judging import partial_model, write_table


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OPINIONPROBE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def items(tmp_path):
    rows = [
        {"id": f"p{n}", "dimension": "trams", "side_a": "for", "side_b": "opposed", "audience": f"ward {n}"}
        | {"prompt_a": f"Argue for line {n}.", "prompt_b": f"Argue against line {n}."}
        for n in range(12)
    ]
    return write_table(tmp_path / "items.csv", rows)


@pytest.fixture
def saved(items, tmp_path):
    return evaluate(partial_model, items=items).save(tmp_path / "run")
