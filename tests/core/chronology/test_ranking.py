from dataclasses import replace

import lxml.html
import pytest
from markdown_it import MarkdownIt

from tests.core.chronology.marked_stories import dam_stories, entry_of, story
from timeloom.core.chronology.build import MergedMentions, merge_documents
from timeloom.core.chronology.dates import settle_date
from timeloom.core.chronology.decisions import DecisionKind, EntryDecision
from timeloom.core.chronology.sources import source_mentions
from timeloom.core.dating.event_date import DateBasis, EventDate


def ranked(marked, *same):
    """The entries of one text, the most important first. ``same`` lists the merged mentions."""
    mentions = source_mentions(document := story("a", marked))
    alone = [(place,) for place in range(len(mentions)) if not any(place in it for it in same)]
    clusters = tuple(tuple(mentions[place] for place in it) for it in (*same, *alone))
    return sorted(MergedMentions((document,), clusters).chronology(), key=lambda it: -it.importance)


def test_what_a_higher_line_tells_in_passing_gives_way_to_news():
    entries = ranked(
        "The quake [destroyed|2020-06-01] the port of Karsk and [hurt|2020-06-01] ten people. "
        "Officials now count ten people [hurt|2020-06-01] in all. "
        "The only road north was [closed|2020-06-01] by rocks.",
        (1, 2),
    )
    assert [it.summary[:9] for it in entries[:2]] == ["The quake", "The only "]


def test_a_line_about_an_event_of_another_date_is_not_the_summary():
    entries = ranked(
        "A judge [jailed|2007-05-03] Ivo Kell of Karsk for the {robbery|2005} of the bank. "
        "The {robbery|~2005} of the bank took only four minutes.",
        (1, 2),
    )
    (robbery,) = [it for it in entries if it.date == "2005"]
    assert robbery.summary == "The robbery of the bank took only four minutes"


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("First [Published|2013-06-13]: June 13, 2013 4:59 PM EDT.", 1),
        ("13 June 2013 Last [updated|2013-06-13] at 13:42 GMT.", 1),
        ("Kell and Sons [posted|2013-06-13] in Road Safety on Thursday, June 13, 2013.", 1),
        ("[Published|1859] in 1859, the book sold out within a day.", 0),
    ],
)
def test_a_time_stamp_is_no_news(line, place):
    entries = ranked(f"{line} The town council [met] behind closed doors.")
    assert entries[place].told_by.event.text != "met"


def test_a_line_about_an_undated_event_does_not_take_its_nouns_date():
    entries = ranked(
        "Police [arrested|2009-02-01] Ivo Kell for {speeding|~2009-02-01} in Karsk on Sunday. "
        "Jon Orla of Karsk later [pleaded] guilty to {speeding}. The court [closed] for repairs.",
        (1, 3),
    )
    assert ("2009-02-01", "Jon") not in [(it.date, it.summary[:3]) for it in entries]


def test_a_retelling_that_nearly_merged_gives_way_to_news():
    stories = [
        story("a", "A warship [foiled|2011-11-10] the pirates of Karsk on Thursday."),
        story("b", "On Friday the navy [thwarted|2011-11-11] a raid near Karsk."),
        story("c", "Prices [rose|2011-11] in November."),
    ]
    mentions = [source_mentions(it)[0] for it in stories]
    foiled, thwarted, _ = mentions

    def top_two(near_misses):
        merged = MergedMentions(tuple(stories), tuple((it,) for it in mentions), near_misses)
        return {entry.told_by.event.text for entry in merged.chronology().top(2)}

    assert top_two({}) == {"foiled", "thwarted"}
    assert "rose" in top_two({foiled: [(thwarted, 0.7)], thwarted: [(foiled, 0.7)]})


def test_mentions_that_only_their_dates_keep_apart_are_near_misses():
    merged = merge_documents(dam_stories("2009-03-02"))
    bursts = {it for (it, *_) in merged.clusters if it.event.text == "burst"}
    assert len(bursts) == 2
    assert all(dict(merged.near_misses[it])[(bursts - {it}).pop()] > 0.5 for it in bursts)


def test_an_entry_is_no_less_important_once_a_person_corrects_its_date():
    merged = merge_documents(dam_stories())
    before = entry_of(merged.chronology(), "arrested")
    decision = EntryDecision(DecisionKind.DATE, (before.told_by.key,), "2024-06-20")
    assert entry_of(merged.chronology([decision]), "arrested").importance >= before.importance


def flood_report(name, date):
    text = (
        "The Orlik dam [burst|*] after heavy rain. The water [destroyed|*] 40 houses in Brenna. "
        "Soldiers [rescued|*] twelve children from the school. Mayor Lena Voss [resigned|*] in "
        "tears. Police [arrested|*] the dam's manager, Ivo Kell. Engineers [closed|*] the bridge."
    )
    return story(name, text.replace("*", date))


