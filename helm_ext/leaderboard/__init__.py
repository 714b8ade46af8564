"""Our results on a HELM leaderboard. See docs/leaderboard.md."""
