"""Choose what a named date is read from: the date last told, or the day of writing."""

from __future__ import annotations

import re

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.phrase import Phrase, Pointer
from timeloom.core.times.roles import Role
from timeloom.core.times.setting import Setting
from timeloom.core.times.story import Story, days_between
from timeloom.core.times.tense import Tense

_BIRTH = re.compile(r"\b(?:dob|d\.o\.b|born|birth)\b[^.\n]{0,12}$", re.IGNORECASE)
# How many days after the writing a date may be carried by the story, by its verb's tense.
_LEEWAY = {Tense.PAST: 0, Tense.PROBABLY_PAST: 60, Tense.UNKNOWN: 150}
_WILL = re.compile(r"\b(?:will|is (?:due |expected )?to)\b[^.;]*$")
_WOULD = re.compile(r"\b(?:would|could|to be|was|were|\w+ed\s+(?:\w+\s+)?to)\b")
_BEFOREHAND = re.compile(r"\b(?:since |had \w+(?:(?! was | were )[^.;,])*)$")
_HAS_SINCE = re.compile(r"\b(?:has|have)\b[^.;]* since $")
_AROUND_THE_EVENT = 14  # days
_DONE = (Tense.PAST, Tense.PROBABLY_PAST)
_AHEAD = (Tense.FUTURE, Tense.PROBABLY_FUTURE)


def with_year(setting: Setting, story: Story, time: Mention, phrase: Phrase) -> Period | None:
    """Place a date that gives its year, if only by two digits."""
    if phrase.short_year is None:
        phrase = story.in_its_era(phrase)
        any_number = phrase.year is not None and phrase.year < 100 and not phrase.era
        any_number &= not setting.text.endswith("the year ", 0, time.start)
        return None if any_number else place(phrase, Viewpoint(None))
    origin = story.origin(time)
    if origin and (not setting.written or (setting.history and origin.start.year < 1950)):
        return place(phrase, Viewpoint(None if origin.bc else origin, Tense.PROBABLY_FUTURE))
    born = _BIRTH.search(setting.text, max(time.start - 32, 0), time.start)
    tense = setting.tense(time, phrase)
    tense = Tense.PAST if born else Tense.PROBABLY_PAST if tense is Tense.PAST else tense
    return place(phrase, Viewpoint(setting.written, tense))


def narrated_present(
    setting: Setting, story: Story, time: Mention, phrase: Phrase
) -> Period | None:
    """Give the story's present, if a speaker in a history or its "this year" counts from it."""
    origin = story.origin(time)
    if not setting.history or setting.frame:
        return None
    narrated = (
        phrase.pointer in (Pointer.THIS, Pointer.NEXT, Pointer.COMING) and not phrase.division
    )
    narrated = narrated and setting.is_long_past(origin)
    return origin if narrated or setting.positions[time.id].quoted else None


def without_year(
    setting: Setting, story: Story, time: Mention, phrase: Phrase, main: Period | None
) -> Period | None:
    """Place a month, a weekday or "the week". ``main`` is the day that the text is about."""
    tense, written = setting.tense(time, phrase), setting.written
    if not setting.forced and (found := _by_its_neighbours(setting, story, time, phrase, main)):
        return found
    if not written or _follows_story(setting, story, time, phrase, tense):
        found = story.read(time, phrase, setting.positions[time.id], tense)
        # What is told as done cannot lie after the day of writing.
        given = setting.date if not setting.own else None
        ahead = days_between(given, found) if found and given else 0
        if found and ahead <= _LEEWAY.get(tense, ahead) and not _overshoots(setting, time, found):
            return found
        # A weekday with no day told before it can only be of the week of writing.
        lost = setting.history and not (found or (phrase.bare_weekday and not story.last_day))
        if (
            lost
            and not setting.speaks_of_today
            and tense not in _AHEAD
            and setting.is_long_past(story.origin(time))
        ):
            return None
    return setting.from_writing(phrase, tense) if written else None


def _overshoots(setting: Setting, time: Mention, found: Period) -> bool:
    """Tell whether a report with its own dateline would tell as done what lies months ahead.

    Some weeks are allowed, since a diary or a ward's notes go on from their first date.
    """
    written, role = setting.written, setting.positions[time.id].role
    if not (written and setting.own and setting.speaks_of_today) or setting.own.is_admission:
        return False
    done = role in (Role.LEAD, Role.MAIN, Role.ASIDE) and setting.verb_tense(time) in _DONE
    return done and days_between(written, found) > _LEEWAY[Tense.UNKNOWN]


