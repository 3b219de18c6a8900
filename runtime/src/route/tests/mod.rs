//! Requests and the modes that they should get. The cases are model-labelled.

mod own_data;

use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::words::words;

/// Installed apps: id, name, and the names that find it.
const INSTALLED: &[(&str, &str, &str)] = &[
    ("org.xfce.mousepad", "Mousepad", "mousepad"),
    ("galculator", "Galculator", "galculator"),
    ("thunar", "Thunar File Manager", "thunar"),
    ("org.gnome.Nautilus", "Files", "files ficheiros"),
    ("org.gnome.Weather", "Weather", "weather meteorologia"),
    ("com.apple.news", "News", "news noticias"),
    ("com.apple.Music", "Music", "music musica"),
    ("com.apple.Maps", "Maps", "maps mapas"),
    ("firefox-esr", "Firefox ESR", "firefox"),
];

fn mode_of(request: &str, last: Option<Mode>) -> Mode {
    let said = words(request);
    let named = INSTALLED
        .iter()
        .filter(|(.., names)| names.split(' ').any(|name| said.iter().any(|word| word == name)));
    let named: Vec<_> =
        named.map(|&(id, name, _)| App { id: id.into(), name: name.into(), ..App::default() }).collect();
    route(request, &named, last, false).mode
}

#[track_caller]
fn check(expected: Mode, last: Option<Mode>, requests: &str) {
    let wrong = misses(expected, last, requests);
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// One request a line, each also tried as people really type it.
fn misses(expected: Mode, last: Option<Mode>, requests: &str) -> Vec<String> {
    let mut wrong = Vec::new();
    for request in requests.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let unaccented = request.nfd().filter(char::is_ascii).collect();
        let padded = format!("\u{feff}  {} \r\n", request.replace(' ', "  "));
        let variants =
            [request.to_owned(), request.to_uppercase(), request.nfd().collect(), unaccented, padded];
        let miss = variants
            .into_iter()
            .map(|variant| (mode_of(&variant, last), variant))
            .find(|(mode, _)| *mode != expected);
        wrong.extend(miss.map(|(mode, variant)| format!("{mode:?}, not {expected:?}: {variant}")));
    }
    wrong
}

#[test]
fn opening_or_using_an_app_is_computer() {
    check(
        Mode::Computer,
        None,
        r#"abre o Editor de Texto e escreve a lista das compras
        Open the text editor and write a shopping list
        open Frobnicator
        Could you please launch Inkscape?
        start Blender
        Podes abrir o Bloco de Notas?
        Abra a calculadora, por favor
        você poderia abrir o Paint pra mim?
        quero que abras o Numbers
        inicia o Krita
        Use the calculator to work out 12 times 7
        Quanto é 12 vezes 7 na calculadora?
        In Mousepad, write a poem about the weather
        Mousepad: new document
        no galculator soma 2 e 3
        write "the cheapest flights" in mousepad
        open the editor and type: search the web for news
        abre o editor e escreve um poema sobre os melhores hotéis
        Open Notes and write down my three best ideas
        open the Weather app
        abre as Notícias
        Create a spreadsheet with my monthly expenses
        cria uma planilha de gastos
        put 1 to 10 in a spreadsheet
        add lunch with Ana to my calendar
        send an email to Rui saying that the hotel is booked
        manda uma mensagem ao João no WhatsApp
        play something in Spotify
        open Files and search for the invoice
        switch to Thunar
        sai do Mousepad
        find Augusta street in Maps
        põe a rua Augusta nos Mapas
        run ls in the terminal
        open notes.txt
        What is written in the text editor?"#,
    );
}

