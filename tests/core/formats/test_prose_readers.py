import datetime
import io

import docx
import pytest

from tests.core.formats.office_files import mail_file, pdf_file, workbook_file, zip_file
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import read_bytes, read_each
from timeloom.core.formats.registry import write_document

RAISED = '<r><rPr><vertAlign val="superscript"/></rPr><t>{}</t></r>'
WORD_BODY = (
    f"<d><p><pPr><rPr><vanish/></rPr></pPr><r><t>It shut in 1911</t></r>{RAISED.format('4,')}"
    f"{RAISED.format(5)}<r><txbxContent><p><r><t>Map</t></r></p></txbxContent></r>"
    f"<r><rPr><vanish/></rPr><t> draft</t></r><r><t> on the 3</t></r>{RAISED.format('rd')}"
    '<r><rPr><vanish val="0"/></rPr><t>.</t></r></p>'
    "<tr><tc><p><r><t>A frame.</t></r></p></tc></tr></d>"
)
PAGE = """<!DOCTYPE html><html><head><title>Mill</title>
<meta property="article:published_time" content="2021-08-17T09:00:00Z"></head><body>
<nav><a href="/">Home</a></nav><h1>The mill</h1>
<p>It <b>shut</b> in
  1911<sup>4</sup> &amp; burned.<span hidden> Draft.</span></p>
<ul><li>Looms were sold.<ul><li>Two broke.</li></ul></li></ul>
<table><tr><td><p>It reopened.</p></td><td>3 March 1920</td></tr></table>
<script>var year = 1999;</script><footer>Copyright 2020</footer></body></html>"""


def blocks(document):
    return [
        (block["kind"], document.text[block["start"] : block["end"]], block.get("level", 0))
        for block in document.extra.get("blocks", ())
    ]


def page(*lines):
    return "".join(
        f"BT /F1 {size} Tf 20 {y} Td ({text}) Tj ET\n" for text, y, size in lines
    ).encode()


def test_word_headings_list_items_and_rows():
    source = docx.Document()
    source.add_heading("1911", 2)
    source.add_paragraph("Plain.")
    source.add_paragraph("It shut.", style="List Bullet 2")
    for cell, text in zip(source.add_table(1, 2).rows[0].cells, ["Sold.", "May"], strict=True):
        cell.text = text
    source.save(out := io.BytesIO())
    [document] = read_bytes("a.docx", out.getvalue())
    assert blocks(document) == [
        ("heading", "1911", 2),
        ("list_item", "It shut.", 1),
        ("table_row", "Sold.\n\nMay", 0),
    ]
    assert not any("blocks" in warning for warning in write_document(document, "brat").warnings)


def test_word_superscripts_hidden_text_and_text_boxes():
    [document] = read_bytes("a.docx", zip_file({"word/document.xml": WORD_BODY}))
    assert document.text == "It shut in 19114,5 on the 3rd.\n\nMap\n\nA frame."
    assert blocks(document) == [("aside", "4,5", 0)]


@pytest.mark.parametrize(
    "rise", [b"/F1 8 Tf 80 4 Td (12) Tj 9 -4 Td", b"/F1 8 Tf 4 Ts (12) Tj 0 Ts"]
)
def test_pdf_superscripts(rise):
    drawn = b"BT /F1 12 Tf 20 200 Td (It shut in 1911) Tj %b /F1 12 Tf ( for good.) Tj ET" % rise
    assert blocks(read_bytes("a.pdf", pdf_file(drawn))[0]) == [("aside", "12", 0)]


def test_pdf_running_lines_but_not_a_diarys_headings():
    pages = [
        page(
            (f"Page {n} of 3", 20, 9),
            ("Log, 2021", 280, 9),
            (f"{n} May", 262, 12),
            ("Rain.", 200, 12),
        )
        for n in (1, 2, 3)
    ]
    asides = [text for _, text, _ in blocks(read_bytes("a.pdf", pdf_file(*pages))[0])]
    assert asides == [text for n in (1, 2, 3) for text in (f"Page {n} of 3", "Log, 2021")]
    copies = pdf_file(*[page(("It shut.", 280, 12))] * 2)
    assert not blocks(read_bytes("a.pdf", copies)[0])


def test_an_aes_pdf_that_opens_without_a_password():
    data = pdf_file("It shut.", password="", algorithm="AES-128")
    assert read_bytes("a.pdf", data)[0].text == "It shut."


