//! What can go wrong in the browser, in words. A failed load names no address, since after a
//! redirect that would be a site's own words, outside the third-party marking.

use ploy_ports::{LoadFailure, MAX_PAGE_BYTES};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};

fn shown(outside: &str) -> String {
    quote(&clip(outside, 200))
}

pub fn not_loaded(failure: &LoadFailure, status: Option<u16>) -> Fault {
    match (failure, status) {
        (_, Some(status @ (204 | 205 | 400..))) => fault!(
            "The site answered HTTP {status}, with no page.",
            "O site respondeu HTTP {status}, sem página."
        ),
        (LoadFailure::Refused, _) => fault!(
            "The connection was refused. Try another source.",
            "A ligação foi recusada. Tenta outra fonte."
        ),
        (LoadFailure::NoSuchHost, _) => fault!(
            "The site was not found. Check the address and the network.",
            "O site não foi encontrado. Confirma o endereço e a rede."
        ),
        (LoadFailure::Certificate, _) => fault!(
            "The site's certificate can't be trusted, so the page was not opened. Try another source.",
            "O certificado do site não é de confiança, por isso a página não foi aberta. Tenta outra fonte."
        ),
        (LoadFailure::Abandoned, _) => {
            fault!("The address gave no page to show.", "O endereço não deu nenhuma página para mostrar.")
        }
        (LoadFailure::Other(name), _) => fault!(
            "The page could not be loaded ({name}). Try another source.",
            "Não foi possível carregar a página ({name}). Tenta outra fonte."
        ),
    }
}

pub fn too_slow(seconds: u64) -> Fault {
    fault!(
        "The site did not answer within {seconds} seconds. Try another source.",
        "O site não respondeu em {seconds} segundos. Tenta outra fonte."
    )
}

pub fn too_large() -> Fault {
    let limit = MAX_PAGE_BYTES >> 20;
    fault!(
        "The page or file is too large: the limit is {limit} MiB. Try another source.",
        "A página ou o ficheiro é demasiado grande: o limite é de {limit} MiB. Tenta outra fonte."
    )
}

pub fn download() -> Fault {
    fault!(
        "That is a file. Nothing was saved, and the page stays as it was. If the request wants it, use page_download.",
        "Isso é um ficheiro. Nada foi guardado, e a página fica como estava."
    )
}

pub fn made_by_the_page() -> Fault {
    fault!(
        "The page makes that file by a script, and Ploy can save only one that has an address. Use your own browser.",
        "A página cria esse ficheiro com um script, e o Ploy só guarda os que têm endereço. Usa o teu navegador."
    )
}

pub fn other_scheme(url: &str) -> Fault {
    let url = shown(url);
    fault!(
        "The page tried to open {url}, but Ploy's browser opens only http and https addresses.",
        "A página tentou abrir {url}, mas o navegador do Ploy só abre endereços http e https."
    )
}

pub fn unreadable_pdf() -> Fault {
    fault!(
        "Ploy can't read this PDF: it is scanned, locked or damaged. Don't use it as a source.",
        "O Ploy não consegue ler este PDF: é digitalizado, está protegido ou tem danos. Não serve de fonte."
    )
}

pub fn crashed() -> Fault {
    fault!(
        "The page crashed. The browser starts afresh on the next call; try another source.",
        "A página foi abaixo. O navegador recomeça na próxima chamada; tenta outra fonte."
    )
}

pub fn unresponsive() -> Fault {
    fault!(
        "The page stopped responding, and was closed. Try another source.",
        "A página deixou de responder e foi fechada. Tenta outra fonte."
    )
}

pub fn unreadable(error: &str) -> Fault {
    let error = shown(error);
    fault!("The page could not be read: {error}", "Não foi possível ler a página: {error}")
}

pub fn bad_format(format: &str) -> Fault {
    fault!(
        "The field takes only a valid value in the format {format}, and was left as it was.",
        "O campo só aceita um valor válido no formato {format}, e ficou como estava."
    )
}

pub fn changed() -> Fault {
    fault!(
        "The page changed just before the action, so it was not done. Read the page again.",
        "A página mudou mesmo antes da ação, por isso não foi feita. Volta a ler a página."
    )
}

pub fn engine_redirects(url: &str) -> Fault {
    let url = shown(url);
    fault!(
        "The search engine redirects to {url}. Put that address in Settings if you trust it.",
        "O motor de pesquisa redireciona para {url}. Põe esse endereço nas Definições se confiares nele."
    )
}

pub fn unselectable() -> Fault {
    fault!(
        "A part of this field's text can't be selected, or it has just changed. Type all of its text instead.",
        "Não é possível selecionar parte do texto deste campo, ou ele acabou de mudar. Escreve antes o texto todo."
    )
}
