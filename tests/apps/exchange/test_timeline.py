import pytest
from court import PLAYER

from whodunk.apps.exchange.coding import describe, is_shot
from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets


def instance(start_s, end_s, code, *plain, **grouped):
    labels = [f"<text>{text}</text>" for text in plain]
    labels += [f"<text>{text}</text><group>{group}</group>" for group, text in grouped.items()]
    inner = "".join(f"<label>{label}</label>" for label in labels)
    times = f"<start>{start_s}</start><end>{end_s}</end>"
    return f"<instance><ID>1</ID>{times}<code>{code}</code>{inner}</instance>"


def save(court, *instances, name="b.xml", encoding="utf-8"):
    text = f"<file><SORT_INFO/><ALL_INSTANCES>{''.join(instances)}</ALL_INSTANCES><ROWS/></file>"
    (court.folder / name).write_text(text, encoding=encoding)
    return name


def rough(court, *columns):
    events = read_sheets(court.folder).events
    return events.loc[events.within_s > 0, list(columns)].fillna(-1).values.tolist()


@pytest.mark.parametrize(
    ("code", "labels", "said"),
    [
        ("3PT Made", [], {"action": "three-point", "made": 1}),
        (
            "#30 Curry",
            [("", "-3")],
            {"action": "three-point", "made": 0, "player": "Curry", "number": "30"},
        ),
        ("FTM", [("Quarter", "Q2")], {"action": "free-throw", "made": 1, "period": "Q2"}),
        ("Offense", [("Shot", "Lay-up"), ("Result", "0")], {"action": "layup", "made": 0}),
        ("2 Pt Miss", [("Player", "Al Dunk")], {"made": 0, "player": "Al Dunk"}),
        ("Shot", [("", "Made"), ("", "Missed"), ("Player", "A"), ("Player", "B")], {}),
    ],
)
def test_what_codes_say(code, labels, said):
    assert is_shot(code, labels)
    assert describe(code, labels) == said


@pytest.mark.parametrize(
    "code", ["2-3 Zone", "Shot Clock Violation", "Shooting Foul", "Left", "3PT Assist"]
)
def test_codes_that_are_no_shots(code):
    assert not is_shot(code, [("Player", "Al Dunk")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_timeline_becomes_rough_events(court, encoding):
    before = (court.folder / "events.csv").read_text().splitlines()
    name = save(
        court,
        instance(0, 1, "Rebound"),
        instance("1,5", 9, "Offense", "+3", Team="Málaga"),
        instance(1.5, 9, "#00 Dončić", "+3"),
        instance(0, 1.2, "Dunk"),
        encoding=encoding,
    )
    assert "added: 2, already there: 0" in court.whodunk("import", name).output
    assert rough(court, "time_s", "within_s", "action", "made", "player", "number", "team") == [
        [0.6, 1, "dunk", -1, "", "", ""],
        [2.75, 1.25, "three-point", 1, "Dončić", "00", "Málaga"],
    ]
    after = (court.folder / "events.csv").read_text().splitlines()
    assert all(new.startswith(old) for old, new in zip(before, after, strict=False))
    assert "added: 0, already there: 2" in court.whodunk("import", name).output


def test_replace_takes_the_place_of_rough_events_only(court):
    court.whodunk("import", save(court, instance(0, 1, "Dunk"), instance(2, 4, "Dunk")))
    name = save(court, instance(2, 4, "Iso", "Miss"), instance(0, 1, "Dunk"))
    court.whodunk("import", name, "--label", "iso", "--replace")
    assert rough(court, "time_s", "made") == [[3, 0]]
    assert len(read_sheets(court.folder).events) == 3


def test_an_export_reads_back(court):
    court.predict()
    court.whodunk("export", "sportscode", "out.xml", "--made", "--before", "1", "--after", "1")
    court.whodunk("import", "out.xml", "--video", "a.mp4")
    columns = "time_s", "action", "player", "made", "period", "clock"
    assert rough(court, *columns) == [[1, "three-point", PLAYER, 1, "1", "10:00"]]


@pytest.mark.parametrize(
    ("one", "options", "message"),
    [
        (instance(0, 1, "Iso"), [], "names a shot.*--label.*Iso"),
        (instance(0, 1, "Iso"), ["--label", "Post"], "no code 'Post'"),
        (instance(50, 55, "Dunk"), [], r"b\.mp4 lasts 4\.00 s"),
        (instance("soon", 1, "Dunk"), [], "instance 1 has no times"),
        (instance(0, 1, "Dunk"), ["--video", "c.mp4"], "not in videos.csv"),
        (instance(0, 1, "Dunk"), ["--config", "sport=generic"], "only basketball"),
        ("<instance>", [], "cannot be read as a Sportscode timeline"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(court, one, options, message):
    before = (court.folder / "events.csv").read_bytes()
    with pytest.raises(UserError, match=message):
        court.whodunk("import", save(court, one), *options)
    assert (court.folder / "events.csv").read_bytes() == before
