"""One page of findings, and its figures and tables as files. See docs/report.md."""

from opinionprobe.report.write import write_report

__all__ = ["write_report"]
