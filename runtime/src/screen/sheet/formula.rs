//! Formulas in English notation, for an app that has a decimal comma or functions named in Portuguese.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::range::Address;
use crate::words::pattern;

/// Its result is a text that shows the app's decimal separator, and it is valid with any.
pub const ONE_HALF: &str = r#"=1/2&"""#;

/// The commonest functions, in English and as European Portuguese apps name them.
const FUNCTIONS: &str = "SUM=SOMA SUMIF=SOMA.SE SUMIFS=SOMA.SE.S SUMPRODUCT=SOMARPRODUTO AVERAGE=MÉDIA \
    AVERAGEIF=MÉDIA.SE MEDIAN=MED MIN=MÍNIMO MAX=MÁXIMO LARGE=MAIOR SMALL=MENOR COUNT=CONTAR COUNTA=CONTAR.VAL \
    COUNTBLANK=CONTAR.VAZIO COUNTIF=CONTAR.SE COUNTIFS=CONTAR.SE.S IF=SE IFERROR=SE.ERRO AND=E OR=OU NOT=NÃO \
    TRUE=VERDADEIRO FALSE=FALSO ROUND=ARRED ROUNDUP=ARRED.PARA.CIMA ROUNDDOWN=ARRED.PARA.BAIXO MOD=RESTO SQRT=RAIZQ \
    POWER=POTÊNCIA PRODUCT=PRODUTO STDEV=DESVPAD VLOOKUP=PROCV HLOOKUP=PROCH INDEX=ÍNDICE MATCH=CORRESP \
    CONCATENATE=CONCATENAR LEFT=ESQUERDA RIGHT=DIREITA MID=EXT.TEXTO LEN=NÚM.CARACT TRIM=COMPACTAR UPPER=MAIÚSCULAS \
    LOWER=MINÚSCULAS TEXT=TEXTO VALUE=VALOR SUBSTITUTE=SUBST TODAY=HOJE NOW=AGORA DATE=DATA YEAR=ANO MONTH=MÊS \
    DAY=DIA WEEKDAY=DIA.SEMANA ISBLANK=É.CÉL.VAZIA ISNUMBER=É.NÚM PMT=PGTO";

/// Quoted text, a name or a reference, digits with the marks between them, or any other character.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)"[^"]*"|'[^']*'|[\p{L}_$][\w.$]*\(?|\.?[0-9]+(?:[.,][0-9]+)*|."#));

fn tokens(formula: &str) -> impl Iterator<Item = &str> {
    TOKEN.find_iter(formula).map(|token| token.as_str())
}

fn is_digits(token: &str) -> bool {
    token.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit())
}

fn function(token: &str) -> Option<&str> {
    token.strip_suffix('(').filter(|name| !name.is_empty())
}

/// The formula for an app with a decimal comma, unless a comma in it could be either a decimal or a separator.
pub fn with_decimal_comma(formula: &str) -> Option<String> {
    let has = |wanted: fn(&str) -> bool| tokens(formula).any(wanted);
    let is_local = has(|it| it == ";") || !has(|it| function(it).is_some() || it == "{");
    let is_english =
        has(|it| it == "," || (is_digits(it) && (it.contains('.') || it.matches(',').count() > 1)));
    let has_comma = has(|it| it == "," || (is_digits(it) && it.contains(',')));
    // Inline arrays have separators of their own.
    if has_comma && (has(|it| it == "{") || !(is_local || is_english)) {
        return None;
    }
    let local = tokens(formula).map(|token| match token {
        "," => ";".to_owned(),
        _ if !is_digits(token) => token.to_owned(),
        _ if is_local => token.replace('.', ","),
        _ => token.replace(',', ";").replace('.', ","),
    });
    Some(local.collect())
}

/// The formula with semicolons and decimal points, if it is sure to mean the same there in any app and language: it
/// has only the commonest functions, by their English names, and cells of its own sheet.
pub fn in_open_notation(formula: &str) -> Option<String> {
    let local = with_decimal_comma(formula)?;
    let is_known = |name: &str| pairs().any(|(english, _)| english.eq_ignore_ascii_case(name));
    let count = |mark| tokens(&local).filter(|it| *it == mark).count();
    let open = tokens(&local).map(|token| match function(token) {
        Some(name) => is_known(name).then(|| token.to_owned()),
        None if is_digits(token) => (token.matches(',').count() <= 1).then(|| token.replace(',', ".")),
        None if token.starts_with('"') => {
            (token.len() > 1 && !token.contains('\n')).then(|| token.to_owned())
        }
        None => {
            ("=+-*/^&%<>():; ".contains(token) || Address::parse(token).is_some()).then(|| token.to_owned())
        }
    });
    let is_closed = count("(") + tokens(&local).filter_map(function).count() == count(")");
    open.collect::<Option<String>>().filter(|_| is_closed)
}

fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    FUNCTIONS.split_whitespace().filter_map(|pair| pair.split_once('='))
}

pub fn in_portuguese(formula: &str) -> String {
    let translated = TOKEN.replace_all(formula, |token: &Captures| {
        let name = token[0].trim_end_matches('(');
        let pair = pairs().find(|(english, _)| english.eq_ignore_ascii_case(name));
        // Only these two are also written without brackets.
        let pair = pair.filter(|(english, _)| name != &token[0] || ["TRUE", "FALSE"].contains(english));
        pair.map_or_else(|| token[0].to_owned(), |(_, local)| token[0].replacen(name, local, 1))
    });
    translated.into_owned()
}

/// A function that the app doesn't know, in a formula as it gives that back: it puts those it knows in capitals.
pub fn unknown_function(read_back: &str) -> Option<&str> {
    tokens(read_back).filter_map(function).find(|name| name.contains(char::is_lowercase))
}

/// Whether two formulas differ only in their notation.
pub fn are_alike(one: &str, other: &str) -> bool {
    bare(one) == bare(other)
}

/// The same, where only the start of one is known.
pub fn starts_alike(formula: &str, start: &str) -> bool {
    bare(formula).starts_with(&bare(start))
}

fn bare(formula: &str) -> String {
    in_portuguese(formula).to_uppercase().replace(|it: char| ",;.".contains(it) || it.is_whitespace(), "")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_comma_is_converted_only_where_it_has_one_meaning() {
        for (written, local) in [
            ("=A1*1.5", Some("=A1*1,5")),
            ("=A1*1,5", Some("=A1*1,5")),
            ("=ROUND(A1,2)", Some("=ROUND(A1;2)")),
            (r#"=IF(A1>5,1,0)&"a,1.5""#, Some(r#"=IF(A1>5;1;0)&"a,1.5""#)),
            ("=MAX(.5,2)+$Sheet1.A1", Some("=MAX(,5;2)+$Sheet1.A1")),
            ("=ARRED(A1*1,5;2)", Some("=ARRED(A1*1,5;2)")),
            ("=MAX(1, 2)", Some("=MAX(1; 2)")),
            ("=MAX(1,2)", None),
            ("=SUM({1,2,3})", None),
        ] {
            assert_eq!(with_decimal_comma(written).as_deref(), local, "{written}");
        }
    }

    #[test]
    fn only_what_every_app_reads_alike_has_an_open_notation() {
        let open = in_open_notation(r#"=IF($A1>2.5, sum(B1:B2), "a,b")"#);
        assert_eq!(open.as_deref(), Some(r#"=IF($A1>2.5; sum(B1:B2); "a,b")"#));
        assert_eq!(in_open_notation("=A1*1,5").as_deref(), Some("=A1*1.5"));
        for formula in ["=MAX(1,2)", "=SOMA(A1)", "=Costs!A1", "=VERDADEIRO", "=SUM(A1", "=\"a", "=1+\n2"] {
            assert_eq!(in_open_notation(formula), None, "{formula}");
        }
    }

    #[test]
    fn only_functions_are_translated() {
        let english = r#"=if(SUM(A1:A2)>Sum;"SUM(";FALSE)"#;
        assert_eq!(in_portuguese(english), r#"=SE(SOMA(A1:A2)>Sum;"SUM(";FALSO)"#);
        assert!(are_alike("=sum(a1, 1.5)", "=SOMA(A1;1,5)") && !are_alike("=A1+1", "=A1*1"));
        assert_eq!(unknown_function(r#"=SE(A1;"a(";sum(A2))"#), Some("sum"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_conversion_changes_only_points_and_commas(formula in "=(SUM\\(|[A1.,;\"' )\n]){0,12}") {
            prop_assert_eq!(tokens(&formula).collect::<String>(), formula.clone());
            prop_assert!(with_decimal_comma(&formula).is_none_or(|local| local.len() == formula.len()));
        }
    }
}
