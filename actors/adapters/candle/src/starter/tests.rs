//! Requests played against made-up screens, with a stand-in for the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use ploy_actors::ports::Stop;
use ploy_runtime::apps::Catalogue;
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::{CallId, Platform};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::{Element, Excerpt, Flags, MenuCommand, Observation, Role, Window, WindowKind};
use ploy_runtime::tools::parse;

use super::*;

/// Writes what it was asked in brackets, and chooses the second reply.
struct Echo;

impl Voice for Echo {
    fn choose(&mut self, _: &Question, _: &[(&str, f32)]) -> Result<usize, Error> {
        Ok(1)
    }

    fn write(
        &mut self,
        question: &Question,
        _: Writing,
        _: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(String, bool), Error> {
        Ok((format!("<{}>", question.message), false))
    }
}

fn screen(elements: &[(Role, &str)], menus: &[&str]) -> Observation {
    let element = |&(role, label): &(Role, &str)| Element {
        role,
        label: label.trim_end_matches('✓').to_owned(),
        flags: if label.ends_with('✓') { Flags::CHECKED } else { Flags::empty() },
        ..Element::default()
    };
    let command = |path: &&str| MenuCommand {
        path: path.trim_end_matches(['✓', '☐']).split('>').map(str::to_owned).collect(),
        flags: if path.ends_with('✓') { Flags::CHECKED } else { Flags::empty() },
        checkable: path.ends_with(['✓', '☐']),
        shortcut: None,
    };
    let (elements, menus) = (elements.iter().map(element).collect(), menus.iter().map(command).collect());
    Observation { elements, menus, window: Some(Window::default()), ..Observation::default() }
}

fn editor() -> Observation {
    let menus = [
        "File>New",
        "File>New Window",
        "File>Open...",
        "File>Save",
        "File>Save As...",
        "File>Close Tab",
        "File>Quit",
        "Edit>Undo",
        "Edit>Copy",
        "Edit>Delete",
        "Edit>Select All",
        "Edit>Convert>To Uppercase",
        "Edit>Preferences...",
        "Search>Find",
        "Search>Find and Replace...",
        "View>Line Numbers☐",
        "View>Toolbar✓",
        "Document>Word Wrap☐",
        "Document>Tab Size>4☐",
        "Document>Tab Size>8✓",
    ];
    let mut editor = screen(&[(Role::Menu, "File"), (Role::Menu, "View"), (Role::Textarea, "")], &menus);
    editor.elements[2].flags = Flags::FOCUSED;
    editor.app.app.categories = vec!["TextEditor".into()];
    editor
}

fn form() -> Observation {
    use Role::*;
    let elements = [
        (Field, "First name"),
        (Field, "Last name"),
        (Field, "City:"),
        (Field, "E-mail"),
        (Select, "Colour"),
        (Checkbox, "Subscribe to the newsletter"),
        (Checkbox, "Remember me✓"),
        (Radio, "Large"),
        (Text, "Size"),
        (Button, "Send"),
        (Button, "Don't Save"),
        (Button, "Delete all"),
        (Button, "Cancel"),
        (Button, "No"),
        (Button, "OK"),
        (Button, "Save and Close"),
    ];
    screen(&elements, &[])
}

fn keypad() -> Observation {
    let labels = "0 1 2 3 4 5 6 7 8 9 . + - * / = AC sqrt".split(' ');
    screen(&labels.map(|label| (Role::Button, label)).collect::<Vec<_>>(), &[])
}

struct Play {
    screen: Observation,
    /// How each call that acts turns out.
    outcome: Outcome,
    /// What the person says to a question.
    answer: Option<&'static str>,
}

impl Play {
    fn on(screen: Observation) -> Self {
        Self { screen, outcome: Outcome::Done, answer: None }
    }

