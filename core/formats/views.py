"""Write a document for people to read: as a CSV table of events, or an HTML page."""

from timeloom.core.document import Document
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.formats.export import Export
from timeloom.core.timeline.table import event_rows


def write_csv(document: Document) -> Export:
    table = table_to_csv(*event_rows(document))
    # Without the mark, Excel takes UTF-8 for its own code page.
    content = table.encode("ascii" if table.isascii() else "utf-8-sig", errors="replace")
    warning = "CSV is the timeline, one row an event, without the text, times, relations or tree."
    return Export({".csv": content}, (warning,))


def write_html(document: Document) -> Export:
    from timeloom.core.render.page import html_page

    return Export({".html": html_page(document).encode(errors="replace")})
