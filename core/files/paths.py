"""Locate the folders in which Timeloom keeps a user's data and its cache."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """Projects, error tags and the user's own bundles."""
    return Path(os.environ.get("TIMELOOM_HOME") or platformdirs.user_data_path("timeloom"))


def cache_folder() -> Path:
    """What can be computed again."""
    return Path(os.environ.get("TIMELOOM_CACHE") or platformdirs.user_cache_path("timeloom"))


def data_folder() -> Path:
    """The named corpora."""
    return Path(os.environ.get("TIMELOOM_DATA") or home_folder() / "corpora")
