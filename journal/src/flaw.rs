//! Why a record can't be read or written.

use std::io;

use ploy_runtime::text;
use ploy_runtime::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    CutOff,
    Checksum,
    Missing,
    Malformed,
    TooLarge,
    /// It has this later format.
    Newer(u32),
    /// It is whole, and has today's format, but not today's types. A later release added a variant.
    Unknown,
}

impl Flaw {
    /// It is no damage, so the record must be left as it is.
    pub fn needs_newer_ploy(self) -> bool {
        matches!(self, Self::Newer(_) | Self::Unknown)
    }

    pub fn describe(self) -> Text {
        match self {
            Self::CutOff => text!("it is cut off", "está cortado"),
            Self::Checksum => text!("its checksum doesn't match", "a soma de verificação não confere"),
            Self::Missing => {
                text!("its bytes are damaged or missing", "os seus bytes estão danificados ou em falta")
            }
            Self::Malformed => text!("it is not a valid record", "não é um registo válido"),
            Self::TooLarge => {
                text!("it is larger than a record may be", "excede o tamanho máximo de um registo")
            }
            Self::Newer(version) => text!(
                "it has format version {version}, which needs a newer Ploy",
                "tem a versão {version} do formato, que precisa de um Ploy mais recente"
            ),
            Self::Unknown => text!(
                "it holds something that only a newer Ploy knows",
                "contém algo que só um Ploy mais recente conhece"
            ),
        }
    }
}

impl From<Flaw> for io::Error {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Newer(version) => Self::new(io::ErrorKind::Unsupported, format!("format {version}")),
            Flaw::Unknown => Self::new(io::ErrorKind::Unsupported, flaw.describe().en),
            _ => Self::new(io::ErrorKind::InvalidData, flaw.describe().en),
        }
    }
}
