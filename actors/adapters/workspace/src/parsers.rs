//! Turns a document into text, a workbook into rows and a picture into a PNG. A file can make its parser loop or
//! inflate without end, so this runs in a process of its own.

use std::error::Error;
use std::io::{BufReader, Cursor, Write};

use calamine::{Data, Reader};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use ploy_runtime::files::Format;
use quick_xml::events::Event;

use crate::tables::Printed;

/// The longest side of a picture that a model gets.
const MAX_SIDE: u32 = 1_280;

type Parsed = Result<(), Box<dyn Error>>;

/// Of any format but plain text and PDF.
pub fn parse(format: Format, bytes: &[u8], output: &mut impl Write) -> Parsed {
    match format {
        Format::Docx => words(bytes, "word/document.xml", output),
        Format::Odt => words(bytes, "content.xml", output),
        Format::Workbook => rows(bytes, output),
        Format::Picture => picture(bytes, output),
        Format::Plain | Format::Pdf => Err("no parser".into()),
    }
}

/// A line for each paragraph and each row of a table. The two formats name their elements much alike.
fn words(bytes: &[u8], part: &str, output: &mut impl Write) -> Parsed {
    // Deleted text, comments, field codes, measurements and a drawing's second copy.
    const UNSEEN: [&str; 9] = [
        "del",
        "moveFrom",
        "tracked-changes",
        "annotation",
        "instrText",
        "pPr",
        "posOffset",
        "Fallback",
        "automatic-styles",
    ];
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part)?));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut text) = (Vec::new(), String::new());
    let (mut unseen, mut paragraphs, mut cells) = (0_u32, 0_u32, 0_u32);
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(output.write_all(text.as_bytes())?),
            Event::Start(tag) if unseen > 0 || UNSEEN.contains(&tag.local_name().into_inner()) => unseen += 1,
            Event::End(_) if unseen > 0 => unseen -= 1,
            _ if unseen > 0 => {}
            Event::Start(tag) => match tag.local_name().into_inner() {
                "p" | "h" => paragraphs += 1,
                "tc" | "table-cell" => cells += 1,
                "tab" => text.push('\t'),
                "s" | "note-body" => text.push(' '),
                "noBreakHyphen" => text.push('-'),
                "br" | "cr" | "line-break" => text.push(if cells > 0 { ' ' } else { '\n' }),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().into_inner() {
                "p" | "h" => {
                    paragraphs = paragraphs.saturating_sub(1);
                    text.push(if cells > 0 { ' ' } else { '\n' });
                }
                "tc" | "table-cell" => {
                    cells = cells.saturating_sub(1);
                    text.push_str("| ");
                }
                "tr" | "table-row" => {
                    text.truncate(text.trim_end_matches(['|', ' ']).len());
                    text.push('\n');
                }
                _ => {}
            },
            Event::Text(piece) if paragraphs > 0 => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(name) if paragraphs > 0 => {
                text.push_str(&quick_xml::escape::unescape(&format!("&{};", name.xml10_content()))?)
            }
            _ => {}
        }
        buffer.clear();
    }
}

fn rows(bytes: &[u8], output: &mut impl Write) -> Parsed {
    let mut print = |line: Printed| writeln!(output, "{}", serde_json::json!(line));
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().to_vec();
    let is_shown = |it: &calamine::Sheet| {
        it.typ == calamine::SheetType::WorkSheet && it.visible == calamine::SheetVisible::Visible
    };
    for name in sheets.into_iter().filter(is_shown).map(|it| it.name) {
        let range = workbook.worksheet_range(&name)?;
        let Some((first, _)) = range.start() else { continue };
        print(Printed::Sheet(name))?;
        for (line, cells) in (u64::from(first) + 1..)
            .zip(range.rows())
            .filter(|(_, cells)| cells.iter().any(|it| *it != Data::Empty))
        {
            print(Printed::Row(line, cells.iter().map(shown).collect()))?;
        }
    }
    Ok(())
}

fn shown(cell: &Data) -> String {
    match cell {
        // A spreadsheet shows 15 digits, and no more are true.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
            let minutes = (moment.as_f64() * 1_440.0).round() as i64;
            format!("{}:{:02}", minutes / 60, minutes % 60)
        }
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
        other => other.to_string(),
    }
}

fn picture(bytes: &[u8], output: &mut impl Write) -> Parsed {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > MAX_SIDE {
        picture = picture.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    picture.apply_orientation(orientation);
    // What is transparent is most often drawn for a white page.
    let mut page = image::RgbaImage::from_pixel(picture.width(), picture.height(), image::Rgba([u8::MAX; 4]));
    image::imageops::overlay(&mut page, &picture, 0, 0);
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(page).into_rgb8().write_to(&mut png, ImageFormat::Png)?;
    Ok(output.write_all(png.get_ref())?)
}
