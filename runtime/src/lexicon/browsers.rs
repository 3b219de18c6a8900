//! What browsers call their own parts.

use crate::phrases::Phrases;

pub static DEVELOPER_TOOLS: Phrases = meaning! {
    en: "developer (tools|console), web (developer|inspector|console), inspect, (show|) (javascript|browser) console, \
         (view|show|) (page|frame|) source, show web inspector, develop",
    pt: "ferramentas (de|do|para) (programador|desenvolvedor)(es|), inspec(c|)ionar, consola (de|) javascript, \
         (ver|exibir|) codigo fonte, ver origem",
    es: "herramientas (para|de|del) (desarrollador(es|)|desarrollo), ver codigo fuente",
    fr: "outils (de|pour les) (developpement|developpeur(s|)), inspecter, examiner l element, (afficher le|) code source",
    de: "entwickler(tools|werkzeuge), werkzeuge fur web entwickler, untersuchen, seitenquelltext",
    it: "strumenti (per|di) (sviluppatori|sviluppo), ispeziona, analizza, (visualizza|) sorgente pagina",
};
/// The start of the title of the tools' own window.
pub static TOOLS_WINDOW: Phrases = Phrases::new("devtools, web inspector");

pub static FIND_BAR: Phrases = meaning! {
    en: "find (in page|on page|)", pt: "(localizar|procurar|encontrar) (na pagina|)", es: "buscar en la pagina",
    fr: "rechercher dans la page", de: "(seite durch|)suchen", it: "trova (nella pagina|)",
};
