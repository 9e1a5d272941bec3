"""Settings of alignment."""

from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from whodunk.core.settings import Settings

Corners = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, NonNegativeInt]


class AlignSettings(Settings):
    scoreboard: Corners | None = Field(
        None, description="Look for the scoreboard only in these pixels: [x1, y1, x2, y2]."
    )
    min_confidence: float = Field(
        0.3, ge=0, le=1, description="Shots placed with less confidence are left out as `unsure`."
    )

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.scoreboard:
            x1, y1, x2, y2 = self.scoreboard
            if x2 <= x1 or y2 <= y1:
                raise ValueError("scoreboard is [x1, y1, x2, y2], with x1 < x2 and y1 < y2")
        return self
