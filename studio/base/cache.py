"""The user's folder for what studio can make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("STUDIO_CACHE"):
        return Path(chosen).resolve()
    from platformdirs import user_cache_path

    return user_cache_path("studio", appauthor=False).resolve()
