"""Settings for fetching play-by-play."""

from pathlib import Path

from pydantic import Field

from whodunk.core.settings import Settings


class PlaysSettings(Settings):
    """Where ESPN is, how patiently to ask it, and where its replies are kept."""

    saved: Path = Field(
        default=Path("~/.local/share/whodunk/espn"),
        description="Folder of ESPN's replies. A game that is here is not fetched again unasked.",
    )
    api_url: str = Field(
        default="https://site.api.espn.com", description="Host of the summary API."
    )
    cdn_url: str = Field(default="https://cdn.espn.com", description="Host of the first fallback.")
    page_url: str = Field(
        default="https://www.espn.com", description="Host of the game page, the second fallback."
    )
    timeout_s: float = Field(default=30, gt=0, description="Longest wait for one reply.")
    retries: int = Field(
        default=3,
        ge=0,
        le=10,
        description="Further tries after a 429, a 5xx or a broken connection.",
    )
    backoff_s: float = Field(
        default=2,
        ge=0,
        description="Wait before the first retry; it doubles with each further one.",
    )
    interval_s: float = Field(
        default=1,
        ge=0,
        description="Least time between two requests, over all jobs that share `saved`.",
    )