#[test]
fn acting_on_the_screen_is_computer() {
    check(
        Mode::Computer,
        None,
        r#"click Save
        Clica no botão Guardar
        clique em OK
        press ctrl+s
        carrega em Enviar
        aperte Enter
        type "hello world"
        digita olá mundo
        scroll down
        close this window
        fecha a janela
        minimiza tudo
        what's on my screen?
        O que é que está no ecrã?
        o que tem na tela
        fill in the Name field with Ana
        preenche o formulário com os meus dados
        escreve 12 no campo Preço
        select the second tab
        escolhe Guardar no menu Ficheiro
        tick the newsletter box
        apaga o ficheiro velho
        empty the trash
        esvazie a lixeira
        drag the photo onto the album
        From the Edit menu pick Select All
        no campo Nome, substitui Rita por Marta
        no separador Contactos, preenche o código postal com 4000
        in the Contacts tab set the phone to 91
        na aba Avisos liga as notificações
        in cell B2 write Total
        soma A1 com A2 na célula B1
        run Word Count from the Tools menu
        submit the form
        tira a barra de ferramentas
        show me the About dialog
        hit send
        limpa a calculadora
        I'd like a note in Mousepad that says hi
        type the URL https://example.com/a
        turn on dark mode"#,
    );
}

#[test]
fn a_part_of_the_screen_or_an_app_named_in_passing_is_computer() {
    check(
        Mode::Computer,
        None,
        "I want the words \"Wet paint\" written in Mousepad
        I'd love a haiku on autumn in Mousepad
        help menu, about
        Leva-me às Preferências do menu Editar
        I want cell A1 to say Budget
        turn on line numbers
        Carrega aí no Silenciar
        assinala a caixa equipa federada
        Fill in the surname with Okafor
        add cocoa underneath and save
        substitui oito por nove e grava",
    );
}

#[test]
fn a_first_order_that_talk_cannot_carry_out_is_computer() {
    check(
        Mode::Computer,
        None,
        r#"jot down the ladder is behind the shed
        Please write down the following: The spare key is next door.
        can you write "who took my charger"
        Podia escrever "Consulta no dia 14", por favor?
        toma nota: consulta na terça
        set the number of seats to three
        change the episode title to Bees
        muda a localidade para Viseu
        Enter Tobias as the lead camper
        mete 4B na fração
        choose Send apologies
        Escolha o quarto duplo
        hit Get quote
        Would you mind tapping Stop tracking?
        turn off auto indent
        ativa a indentação automática
        undo
        export the report as csv
        guarda como compras.txt
        Shipment > Print label
        give the Book slot button a click
        menu exames, simular teste
        Faça o favor de carregar no botão Calcular preço."#,
    );
    check(
        Mode::Chat,
        None,
        "pick a number between 1 and 10
        escolhe um nome para o meu gato
        choose between tea and coffee
        put these in the right order: b, c, a
        put yourself in the shoes of a teacher
        põe esta frase no plural
        change the sentence to the past tense
        change the tone to formal: hey, send it over
        set up a study plan to pass my exam
        hit me with a fun fact
        print the first ten primes in Python
        write a poem called “Rain”
        write down three ideas for a picnic
        make a red button in CSS
        who invented the button?
        menu de Natal para seis
        is 5 > 3",
    );
    check(Mode::Search, Some(Mode::Search), "choose Portugal\nset the guests to 2");
    check(Mode::Chat, Some(Mode::Chat), "pick the second\nchange the ending to a happy one");
}

#[test]
fn the_persons_own_browser_is_computer_even_with_an_address() {
    check(
        Mode::Computer,
        None,
        "open https://example.com in Safari
        abre https://example.com/precos no Firefox
        In Chrome, search for the cheapest flights to Rome
        pesquisa as notícias de hoje no Google Chrome
        use Edge to check the weather forecast
        abre o Safari e procura hotéis em Faro
        Open Firefox and go to example.com
        pelo Chrome, veja o preço do dólar
        check my orders using Microsoft Edge
        search the web for recipes in my browser",
    );
}

