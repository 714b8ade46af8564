"""A judge model reads prose by a rubric, and is itself checked against labels. See docs/judging.md."""
