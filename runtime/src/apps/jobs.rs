//! The jobs that a system has a default app for.

use crate::text;
use crate::text::Text;

pub(super) struct Job {
    /// What an app must open to do the job, the most telling type first.
    pub types: &'static [&'static str],
    /// Job words and well-known apps, as keys. They only ever suggest an alternative.
    names: &'static str,
    english: &'static str,
    portuguese: &'static str,
}

const JOBS: &[Job] = &[
    Job {
        types: &["x-scheme-handler/https", "x-scheme-handler/http"],
        names: "browser, web browser, navegador, internet, safari, chrome, chromium, firefox, edge, opera, \
                brave, vivaldi, internet explorer",
        english: "web pages",
        portuguese: "páginas web",
    },
    Job {
        types: &["x-scheme-handler/mailto"],
        names: "mail, email, e mail, correio, outlook, thunderbird, gmail, evolution, geary",
        english: "mail",
        portuguese: "correio",
    },
    Job {
        types: &["text/plain"],
        names: "editor, text, texto, text editor, editor de texto, notepad, notepad++, bloco de notas, notes, \
                notas, textedit, wordpad, gedit, kate, kwrite, mousepad, leafpad, featherpad, sublime",
        english: "plain text",
        portuguese: "texto simples",
    },
    Job {
        types: &["application/pdf"],
        names: "pdf, pdfs, pdf editor, editor de pdf, acrobat, adobe reader, preview, pre visualizacao, evince, \
                okular, foxit",
        english: "PDF files",
        portuguese: "ficheiros PDF",
    },
    Job {
        types: &["image/png", "image/jpeg"],
        names: "image, images, imagem, imagens, photo, photos, picture, pictures, foto, fotos, fotografias, \
                image editor, photo editor, editor de imagem, editor de imagens, editor de fotos, paint, \
                photoshop, gimp, irfanview",
        english: "images",
        portuguese: "imagens",
    },
    Job {
        types: &["audio/mpeg", "audio/flac", "audio/ogg", "audio/x-vorbis+ogg"],
        names: "music, musica, musicas, audio, audio editor, editor de audio, itunes, spotify, winamp, rhythmbox",
        english: "music",
        portuguese: "música",
    },
    Job {
        types: &["video/mp4", "video/x-matroska", "video/webm"],
        names: "video, videos, movie, movies, filme, filmes, video editor, editor de video, media player, vlc, \
                quicktime, mpv",
        english: "video",
        portuguese: "vídeo",
    },
    Job {
        types: &[
            "application/vnd.oasis.opendocument.spreadsheet",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "application/vnd.ms-excel",
        ],
        names: "spreadsheet, spreadsheets, sheets, folha de calculo, folhas de calculo, planilha, planilhas, \
                excel, numbers, calc, gnumeric",
        english: "spreadsheets",
        portuguese: "folhas de cálculo",
    },
];

impl Job {
    /// The job that a name's key suggests. The longest phrase decides: a "photo editor" edits no text.
    pub fn suggested_by(key: &str) -> Option<&'static Job> {
        let padded = format!(" {key} ");
        let phrases = JOBS.iter().flat_map(|job| job.names.split(", ").map(move |name| (job, name)));
        let present = phrases.filter(|(_, name)| padded.contains(&format!(" {name} ")));
        present.max_by_key(|(_, name)| name.len()).map(|(job, _)| job)
    }

    pub fn subject(&self) -> Text {
        let (english, portuguese) = (self.english, self.portuguese);
        text!("{english}", "{portuguese}")
    }
}
