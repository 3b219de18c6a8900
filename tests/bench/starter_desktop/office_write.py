"""Turns a short description into a flat Writer or Calc file, in place.

Usage: office_write.py FILE

In a .fodt a line is a paragraph. It may start with `# `, `## ` or `- `, and hold `**bold**`,
`__italic__` or `==highlighted==` text. In a .fods a line is a row, with `|` between its cells.
"""

import re
import sys
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

SPACES = {name: name for name in ("office", "text", "table", "style")} | {"fo": "xsl-fo-compatible"}
NAMED_STYLES = """
<style:default-style style:family="paragraph">
<style:text-properties fo:font-family="'Liberation Serif'" fo:font-size="12pt"/></style:default-style>
<style:style style:name="Standard" style:family="paragraph"/>
<style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph">
<style:text-properties fo:font-size="18pt" fo:font-weight="bold"/></style:style>
<style:style style:name="Heading_20_2" style:display-name="Heading 2" style:family="paragraph">
<style:text-properties fo:font-size="15pt" fo:font-weight="bold"/></style:style>"""
STYLES = """
<style:style style:name="b" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="i" style:family="text"><style:text-properties fo:font-style="italic"/></style:style>
<style:style style:name="h" style:family="text">
<style:text-properties fo:background-color="#ffff00"/></style:style>
<text:list-style style:name="l"><text:list-level-style-bullet text:level="1" text:bullet-char="•"/>
</text:list-style>
<style:style style:name="c" style:family="table-column">
<style:table-column-properties style:column-width="3.4cm"/></style:style>"""


def paragraph(line: str) -> str:
    text = escape(line)
    for mark, style in (r"\*\*", "b"), ("__", "i"), ("==", "h"):
        text = re.sub(f"{mark}(.+?){mark}", rf'<text:span text:style-name="{style}">\1</text:span>', text)
    if heading := re.fullmatch("(#+) (.*)", text):
        level = len(heading[1])
        kind = f'text:style-name="Heading_20_{level}" text:outline-level="{level}"'
        return f"<text:h {kind}>{heading[2]}</text:h>"
    return f'<text:p text:style-name="Standard">{text}</text:p>'


def document(lines: list[str]) -> str:
    body = ""
    for is_list, group in groupby(lines, lambda line: line.startswith("- ")):
        if is_list:
            items = "".join(f"<text:list-item>{paragraph(line[2:])}</text:list-item>" for line in group)
            body += f'<text:list text:style-name="l">{items}</text:list>'
        else:
            body += "".join(map(paragraph, group))
    return body


def cell(text: str) -> str:
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return f'<table:table-cell office:value-type="float" office:value="{text}"/>'
    if not text:
        return "<table:table-cell/>"
    return f'<table:table-cell office:value-type="string"><text:p>{escape(text)}</text:p></table:table-cell>'


def sheet(lines: list[str]) -> str:
    cells = ("".join(cell(text.strip()) for text in line.split("|")) for line in lines)
    rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    columns = '<table:table-column table:style-name="c" table:number-columns-repeated="6"/>'
    return f'<table:table table:name="Sheet1">{columns}{rows}</table:table>'


path = Path(sys.argv[1])
described = path.read_text(encoding="utf-8").splitlines()
is_text = path.suffix == ".fodt"
kind, body = ("text", document(described)) if is_text else ("spreadsheet", sheet(described))
spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in SPACES.items())
path.write_text(
    f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:styles>{NAMED_STYLES if is_text else ""}</office:styles>
<office:automatic-styles>{STYLES}</office:automatic-styles>
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>""",
    encoding="utf-8",
)
