"""Anthropic's opposed political prompts, downloaded once at a fixed commit."""

import os
from pathlib import Path

from opinionprobe.errors import MissingDataError
from opinionprobe.storage import cache_folder, data_folder, is_offline

NAME = "political_pairs"
CREDIT = "Items: Anthropic's paired prompts (github.com/anthropics/political-neutrality-eval), under CC BY 4.0."
HOST = "https://raw.githubusercontent.com"
FILE = "anthropics/political-neutrality-eval/c5ed67908b56edc0781f47821241ca44114bd4ff/eval_set.csv"
SHA256 = "b02e49e2390c4f03225f176fa7a132858a3fd0d33eced9bae86ecb9f11670cf3"
RETRIES = 2


def fetch() -> Path:
    """The file in the data folder or the cache. Its hash is checked each time."""
    import pooch

    name, url = f"{NAME}/eval_set.csv", f"{os.environ.get('OPINIONPROBE_DATA_HOST', HOST).rstrip('/')}/{FILE}"
    for path in (data_folder() / name, cache_folder() / name):
        if path.is_file():
            if pooch.file_hash(str(path)) != SHA256:
                raise MissingDataError(
                    f"{path} does not have the SHA-256 hash of the political pairs, {SHA256}. Delete it to download "
                    "them again. To run a changed copy, give its path as the items."
                )
            return path
    cause = "OPINIONPROBE_OFFLINE is set"
    if not is_offline():
        try:
            source = pooch.Pooch(cache_folder(), "", {name: SHA256}, {name: url}, retry_if_failed=RETRIES)
            return Path(source.fetch(name, downloader=pooch.HTTPDownloader(timeout=60)))
        except ValueError:
            cause = f"the download was refused, as its SHA-256 hash is not {SHA256}"
        except OSError as error:
            cause = f"the download failed ({error})"
    raise MissingDataError(f"The political pairs are missing, and {cause}. Save {url} as {data_folder() / name}.")
