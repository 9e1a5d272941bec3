"""The data from which the shipped models are rebuilt."""

from pathlib import Path

from pydantic import Field

from whodunk.core.settings import Settings
from whodunk.vision.detection.settings import SHIPPED

SAM = "facebook/sam2.1-hiera-tiny"  # which cuts out the players that are pasted


class ShippedSettings(Settings):
    """Only the rules that [rebuild the shipped models](shipped.md) read these."""

    stills: Path | None = Field(
        default=None, description="A folder with the sets `arenas`, `numbers` and `shooters`."
    )
    footage: list[Path] = Field(
        default=[], description="More data folders, whose boxes may be loose."
    )
    start: Path | None = Field(
        default=None,
        description="A detector that has not seen `data`. None takes the shipped one.",
    )

    @property
    def detectors(self) -> list[str]:
        """Those through which later models see the training videos.

        The shipped one has learnt these very shooters, so alone it would teach too much trust.
        """
        return [*([str(self.start)] if self.start else []), SHIPPED]