#[test]
fn the_web_and_current_facts_are_search() {
    check(
        Mode::Search,
        None,
        "search the web for rust tutorials
        Pesquisa na internet quem inventou o rádio
        look it up online
        open https://example.com and close the dialog
        abre https://example.com e fecha a nota
        change the title at https://example.com to Plans
        open my note on taxes in https://example.com
        https://example.com is too bright, dim it in the settings
        acrescenta «Até já» numa linha nova, no fim do texto em https://example.com
        abre a mensagem do banco em https://example.com
        muda o assunto em https://example.com para Feira
        on example.com, change the subject to Hi
        procura online uma receita de bacalhau
        google the population of Peru
        busque no Google o horário do metrô
        pesquise sobre a história de Lisboa
        faz uma pesquisa sobre painéis solares
        What do people say on the internet about this phone?
        latest news
        Quais são as notícias de hoje?
        any news about Firefox?
        news about LibreOffice and Mousepad
        What's the weather in Porto?
        will it rain tomorrow
        Qual é a previsão do tempo para amanhã?
        vai chover em São Paulo?
        Como está o tempo em Braga?
        price of gold today
        How much does a Pixel cost?
        quanto custa um bilhete para o Porto
        qual a cotação do dólar
        who won the match last night?
        Quem ganhou o jogo do Benfica?
        qual foi o placar do Flamengo
        resultado do jogo de ontem
        https://example.com/a?b=c
        summarise https://example.com/post
        open https://example.com
        abre o site idealista.pt
        go to example.com and click Prices
        o que diz http://127.0.0.1:8000/index.html?
        find the cheapest laptop with 32 GB
        Which is the best text editor?
        Which is the best, Chrome or Firefox?
        Qual é o melhor telemóvel até 300 euros?
        melhor pizza de Lisboa
        voos de Lisboa para Paris em maio
        passagem pra Recife mais barata
        I need a hotel in Madrid
        I'm looking for a flat in Leeds
        procura um T2 em Coimbra
        casas à venda em Évora
        apartamento para alugar em Curitiba
        restaurants open now near Rossio
        onde jantar no Porto
        best hotels on safari in Kenya
        Find the best laptops and write a comparison
        write a summary of today's news from the web
        pesquisa na internet e cria um resumo sobre vulcões
        write a summary of https://example.com/post",
    );
}

#[test]
fn the_web_with_another_app_is_both() {
    check(
        Mode::Both,
        None,
        "Find the cheapest flights to Rome and put them in a spreadsheet
        procura os melhores restaurantes do Porto e escreve-os no Editor de Texto
        search the web for the capital of Peru and type it in Mousepad
        pesquisa na internet o preço do ouro e põe numa folha de cálculo
        pesquise hotéis em Salvador e coloque numa planilha
        open the editor and write today's weather forecast for Lisbon
        create a spreadsheet with the prices of three laptops
        copy the title of https://example.com into a note
        vê as notícias de hoje e guarda um resumo nas Notas
        look up the height of Everest and write it in a document
        get the exchange rate and work out 30 dollars in the calculator
        find hotels in Faro in Chrome and list them in Excel
        Find the best sushi in town and send it to Ana by email
        Open Mousepad, search online for a pancake recipe and paste it there",
    );
}

#[test]
fn talk_and_making_things_are_chat() {
    check(
        Mode::Chat,
        None,
        "hello
        Olá, tudo bem?
        what can you do?
        What is the capital of France?
        quanto é 12 vezes 7
        write a poem about the best day of my life
        escreve um texto sobre hotéis
        Make a list of the best films
        cria uma função que calcula o preço mais barato
        fix the prices in this table
        write a script that downloads https://example.com/data
        write a function to open a document
        write an email to my boss
        How do I open a file in Python?
        How do I make a table in Excel?
        Como faço para abrir o terminal?
        explain how weather works
        why are flights so tiring?
        What is open source?
        what is LibreOffice
        Tell me about music
        what's the best way to learn Greek
        I have good news
        my flight was late
        Obrigado, és o melhor
        explica melhor
        translate \"open the window\" into French
        type 2 diabetes symptoms
        Is 91 a prime number?
        quero abrir uma empresa
        start over
        what is binary search
        in the field of biology, list the main branches
        show me a form of poetry
        What does the word for mean in Rust?
        How does the internet work?
        tell me a joke",
    );
}

