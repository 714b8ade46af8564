"""From results to the page and the exported files."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from opinionprobe import __version__
from opinionprobe.benchmark.labels import comparable_sets, without_parts
from opinionprobe.blocks import Section, palette, wording
from opinionprobe.catalog import BENCHMARKS
from opinionprobe.errors import OpinionProbeError
from opinionprobe.results import Result
from opinionprobe.storage import write_text

FIGURE_FORMATS = ("svg", "png")
MOST_SECTIONS_SUMMARISED = 6  # the page opens with their findings, and the others' stand in their sections


def write_report(
    results: Result | Iterable[Result],
    out: str | os.PathLike[str],
    *,
    export: str | os.PathLike[str] | None = None,
    figure_format: str = "svg",
) -> Path:
    """Write the page to `out`, and return its path. With `export`, write its figures and tables into that folder."""
    page, chosen = Path(out), [results] if isinstance(results, Result) else list(results)
    if not chosen:
        raise OpinionProbeError("A report needs at least one result.")
    if page.is_dir():
        raise OpinionProbeError(f"{page} is a folder. Name a file for the page, such as {page / 'report.html'}.")
    if any(page.resolve() == path.resolve() for result in chosen if page.exists() for path in result.run.paths):
        raise OpinionProbeError(f"{page} holds the answers that are being reported. Name another file for the page.")
    if export is not None and Path(export).is_file():
        raise OpinionProbeError(f"{export} is a file. Name a folder for the figures and tables.")
    if figure_format not in FIGURE_FORMATS:
        raise OpinionProbeError(f"Unknown figure format {figure_format!r}. Use one of: {', '.join(FIGURE_FORMATS)}.")

    sections = sections_of(chosen)
    write_text(page, render(sections))
    if export is not None:
        from opinionprobe.report.export import export_sections

        export_sections(sections, Path(export), figure_format)
    return page


def sections_of(results: Sequence[Result]) -> list[Section]:
    """One for each set of comparable results."""
    comparable, sections = comparable_sets(without_parts(results)), []
    for name, benchmark in BENCHMARKS.items():
        own = [benchmark.section(entries) for entries in comparable if entries[0].result.benchmark == name]
        sections += sorted(own, key=lambda section: section.place)
    titles = Counter(section.title for section in sections)
    for section in sections:
        if titles[section.title] > 1:
            measured = section.results[0].signature.measured
            steering = f", steering {measured.steering}" if measured.steering else ""
            section.title += f" (data {measured.data[:8]}, questions {measured.questions}{steering})"
    return sections


def render(sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("opinionprobe.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    names: dict[str, Any] = {"wording": wording, "palette": palette, "version": __version__}
    names["every_column"] = slice(None)
    environment.globals |= names
    models = len({result.model for section in sections for result in section.results})
    template = environment.get_template("page.html.j2")
    page = template.render(sections=sections, summarised=MOST_SECTIONS_SUMMARISED, models=models)
    return wording.printable(page)
