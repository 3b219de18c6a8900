//! The standing prompts for what code can't settle on a page. Each is read when it is first needed.

use crate::few_shot::FewShotPrompt;

pub static NEAREST: FewShotPrompt = FewShotPrompt {
    name: "nearest",
    instructions: "Reply with the option that is a synonym of the word.",
    examples: &[
        ("Options: loud, shop, damp\nWord: wet", "damp"),
        ("Options: physician, lamp, slow, river\nWord: doctor", "physician"),
        ("Options: janela, bonito, correr\nWord: lindo", "bonito"),
    ],
};

pub static FIELD: FewShotPrompt = FewShotPrompt {
    name: "field",
    instructions: "Reply with the words of the search that go in the form's field, or none.",
    examples: &[
        ("Search: blue jackets made by Norda in size 42\nField: Brand", "Norda"),
        ("Search: blue jackets made by Norda in size 42\nField: Colour", "blue"),
        ("Search: poetry books written by Almeida\nField: Publisher", "none"),
        ("Search: poetry books written by Almeida\nField: Category", "poetry"),
        ("Search: comboios de Faro para Braga\nField: Destino", "Braga"),
    ],
};

pub static SOLVE: FewShotPrompt = FewShotPrompt {
    name: "solve",
    instructions: "Solve the problem on one line that ends in the answer.",
    examples: &[
        ("6 + 7 =", "6 + 7 = 13"),
        ("y - 4 = 11", "y = 11 + 4 = 15"),
        ("30 - y = 12", "y = 30 - 12 = 18"),
        ("5 + y = 2", "y = 2 - 5 = -3"),
    ],
};