#[test]
fn work_on_files_and_programs_is_code_unless_an_app_is_named() {
    check(
        Mode::Code,
        None,
        "rename a.txt to b.txt
        create a new folder called Taxes
        move the PDFs in ~/Downloads into Faturas
        quanto gastei segundo o gastos.csv?
        what is the largest file in my Downloads?
        corrige o erro em main.py, pesquisa na internet se precisares
        search the web for this error and fix my config.toml",
    );
    check(Mode::Computer, None, "open notes.txt in Mousepad\nno Thunar, muda o nome de a.txt para b.txt");
    assert_ne!(route("save a copy of this as b.txt", &[], None, false).mode, Mode::Code);
}

#[test]
fn a_document_at_hand_outweighs_a_guess_and_nothing_else() {
    let scope = Scope { is_spoken_of: true, ..Scope::default() };
    for (request, mode) in [
        ("does the lease allow pets?", Mode::Code),
        ("add 'buy jam' at the bottom of my list", Mode::Code),
        ("click the lease button", Mode::Computer),
        ("search the web for the lease laws", Mode::Search),
    ] {
        assert_eq!(route_in(request, &[], None, &scope).mode, mode, "{request}");
    }
}

#[test]
fn a_follow_up_keeps_the_last_mode() {
    let neutral = "I've logged in
        já está
        yes, go on
        e agora o outro
        make it shorter
        change the price to 12";
    for last in [Mode::Computer, Mode::Search, Mode::Both, Mode::Code, Mode::Chat] {
        check(last, Some(last), neutral);
    }
    check(Mode::Computer, Some(Mode::Computer), "guarda como compras.txt");
    check(Mode::Code, Some(Mode::Search), "guarda como compras.txt");
    check(Mode::Computer, Some(Mode::Computer), "search for the invoice\nprocura a palavra leite");
    check(Mode::Search, Some(Mode::Search), "open the second one\nclica no primeiro resultado\nscroll down");
}

#[test]
fn a_clear_request_overrides_the_last_mode() {
    check(Mode::Search, Some(Mode::Computer), "what's the weather forecast?\npesquisa na internet gatos");
    check(
        Mode::Computer,
        Some(Mode::Search),
        "open the calculator\nput them in a spreadsheet\nabre-o no Safari",
    );
}

#[test]
fn a_route_says_why_in_both_languages() {
    let why = route("see https://example.com", &[], None, false).describe();
    assert_eq!(why.en, "Search: it holds a web address");
    assert_eq!(why.pt, "Pesquisa: contém um endereço da web");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_to_type_changes_the_mode(text in "(search the web|news|Chrome|cheapest|[a-zé]{1,6}|[ ,.:?]){0,12}") {
        prop_assert_eq!(mode_of(&format!("open the editor and type \"{text}\""), None), Mode::Computer);
    }

    #[test]
    fn any_text_gets_a_mode_whatever_surrounds_it(text in "(open|and|e|no|please|[\"': ,.\n]|\\PC){0,20}") {
        prop_assert_eq!(mode_of(&format!("\u{feff} {text} "), None), mode_of(&text, None));
    }
}

