"""Short videos for the tube study: one person does the action, and another stands by."""

import math
from dataclasses import dataclass
from random import Random

from whodunk.demo import figure
from whodunk.demo.figure import Figure
from whodunk.demo.settings import DemoSettings

ACTIONS = ("run", "shoot", "star-jump")
WIDTH, HEIGHT, FRAMES, FPS = 192, 144, 16, 10


@dataclass(frozen=True)
class Drill:
    action: str
    number: int
    seed: int

    @property
    def name(self) -> str:
        return f"{self.action}-{self.number + 1}"

    @property
    def split(self) -> str:
        return "test" if self.number % 3 == 2 else "train"

    def figures(self, frame: int) -> tuple[Figure, Figure]:
        """The actor and the bystander."""
        random = Random(f"{self.seed} {self.name}")
        facing, foot = random.choice((-1, 1)), random.uniform(9, 11)
        x, y = WIDTH / 2 - facing * random.uniform(20, 45), random.uniform(120, 135)
        aside = WIDTH / 2 + facing * random.uniform(60, 75)
        bystander = Figure(random.randrange(5), aside, 100, 8, -facing, figure.STAND)
        time_s = frame / FPS
        if self.action == "run":
            x, pose, lift_ft = x + facing * 4 * frame, figure.running(time_s), 0.0
        elif self.action == "shoot":
            pose, lift_ft = figure.shooting("two-point", time_s - figure.SHOT_LASTS_S)
        else:
            lift_ft = abs(math.sin(4 * time_s))
            pose = figure.blend(figure.STAND, figure.STAR, lift_ft)
        return Figure(random.randrange(5), x, y - lift_ft * foot, foot, facing, pose), bystander


def script_drills(settings: DemoSettings) -> list[Drill]:
    numbers = range(settings.tube_videos)
    return [Drill(action, number, settings.seed) for action in ACTIONS for number in numbers]
