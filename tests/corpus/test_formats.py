import datetime
import io
import sys
import zipfile

import docx
import pytest

from fasttopic import InputError, read_cluster
from fasttopic.corpus import decoding

STORM = "The storm broke the harbour wall on Monday, and forty boats were moved up the river."
REPAIR = "Repairs will take until spring, the council said, and will cost more than it has saved."


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (document,) = read_cluster(tmp_path / name).documents
        return document

    return read


def make_pdf(*pages):
    """A PDF with the given lines on each page. Readers rebuild its missing table of objects."""
    kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 50 750 Td " + "".join(f"({line})'" for line in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{i} 0 obj\n{item}\nendobj\n" for i, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


MARKDOWN = """---
date: 2031-03-04
tags: [a, b]
---
# The *storm*

It broke **the wall** &amp; a [crane](http://example.org).[^1] ![A photo](a.png)
Run `pump` <em>now</em>.

Repairs
-------
- [x] stone
- timber
  > and ~~rope~~

```sh
rm wall
```

| Item | Cost |
|---|---|
| Stone | 4 |

<!-- draft -->
<p align="center">Last<br>word</p>
"""


def test_markdown_leaves_prose_in_blocks(read):
    document = read("a.MD", MARKDOWN)
    assert (document.title, document.date) == ("The storm", datetime.date(2031, 3, 4))
    assert document.text.split("\n\n") == [
        "It broke the wall & a crane. \nRun pump now.",
        *("Repairs", "stone", "timber", "and rope", "Last", "word"),
    ]


def test_text_between_two_rules_is_not_front_matter(read):
    assert read("a.md", "---\nFirst words.\n\n---\nLast.").text == "First words.\n\nLast."


def test_markdown_of_one_heading_keeps_it_as_text(read):
    assert read("a.md", "# Hello.").text == "Hello."


def test_markdown_past_the_nesting_limit_is_refused(read):
    assert read("a.md", ">" * 90 + " Deep.").text == "Deep."
    with pytest.raises(InputError, match="limit of 100"):
        read("a.md", "Shallow.\n\n" + ">" * 200 + " Deep.")


@pytest.mark.parametrize("name", ["a.html", "saved-without-suffix"])
def test_html_leaves_the_article(read, name):
    page = f"""<!DOCTYPE html><html><head><title>Storm | The Gazette</title>
        <meta property="article:published_time" content="2031-03-04T08:00:00Z">
        <script>var hidden = "code";</script></head><body><nav><a href="/">Home</a></nav>
        <article><h1>Storm</h1><p>{STORM}\n<b>Café</b> &amp; quay flooded.</p><h2>Next</h2>
        <ul><li>stone</li><li>timber</li></ul><pre>x = 1</pre><p>{REPAIR} {REPAIR}</p></article>
        <div id="comments"><p>First! I never liked that wall, and I said so at the time.</p></div>
        <footer>All rights reserved.</footer></body></html>"""
    document = read(name, page)
    assert (document.title, document.date) == ("Storm", datetime.date(2031, 3, 4))
    assert document.text.split("\n\n") == [
        f"{STORM} Café & quay flooded.",
        *("Next", "stone", "timber", f"{REPAIR} {REPAIR}"),
    ]


def test_a_short_page_keeps_its_blocks_apart(read):
    page = "<nav>Home</nav><h1>Storm</h1><div>It\nrained</div><div>We left</div><ul><li>wet</ul>"
    assert read("a.htm", page).text == "It rained\n\nWe left\n\nwet"


def test_html_past_the_nesting_limit_is_refused(read):
    with pytest.raises(InputError, match="limit of 255"):
        read("a.html", f"<p>{STORM}</p>" + "<div>" * 300 + REPAIR)


def test_pdf_sentences_run_across_lines_and_pages(read):
    pdf = make_pdf(
        ["The Gazette", "The storm broke the har-", "bour wall, and the", "1"],
        ["The Gazette", "boats were moved.", "Page 2 of 2"],
    )
    assert read("a.pdf", pdf).text.split() == (
        "The storm broke the harbour wall, and the boats were moved.".split()  # noqa: SIM905
    )


def test_word_leaves_the_body(read):
    source, stream = docx.Document(), io.BytesIO()
    source.sections[0].header.paragraphs[0].text = "Confidential"
    source.add_heading("Storm", 0)
    source.add_paragraph("Is 1 < 2 & ").add_run("true?").bold = True
    item = source.add_paragraph("stone")._p.get_or_add_pPr().get_or_add_numPr()
    item.get_or_add_numId().val, item.get_or_add_ilvl().val = 1, 0
    source.add_table(1, 1).cell(0, 0).text = "A cell"
    source.add_paragraph(REPAIR)
    source.save(stream)
    document = read("a.docx", stream.getvalue())
    assert (document.title, document.text) == ("Storm", f"Is 1 < 2 & true?\n\nstone\n\n{REPAIR}")


def test_a_word_file_is_measured_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 2**20)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**21)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read("a.docx", stream.getvalue())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", make_pdf([]), "a PDF with no text"),
        ("cut.pdf", b"%PDF-1.4\n1 0", "damaged"),
        ("old.docx", b"\xd0\xcf\x11\xe0", "damaged"),
        ("hollow.docx", b"PK\x05\x06" + bytes(18), "holds no text"),
        ("blank.html", b"", "holds no text"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_with_no_readable_text_is_named(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        read(name, content)


def test_a_missing_extra_stops_even_a_folder_with_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, "fasttopic.corpus.pdf", raising=False)
    (tmp_path / "a.txt").write_text(STORM)
    (tmp_path / "b.pdf").write_bytes(make_pdf([REPAIR]))
    with pytest.raises(InputError, match=r"b\.pdf: .*pip install .*formats"):
        read_cluster(tmp_path)