#[test]
fn looser_wordings_get_the_same_modes() {
    let computer = "I'd like you to open up Gnumeric
        Would you open Krita for me
        hey can u start the calculator
        bring the editor to the front
        go to the calculator and add 4 and 5
        vai ao Mail e lê a última mensagem
        entra no WhatsApp e responde à Maria
        liga o Spotify
        põe música a tocar
        abre-me o gestor de ficheiros
        Preciso de abrir o Excel
        me abre o bloco de notas aí
        dá pra abrir o Chrome?
        save the document
        guarda o documento
        copy this and paste it below
        make the title bold in Word
        reply to the last email
        responde ao último email
        check my email
        vê o meu email
        read me what the window says
        select all
        hit the Save button
        double-click the first icon
        log in to my bank in Firefox
        Safari: open apple.com
        take a note: buy milk
        set a reminder for 5pm
        what does the error dialog say?
        which apps are open?
        maximise the window";
    let search = "what's the latest on the election?
        Did Arsenal win yesterday?
        Benfica score
        o Sporting ganhou ontem?
        resultados da liga portuguesa
        quanto está o bitcoin hoje
        how much is bitcoin worth
        bitcoin price
        tempo amanhã em Faro
        que tempo vai fazer no sábado
        forecast for Leeds this weekend
        How hot will it be in Seville tomorrow?
        do I need an umbrella today
        cheap flights london lisbon
        where can I buy a used bike in Porto
        quero comprar casa em Braga
        preciso de um hotel barato em Roma
        Estou à procura de um apartamento em Aveiro
        estou procurando restaurante japonês em Moema
        me indica um bom restaurante em BH
        can you look for reviews of the Kindle online?
        check online whether the museum is open
        vê na net a que horas abre o museu
        dá uma olhada na internet sobre isso
        search for pasta recipes
        Search Google for cats
        I want you to search the internet for ferry times
        read www.example.com/about
        What's on <https://example.com>?
        lê isto: https://example.com/a
        top 5 headphones of this year, best value
        últimas notícias de economia
        how do I get the cheapest train ticket to Paris?
        como está a bolsa hoje
        procura o melhor preço para um portátil";
    let both = "search the web for the tallest buildings, then make a spreadsheet
        find today's top news and save them in a text file
        Look up hotel prices in Rome and add them to Notes
        vê a previsão do tempo e escreve-a no mousepad
        busca o preço do iPhone e anota no bloco de notas
        abre a calculadora e converte 50 dólares ao câmbio de hoje
        find the cheapest flight and email it to Ana
        procura casas em Faro e faz uma tabela no Excel
        read https://example.com and write a summary in the text editor
        put the best restaurants in Lisbon in a spreadsheet
        make a spreadsheet of the cheapest hotels in Faro";
    let chat = "thanks!
        obrigada
        who are you
        What's 15% of 80?
        Write a haiku about hotels
        conta-me uma anedota
        give me a recipe for pancakes
        Quem escreveu Os Lusíadas?
        what is a spreadsheet
        para que serve uma folha de cálculo?
        qual é a diferença entre a web e a internet?
        create a website for my restaurant
        cria uma página web para um hotel
        fix this sentence: me and him goes to the best hotel
        corrige este texto: as noticias de hoje são boas
        build me an app that shows the weather
        I love my house
        não tenho tempo hoje
        Is it better to rent or to save?
        what does it mean to press charges
        help me plan my week
        write a cover letter for a job at Google
        how many days are in a leap year
        escreve uma carta ao senhorio sobre o preço da renda
        don't open anything, just say hi";
    let mut wrong = Vec::new();
    for (mode, requests) in
        [(Mode::Computer, computer), (Mode::Search, search), (Mode::Both, both), (Mode::Chat, chat)]
    {
        wrong.extend(misses(mode, None, requests));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn this_is_the_app_that_ploy_was_called_from() {
    let scope = Scope { called_from: Some(Default::default()), ..Scope::default() };
    for (request, mode) in [
        ("translate this to English", Mode::Computer),
        ("what does this mean?", Mode::Computer),
        ("summarise the selection", Mode::Computer),
        ("resume isto", Mode::Computer),
        ("corrige esta frase", Mode::Computer),
        ("search the web for this", Mode::Both),
        ("translate this: bom dia", Mode::Chat),
        ("conta-me uma piada que está na moda", Mode::Chat),
        ("search the web for concerts this weekend", Mode::Search),
        ("what is the capital of France?", Mode::Chat),
    ] {
        assert_eq!(route_in(request, &[], None, &scope).mode, mode, "{request}");
    }
    assert_eq!(route_in("summarise this", &[], None, &Scope::default()).mode, Mode::Chat);
}