def _by_its_neighbours(
    setting: Setting, story: Story, time: Mention, phrase: Phrase, main: Period | None
) -> Period | None:
    """Place a date that lies close to one already told, whatever the genre."""
    tense, written = setting.tense(time, phrase), setting.written
    if not written and tense is Tense.FUTURE and story.latest and phrase.division:
        # What "will" happen lies ahead of the whole story, wherever its telling has strayed.
        foretold = _WILL.search(setting.text, max(time.start - 100, 0), time.start)
        if foretold and not setting.positions[time.id].quoted:
            return place(phrase, Viewpoint(story.latest, Tense.ONWARD))
    position, origin = setting.positions[time.id], story.origin(time)
    if written and setting.speaks_of_today and phrase.division and not position.quoted:
        left = max(time.start - 80, 0)
        if _HAS_SINCE.search(setting.text, left, time.start):
            return setting.from_writing(phrase, Tense.PAST)
    found = story.continued(time, phrase, tense) if written else None
    of_today = setting.speaks_of_today or (tense is Tense.FUTURE and not setting.history)
    if found and written and tense in _AHEAD and of_today and not position.quoted:
        # "We signed in March 2021 and it renews on 1 March" has come back to the present.
        past = days_between(found, written) > _AROUND_THE_EVENT
        foreseen_then = _WOULD.search(setting.text, max(time.start - 80, 0), time.start)
        found = None if past and not (foreseen_then and tense is not Tense.FUTURE) else found
    strayed = main and origin and days_between(origin, main) > 0
    if not found and main and strayed and phrase.day and phrase.division and tense not in _AHEAD:
        near = place(phrase, Viewpoint(main))
        found = near if near and abs(days_between(main, near)) <= _AROUND_THE_EVENT else None
    if phrase.bare_weekday and written and tense not in _AHEAD and not setting.frame:
        found = _recalled_weekday(setting, story, time, phrase, main)
    return None if setting.is_to_come(found) else found


def _recalled_weekday(
    setting: Setting, story: Story, time: Mention, phrase: Phrase, main: Period | None
) -> Period | None:
    """In an account of earlier days, read "on Saturday" as the Saturday of those days."""
    day, written = story.on_a_day(time), setting.written
    assert written
    if day and setting.text.endswith("on the ", 0, time.start):
        return place(phrase, Viewpoint(day[0], Tense.ONWARD))
    if setting.is_report:
        return None
    if main and 0 < days_between(main, written) < _AROUND_THE_EVENT:
        if _BEFOREHAND.search(setting.text, max(time.start - 80, 0), time.start):
            return place(phrase, Viewpoint(main, Tense.PAST))
        if (
            phrase.weekday == main.start.weekday()
            and main.start.weekday() != written.start.weekday()
        ):
            return place(phrase, Viewpoint(main))
    if day and days_between(day[0], written) > 7 and not setting.speaks_of_today:
        return place(phrase, Viewpoint(day[0], Tense.ONWARD))
    setting.is_report = not (main or setting.history)
    return None


def _follows_story(
    setting: Setting, story: Story, time: Mention, phrase: Phrase, tense: Tense
) -> bool:
    """Tell whether a date with no year belongs to the date last told, not to the day of writing."""
    origin, written = story.origin(time), setting.written
    if setting.forced or not (origin and written):
        return setting.history
    position = setting.positions[time.id]
    if position.role is Role.HEADER or (tense is Tense.FUTURE and not position.quoted):
        return False
    age = days_between(origin, written)
    if story.strayed(time, written):
        return False
    if setting.frame is Role.ENTRY:
        return not phrase.bare_weekday or position.role is Role.ENTRY
    if "/" in time.text and origin.grain > Grain.DAY and (age > 366 or setting.speaks_of_today):
        return False  # a ward's 3/14 is of this year, whatever history came before it
    day = story.on_a_day(time)
    if phrase.bare_weekday and setting.speaks_of_today and not (day and day[1]):
        return position.role is Role.ENTRY and story.sets_the_scene(time)
    if age < (14 if phrase.bare_weekday else 180) and (tense in _AHEAD or not phrase.day):
        return position.role is Role.ENTRY and story.sets_the_scene(time)
    return story.sets_the_scene(time) or (setting.history and not setting.frame)