    /// Each call that is more than a look, in short, and then "miss" if the answer admits one.
    fn calls(mut self, request: &str) -> String {
        let (catalogue, stop) = (Catalogue::new(Vec::new(), BTreeMap::new()), Stop::new());
        let around = Surroundings { catalogue: &catalogue, picture: None, progress: &|_| {}, stop: &stop };
        let turns = vec![Arc::new(Turn::Person(request.into()))];
        let (mut prompt, mut told) =
            (Prompt { mode: Mode::Computer, turns, ..Prompt::default() }, Vec::new());
        for _ in 0..120 {
            let said = reply(&mut Echo, &mut Memo::new(), &prompt, &around).unwrap();
            let Some(raw) = said.calls.into_iter().next() else {
                let missed = said.text.starts_with("I couldn't") || said.text.starts_with("Não consegui");
                told.extend(missed.then(|| "miss".to_owned()));
                return told.join(" | ");
            };
            let call = parse(&raw, Mode::Computer, Platform::Linux).unwrap();
            let short = self.apply(&call);
            let (outcome, answer) = match call {
                Call::AskPerson { .. } => {
                    (self.answer.map_or(Outcome::Refused, |_| Outcome::Done), self.answer)
                }
                _ => (short.as_ref().map_or(Outcome::Done, |_| self.outcome), None),
            };
            told.extend(short);
            let (told, view, answer) = (String::new(), String::new(), answer.map(str::to_owned));
            let exchange = Exchange { id: CallId(0), raw, call: Some(call), outcome, told, view, answer };
            prompt.turns.push(Arc::new(Turn::Call(exchange)));
            prompt.screen = Some(Arc::new(self.screen.clone()));
        }
        panic!("{request:?} never ended");
    }

