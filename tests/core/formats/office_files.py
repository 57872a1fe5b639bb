"""Word files and PDFs made on the spot."""

import io
import zipfile

import docx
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


def pdf_file(*pages, password=None):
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
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(out := io.BytesIO())
    return out.getvalue()