@pytest.mark.parametrize(
    ("body", "content"),
    [
        ("The café shut.", {"cte": "quoted-printable"}),
        ("The café shut.", {"cte": "base64", "charset": "cp850"}),
        ("The café shut.", {"cte": "8bit", "charset": "iso-8859-1"}),
        ("<style>p {}</style><p>The caf&eacute;\n <b>shut</b>.</p>", {"subtype": "html"}),
    ],
)
def test_mail_is_decoded_and_dated_in_its_senders_zone(body, content):
    [document] = read_bytes("a.eml", mail_file(body, **content))
    assert document.text.endswith("Subject: Café\n\nThe café shut.")
    assert document.date == "2021-08-17T23:30-07:00"
    assert document.notes == ("Left out 1 attachment of the message.",)


def test_a_mailbox_gives_a_document_for_each_message():
    envelope = b"From ann@example.org Tue Aug 17 23:30:00 2021\n"
    first, second = read_bytes(
        "a.mbox", envelope + mail_file(">From here on.") + envelope + b"Date: soon\n\nIt shut."
    )
    assert (first.id, first.text.splitlines()[-1]) == ("a-1", "From here on.")
    assert (second.date, "Date is not used" in second.notes[0]) == (None, True)


@pytest.mark.parametrize(
    "matter", ["---\r\nDate: 'Aug 17, 2021' # draft\r\n---", '+++\ndate = "2021-08-17"\n+++']
)
def test_front_matter_dates_a_document_unless_the_user_does(tmp_path, matter):
    (path := tmp_path / "a.md").write_bytes(f"{matter}\nIt shut.".encode())
    [document], [dated] = read_each(path), read_each(path, date="2020-01-01")
    assert (document.date, "front matter" in document.notes[0]) == ("2021-08-17", True)
    assert (dated.date, dated.notes, dated.text) == ("2020-01-01", (), f"{matter}\nIt shut.")


def test_a_web_pages_main_text_layout_and_date():
    [document] = read_bytes("a.html", PAGE.encode())
    assert document.text.split("\n\n") == [
        *("The mill", "It shut in 19114 & burned.", "Looms were sold.", "Two broke."),
        "It reopened.\t3 March 1920",
    ]
    assert [(kind, level) for kind, _, level in blocks(document)] == [
        *(("heading", 1), ("aside", 0), ("list_item", 0), ("list_item", 1), ("table_row", 0))
    ]
    assert document.date == "2021-08-17"


def test_a_date_in_a_pages_story_is_not_the_pages_own():
    source = '<article><p>It shut on <time datetime="2019-03-04">2019-03-04</time>.</p></article>'
    assert read_bytes("a.html", source.encode())[0].date is None
    with pytest.raises(TimeloomError, match="no text"):
        read_bytes("a.html", b"<html><body><script>draw()</script></body></html>")


def test_a_workbook_holds_documents_in_rows_or_in_whole_sheets():
    day = datetime.date(2021, 5, 6)
    notes = [["Ward 3"], ["ID", "Date", "Text", "Bed"], [7, day, "It fell."], [], [8, None, "Ok."]]
    events = [["Event", "When"], ["It shut.", day]]
    first, second = read_bytes("a.xlsx", workbook_file(log=events, notes=notes))
    assert (first.id, first.date, first.text, second.date) == ("7", "2021-05-06", "It fell.", None)
    assert "no 'text' column: 'log'" in first.notes[0]
    log, _ = read_bytes("a.xlsx", workbook_file(log=events, more=events))
    assert (log.id, blocks(log)[1]) == ("a-log", ("table_row", "It shut.\t2021-05-06", 0))


def test_a_mail_body_in_parts_and_an_attached_message():
    part = b"\n--x\nContent-Type: %b\n\n%b"
    data = b"Content-Type: multipart/mixed; boundary=x\n" + b"".join(
        part % pair
        for pair in [
            (b"text/plain", b"See this."),
            (b"image/png", b"x"),
            (b"text/plain", b"It shut."),
            (b"message/rfc822", b"Date: 3 May 2020\n\nIt opened."),
        ]
    )
    [document] = read_bytes("a.eml", data + b"\n--x--\n")
    assert document.text == "See this.\n\nIt shut.\n\nDate: 3 May 2020\n\nIt opened."


def test_a_page_that_would_be_cut_short_is_refused():
    with pytest.raises(TimeloomError, match="nested too deeply"):
        read_bytes("a.html", b"<div>It shut." * 3_000)
