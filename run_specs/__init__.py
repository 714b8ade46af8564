"""HELM run entries, as `.conf` files."""
