"""The HELM plugin. `helm-run` loads `plugin` by entry point; nothing else here changes HELM when imported."""
