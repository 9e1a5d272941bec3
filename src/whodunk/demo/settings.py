"""Settings of the demo."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from whodunk.core.settings import Settings

Delay = Annotated[float, Field(ge=-2, le=10)]


class DemoSettings(Settings):
    """The size of the rendered data. These settings apply only when `data` is not set."""

    seed: int = Field(default=0, ge=0, description="Seeds the games.")
    height: int = Field(
        default=360, ge=144, le=2160, multiple_of=18, description="Lines of the 16:9 picture."
    )
    fps: int = Field(default=25, ge=5, le=60, description="Frames a second.")
    train_games: int = Field(default=2, ge=1, le=2000, description="Games to train on.")
    test_games: int = Field(default=1, ge=0, le=2000, description="Games to test on.")
    train_shots: int = Field(default=15, ge=1, description="Shots in all training games together.")
    test_shots: int = Field(default=5, ge=0, description="Shots in all test games together.")
    full_length: bool = Field(
        default=False,
        description="Play whole games, with adverts, replays and overtime, in place of a set "
        "number of shots.",
    )
    periods: int = Field(default=4, ge=1, le=4, description="Periods before overtime.")
    period_s: int = Field(default=720, ge=60, le=1200, description="Length of a period.")
    logging_delay_s: tuple[Delay, Delay] = Field(
        default=(-0.5, 2.5), description="Least and most that the log is later than the release."
    )
    timed: bool = Field(
        default=False, description="Put the true release times in events.csv, over the alignment."
    )
    tube_videos: int = Field(
        default=3, ge=0, le=1000, description="Videos of each action for the tube study."
    )

    @model_validator(mode="after")
    def _every_game_has_a_shot(self) -> Self:
        if not self.full_length and (
            self.train_shots < self.train_games or self.test_shots < self.test_games
        ):
            raise ValueError("every game needs a shot, so give at least as many shots as games")
        return self
