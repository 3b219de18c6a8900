//! Requests that dictate data, or speak of what is open. The cases are model-labelled.

use super::*;

#[test]
fn dictated_data_starts_no_search() {
    check(
        Mode::Computer,
        None,
        r#"Open LibreOffice Calc and enter my expenses: Taxi 18, Hotel 95
        Abre o LibreOffice Calc e regista as minhas despesas: Táxi 18, Hotel 95
        open Calc and enter Taxi 18, Hotel 95, Flights to Rome 240
        in Calc add Rent 600, Internet 30, Google 12
        no Calc mete voo 120, hotel 95 e restaurante 40
        Put these in a spreadsheet: best hotel, cheapest flight, weather in Porto
        enter today's prices in Calc: milk 1.20, bread 0.80
        I paid 95 for the hotel and 18 for the taxi, put that in Calc
        paguei 95 euros no hotel e 18 no táxi, põe isso numa folha de cálculo
        The hotel was 95 and the flight 120. Add them to my spreadsheet
        Here is my packing list: passport, hotel voucher, cheap sunglasses. Put it in Notes
        make a spreadsheet with columns Hotel, Price and Best deal
        cria uma folha de cálculo com as colunas Produto, Preço e Promoção
        add a Price column in Excel
        put Weather in cell A1
        create a document called Cheapest flights
        add my flight to Rome to the calendar
        add dinner at the restaurant on Friday to my calendar
        In Mousepad write that the best hotels in Faro are full, and prices are up
        escreve no Mousepad que o voo mais barato é às 7
        send an email to Rui saying the flight is late, the hotel is cheap and the weather is fine
        manda uma mensagem à Ana a dizer que chego tarde, e que o hotel é barato
        add a reminder to search the web for flights
        add to my to-do list in Notes: find cheap flights, check the news
        enter https://example.com/a in cell B2
        open Mousepad and write down the link https://example.com/a
        abre o Calc e põe https://example.com/a na primeira célula
        Open Calc and add my bookmarks: https://example.com/a, https://example.org/b
        write "see https://example.com for prices" in Mousepad
        in Mousepad add the title ("cheapest flights to Rome")
        enter my expenses: Taxi 18, Hotel 95
        regista estas despesas: hotel 95, voo 120"#,
    );
    let lines = "Open Calc and enter these\nHotel\t95\nFlight\t120\nBest price\t12";
    assert_eq!(mode_of(lines, None), Mode::Computer);
    check(Mode::Chat, None, "add up these: hotel 95, taxi 18\ntranslate this: where is the cheapest hotel?");
    check(
        Mode::Computer,
        Some(Mode::Computer),
        "Hotel 95
        Taxi 18, Hotel 95
        now enter Flight 120
        e o hotel foi 95
        put the hotel under the taxi
        the link is wrong, change it to https://example.com/b",
    );
}

#[test]
fn talk_about_what_is_open_starts_no_search() {
    check(
        Mode::Computer,
        None,
        "sum the prices in this sheet
        What is the cheapest item in this sheet?
        find the hotel in the open document
        qual é o voo mais barato nesta folha?
        procura o hotel no documento aberto
        which is the best price in column B?
        In this spreadsheet, find the cheapest flight to Rome
        open budget.ods and tell me the price of the hotel in Faro
        Open Mail and find the hotel booking
        find the flight confirmation in Thunderbird
        sort the restaurants by price in Calc
        no Calc ordena os hotéis por preço
        make the prices bold in Excel
        copy the prices from this document into a spreadsheet
        search this document for hotels
        check the internet bill in my spreadsheet
        summarise the news in the document I have open",
    );
    check(
        Mode::Computer,
        Some(Mode::Computer),
        "which hotel is the cheapest?
        what's the total price?
        how much is the hotel?
        qual é o mais barato?
        delete the hotel row
        soma os preços
        highlight the best score",
    );
}

#[test]
fn own_data_does_not_hide_a_real_search() {
    check(
        Mode::Both,
        None,
        "Open Calc and enter my expenses: Taxi 18, Hotel 95. Then search the web for the dollar's rate
        in Calc enter Taxi 18, Hotel 95 and look up today's exchange rate
        escreve no Calc: táxi 18, hotel 95. Depois pesquisa na internet o câmbio
        Find these and put them in Calc: the price of gold, the weather in Porto
        put today's prices in Calc: gold, silver, oil
        make a spreadsheet: the cheapest flights to Rome
        create a spreadsheet called Trip with the cheapest flights to Rome
        create a spreadsheet called Trip and find hotels in Faro
        put the best restaurants in Lisbon in this sheet
        convert the prices in this sheet at today's exchange rate
        look up the current prices of the products in my spreadsheet
        check online the hotels in this document
        open my spreadsheet, find the cheapest flight to Rome and add it
        put the prices from this page in Calc: https://example.com/shop
        write a summary of this page in Mousepad: https://example.com/post
        list hotels in Faro under 100 euros in Calc
        põe no Calc o preço do ouro",
    );
    check(
        Mode::Search,
        Some(Mode::Computer),
        "find a hotel in Madrid
        bitcoin price
        what's the price of gold?
        quanto custa um bilhete para o Porto
        voos de Lisboa para Paris
        find the best laptop",
    );
    check(
        Mode::Search,
        None,
        "flights to Rome on May 12, back May 15\nmy question: what's the weather in Faro?",
    );
}

