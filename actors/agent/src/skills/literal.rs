//! Steps that can mean only one thing, and so need no model.

use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::words::words;
use serde_json::json;

use crate::matching::{quotations, same, spanned};
use crate::run::{Flow, Run};
use crate::step::{Done, named};
use crate::window::{controls, reachable};

const MAX_NAME_WORDS: usize = 3;
static OPENING: Phrases = Phrases::new(
    "(please|pls|can you|could you|) (please|) (open|launch|start|open up|start up|fire up|bring up) (the|), (por favor|podes|) (abr(e|a|ir)|inici(a|e|ar)|arranc(a|ar)|lanc(a|e|ar)) (o|a|me o|me a|)",
);
static INSIDE: Phrases = Phrases::new("(in|into|on|with|using|use) (the|), no, na, (com|usando|usa) (o|a)");
static PRESSING: Phrases =
    Phrases::new("(please|) (press|click|hit) (on|), (carreg(a|ue)|cli(ca|que)) (em|no|na), prim(e|a)");
static CHOOSING: Phrases = Phrases::new("(please|) (choose|select|click|go to), escolh(e|a), vai a");
/// What a person puts between the titles of a menu's path.
static BETWEEN_TITLES: Phrases = Phrases::new(
    "please, thanks, thank you, click, choose, select, pick, go, open, menu, the, on, to, and, then, \
     por favor, obrigad(o|a), clica, carrega, escolhe, vai, abre, o, ao, a, em, no, e, depois",
);
static TYPING: Phrases = Phrases::new("(please|) (type|write), (escrev(e|a)|digit(a|e))");
static SCROLLING: [(&str, Phrases); 2] = [
    ("down", Phrases::new("scroll (down|), (desloca|desliza|faz scroll) para baixo")),
    ("up", Phrases::new("scroll up, (desloca|desliza|faz scroll) para cima")),
];

/// What follows a verb that starts the step.
fn object<'a>(step: &'a str, verbs: &Phrases) -> Option<&'a str> {
    let (folded, spans): (Vec<_>, Vec<_>) = spanned(step).into_iter().unzip();
    let verb = spans.get((folded.len() - verbs.strip(&folded)?.len()).checked_sub(1)?)?;
    Some(step[verb.end..].trim())
}

/// The rest of a step that says to open something.
pub fn opened(step: &str) -> Option<&str> {
    object(step, &OPENING).map(|name| name.trim_end_matches(['.', '!']))
}

/// The rest of a clause such as "in Kate".
pub fn inside(clause: &str) -> Option<&str> {
    object(clause, &INSIDE)
}

/// Whether these words end as they would before the name of the app to work in.
pub fn leads_to_an_app(before: &str) -> bool {
    INSIDE.ends(&words(before))
}

/// Whether a clause has the shape of a literal step, and so needs no other to explain it.
pub fn is_one(clause: &str) -> bool {
    let is_short = |name: &str| (1..=MAX_NAME_WORDS).contains(&words(name).len());
    dictated(clause).is_some() || opened(clause).or(object(clause, &PRESSING)).is_some_and(is_short)
}

/// Presses a button by its very label, a key by its name or a menu command by its path, or scrolls.
pub fn press(run: &mut Run, step: &str) -> Flow<Option<Done>> {
    if let Some((direction, _)) = SCROLLING.iter().find(|(_, said)| said.is_all_of(&words(step))) {
        run.act("scroll", json!({ "direction": direction }))?;
        return Ok(Some(text!("I scrolled the window.", "Desloquei a janela.").into()));
    }
    let path = object(step, &CHOOSING).unwrap_or(step);
    let screen = run.screen.clone();
    let by_signs = screen.menus.iter().find(|it| path.contains(['>', '›']) && same(&it.path.join(" "), path));
    let is_spelt_out = spells_out(step);
    if let Some(command) = by_signs.or_else(|| screen.menus.iter().find(|it| is_spelt_out(&it.path))) {
        run.act("choose_menu", json!({ "path": command.path }))?;
        return Ok(Some(
            text!("I chose {it}.", "Escolhi {it}.", it = named(&command.path.join(" > "))).into(),
        ));
    }
    let Some(name) = object(step, &PRESSING).map(|name| name.trim_end_matches('.')) else {
        return Ok(None);
    };
    let mut buttons = controls(reachable(&run.screen));
    buttons.retain(|it| {
        it.element.role == Role::Button && !it.element.is(Flags::DISABLED) && same(&it.name, name)
    });
    // Delete, End or A may as well be a label that isn't there.
    let is_a_key = |keys: Shortcut| {
        !keys.modifiers.is_empty()
            || matches!(keys.key, Key::Return | Key::Escape | Key::Tab | Key::Function(_))
    };
    match &buttons[..] {
        [button] => run.click(button.number)?,
        [] if Shortcut::parse(name, run.prompt.platform).is_ok_and(is_a_key) => run.keys(name)?,
        _ => return Ok(None),
    }
    Ok(Some(text!("I pressed {it}.", "Carreguei em {it}.", it = named(name)).into()))
}

/// Tells whether a step spells out a menu's path, as in "click View and then Word Wrap". Without a joining word,
/// "insert table" would be one too.
fn spells_out(step: &str) -> impl Fn(&[String]) -> bool {
    let titles = |text: &str| words(&BETWEEN_TITLES.blank(words(text)).join(" "));
    let is_joined = words(step).iter().any(|it| ["then", "menu", "depois"].contains(&it.as_str()));
    let said = titles(step);
    move |path| is_joined && path.len() > 1 && said == titles(&path.join(" "))
}

/// The text of a step that is only a verb and a quotation, or a verb, a colon and a text.
pub fn dictated(step: &str) -> Option<&str> {
    let rest = object(step, &TYPING)?;
    let (is_after_a_colon, text) = rest.strip_prefix(':').map_or((false, rest), |text| (true, text.trim()));
    match &quotations(text)[..] {
        [only] if words(&text[..only.start]).is_empty() && words(&text[only.end..]).is_empty() => {
            Some(&text[only.clone()])
        }
        _ => Some(text).filter(|_| is_after_a_colon),
    }
    .filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_marked_text_is_taken_as_dictated() {
        assert_eq!(dictated("Type \"save it, please\"."), Some("save it, please"));
        assert_eq!(dictated("escreve: ele disse \"olá\" e saiu"), Some("ele disse \"olá\" e saiu"));
        for step in
            ["write a poem", "write a poem called \"Rain\"", "type \"a\" in Name", "don't type \"a\"", "type"]
        {
            assert_eq!(dictated(step), None, "{step}");
        }
    }

    #[test]
    fn a_menus_path_may_be_told_in_words() {
        let is_one = |step| spells_out(step)(&["View".into(), "Go to Line".into()]);
        assert!(is_one("Click on View and then Go to Line, please") && is_one("View menu, Go to Line"));
        assert!(!is_one("view line") && !is_one("View menu, go to line 4"));
        assert_eq!(["could you fire up Kate", "arranca o Kate."].map(opened), [Some("Kate"); 2]);
    }
}
