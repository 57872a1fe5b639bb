"""Word files, workbooks, PDFs and mail made on the spot."""

import io
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def word_file():
    document = docx.Document()
    document.add_heading("Flood report")
    paragraph = document.add_paragraph("The dam ")
    paragraph.add_run("burst").bold = True
    paragraph.add_run(" on Sunday.")
    document.add_table(1, 2).cell(0, 1).text = "Crews arrived."
    document.add_paragraph("Towns flooded.", style="List Bullet")
    document.save(out := io.BytesIO())
    return out.getvalue()


def zip_file(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def pdf_file(*pages, password=None, algorithm="RC4-128"):
    """A page is its text, or drawing commands as bytes."""
    writer = PdfWriter()
    for content in pages:
        page = writer.add_blank_page(300, 300)
        font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        stream = DecodedStreamObject()
        is_text = isinstance(content, str)
        stream.set_data(
            f"BT /F1 12 Tf 20 200 Td ({content}) Tj ET".encode() if is_text else content
        )
        page.replace_contents(stream.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm=algorithm)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def workbook_file(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def mail_file(body, date="Tue, 17 Aug 2021 23:30:00 -0700", **content):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = "ann@example.org", date, "Café"
    message.set_content(body, **content)
    message.add_attachment(b"x", "image", "png", filename="a.png")
    message.set_boundary("part")
    return message.as_bytes()
