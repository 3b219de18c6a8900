//! Small whole numbers as people spell them, in English and Portuguese.

const NUMBERS: [&str; 21] = [
    "zero",
    "one um uma",
    "two dois duas",
    "three tres",
    "four quatro",
    "five cinco",
    "six seis",
    "seven sete",
    "eight oito",
    "nine nove",
    "ten dez",
    "eleven onze",
    "twelve doze",
    "thirteen treze",
    "fourteen catorze quatorze",
    "fifteen quinze",
    "sixteen dezasseis dezesseis",
    "seventeen dezassete dezessete",
    "eighteen dezoito",
    "nineteen dezanove dezenove",
    "twenty vinte",
];

/// A whole number in digits, or in words up to twenty.
pub fn number(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| NUMBERS.iter().position(|names| names.split(' ').any(|name| name == word)))
}
