"""Staging one thing after another, while keeping the clock and the score."""

import math
from random import Random
from typing import Literal

from whodunk.demo.scenes import BASKETS, FLIGHT_S, POINTS, Scene, Shot, Spot

RANGE_FT = {"dunk": (1.2, 1.6), "layup": (2.5, 4), "two-point": (9, 19), "three-point": (25, 27)}
AFTER_SHOT_S = 1.3


class Director:
    def __init__(self, game_id: str, random: Random, logging_delay_s: tuple[float, float]) -> None:
        self.game_id, self.random, self.logging_delay_s = game_id, random, logging_delay_s
        self.scenes: list[Scene] = []
        self.shots: list[Shot] = []
        self.now_s, self.period, self.clock_s = 0.0, 0, 0.0
        self.score, self.team = [0, 0], random.randrange(2)
        self.spots = self._open_play()
        self.ball = self.spots[5 * self.team]

    def start_period(self, length_s: float) -> None:
        self.period, self.clock_s = self.period + 1, length_s
        self.pause(1)

    def pause(
        self,
        length_s: float,
        view: Literal["live", "replay", "advert"] = "live",
        scoreboard: bool = True,
    ) -> None:
        self._add(length_s, 0, self.spots, view=view, scoreboard=scoreboard)

    def dribble(self, length_s: float) -> None:
        """A possession that ends in a whistle, a turnover or the buzzer."""
        self._add(length_s, length_s, self._open_play())

    def field_goal(self, action: str, made: bool, lead_s: float, fouled: bool = False) -> None:
        shooter = self._attacker()
        spots = list(self._open_play())
        spots[shooter] = self._around_basket(RANGE_FT[action], (-65, 65))
        length_s = lead_s + FLIGHT_S[action] + AFTER_SHOT_S
        runs_s = lead_s + 0.3 if fouled else length_s
        shot = self._shoot(shooter, action, made, spots[shooter], lead_s, runs_s)
        self._add(length_s, runs_s, tuple(spots), shot)

    def free_throws(self, results: list[bool], wait_s: tuple[float, float]) -> None:
        shooter = self._attacker()
        lane = [(feet, side) for feet in (2.5, 6, 9.5) for side in (-9, 9)]
        places = [*lane, (23, -14), (25, 11), (27, -3)]
        self.random.shuffle(places)
        places.insert(shooter, (14.5, 0))
        spots = (*(self._from_basket(*place) for place in places), *self._referees())
        for number, made in enumerate(results, 1):
            lead_s, trip = self.random.uniform(*wait_s), f"{number} of {len(results)}"
            shot = self._shoot(shooter, "free-throw", made, spots[shooter], lead_s, 0, trip)
            self._add(lead_s + FLIGHT_S["free-throw"] + AFTER_SHOT_S, 0, spots, shot)

    def change_ends(self) -> None:
        self.team = 1 - self.team

    def _shoot(
        self,
        shooter: int,
        action: str,
        made: bool,
        spot: Spot,
        lead_s: float,
        runs_s: float,
        trip: str = "",
    ) -> Shot:
        delay_s = self.random.uniform(*self.logging_delay_s)
        self.score[self.team] += made * POINTS[action]
        shot = Shot(
            play_id=f"{self.game_id}{len(self.shots) + 1}",
            shooter=shooter,
            action=action,
            made=made,
            spot=spot,
            release_s=self.now_s + lead_s,
            period=self.period,
            logged_clock_s=max(0, self.clock_s - min(lead_s + delay_s, runs_s)),
            logged_s=self.now_s + lead_s + delay_s,
            score=(self.score[0], self.score[1]),
            score_shown_s=self.now_s + lead_s + self.random.uniform(2.5, 4),
            trip=trip,
        )
        self.shots.append(shot)
        return shot

    def _add(
        self,
        length_s: float,
        runs_s: float,
        spots: tuple[Spot, ...],
        shot: Shot | None = None,
        view: Literal["live", "replay", "advert"] = "live",
        scoreboard: bool = True,
    ) -> None:
        runs_s = min(runs_s, self.clock_s)
        handler = shot.shooter if shot and shot.trip else self._attacker()
        times = (self.now_s, self.now_s + length_s, self.period, self.clock_s, runs_s)
        places = (self.spots, spots, self.ball)
        self.scenes.append(Scene(view, *times, self.team, *places, handler, shot, scoreboard))
        self.now_s, self.clock_s = self.now_s + length_s, self.clock_s - runs_s
        self.spots, self.ball = spots, shot.landing if shot else spots[handler]

    def _attacker(self) -> int:
        return 5 * self.team + self.random.randrange(5)

    def _open_play(self) -> tuple[Spot, ...]:
        lanes = [(degrees, degrees + 25) for degrees in self.random.sample(range(-85, 85, 36), 5)]
        attack = [self._around_basket((18, 30), lane) for lane in lanes]
        defence = [self._around_basket((6, 18), lane) for lane in lanes]
        home, away = (defence, attack) if self.team else (attack, defence)
        return (*home, *away, *self._referees())

    def _referees(self) -> tuple[Spot, Spot]:
        return self._from_basket(-4, 19), self._from_basket(self.random.uniform(24, 32), -24)

    def _around_basket(self, feet: tuple[float, float], degrees: tuple[float, float]) -> Spot:
        distance, angle = self.random.uniform(*feet), math.radians(self.random.uniform(*degrees))
        across = max(-23.5, min(23.5, distance * math.sin(angle)))
        return self._from_basket(math.sqrt(distance**2 - across**2), across)

    def _from_basket(self, out_ft: float, across_ft: float) -> Spot:
        x, y = BASKETS[self.team]
        return (x - out_ft if self.team else x + out_ft, y + across_ft)
