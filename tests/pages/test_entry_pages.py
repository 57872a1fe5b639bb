from streamlit.testing.v1 import AppTest

from timeloom.pages.chronology import entry_list


def three_entries():
    import streamlit as st

    from tests.core.chronology.marked_stories import story
    from timeloom import chronology
    from timeloom.pages.chronology.entry_list import paged

    entries = chronology(story("a", "It [rose|1901]. She [left|1902]. He [won|1903].")).entries
    selected = entries[st.number_input("Selected", 0, 2)]
    st.text(" ".join(entry.date for entry in paged(entries, "page", selected)))


def test_a_long_list_turns_to_a_new_selection_and_can_then_be_left(monkeypatch):
    monkeypatch.setattr(entry_list, "PAGE", 2)
    app = AppTest.from_function(three_entries, default_timeout=60).run()
    assert app.text[0].value == "1901 1902"
    assert app.number_input[0].set_value(2).run().text[0].value == "1903"
    assert app.selectbox[0].select_index(0).run().text[0].value == "1901 1902"
