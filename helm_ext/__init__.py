"""The HELM plugin."""