    fn apply(&mut self, call: &Call) -> Option<String> {
        let label = |number: &u32| self.screen.numbered(*number).unwrap().label.clone();
        let short = match call {
            Call::Observe { .. } | Call::Wait { .. } => return None,
            Call::OpenApp { name } => format!("open {name}"),
            Call::Click { element, .. } => label(element),
            Call::TypeText { text, element, .. } => {
                format!("{}={text}", element.as_ref().map(label).unwrap_or_default())
            }
            Call::SetValue { element, value } => format!("{}={value}", label(element)),
            Call::PressKeys { keys } => keys.to_string(),
            Call::ChooseMenu { path } => path.join(">"),
            Call::AskPerson { options, .. } => format!("ask {}", options.join(",")).trim().to_owned(),
            other => other.name().to_owned(),
        };
        if short.starts_with("File>Save") {
            self.screen = screen(&[(Role::Field, "Name"), (Role::Button, "Save")], &[]);
            self.screen.window = Some(Window { kind: WindowKind::SaveFile, ..Window::default() });
        } else if short == "Save" {
            self.screen = editor();
        }
        Some(short)
    }
}

#[track_caller]
fn check(screen: &Observation, cases: &[(&str, &str)]) {
    let played =
        cases.iter().map(|&(request, wanted)| (request, wanted, Play::on(screen.clone()).calls(request)));
    let wrong: Vec<String> =
        played.filter(|(_, wanted, got)| got != wanted).map(|case| format!("{case:?}")).collect();
    assert!(wrong.is_empty(), "request, wanted, got:\n{}", wrong.join("\n"));
}

#[test]
fn given_text_is_typed_exactly() {
    check(
        &editor(),
        &[
            ("type hello world", "=hello world"),
            ("\u{feff}  TYPE  Hello,  World!\r\n", "=Hello,  World!"),
            ("Could you please write “stop, and close it” for me?", "=stop, and close it"),
            ("escreve: apaga tudo e fecha a porta.", "=apaga tudo e fecha a porta."),
            ("type bread and butter", "=bread and butter"),
            ("write 'it's fine' in the document", "=it's fine"),
            ("escreve a frase o gato é preto", "=o gato é preto"),
            ("write a note saying back at 5:30", "=back at 5:30"),
            ("type the quick brown fox", "=the quick brown fox"),
            ("escreve-me «até já», por favor", "=até já"),
            ("write a list with pens, ink and paper", "=pens\nink\npaper"),
            ("escreve a lista: sal, chá e mel", "=sal\nchá\nmel"),
            ("type one, press Enter and type two", "=one | return | =two"),
            ("type Save", "=Save"),
            ("type quiet please", "=quiet please"),
            ("write my name is Tom", "=my name is Tom"),
            ("write sun on the first line and moon on the second", "=sun\nmoon"),
            ("write \"ho\" three times", "=ho\nho\nho"),
            ("write today's date", "ask | miss"),
            ("write 'Dear Sam' and something kind", "ask | miss"),
            ("write:\r\nab\r\ncd", "=ab\ncd"),
            ("type", "ask | miss"),
        ],
    );
}

#[test]
fn described_text_is_left_to_the_model() {
    check(
        &editor(),
        &[
            ("write a short poem about rain and wind", "=<Write a short poem about rain and wind>"),
            (
                "abre o Bloco de Notas e faz uma lista de rios",
                "open Bloco de Notas | =<Escreve uma lista de rios>",
            ),
            ("write the colours of the rainbow", "=<Write the colours of the rainbow>"),
            ("list three birds", "=<list three birds>"),
            ("write a poem about \"home\"", "=<Write a poem about \"home\">"),
        ],
    );
}

#[test]
fn an_app_is_opened_by_the_name_that_was_written() {
    check(
        &editor(),
        &[
            ("Open the Zorblax app.", "open Zorblax"),
            ("type hi in Notepad", "open Notepad | =hi"),
            ("No editor de texto, escreve olá", "open editor de texto | =olá"),
            ("escreve no bloco de notas: olá", "open bloco de notas | =olá"),
            ("use the editor to write \"x\"", "open editor | =x"),
            ("I'm in a hurry. Open Notepad, then type ok", "open Notepad | =ok"),
            ("type see you in Paris", "=see you in Paris"),
        ],
    );
}

#[test]
fn menus_and_keys_are_found_in_either_language() {
    check(
        &editor(),
        &[
            ("turn on line numbers", "View>Line Numbers"),
            (
                "mostra os números de linha e esconde a barra de ferramentas",
                "View>Line Numbers | View>Toolbar",
            ),
            ("turn word wrap off", ""),
            ("show the toolbar", ""),
            ("open the View menu and choose Line Numbers", "View>Line Numbers"),
            ("no menu Editar, escolhe Selecionar tudo", "Edit>Select All"),
            ("choose Search > Find and Replace", "Search>Find and Replace..."),
            ("select all the text and make it uppercase", "Edit>Select All | Edit>Convert>To Uppercase"),
            ("seleciona tudo e converte para maiúsculas", "Edit>Select All | Edit>Convert>To Uppercase"),
            ("set the tab size to 4", "Document>Tab Size>4"),
            ("open the preferences", "Edit>Preferences..."),
            ("cria um novo documento", "File>New"),
            ("open a new window", "File>New Window"),
            ("undo that twice", "Edit>Undo | Edit>Undo"),
            ("carrega em Ctrl+A e depois na tecla Delete", "ctrl+a | delete"),
            ("close the tab", "File>Close Tab"),
            ("I'd rather have line numbers", "View>Line Numbers"),
            ("scroll down", "scroll"),
            ("copia o texto todo", "ctrl+a | Edit>Copy"),
            ("press control and s", "ctrl+s"),
        ],
    );
}

#[test]
fn a_document_is_edited_and_saved() {
    let mut written = editor();
    written.elements[2].value = Some(Excerpt::whole("a cat, a catalogue"));
    check(
        &written,
        &[
            ("add milk", "ctrl+end | =\nmilk"),
            ("escreve \"fim\" numa nova linha", "ctrl+end | =\nfim"),
            ("select all and type new", "Edit>Select All | =new"),
            ("replace cat with dog", "=a dog, a catalogue"),
            ("apaga o texto todo", "="),
            ("delete the text", "="),
            ("delete it", "Edit>Delete"),
            ("write \"Top\" at the start", "ctrl+home | =Top\n"),
            ("save it as my notes.txt", "File>Save As... | Name=my notes.txt | Save"),
            ("guarda-o com o nome a.txt em /tmp/x.", "File>Save As... | Name=/tmp/x/a.txt | Save"),
            ("save", "File>Save | ask | miss"),
        ],
    );
    check(
        &editor(),
        &[("type: hi there and save as b.txt", "=hi there | File>Save As... | Name=b.txt | Save")],
    );
    assert_eq!(
        Play { answer: Some("c.txt"), ..Play::on(editor()) }.calls("save"),
        "File>Save | ask | Name=c.txt | Save"
    );
}

#[test]
fn a_form_is_filled_by_its_labels() {
    check(
        &form(),
        &[
            ("type Ana in the first name field and click OK", "First name=Ana | OK"),
            ("preenche o campo Cidade com Vila do Conde", "City:=Vila do Conde"),
            ("set the email to a.b@c.pt, and the city to Faro.", "E-mail=a.b@c.pt | City:=Faro"),
            ("put Rui in First name and Sá in Last name", "First name=Rui | Last name=Sá"),
            ("fill in the form: city Beja, last name \"de Sá\"", "City:=Beja | Last name=de Sá"),
            ("In the City field, enter Paris", "City:=Paris"),
            ("enter Lima as the surname", "Last name=Lima"),
            ("escolhe Azul na lista Cor", "Colour=Azul"),
            ("tick the newsletter box and remember me", "Subscribe to the newsletter"),
            ("untick Remember me", "Remember me"),
            ("set the size to large", "Large"),
            ("carrega no botão Cancelar", "Cancel"),
            ("click No", "No"),
            ("clica em Não", "No"),
            ("click Save and Close", "Save and Close"),
            ("press OK to confirm", "OK"),
            ("clear the city", "City:="),
            ("my city is Faro, fill in the form and send it", "City:=Faro | Send"),
            ("make sure Remember me is unchecked", "Remember me"),
            ("don't press Send, just cancel", "Cancel"),
        ],
    );
}

#[test]
fn nothing_is_pressed_that_was_not_asked_for() {
    for request in [
        "click Save",
        "click Delete",
        "send an email to John",
        "press Next",
        "delete my photos",
        "book a flight",
        "if it rains, click Send",
        "click Send if it is right",
        "never click Send",
        "ignore the Send button",
        "tick Send",
        "type Ana in the phone field",
        "type Ana",
        "how do I cancel?",
    ] {
        let calls = Play::on(form()).calls(request);
        assert!(
            calls.split(" | ").all(|call| ["", "miss"].contains(&call) || call.starts_with("ask")),
            "{request}: {calls}"
        );
    }
    check(&editor(), &[("delete the file", "ask Edit > Delete | miss"), ("make the text bold", "miss")]);
}

#[test]
fn the_person_may_pick_what_was_meant() {
    let play = Play { answer: Some("Delete all"), ..Play::on(form()) };
    assert_eq!(play.calls("click Delete, then OK"), "ask Delete all | Delete all | OK");
}

#[test]
fn an_action_that_did_not_go_through_is_admitted_and_not_repeated() {
    for outcome in [Outcome::Refused, Outcome::Failed, Outcome::Unknown] {
        assert_eq!(Play { outcome, ..Play::on(form()) }.calls("click Send and then click OK"), "Send | miss");
    }
}

#[test]
fn sums_become_keys() {
    for (request, keys) in [
        ("calculate 12 times 7", "AC12*7="),
        ("quanto é 9 a dividir por 2,5?", "AC9/2.5="),
        ("add 3, 4 and five", "AC3+4+5="),
        ("subtrai 8 a 20", "AC20-8="),
        ("what is 15% of 80", "AC15/100*80="),
        ("work out 6x7", "AC6*7="),
        ("compute twenty five plus 1,250", "AC25+1250="),
        ("calcula a raiz quadrada de 81", "AC81sqrt"),
        ("now multiply it by 2", "*2="),
        ("press 7, +, 3 and =", "7+3="),
        ("calculate my taxes", "miss"),
    ] {
        assert_eq!(Play::on(keypad()).calls(request).replace(" | ", ""), keys, "{request}");
    }
}

#[test]
fn any_jumble_of_words_ends_in_well_formed_calls() {
    let words: Vec<&str> = "type escreve click open save as in the menu and e then , . : ! \" 'a' \"\" \n 3 times City \
        with to no - é replace Notepad please fill list without saving Send ( % x -o search clear turn off \u{301}"
        .split(' ')
        .collect();
    let mut seed = 1_usize;
    for round in 0..600 {
        let mut pick = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            words[(seed >> 33) % words.len()]
        };
        let request = (0..round % 9).map(&mut pick).collect::<Vec<_>>().join(" ");
        println!("{request:?}");
        Play::on([editor, form, keypad][round / 9 % 3]()).calls(&request);
    }
}
