//! The requests, which a model wrote. The held-out ones were written before any tuning, and no change
//! may be made for their sake.

use super::Expect::*;
use super::Start::*;
use super::{Case, Start};

const FORM: Start = Dialog(&["--forms", "--add-entry=Name", "--add-entry=City", "--add-entry=Phone"]);
const FORMULARIO: Start =
    Dialog(&["--forms", "--add-entry=Nome", "--add-entry=Morada", "--add-entry=Profissão"]);
const LETTER: Start = Dialog(&[
    "--question",
    "--text=A draft is open.",
    "--ok-label=Send",
    "--cancel-label=Discard",
    "--extra-button=Later",
]);
const CARTA: Start = Dialog(&[
    "--question",
    "--text=Há um rascunho aberto.",
    "--ok-label=Enviar",
    "--cancel-label=Descartar",
    "--extra-button=Mais tarde",
    "--extra-button=Arquivar",
]);
const TERMS: Start = Dialog(&[
    "--text-info",
    "--filename=/dev/null",
    "--checkbox=I have read the rules",
    "--ok-label=Continue",
]);
const FRUIT: Start = Dialog(&["--list", "--column=Fruta", "Pera", "Figo", "Uva"]);

/// The start, whether its apps are in Portuguese, the conversation, and what must come of it.
pub const TUNED: &[Case] = &[
    (Empty, false, &["Open Mousepad and type Meeting moved to Friday"], Text("Meeting moved to Friday")),
    (
        Empty,
        false,
        &["open the text editor and write a list of five animals"],
        Lines(5, &["dog", "cat", "lion", "elephant"]),
    ),
    (
        Empty,
        false,
        &["In FeatherPad, write \"first\", press Enter and write \"second\""],
        Text("first\nsecond"),
    ),
    (
        Editor("quiet please"),
        false,
        &["select all the text and convert it to uppercase"],
        Text("QUIET PLEASE"),
    ),
    (Editor("x"), false, &["turn on line numbers"], Setting("show-line-numbers=true")),
    (
        Empty,
        false,
        &["open Mousepad and type: call the vet", "save it as ~/vet.txt"],
        File("vet.txt", "call the vet"),
    ),
    (
        FORM,
        false,
        &["put Ana Lima in the Name field and Braga in City, then click OK"],
        Prints("Ana Lima|Braga|"),
    ),
    (LETTER, false, &["press the Later button"], Prints("Later")),
    (TERMS, false, &["tick the box about the rules and click Continue"], Prints("")),
    (Empty, false, &["open Galculator and work out 12 times 7"], Shows("84")),
    (
        Empty,
        true,
        &["abre o Editor de Texto e escreve a lista das compras"],
        Lines(3, &["leite", "pao", "ovos", "arroz", "frutas"]),
    ),
    (
        Empty,
        true,
        &["abre o Mousepad e escreve: A reunião é às 15h, não te atrases!"],
        Text("A reunião é às 15h, não te atrases!"),
    ),
    (Editor("maçãs"), true, &["acrescenta peras no fim e guarda"], File("note.txt", "maçãs\nperas")),
    (Editor("x"), false, &["ativa a quebra de linha"], Setting("word-wrap=true")),
    (Editor("x"), true, &["no menu Ver, escolhe Barra de ferramentas"], Setting("toolbar-visible=true")),
    (
        Empty,
        true,
        &["escreve «bom dia» no Editor de Texto e guarda como ~/dia.txt"],
        File("dia.txt", "bom dia"),
    ),
    (
        FORMULARIO,
        true,
        &["preenche o nome com Rui Sá e a profissão com padeiro e carrega em OK"],
        Prints("Rui Sá||padeiro"),
    ),
    (CARTA, true, &["clica em Mais tarde"], Prints("Mais tarde")),
    (FRUIT, true, &["escolhe o figo e depois clica em OK"], Prints("Figo")),
    (Empty, true, &["abre a Calculadora e soma 128 com 47"], Shows("175")),
    (LETTER, false, &["click the Print button"], Nothing),
    (CARTA, true, &["envia flores à minha mãe"], Nothing),
];

pub const HELD_OUT: &[Case] = &[
    (
        Empty,
        false,
        &["Launch FeatherPad and jot down that the keys are under the mat"],
        Text("the keys are under the mat"),
    ),
    (
        Empty,
        false,
        &["I need a two-line birthday greeting for my sister, write it in Mousepad"],
        Lines(1, &["birthday"]),
    ),
    (Editor("x"), false, &["Switch on automatic indentation"], Setting("auto-indent=true")),
    (FORM, false, &["Fill out Phone with 912 345 678 and hit OK"], Prints("||912 345 678")),
    (Empty, false, &["Use the Calculator to divide 144 by 12", "now add 30"], Shows("42")),
    (
        Editor("The sky is green"),
        false,
        &["change green to blue and save the file"],
        File("note.txt", "The sky is blue"),
    ),
    (Empty, true, &["Podes abrir o Mousepad e escrever Olá, Marta?"], Lines(1, &["ola marta"])),
    (Empty, true, &["no editor de texto, escreve os dias da semana"], Lines(1, &["quarta"])),
    (Editor("GRITO"), true, &["seleciona tudo e põe em minúsculas"], Text("grito")),
    (
        FORMULARIO,
        true,
        &["escreve Rua das Flores, 12 na morada e confirma com OK"],
        Prints("|Rua das Flores, 12|"),
    ),
    (CARTA, true, &["arquiva o rascunho"], Prints("Arquivar")),
    (Empty, true, &["na Galculator, faz a conta 250 menos 75"], Shows("175")),
    (Editor("keep"), false, &["insert a photo of my dog"], Nothing),
    (FORMULARIO, true, &["marca a opção de entrega urgente"], Nothing),
];
