//! Figures as people and spreadsheets write them, held exactly.

/// In billionths.
pub type Amount = i128;

const PLACES: usize = 9;
const ONE: Amount = 1_000_000_000;
/// Sums of millions of such figures still fit.
const MAX_DIGITS: usize = 20;
const CURRENCIES: [(&str, char); 9] = [
    ("€", '€'),
    ("EUR", '€'),
    ("R$", 'R'),
    ("BRL", 'R'),
    ("US$", '$'),
    ("$", '$'),
    ("USD", '$'),
    ("£", '£'),
    ("GBP", '£'),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    /// What it is worth with a decimal point, and with a decimal comma. Both are there for `1.234`, and for `12`.
    pub readings: [Option<Amount>; 2],
    pub currency: Option<char>,
    /// It is written with two decimals, as money is.
    pub has_cents: bool,
}

pub fn is_number(cell: &str) -> bool {
    figure(cell).is_some()
}

pub fn figure(cell: &str) -> Option<Figure> {
    let (mut rest, mut is_negative, mut currency) = (cell.trim(), false, None);
    while !(rest.starts_with(|it: char| it.is_ascii_digit() || ".,".contains(it))
        && rest.ends_with(|it: char| it.is_ascii_digit()))
    {
        let without = |mark: &str| rest.strip_prefix(mark).or(rest.strip_suffix(mark));
        let bracketed = rest.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        rest = if let Some(inner) = bracketed.or(without("-")).or(without("−")).filter(|_| !is_negative) {
            is_negative = true;
            inner
        } else if let Some((inner, sign)) =
            CURRENCIES.iter().find_map(|(mark, sign)| Some((without(mark)?, sign)))
        {
            currency = Some(*sign);
            inner
        } else {
            rest.strip_prefix('+').or(rest.strip_suffix('%'))?
        }
        .trim();
    }
    let (digits, exponent) = match rest.split_once(['e', 'E']) {
        Some((digits, exponent)) if exponent.starts_with(['+', '-']) => {
            (digits, exponent.parse::<i8>().ok()?)
        }
        _ => (rest, 0),
    };
    let read = |decimal| {
        let (amount, scale) =
            (amount(digits, decimal)?, 10_i128.checked_pow(exponent.unsigned_abs().into())?);
        let amount = if exponent < 0 { amount / scale } else { amount.checked_mul(scale)? };
        (amount < ONE * 10_i128.pow(MAX_DIGITS as u32)).then_some(if is_negative { -amount } else { amount })
    };
    let has_cents = digits.rfind(['.', ',']).is_some_and(|at| digits.len() - at == 3);
    Some(Figure { readings: [read('.'), read(',')], currency, has_cents })
        .filter(|it| it.readings != [None, None])
}

fn amount(digits: &str, decimal: char) -> Option<Amount> {
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let mut groups = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next()?;
    let is_grouped = first.len() < whole.len();
    let is_regular = !is_grouped
        || (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3);
    let is_whole = |it: char| it.is_ascii_digit() || ".,'’".contains(it) || it.is_whitespace();
    if !is_regular
        || whole.len() > 2 * MAX_DIGITS
        || !whole.chars().all(is_whole)
        || !fraction.bytes().all(|it| it.is_ascii_digit())
    {
        return None;
    }
    let fraction = fraction.bytes().chain(std::iter::repeat(b'0')).take(PLACES);
    let mut digits = whole.bytes().filter(u8::is_ascii_digit).chain(fraction);
    digits.try_fold(0, |sum: Amount, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))
}

impl Figure {
    /// Whether it shows that decimals follow a comma.
    pub fn evidence(self) -> Option<bool> {
        match self.readings {
            [None, _] => Some(true),
            [_, None] => Some(false),
            _ => None,
        }
    }

    /// `None` if it has two values, and nothing says which.
    pub fn value(self, decimal_comma: Option<bool>) -> Option<Amount> {
        match self.readings {
            [Some(point), Some(comma)] if point != comma => {
                decimal_comma.map(|it| if it { comma } else { point })
            }
            [point, comma] => point.or(comma),
        }
    }
}

pub fn whole(count: u64) -> Amount {
    Amount::from(count) * ONE
}

/// Rounded to six places at most, which hides what binary fractions leave in a workbook.
pub fn written(amount: Amount, places: usize, has_cents: bool) -> String {
    let unit = 10_i128.pow((PLACES - places.min(6)) as u32);
    let size = (amount.abs() + unit / 2) / unit * unit;
    let fraction = format!("{:09}", size % ONE);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(if has_cents { 2 } else { 0 })];
    let (sign, point) =
        (if amount < 0 && size > 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    format!("{sign}{}{point}{fraction}", size / ONE)
}
