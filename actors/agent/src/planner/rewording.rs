//! Puts roundabout requests as the plain steps that they stand for.

use ploy_runtime::phrases::Phrases;

use super::plan_step::PlanStep;
use super::sentence::{QUOTE, Sentence};
use super::shared_words::{CALLED, CALLING, CONDITION, UNNAMED};
use super::verbs::{DICTATION, INSIDE, Verb, number, verb_at};

const MAX_REPEATS: usize = 20;
static BY_PRESSING: Phrases = Phrases::new(
    "by (pressing|clicking|choosing|selecting|hitting), clicando, carregando, premindo, escolhendo",
);
/// What follows these in a step gives a reason or a contrast, and names nothing to press.
static ASIDE: Phrases = Phrases::new(
    "because, since, so (that|i|it|we), instead of, rather than, (and|but) not, porque, pois, para que, em vez d(e|o|a), \
     (e|mas) nao",
);
static NEW_LINE: Phrases = Phrases::new(
    "(start|add|insert|go to|) (a|the|) (new|next) line, (muda|mude|mudar) de linha, (faz|da) (um|) (paragrafo|enter), nova linha",
);
static A_DOCUMENT: Phrases = Phrases::new(
    "a (new|) (text|) (file|document), a new note, um (novo|) (ficheiro|documento) (novo|de texto|), uma nova nota",
);
static HOLDING: Phrases = Phrases::new("with, containing, com, contendo");
static WHERE_IT_SAYS: Phrases = Phrases::new("where it says, onde (diz|esta)");
static LEAVING_ONLY: Phrases = Phrases::new("leave (only|just), deix(a|e) (so|apenas)");
static WRITTEN: Phrases =
    Phrases::new("(to be|) (written|typed) (down|up|out|), (ter|fique|ficasse) escrit(o|a)");
static STATING: Phrases = Phrases::new("is, are, was, were, has, have, had, ve, s, being, you, not, t, nao");
static REASON: Phrases = Phrases::new("because, so (that|i|it|we), porque, para (que|nao)");
static WHERE_IT_IS: Phrases = Phrases::new("it (s|is), which is, (que|) (esta|fica)");
static IN_SOME_MENU: Phrases = Phrases::new(
    "it (s|is|should be|must be) (somewhere|) in (a menu|the menus), (esta|deve estar) (algures|) (num menu|num dos menus|nos menus)",
);
static TIMES: Phrases = Phrases::new("times, vezes");
static UNSAVED: Phrases = Phrases::new("without saving (it|changes|), sem (o|a|) (guardar|gravar|salvar)");

/// The order in a clause that says more: "start again by pressing Reset", "click Keep, not Delete".
pub fn plain_order(clause: Sentence) -> Sentence {
    let verb = verb_at(&clause.words).map(|(verb, _)| verb);
    if let Some(text) =
        clause.end_of(&LEAVING_ONLY, 0).filter(|&at| clause.part(at..).trimmed().words == [QUOTE])
    {
        return Sentence::read(&format!("type {}", clause.part(text..).written()));
    }
    if let Some(end) = clause
        .trimmed()
        .start_of(&IN_SOME_MENU, clause.trimmed().len())
        .filter(|&end| end > 1 && clause.words[end - 1] == ",")
    {
        return clause.part(..end - 1);
    }
    if let Some(reason) = REASON.places(&clause.words).next().filter(|_| verb == Some(Verb::Save)) {
        return clause.part(..reason.start);
    }
    if matches!(
        verb,
        Some(
            Verb::Write
                | Verb::Compose
                | Verb::Fill
                | Verb::Replace
                | Verb::Refrain
                | Verb::Search
                | Verb::Save
        )
    ) || CONDITION.occurs_in(&clause.words)
    {
        return clause;
    }
    // "Back soon written in Mousepad", and "fique escrito volto já".
    if let Some(place) =
        WRITTEN.places(&clause.words).next().filter(|_| verb.is_none() && !STATING.occurs_in(&clause.words))
    {
        // "I need this typed: …"
        let text = clause.position(":").filter(|&colon| colon == place.end).map(|colon| clause.part(colon..));
        return Sentence::read(&format!("write {}", text.unwrap_or_else(|| clause.without(place)).written()));
    }
    if let Some(start) = clause.end_of(&WHERE_IT_SAYS, 0)
        && let Some(at) = (start + 1..clause.len())
            .find(|&at| matches!(verb_at(&clause.words[at..]), Some((Verb::Write, _))))
    {
        let (old, new) = (clause.part(start..at).trimmed(), PlanStep::new(clause.part(at..)).object);
        return Sentence::read(&format!("replace {} with {}", old.written(), new.written()));
    }
    // "Find and Replace, it's in the Edit menu."
    if let Some(place) = WHERE_IT_IS.places(&clause.words).find(|place| {
        place.start > 1 && clause.words[place.start - 1] == "," && INSIDE.starts(&clause.words[place.end..])
    }) {
        return clause.without(place.start - 1..place.end);
    }
    if let Some(means) = BY_PRESSING.places(&clause.words).next() {
        return Sentence::read(&format!("click {}", clause.part(means.end..).written()));
    }
    let contrast = clause.words.windows(2).position(|pair| pair == [",", "not"]);
    let aside = ASIDE.places(&clause.words).next().map(|place| place.start);
    match contrast.or(aside) {
        Some(end) if verb.is_some() && end > 1 => clause.part(..end),
        _ => clause,
    }
}