#[test]
fn own_data_and_real_searches_are_told_apart_in_looser_wordings() {
    let computer = r#"Could you open Excel and log these costs: flight 210, hotel 340, restaurants 85?
        Start a new sheet in Calc with my trip costs - flight €120, hotel €95, food €40
        In the spreadsheet, type Flights in A1 and Hotels in B1
        Note in Mousepad: best pizza so far was at Luigi's
        open the text editor and jot down my ideas: cheap flights blog, weather app, news digest
        Please put the following into LibreOffice Writer: Houses for sale are getting dearer.
        add a row for the hotel, 95 euros, in Calc
        Add to my shopping list in Notes: cheap wine, best olive oil
        record in Excel that the flight cost 130
        Put "Hotel Lisboa" and its price, 80, in the spreadsheet
        Calc: Taxi 18; Hotel 95; Flight 120
        fill in the Price field with 12
        reply to the last email saying that the price is too high
        Tell Ana on WhatsApp that the hotel is booked
        message Rui in Telegram: any news about the flights?
        paste https://example.com/report into the document
        save this link in Notes: https://example.com/recipes
        email https://example.com/a to Ana in Thunderbird
        create a calendar event called Flight to Berlin for Monday at 9
        enter the scores in Calc: Ana 14, Rui 17
        Make a table in Writer with the headings Hotel, Price per night and Rating
        Abre o Calc e lança as despesas de ontem: almoço 12,50, hotel 80, voo 140
        Na folha de cálculo, acrescenta uma linha: Restaurante, 42
        põe no Excel: gasolina 60, portagens 14, hotel 110
        Anota no Mousepad os preços que vi hoje: pão 1,20 e leite 0,95
        escreve no editor de texto a minha lista: reservar hotel, ver voos, comprar mala
        Acrescenta às Notas que o restaurante fecha à segunda
        cria um documento com o título Melhores hotéis de 2024
        Gastei 95 no hotel e 30 no restaurante. Regista no Calc.
        adiciona o voo de sexta ao meu calendário
        diz à Marta no WhatsApp que o voo está atrasado
        guarda este endereço nas Notas: https://example.com/receitas
        coloque na planilha: passagem aérea 900, pousada 450
        insere no Calc o preço do leite, que é 0,95
        What's the average price in my spreadsheet?
        Which of the hotels in this document has a pool?
        Look at the open spreadsheet and tell me the cheapest flight
        How much did I spend on restaurants according to this sheet?
        Increase all prices by 10% in Calc
        Can you check whether the prices in column C add up?
        find the best score in the selected cells
        Read the hotel's email in Thunderbird and tell me the check-in time
        what time is my flight? it's in the open PDF
        quanto gastei em hotéis nesta folha?
        Vê no documento que tenho aberto qual é o hotel
        abre o orçamento.xlsx e diz-me qual é o restaurante mais caro
        põe a negrito os preços no Calc
        compara os preços da coluna B com os da coluna C
        faz um gráfico dos preços desta folha
        traduz as notícias deste documento"#;
    let both = "Open Calc and put in the five cheapest flights from Lisbon to Paris
        get tomorrow's weather for Faro and note it in Mousepad
        Enter my budget in Calc, 500 euros, then find hotels in Rome that fit it
        make a spreadsheet with columns Name and Price, and fill it with the best laptops from the web
        write the latest news in Mousepad
        add the current price of bitcoin to my spreadsheet
        what's the cheapest flight to Madrid? put it in a note
        compare prices for the Pixel 9 and save them in Excel
        Read https://example.com/list and enter the items in Calc
        abre o Calc e mete lá os voos mais baratos para Roma
        procura restaurantes em Braga e acrescenta-os a esta folha
        anota no Mousepad a previsão do tempo para amanhã
        vê quanto custa um iPhone e regista no Calc
        regista no Calc: hotel 95, táxi 18. A seguir vê o câmbio do dólar
        resume https://example.com/artigo num documento
        coloque numa planilha as notícias de hoje";
    let search = "cheap hotels in Rome for 2 people, 3 nights
        I have 300 euros: what's the best phone?
        find me these: a hotel in Faro, a flight to Faro
        make a plan for Saturday, and check the weather forecast online
        list the best restaurants in Porto
        send me the latest news
        prices of houses in the Algarve
        check the table of the Premier League, who won yesterday?
        diz-me o preço do gasóleo hoje
        lista os melhores hotéis de Évora
        preciso de um voo para Londres dia 12, volta dia 15
        qual é o melhor restaurante da linha de Cascais?";
    let mut wrong = Vec::new();
    for (mode, requests) in [(Mode::Computer, computer), (Mode::Both, both), (Mode::Search, search)] {
        wrong.extend(misses(mode, None, requests));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn own_data_is_told_apart_in_a_conversation() {
    let in_app = "add another one: Hostel 30
        also Restaurant 42.50
        the flight was actually 130
        oops, the hotel should be 105
        now the cheapest row in green
        what did the hotel cost?
        how many flights are there?
        are the prices right?
        which restaurant is listed twice?
        and a column for prices with VAT
        underneath, write Best wishes from the hotel
        next line: weather was great
        put my website below, https://example.com/me
        mais uma: voo 99
        afinal o hotel custou 110
        e quanto dá o total dos preços?
        qual dos hotéis é mais caro?
        falta o restaurante, 35 euros
        mete os voos por ordem
        quantos apartamentos há na lista?";
    let on_the_web = "what's the weather like in Faro tomorrow?
        are there cheaper hotels in Faro?
        find flights to Oslo
        any news today?
        how much does a night at the Ritz cost?
        quanto está o dólar hoje?
        procura hotéis mais baratos em Lagos
        há voos para o Porto amanhã?";
    let mut wrong = misses(Mode::Computer, Some(Mode::Computer), in_app);
    wrong.extend(misses(Mode::Search, Some(Mode::Computer), on_the_web));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
