import numpy as np

from whodunk.basketball.identity.numbers import NUMBERS
from whodunk.basketball.identity.reading import Reading
from whodunk.grounding.shirts import Kits

UNREAD = np.zeros(len(NUMBERS))
LIGHT, DARK = Reading(4, UNREAD), Reading(-4, UNREAD)
SCORES = np.array([1.0, 0.5, -1e4])


def test_the_logged_team_overrules_a_close_choice_once_its_kit_is_known():
    kits = Kits()
    assert not kits.terms("BOS", "", [LIGHT, DARK], SCORES).any()
    for _ in range(3):
        kits.note("BOS", [DARK, LIGHT], SCORES)
    assert (SCORES + kits.terms("BOS", "", [LIGHT, DARK], SCORES)).argmax() == 1
    assert not kits.terms("BOS", "", [DARK, LIGHT], SCORES).any()
    assert not kits.terms("BOS", "", [LIGHT, DARK], np.array([9.0, 0, -1e4])).any()


def test_the_logged_number_does_so_at_once():
    seven = Reading(0, 6.0 * (np.array(NUMBERS) == "7"))
    assert (SCORES + Kits().terms("", "7", [Reading(0, UNREAD), seven], SCORES)).argmax() == 1
    assert not Kits().terms("BOS", "7", [], SCORES).any()
