"""Prints what LibreOffice's first document holds, as the JSON of `State` in state.rs. It changes nothing.

Usage: office_read.py PIPE
"""

import colorsys
import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import uno

PLAIN = {"CharFontName": "Liberation Serif", "CharHeight": 12, "CharWeight": 100}
ALIGNMENTS = {1: "right", 2: "justified", 3: "centred"}
HUES = [(20, "red"), (42, "orange"), (68, "yellow"), (170, "green"), (260, "blue"), (335, "purple")]
# The bits of com.sun.star.util.NumberFormat.
FORMATS = {2: "date", 8: "currency", 128: "percent"}

lines: list[str] = []
facts: dict[str, str] = {}
details: dict[str, str] = {}
styles: dict[str, dict[str, str]] = {}


def each(container: Any) -> Iterator[Any]:
    items = container.createEnumeration()
    while items.hasMoreElements():
        yield items.nextElement()


def colour(name: str, rgb: int) -> list[str]:
    """People say "red" for any red. Black, white and automatic are no colour."""
    if rgb in (-1, 0, 0xFFFFFF):
        return []
    hue, _, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in (rgb & 0xFFFFFF).to_bytes(3, "big")))
    hue_name = next((hue_name for end, hue_name in HUES if hue * 360 < end), "red")
    return [f"{name} {'grey' if saturation < 0.1 else hue_name}"]


def letter_marks(text: Any, plain: dict[str, Any]) -> list[str]:
    marks = {
        "bold": text.CharWeight > plain["CharWeight"],
        "italic": text.CharPosture.value != "NONE",
        "underlined": text.CharUnderline != 0,
        "struck": text.CharStrikeout != 0,
        f"size {text.CharHeight:g}": text.CharHeight != plain["CharHeight"],
        f"font {text.CharFontName}": text.CharFontName != plain["CharFontName"],
    }
    return [mark for mark, holds in marks.items() if holds] + colour("colour", text.CharColor)


def paragraph_marks(paragraph: Any, is_heading: bool) -> list[str]:
    spacing, is_listed = paragraph.ParaLineSpacing, paragraph.NumberingIsNumber and not is_heading
    marks = {
        paragraph.ParaStyleName: is_heading,
        ALIGNMENTS.get(paragraph.ParaAdjust, ""): paragraph.ParaAdjust in ALIGNMENTS,
        f"spacing {spacing.Height}": spacing.Height != 100,
        "numbered" if re.search(r"\w", paragraph.ListLabelString) else "bullets": is_listed,
        "new page": paragraph.BreakType.value != "NONE",
    }
    return [mark for mark, holds in marks.items() if holds]


def read_text(document: Any) -> None:
    families = document.StyleFamilies
    for paragraph in each(document.Text):
        if paragraph.supportsService("com.sun.star.text.TextTable"):
            size = f"{paragraph.Rows.Count}x{paragraph.Columns.Count}"
            facts["tables"] = f"{facts.get('tables', '')} {size}".strip()
            continue
        whole = paragraph.String.strip()
        lines.append(whole)
        if not whole:
            continue
        is_heading = paragraph.ParaStyleName.startswith(("Heading", "Title"))
        style = families.getByName("ParagraphStyles").getByName(paragraph.ParaStyleName)
        plain = {name: getattr(style, name) for name in PLAIN} if is_heading else PLAIN
        marks = dict.fromkeys(paragraph_marks(paragraph, is_heading), whole)
        for portion in each(paragraph):
            for mark in letter_marks(portion, plain) + colour("highlight", portion.CharBackColor):
                marks[mark] = marks.get(mark, "") + portion.String
        styles[whole] = {mark: text.strip() for mark, text in marks.items() if text.strip()}
    page = families.getByName("PageStyles").getByName(document.CurrentController.ViewCursor.PageStyleName)
    facts["landscape"] = "yes" if page.IsLandscape else ""
    facts["tracking"] = "yes" if document.RecordChanges else ""
    facts["header"] = page.HeaderText.String if page.HeaderIsOn else ""
    facts["footer"] = page.FooterText.String if page.FooterIsOn else ""


def cell_value(cell: Any) -> str:
    """A number has two decimals at most, and a text that looks like one starts with an apostrophe."""
    value = cell.DataArray[0][0]
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"'{cell.String}" if re.fullmatch(r"[\d.,]+", cell.String) else str(cell.String)


def cell_marks(document: Any, cell: Any) -> list[str]:
    default = document.StyleFamilies.getByName("CellStyles").getByName("Default")
    marks = letter_marks(cell, {name: getattr(default, name) for name in PLAIN})
    marks += colour("fill", cell.CellBackColor)
    if cell.HoriJustify.value != "STANDARD":
        marks.append({"CENTER": "centred"}.get(cell.HoriJustify.value, cell.HoriJustify.value.lower()))
    # A format on a whole column leaves its heading as it was.
    if isinstance(cell.DataArray[0][0], float):
        kind = document.NumberFormats.getByKey(cell.NumberFormat)
        named = [name for bit, name in FORMATS.items() if kind.Type & bit]
        decimals = re.search(r"0[.,](0+)", kind.FormatString)
        marks += named or ([f"decimals {len(decimals[1])}"] if decimals else [])
    return marks


def read_sheets(document: Any) -> None:
    for sheet in each(document.Sheets):
        used = sheet.createCursor()
        used.gotoEndOfUsedArea(False)
        for row in range(min(used.RangeAddress.EndRow + 1, 60)):
            cells = [sheet.getCellByPosition(x, row) for x in range(min(used.RangeAddress.EndColumn + 1, 26))]
            values = [cell_value(cell) for cell in cells]
            lines.append(" | ".join(values).rstrip(" |"))
            for letter, cell, value in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", cells, values, strict=False):
                if value:
                    address = f"{letter}{row + 1}"
                    styles[f"{address} {value}"] = dict.fromkeys(cell_marks(document, cell), address)
    view = document.CurrentController
    facts["sheets"] = " / ".join(document.Sheets.ElementNames)
    facts["charts"] = str(sum(sheet.Charts.Count for sheet in each(document.Sheets)))
    # The view's `SplitRow` is worked out from pixels, and can be one too many.
    facts["frozen rows"] = str(view.getByIndex(0).VisibleRange.EndRow + 1) if view.hasFrozenPanes() else ""


local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
office = resolver.resolve(f"uno:pipe,name={sys.argv[1]};urp;StarOffice.ComponentContext")
desktop = office.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", office)
opened = next(part for part in each(desktop.Components) if getattr(part, "URL", ""))
(read_sheets if hasattr(opened, "Sheets") else read_text)(opened)
for mark in {mark for marks in styles.values() for mark in marks}:
    covered = [marks[mark] for marks in styles.values() if mark in marks]
    details[mark] = "all" if covered == list(styles) else " ".join(covered)
details["saved"] = "" if opened.isModified() else "yes"
print(json.dumps({"lines": lines, "facts": facts, "details": details, "styles": styles}))
