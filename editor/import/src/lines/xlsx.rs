//! Between a workbook's bytes and cells of text.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

const MAX_UNPACKED_MIB: u128 = 256;

/// A column to write.
pub struct Column {
    pub title: String,
    /// In characters. One of no width is hidden.
    pub width: u8,
    pub cells: Vec<String>,
}

/// A sheet as read. Empty cells and rows are left out.
pub struct Sheet {
    pub name: String,
    /// By their numbers, from 1.
    pub rows: BTreeMap<u32, Row>,
}

/// Each cell's text, or what it holds instead, by its column.
pub type Row = BTreeMap<u32, Result<String, &'static str>>;

pub fn write(columns: &[Column]) -> Result<Vec<u8>, String> {
    workbook(columns).map_err(|error| match error {
        XlsxError::MaxStringLengthExceeded => "a text is longer than the 32,767 characters of a cell; use .po".into(),
        other => other.to_string(),
    })
}

fn workbook(columns: &[Column]) -> Result<Vec<u8>, XlsxError> {
    // The number format "@" keeps what is typed later as text too, even if it begins with "=".
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let heading = Format::new().set_bold().set_background_color("#DDE3EE");
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Lines")?.set_freeze_panes(1, 0)?;
    for (column, at) in columns.iter().zip(0..) {
        match column.width {
            0 => sheet.set_column_hidden(at)?,
            width => sheet.set_column_width(at, width)?,
        };
        sheet.write_string_with_format(0, at, &column.title, &heading)?;
        for (cell, row) in column.cells.iter().zip(1..) {
            sheet.write_string_with_format(row, at, cell, &text)?;
        }
    }
    // The filter takes in the hidden columns too, so that sorting keeps each row whole.
    let rows = columns.first().map_or(0, |column| column.cells.len());
    sheet.autofilter(0, 0, rows as u32, columns.len().saturating_sub(1) as u16)?;
    workbook.save_to_buffer()
}

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let unreadable = |cause: &dyn std::error::Error| format!("it is not an .xlsx workbook that can be read: {cause}");
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_MIB << 20) {
        return Err(format!("unpacked, it is larger than the limit of {MAX_UNPACKED_MIB} MiB"));
    }
    sheets(bytes).map_err(|error| unreadable(&error))
}

fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, calamine::XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        let (mut cells, mut rows) = (workbook.worksheet_cells_reader(&name)?, BTreeMap::<u32, Row>::new());
        while let Some(cell) = cells.next_cell_with_formula()? {
            let text = text_of(cell.value, cell.formula);
            if text.as_deref() != Ok("") {
                rows.entry(cell.pos.0.saturating_add(1)).or_default().insert(cell.pos.1, text);
            }
        }
        sheets.push(Sheet { name, rows });
    }
    Ok(sheets)
}

fn text_of(value: DataRef, formula: Option<String>) -> Result<String, &'static str> {
    Ok(match (value, formula) {
        // A line that begins with "=" and was taken for a formula has no value.
        (DataRef::Empty, Some(formula)) => format!("={formula}"),
        (DataRef::Empty, None) => String::new(),
        (DataRef::String(text), _) => text,
        (DataRef::SharedString(text), _) => text.to_owned(),
        // Such a line may also have been worked out, or been given a 0 by a tool that works nothing out.
        (DataRef::Int(_) | DataRef::Float(_) | DataRef::Bool(_), Some(_)) => return Err("a formula"),
        (DataRef::Int(number), _) => number.to_string(),
        (DataRef::Float(number), _) => number.to_string(),
        (DataRef::Bool(flag), _) => flag.to_string().to_uppercase(),
        (DataRef::Error(_), _) => return Err("a formula's error"),
        (DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_), _) => return Err("a date or time"),
    })
}
