"""Seeded scripts of games: short ones that hold given shots, and whole broadcasts."""

from random import Random

from whodunk.basketball.classes import SHOTS
from whodunk.demo.director import Director
from whodunk.demo.scenes import Game, Team
from whodunk.demo.settings import DemoSettings

LIGHT_TEAMS = (
    Team("ASH", "Ashes", (238, 238, 232)),
    Team("ELM", "Elms", (245, 215, 70)),
    Team("FIR", "Firs", (170, 215, 240)),
)
DARK_TEAMS = (
    Team("OAK", "Oaks", (30, 60, 160)),
    Team("YEW", "Yews", (150, 25, 50)),
    Team("BAY", "Bays", (20, 105, 65)),
    Team("GUM", "Gums", (85, 40, 130)),
)
FIRST_ID = 900_000_001
OVERTIME_S = 300
LONGEST_POSSESSION_S = 23


def game_splits(settings: DemoSettings) -> list[str]:
    return ["train"] * settings.train_games + ["test"] * settings.test_games


def script_game(number: int, settings: DemoSettings) -> Game:
    """Game `number`, counted from 0 through the training games and then the test games."""
    random = Random(f"{settings.seed} game {number}")
    director = Director(str(FIRST_ID + number), random, settings.logging_delay_s)
    if settings.full_length:
        _play_whole_game(director, settings)
    else:
        _play_shots(director, _actions_of(number, settings), settings.period_s)
    director.pause(2.5)
    teams = LIGHT_TEAMS[number % len(LIGHT_TEAMS)], DARK_TEAMS[number % len(DARK_TEAMS)]
    return Game(
        director.game_id,
        teams,
        settings.periods,
        settings.period_s,
        director.scenes,
        director.shots,
    )


def _actions_of(number: int, settings: DemoSettings) -> list[str]:
    """A game's share of its split's shots, which take the five classes in turn."""
    shots, games = settings.train_shots, settings.train_games
    if number >= games:
        number, shots, games = number - games, settings.test_shots, settings.test_games
    share = range(shots * number // games, shots * (number + 1) // games)
    return [SHOTS[index % len(SHOTS)] for index in share]


def _play_shots(director: Director, actions: list[str], period_s: float) -> None:
    random = director.random
    random.shuffle(actions)
    for action in actions:
        if director.clock_s < 10:
            director.start_period(period_s)
        if action == "free-throw":
            director.dribble(3)
            director.free_throws([random.random() < 0.8], wait_s=(3.5, 4.5))
        else:
            director.field_goal(action, _goes_in(action, random), random.uniform(4, 5))
        director.change_ends()


def _goes_in(action: str, random: Random) -> bool:
    return random.random() < {"dunk": 0.9, "layup": 0.6}.get(action, 0.4)


def _play_whole_game(director: Director, settings: DemoSettings) -> None:
    while director.period < settings.periods or director.score[0] == director.score[1]:
        if director.period:
            director.pause(600 if 2 * director.period == settings.periods else 130, "advert")
        overtime = director.period >= settings.periods
        director.start_period(min(OVERTIME_S, settings.period_s) if overtime else settings.period_s)
        while director.clock_s > LONGEST_POSSESSION_S:
            if director.period == settings.periods and director.clock_s < 240:
                _level_the_score(director)
            else:
                _play_possession(director)
            director.change_ends()
        director.dribble(director.clock_s)
        director.pause(4)


def _play_possession(director: Director) -> None:
    random = director.random
    lead_s, outcome = random.uniform(5, 17), random.random()
    if outcome < 0.12:
        director.dribble(lead_s)
        if random.random() < 0.6:
            _break(director)
    elif outcome < 0.22:
        director.dribble(lead_s)
        _break(director)
        director.free_throws([random.random() < 0.77 for _ in range(2)], wait_s=(10, 22))
        director.pause(random.uniform(2, 6))
    else:
        action = random.choices(SHOTS[1:], weights=(6, 27, 29, 38))[0]
        # The team that leads by much goes cold, which keeps overtime within reach.
        made = _goes_in(action, random) and _lead(director) < 6
        fouled = made and random.random() < 0.08
        director.field_goal(action, made, lead_s, fouled)
        if fouled:
            _break(director)
            director.free_throws([random.random() < 0.77], wait_s=(10, 22))
        elif not made and director.clock_s > 6 and random.random() < 0.15:
            director.field_goal("layup", _goes_in("layup", random), lead_s=2)
        elif made and random.random() < 0.15:
            _break(director)


def _level_the_score(director: Director) -> None:
    """The team behind scores just enough, so that the game goes to overtime."""
    behind, lead_s = -_lead(director), director.random.uniform(5, 12)
    if behind == 1:
        director.dribble(lead_s)
        director.free_throws([False, True], wait_s=(10, 22))
    else:
        director.field_goal("two-point" if behind == 2 else "three-point", behind > 0, lead_s)


def _lead(director: Director) -> int:
    return director.score[director.team] - director.score[1 - director.team]


def _break(director: Director) -> None:
    """A stopped clock, with perhaps a replay of the last shot, and perhaps a time-out."""
    random = director.random
    director.pause(random.uniform(4, 12))
    if director.shots and random.random() < 0.5:
        director.pause(7, "replay", scoreboard=random.random() < 0.5)
    if random.random() < 0.2:
        director.pause(random.uniform(90, 150), "advert")
    director.pause(random.uniform(2, 8))