/// The steps that "three times" and "without saving" stand for.
pub fn expand(mut step: PlanStep) -> Vec<PlanStep> {
    let object = step.object.trimmed();
    if NEW_LINE.is_all_of(&step.whole.trimmed().words) {
        return vec![PlanStep::new(Sentence::read("press Return"))];
    }
    if let Some(steps) = new_document(&step) {
        return steps;
    }
    if let Some(name) = CALLING.places(&object.words).next().filter(|_| step.verb == Verb::Save) {
        step.object = Sentence::read(&format!("as {}", object.part(name.end..).written()));
    }
    if !matches!(step.verb, Verb::Press | Verb::Command | Verb::Scroll) {
        return vec![step];
    }
    if let Some(start) = object.start_of(&UNSAVED, object.len()) {
        step.object = object.part(..start);
        return vec![step, PlanStep { implied: true, ..PlanStep::new(Sentence::read("click Don't Save")) }];
    }
    // "Carrega duas vezes no Enter."
    let leading =
        object.end_of(&TIMES, 1).and_then(|end| Some((object.part(end..), number(&object.words[0])?)));
    let (once, count) =
        leading.filter(|(_, count)| (1..=MAX_REPEATS).contains(count)).unwrap_or_else(|| repeats(&object));
    step.object = once;
    vec![step; count]
}

/// "Create a file called a.txt with the text hello" is a new document, a writing and a saving.
fn new_document(step: &PlanStep) -> Option<Vec<PlanStep>> {
    let rest = step.object.part(step.object.end_of(&A_DOCUMENT, 0)?..).trimmed();
    let named = rest.end_of(&CALLED, 0);
    let mut links = HOLDING
        .places(&rest.words)
        .map(|link| link.end)
        .chain(DICTATION.places(&rest.words).map(|link| link.start));
    let text = links.find(|&at| at > named.unwrap_or(0) || (at == 0 && named.is_none()));
    let name = named.map(|start| rest.part(start..text.unwrap_or(rest.len())).before(&HOLDING).trimmed());
    let is_made = step.verb == Verb::Compose
        || (step.verb == Verb::Open
            && step.object.words.iter().take(3).any(|word| UNNAMED.starts(std::slice::from_ref(word))));
    // With no text, it may be a file manager's command.
    let text = rest.part(text.filter(|_| is_made)?..);
    let part = |verb, object| PlanStep { verb, object, action: Sentence::default(), ..step.clone() };
    let fresh = PlanStep { implied: true, ..part(Verb::Press, Sentence::read("New")) };
    let saving = name.map(|name| part(Verb::Save, Sentence::read(&format!("as {}", name.written()))));
    Some([fresh, part(Verb::Write, text)].into_iter().chain(saving).collect())
}

/// The words before a closing "three times", and that number.
pub fn repeats(words: &Sentence) -> (Sentence, usize) {
    let counted = words.start_of(&TIMES, words.len()).and_then(|times| times.checked_sub(1));
    match counted.and_then(|at| Some((at, number(&words.words[at])?))) {
        Some((at, count @ 1..=MAX_REPEATS)) => (words.part(..at), count),
        _ if words.words.last().is_some_and(|word| word == "twice") => (words.part(..words.len() - 1), 2),
        _ => (words.clone(), 1),
    }
}
