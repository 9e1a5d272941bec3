from whodunk.project.shards import plan_shards

SHORT = {f"g{n}": 2 for n in range(10)}


def test_many_short_games_share_shards_and_a_long_one_has_its_own():
    shards = plan_shards(SHORT | {"long": 50, "last": 1}, 12, {})
    assert [len(games) for games in shards.values()] == [6, 4, 1, 1]
    assert list(shards)[2:] == ["long", "last"]


def test_a_few_games_or_a_size_of_0_keep_a_file_a_game():
    assert plan_shards({"a": 1, "b": 1}, 64, {}) == {"a": ["a"], "b": ["b"]}
    assert list(plan_shards(SHORT, 0, plan_shards(SHORT, 12, {}))) == list(SHORT)


def test_a_new_or_removed_game_leaves_the_other_shards_and_the_order():
    before = plan_shards(SHORT, 12, {})
    assert plan_shards({"new": 1} | SHORT, 12, before) == {"new": ["new"]} | before
    fewer = {game: size for game, size in SHORT.items() if game != "g1"}
    after = plan_shards(fewer, 12, before)
    assert list(after.items())[1] == list(before.items())[1]
    assert [game for games in after.values() for game in games] == list(fewer)
