"""A date in brackets explains the time before it."""

import pytest


@pytest.mark.parametrize(
    ("text", "date", "value"),
    [
        ("The firm was founded in 1990. It closed three years later (1994).", None, "1994"),
        ("The Gauls fell in 218 BC. Hannibal attacked two years later (218 BC).", None, "BC0218"),
        ("The mill closed three years later (1994).", None, "1994"),
        ("The shop burned yesterday (July 21st).", "2013-07-23", "2013-07-21"),
        ("The link failed on Monday [3 October].", "2011-10-14", "2011-10-03"),
        ("The shop burned yesterday (July 21st).", "2013-07-22", "2013-07-21"),
        ("The palace fell on 25 October 1917 (7 November).", None, "1917-10-25"),
        ("The shop burned yesterday (2012 saw two fires).", "2013-07-22", "2013-07-21"),
    ],
)
def test_the_writers_own_date_overrules_a_count(news, text, date, value):
    document = news(text, date)
    bracket = max(text.find("("), text.find("["))
    assert [time.value for time in document.times if time.start < bracket][-1] == value
    event = [event for event in document.events if event.start < bracket][-1]
    assert document.timeline.date(event.id).value == value