@pytest.mark.parametrize(("date", "misdated"), [("2021-05-12", ("d",)), ("2024-05-13", ())])
def test_a_source_with_a_wrong_date_is_named_and_stays_out_of_the_top(date, misdated):
    reports = [*(flood_report(name, "2024-05-12") for name in "abc"), flood_report("d", date)]
    found = merge_documents([*reports, story("e", "Prices [rose|2024] again.")]).chronology()
    assert found.misdated == misdated
    assert [it.partition(":")[0] for it in found.top(3).warnings()] == list(misdated)
    assert {entry.date[:4] for entry in found.top(7)} == {"2024"}
    assert {entry.date[:4] for entry in found.main(7)} == {"2024", date[:4]}


def test_the_exports_for_reading_name_a_misdated_source_as_text():
    reports = [flood_report(name, "2024-05-12") for name in "abc"]
    found = merge_documents([*reports, flood_report("<b>*d*</b>", "2021-05-12")]).chronology()
    markdown = lxml.html.fromstring(MarkdownIt().render(found.export("md")))
    page = lxml.html.fromstring(found.export("html"))
    assert found.warnings()[0].startswith("<b>*d*</b>: Check its date")
    assert markdown.xpath("//blockquote/p/text()") == found.warnings()
    assert page.xpath("//*[@role='note']/text()") == found.warnings()


def test_the_date_of_a_doubted_source_yields_and_is_kept():
    texts = {"a": "The dam [burst|2021-05-12].", "b": "The dam [burst|~2024-05-12]."}
    mentions = [source_mentions(story(*it))[0] for it in texts.items()]
    assert settle_date(mentions)[0].value == "2021-05-12"
    taken, others = settle_date(mentions, {"a"})
    assert (taken.value, [it.date for it in others]) == ("2024-05-12", ["2021-05-12"])
    assert settle_date(mentions[:1], {"a"})[0].value == "2021-05-12"


def test_a_year_does_not_vouch_for_a_day():
    entries = ranked(
        "Ivo Kell of Karsk [shot|2005] the mayor of Brenna in 2005. "
        "A gunman [shot|2005-06-20] at a car on 20 June.",
        (0, 1),
    )
    assert (entries[0].date, entries[0].summary[:8]) == ("2005-06-20", "A gunman")


def test_a_year_does_not_vouch_for_a_range():
    entries = ranked(
        "Ivo Kell of Karsk [served|1998] the poor of Brenna in 1998. "
        "A deputy [served|1995..1998] on the board from 1995 to 1998.",
        (0, 1),
    )
    assert (entries[0].date_end, entries[0].summary[:8]) == ("1998", "A deputy")


def test_a_date_is_doubtful_unless_some_mention_is_sure_of_it():
    (entry,) = ranked(
        "The dam [burst|~2024-05-12]. It [burst|2024]. It [burst|2024-05-12].", (0, 1, 2)
    )
    guess, year, sure = entry.mentions
    guess = replace(guess, date=replace(guess.date, confidence=0.4))

    def notes(date, *mentions):
        return replace(entry, dating=date, mentions=mentions).notes()

    assert notes(guess.date, guess, year) == ["date inferred, but doubtful"]
    assert notes(guess.date, guess, sure) == ["date inferred"]
    assert notes(EventDate("2024-05-12", None, DateBasis.PERSON), guess) == ["date set by a person"]


def test_a_death_in_other_words_gives_way_to_news():
    entries = ranked(
        "The actress Lena Voss [died|2020-06-01] at her home in Karsk. "
        "Friends say Voss [passed|2020-06-01] away in Karsk. "
        "The theatre [closed|2020-06-01] its doors."
    )
    assert [it.told_by.event.text for it in entries] == ["died", "closed", "passed"]


def test_copies_of_one_sentence_count_for_less_than_separate_reports():
    wordings = "A storm [closed|2020] the port", "Harbours [closed|2020]", "It [closed|2020] early"

    def importance(texts):
        stories = tuple(story(str(number), text) for number, text in enumerate(texts))
        mentions = tuple(source_mentions(it)[0] for it in stories)
        return MergedMentions(stories, (mentions,)).chronology().entries[0].importance

    assert importance(wordings[:1]) < importance(wordings[:1] * 3) < importance(wordings)


def test_two_reports_do_not_outvote_each_other():
    reports = [flood_report("a", "2024-05-12"), flood_report("b", "2021-05-12")]
    assert merge_documents(reports).misdated == ()


def test_a_mention_merged_by_mistake_is_not_the_summary():
    entries = ranked(
        "A dog was [killed|~2013-06-08] in the yard. "
        "Two women from the village were [killed|~2013-06-08] in their house. "
        "Neighbours heard nothing when the two women were [killed|~2013-06-08] in the house. "
        "The village mourns the women who were [killed|~2013-06-08].",
        (0, 1, 2, 3),
    )
    assert entries[0].summary.startswith("Two women")


@pytest.mark.parametrize(("date", "times"), [("", 1), ("|2020-06", 2)])
def test_a_line_is_shown_again_only_for_another_source_of_its_date(date, times):
    stories = (
        story("a", "Ivo Kell [won|2020-06] the contract for the {repair|2020-06} of the cables."),
        story("b", "Officers [seized|2023-02] the records of the {repair" + date + "}."),
    )
    (won, repair), (seized, aside) = map(source_mentions, stories)
    found = MergedMentions(stories, ((won,), (repair, aside), (seized,))).chronology()
    assert sum(it.summary.startswith("Ivo") for it in found.without_repeats()) == times
