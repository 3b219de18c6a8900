//! Elements as a sentence names them: `the text area`, `o botão «Enviar»`.

use serde::{Deserialize, Serialize};

use super::{Element, Role};
use crate::text::Text;
use crate::words::{clip, quoted};

const MAX_LABEL_CHARS: usize = 200;

/// As much of an element as it takes to name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named {
    pub role: Role,
    pub label: String,
}

impl Named {
    pub fn of(element: &Element) -> Self {
        Self { role: element.role, label: clip(&element.label, MAX_LABEL_CHARS) }
    }

    pub fn the(&self) -> Text {
        self.after("the", "")
    }

    /// At the start of a sentence.
    pub fn subject(&self) -> Text {
        let Text { en, pt } = self.after("The", "");
        Text { en, pt: pt[..1].to_uppercase() + &pt[1..] }
    }

    /// With Portuguese "em", which merges with the article. The English has no preposition.
    pub fn in_the(&self) -> Text {
        self.after("the", "n")
    }

    /// The same with "de".
    pub fn of_the(&self) -> Text {
        self.after("the", "d")
    }

    /// The letter that a Portuguese article or adjective ends in to agree with it.
    pub fn ending(&self) -> char {
        noun(self.role).1
    }

    fn after(&self, article: &str, preposition: &str) -> Text {
        let (english, ending, portuguese) = noun(self.role);
        let bare =
            Text { en: format!("{article} {english}"), pt: format!("{preposition}{ending} {portuguese}") };
        if self.label.is_empty() { bare } else { bare.then(quoted(&self.label)) }
    }
}

fn noun(role: Role) -> (&'static str, char, &'static str) {
    match role {
        Role::Text => ("text", 'o', "texto"),
        Role::Button => ("button", 'o', "botão"),
        Role::Link => ("link", 'a', "ligação"),
        Role::Field => ("field", 'o', "campo"),
        Role::Textarea => ("text area", 'a', "área de texto"),
        Role::Password => ("password field", 'o', "campo de palavra-passe"),
        Role::Checkbox => ("checkbox", 'a', "caixa de seleção"),
        Role::Radio => ("option", 'a', "opção"),
        Role::Select => ("list of options", 'a', "lista de opções"),
        Role::Menu => ("menu", 'o', "menu"),
        Role::MenuItem => ("menu item", 'o', "item de menu"),
        Role::Tab => ("tab", 'o', "separador"),
        Role::Cell => ("cell", 'a', "célula"),
        Role::Item => ("item", 'o', "item"),
        Role::Slider => ("number control", 'o', "seletor numérico"),
        Role::Image => ("image", 'a', "imagem"),
        Role::Terminal => ("terminal", 'o', "terminal"),
        Role::Page => ("page", 'a', "página"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::samples::element;

    #[test]
    fn a_name_reads_as_each_language_would_say_it() {
        let (button, area) =
            (Named::of(&element(Role::Button, "Enviar")), Named::of(&element(Role::Textarea, "")));
        let both = |text: Text| format!("{} / {}", text.en, text.pt);
        assert_eq!(both(button.the()), r#"the button "Enviar" / o botão «Enviar»"#);
        assert_eq!(both(button.of_the()), r#"the button "Enviar" / do botão «Enviar»"#);
        assert_eq!(both(area.in_the()), "the text area / na área de texto");
        assert_eq!(both(area.subject()), "The text area / A área de texto");
    }

    #[test]
    fn a_label_stays_on_one_line_in_both() {
        assert_eq!(quoted("a\n\u{1b}b").pt, r"«a\n\u001bb»");
    }
}
