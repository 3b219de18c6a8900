//! Document types as bundles declare them, and the media types that the catalogue knows jobs by.

pub struct Known {
    pub media: &'static str,
    /// Its uniform type identifier.
    pub identifier: &'static str,
    /// The types that it conforms to, short of those that mean any file, and its file name extensions.
    also: &'static str,
}

const fn known(media: &'static str, identifier: &'static str, also: &'static str) -> Known {
    Known { media, identifier, also }
}

pub const KNOWN: &[Known] = &[
    known("text/plain", "public.plain-text", "public.text txt"),
    known("application/pdf", "com.adobe.pdf", "pdf"),
    known("image/png", "public.png", "public.image png"),
    known("image/jpeg", "public.jpeg", "public.image jpg jpeg"),
    known("audio/mpeg", "public.mp3", "public.audio public.audiovisual-content mp3"),
    known("audio/flac", "org.xiph.flac", "public.audio public.audiovisual-content flac"),
    known("video/mp4", "public.mpeg-4", "public.movie public.audiovisual-content mp4"),
    known("video/x-matroska", "org.matroska.mkv", "mkv"),
    known("video/webm", "org.webmproject.webm", "webm"),
    known("application/vnd.oasis.opendocument.spreadsheet", "org.oasis-open.opendocument.spreadsheet", "ods"),
    known(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "org.openxmlformats.spreadsheetml.sheet",
        "public.spreadsheet xlsx",
    ),
    known("application/vnd.ms-excel", "com.microsoft.excel.xls", "public.spreadsheet xls"),
];

/// The media types that a declared identifier, extension or media type covers.
pub fn media_types(declared: &str) -> impl Iterator<Item = &'static str> {
    let covers = move |known: &&Known| {
        let mut names = known.also.split(' ').chain([known.media, known.identifier]);
        names.any(|name| name.eq_ignore_ascii_case(declared))
    };
    KNOWN.iter().filter(covers).map(|known| known.media)
}

/// Whether opening a document of this type in the role of a shell runs commands.
pub fn is_program(declared: &str) -> bool {
    let programs =
        "public.unix-executable public.shell-script com.apple.terminal.shell-script command tool sh";
    programs.split(' ').any(|program| program.eq_ignore_ascii_case(declared))
}
