//! The words that routing listens for, in English and in European and Brazilian Portuguese.

use super::verbs;
use crate::phrases::Phrases;

/// Turns of speech in which a word from the other tables means something else.
pub static IDIOMS: Phrases = Phrases::new(
    "open (source|question|questions|ended|minded|up about), (open|start|launch) (a|an|my own) (bank|savings|\
     business|company|shop|store|restaurant|conversation|debate|startup|career|bottle|jar), \
     abr(e|a|ir) (uma|um) (conta|empresa|negocio|loja|restaurante|excecao|garrafa|atividade), \
     close (to|by|enough|friend|friends|call), type (of|1|2|a) (diabetes|personality), type of, \
     press (release|conference|freedom), prime (number|numbers|minister|factors), drag (queen|race|racing), \
     (on|a) safari in, on edge, edge (case|cases|computing|of), word (for|of|count|order), \
     in (a|one|other) (word|words), (good|bad|great|fake|old) news, (boa|boas|ma|mas|otima|otimas) noticia(s|), \
     under the weather, best (way|ways|regards|wishes|friend|friends|practice|practices|man), \
     (my|your|all the|at) best, melhor(es|) (maneira|forma|amigo|amiga|amigos|cumprimentos|pratica|praticas), \
     (meu|teu|seu) melhor, at (any|what) price, a qualquer preco, casas decimais, window (function|functions|seat), \
     (credit|z|f1|test|high|music) score, (tenho|temos|tens|tem|ter|sem|pouco) tempo, or to rent, \
     to rent or, (binary|linear) search, (pesquisa|busca) (binaria|linear), tela de pintura, (field|form) of, \
     (menu|ementa) d(o|e) (dia|jantar|almoco|restaurante), \
     (internet|web|net|online) (bill|bills|cost|costs|expenses|income|pay|salary|total|sales|column|row|line), \
     (conta|fatura|despesa|linha|coluna|valor|mensalidade) da (internet|net), \
     (copied|downloaded|pasted|saved|took|got|found) (from|on) the (internet|web), \
     (copiei|tirei|descarreguei|baixei|colei|encontrei) (da|na) (internet|web|net)",
);

pub static ARTICLES: Phrases = Phrases::new(
    "the, my, a, an, this, that, new, blank, empty, open, up, me, some, our, o, os, as, um, uma, meu, minha, \
     meus, minhas, novo, nova, este, esta, esse, essa, ai, la, (para|pra) mim, microsoft, ms, google, apple, \
     gnome, mozilla",
);

/// Words after which an app is the place to work, not the subject of talk.
pub static PLACES: Phrases = Phrases::including(
    &[&verbs::CLOSE, &verbs::SAVE],
    "in, into, inside, on, onto, to, with, using, via, through, from, use, open, launch, start, run, \
     quit, exit, print, bring, lig(a|ue|ar), traz, traga, \
     create, make, check, read, show, bring up, switch to, clear, limp(a|e|ar), \
     no, na, nos, nas, num, numa, em, ao, (acrescent|adicion|junt)(a|e|ar) (a|as), para, pra, pro, pelo, pela, com, neste, nesta, nesse, nessa, \
     usando, us(a|e|ar|es), utiliz(a|e|ar|ando), abr(e|a|ir|as), inici(a|e|ar), \
     (sai|saia|sair) d(o|a), atraves d(o|a), dentro d(o|a), vai a, cri(a|e|ar), faz, faca, fazer, le, leia, \
     ve, veja, verifi(ca|que|car), mostr(a|e|ar), execut(a|e|ar), corre, rod(a|e|ar)",
);

pub static INSIDE: Phrases = Phrases::new("in, into, no, na, nos, nas");
pub static AT: Phrases = Phrases::new("at, on, in, em, no, na");
/// Jobs that take an app without naming one.
pub static ERRANDS: Phrases = Phrases::new(
    "(check|read|reply to|answer|forward|archive|delete) (my|the) (last|latest|new|unread|) (email|emails|e mail|messages), \
     (ve|veja|le|leia|verifica|verifique|responde|responda|reencaminha|apaga) (o|a|ao|os|as) \
     (meu|meus|minhas|ultimo|ultima) (email|emails|e mail|mensagem|mensagens), \
     (email|mail|text|message) (it|them) to, (set|add) (a|an) (reminder|alarm|timer), take a note, \
     (poe|ponha|marca|cria|crie) um (lembrete|alarme), play (some|) music, (poe|toca|toque|bota) (uma|) musica",
);
pub static BY_MAIL: Phrases = Phrases::new("(by|via|por) (email|e mail|mail|mensagem)");

pub static BROWSERS: Phrases =
    Phrases::new("safari, chrome, chromium, firefox, edge, brave, vivaldi, browser, navegador");

/// Kinds of app, and names so well known that people use them whether or not they are installed.
pub static APPS: Phrases = Phrases::new(
    "app, application, aplicacao, aplicativo, (text|code|) editor, word processor, spreadsheet, calculator, \
     file (manager|explorer), terminal, calendar, (system|) settings, system preferences, inbox, (e|) mail client, \
     notepad, text (file|document), document, note, notes, reminders, presentation, slides, \
     processador de texto, folha de calculo, planilha, calculadora, (gestor|gerenciador|explorador) de \
     (ficheiros|arquivos), calendario, agenda, definicoes, configuracoes, ajustes, caixa de entrada, \
     bloco de notas, (ficheiro|arquivo) de texto, documento, nota, notas, lembretes, apresentacao, \
     excel, word, powerpoint, outlook, onenote, libreoffice, calc, writer, textedit, keynote, finder, mail, \
     correio, thunderbird, whatsapp, telegram, slack, discord, teams, spotify, photoshop, gimp, vlc, notion, \
     obsidian, vscode, vs code, visual studio, xcode",
);

pub static OPENING: Phrases = Phrases::new(
    "open, opening, reopen, launch, fire up, bring up, pull up, switch to, abr(e|a|ir|as|isses|isse), \
     reabr(e|a|ir), (inicia|inicie|iniciar|lanca|lance|lancar|arranca|arrancar|executa|execute|executar) (o|a)",
);

/// These open an app only when little more than its name follows.
pub static STARTING: Phrases = Phrases::new("start, run");
pub static NOT_A_NAME: Phrases =
    Phrases::new("over, again, with, by, from, a, an, it, now, here, there, through, that, this");

/// What Ploy's own browser opens and presses.
pub static WEB_THINGS: Phrases = Phrases::new(
    "<site>, site, website, (web|) page, link, links, url, result, results, article, listing, \
     pagina, ligacao, endereco, resultado, resultados, artigo, anuncio",
);

/// Words that point back at something from earlier in the conversation.
pub static EARLIER_THINGS: Phrases = Phrases::new(
    "it, them, one, first, second, third, last, next, down, up, more, primeir(o|a), segund(o|a), terceir(o|a), \
     ultim(o|a), seguinte, proxim(o|a), isso, baixo, cima, mais",
);

/// Verbs that can only mean working the screen.
pub static GESTURES: Phrases = Phrases::including(
    &[&verbs::CLOSE],
    "(double|right|) click, press, tap, hit (enter|return|tab|escape|send|save|ok|submit), scroll, drag, type, \
     paste, select (all|everything), typing, key in, fill (in|out) (the|my|this|that|it), preench(e|a) (o|a) (campo|formulario), \
     minimi(s|z)e, maximi(s|z)e, quit, untick, uncheck, tick, toggle, take a screenshot, \
     cli(ca|que|car|ques), (faz|faca|da|de) (um|) (duplo|) (clique|scroll), carreg(a|ue|ar|ues) (ai|la|) (em|no|na|onde), premir, assinala a (caixa|opcao), \
     prim(e|a|ir), pression(a|e|ar|es), apert(a|e|ar), to(ca|que|car) (ai|la|) (em|no|na), rol(a|e|ar) (a|para|pra), \
     desliz(a|e|ar), arrast(a|e|ar), digit(a|e|ar|es), col(a|e|ar), selecion(a|e|ar) tudo, minimiz(a|e|ar), \
     maximiz(a|e|ar), encerr(a|e|ar), desmar(ca|que|car), \
     send (a|an|the|this|that|him|her|them) (e|) (mail|email|message), \
     (envi|mand)(a|e|ar) (lhe|) (um|uma|o|a|este|esta) (e|) (mail|email|mensagem), \
     (create|make) a (new|) folder, cri(a|e|ar) uma (nova|) pasta",
);

/// Verbs that work the screen when they come with one of its parts.
pub static HANDLING: Phrases = Phrases::including(
    &[&verbs::DELETE, &verbs::SAVE],
    "select, choose, pick, fill, enter, put, add, insert, copy, move, rename, erase, clear, empty, \
     print, check, mark, set, change, turn, enable, disable, switch, go, send, reply, play, pause, hit, push, \
     read, write, calculate, compute, record, list, use, submit, reset, run, replace, hide, show, \
     submet(e|a|er), repoe, reponha, tir(a|e|ar), escond(e|a|er), mostr(a|e|ar), substitu(i|a|ir), som(a|e|ar), \
     selecion(a|e|ar), seleccion(a|e|ar), escolh(e|a|er), preench(e|a|er), introduz(a|ir|), poe, ponha, por, \
     colo(ca|que|car), met(e|a|er), bot(a|e|ar), adicion(a|e|ar), acrescent(a|e|ar), ins(ere|ira|erir), \
     copi(a|e|ar), mov(a|er), renome(ia|ie|ar), \
     limp(a|e|ar), esvazi(a|e|ar), imprim(e|a|ir), mar(ca|que|car), \
     mud(a|e|ar), alter(a|e|ar), ativ(a|e|ar), desativ(a|e|ar), lig(a|ue|ar), deslig(a|ue|ar), vai, va, \
     envi(a|e|ar), respond(e|a|er), to(ca|que|car), le, leia, ler, escrev(e|a|er|as), anot(a|e|ar), \
     calcul(a|e|ar), regist(a|e|ar|ra|re), pass(a|e|ar), us(a|e|ar)",
);

pub static SCREEN_PARTS: Phrases = Phrases::new(
    "button, field, menu, tab, checkbox, (check|text|search) box, dropdown, slider, window, dialog, form, cell, \
     toolbar, status bar, line numbers, word wrap, sidebar, menus, numeros de linha, quebra de linha, icon, folder, trash, desktop, dark mode, wi fi, wifi, bluetooth, \
     botao, campo, separador, aba, guia, caixa, janela, formulario, celula, barra, icone, pasta, lixo, lixeira, \
     reciclagem, (ambiente|area) de trabalho, modo escuro",
);

/// Parts of the screen that are hardly named for any other reason.
pub static NAMED_PARTS: Phrases = Phrases::new(
    "(file|edit|view|insert|format|tools|help|document) menu, menu (ficheiro|editar|ver|inserir|formatar|ferramentas|ajuda|documento), \
     (cell|celula) (a|b|c|d|e|f)(1|2|3|4|5|6|7|8|9)",
);
/// As a last clause of their own, these finish something on the screen: "…and save".
pub static FINISHING: Phrases =
    Phrases::new("(save|submit) (it|the file|the form|), (guarda|grava|submete) (o ficheiro|o formulario|)");

/// With a part of the screen, these open a request by saying where: "in the Contacts tab, …".
pub static WHERE: Phrases = Phrases::new("in, on, from, under, no, na, a partir do, do");

/// The address is text to enter, and no page to visit.
pub static TYPED_ADDRESS: Phrases = Phrases::new(
    "(type|paste|digita|digite|cola|cole) (the|this|o|este|) (url|address|link|endereco|) <site>",
);

/// With a file, these are work for a file manager.
pub static FILING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "rename, move, trash, renome(ia|ie|ar), mud(a|e|ar) o nome, \
     mov(a|er)",
);
pub static FILES: Phrases = Phrases::new("file, files, ficheiro, ficheiros, arquivo, arquivos");

pub static THE_SCREEN: Phrases = Phrases::new(
    "(on|at|read|describe) (the|my|this|) screen, (this|that|current|active|front|open) (window|dialog), \
     (no|neste|no meu|o meu) (ecra|ecran), (na|nesta|nessa|minha) tela, (le|descreve) o ecra, (leia|descreva) a tela, \
     the (error|) (dialog|popup), (apps|windows) are open, (aplicacoes|janelas|aplicativos) estao abert(as|os), \
     (esta|nesta|desta|essa|nessa) janela, janela (atual|ativa|aberta|da frente)",
);

pub static THE_WEB: Phrases = Phrases::new("internet, web, online, on line, net, google, duckduckgo, bing");

/// These ask for the web with no other word.
pub static GOOGLING: Phrases = Phrases::new(
    "google, googl(a|ar), (da|de|dar) um google, web search, internet search, (go|browse) online, \
     (browse|surf) the (web|internet), (vai|va|ir) (a|na) (internet|net|web), (on|from) the (internet|web), \
     (na|da|pela) (internet|web|net), (no|on) google",
);

pub static RESEARCHING: Phrases = Phrases::new(
    "search, research, look (it|this|that|them|) up, pesquis(a|e|ar|es|ando), (faz|faca|fazer) uma (pesquisa|busca), \
     investig(a|ue|ar)",
);

pub static SEEKING: Phrases = Phrases::new(
    "search, searching, research, look, looking, find, check, see, get, compare, recommend, suggest, show, book, \
     need, want, where, any, say, saying, pesquis(a|e|ar|es|ando), procur(a|e|ar|es|o|ando), bus(ca|que|car|co), \
     encontr(a|e|ar|es), ach(a|e|ar), descobr(e|ir), descubra, ve, veja, ver, verifi(ca|que|car), consult(a|e|ar), \
     compar(a|ar), recomend(a|e|ar|as), sugere, sugira, indi(ca|que), mostr(a|e|ar), arranj(a|e|ar), \
     reserv(a|e|ar), investig(a|ue|ar), confir(a|ma), onde, dizem",
);

/// What changes by the day, so that only the web can answer.
pub static CURRENT_AFFAIRS: Phrases = Phrases::new(
    "news, headlines, the latest on, (win|lose) (yesterday|today|last night), score(s|), \
     (ganhou|perdeu|empatou) (ontem|hoje), how (hot|cold|warm) (will it|is it), need an umbrella, \
     (a|na) bolsa (hoje|de valores), how much is (bitcoin|gold|petrol|gas), \
     what (happened|s happening|is happening) (today|yesterday|in the world), noticia(s|), \
     manchetes, novidades (de|do|da|sobre), o que (aconteceu|se passa) (hoje|ontem|no mundo), \
     weather, forecast for, (will it|going to) (rain|snow), is it (raining|snowing|sunny), \
     temperature (in|today|tomorrow|outside), previsao (do|de) tempo, previsao (meteorologica|para), meteorologia, \
     que tempo (faz|vai|esta|fara), (esta|estar|estara|fica|ficar) o tempo, tempo (para|pra|) (hoje|amanha), \
     o tempo (em|no|na), clima (hoje|amanha|em), vai (chover|nevar), esta (a chover|chovendo), \
     temperatura (em|hoje|amanha), quantos graus (estao|faz|esta), \
     price(s|), how much (is|are) (a|an|the|one), how much (does|do) (a|an|the|it), exchange rate, stock market, \
     (trading|worth) (at|today|now), preco(s|), quanto (custa|custam|esta|vale|ta), cotac(ao|oes), cambio, \
     cheapest, cheaper, (best|good) deal(s|), mais (barato|barata|baratos|baratas|em conta), promoc(ao|oes), \
     who (won|is winning), (match|game|football|soccer|league|election) (result|results|score|scores|table), \
     (score|result|results) (of|in) (the|last|yesterday|today), the (final|) score, standings, \
     quem (ganhou|venceu), resultado(s|) d(o|os|a|as|e) (jogo|jogos|partida|futebol|liga|campeonato|eleicoes|\
     jornada|rodada|ontem|hoje), placar, (como|quanto) (ficou|foi|acabou|terminou) o jogo, quanto ficou o, \
     classificacao d(a|o) (liga|campeonato)",
);

/// What people shop around for. Naming it is looking for it, unless the clause only tells something.
pub static WANTED: Phrases = Phrases::new(
    "best, top rated, cheap, flight(s|), hotel(s|), hostel(s|), restaurant(s|), apartments, flats, houses, homes, \
     for (sale|rent), to rent, places to (stay|eat), where (to|can i) (stay|eat|buy), \
     (comprar|arrendar|alugar) (uma|um|) (casa|apartamento), (o|a) melhor, melhores, \
     barat(o|a|os|as), voo(s|), passage(m|ns) (aerea|aereas|para|pra|de aviao), hoteis, pousada(s|), alojamento(s|), \
     restaurante(s|), apartamentos, casas, moradias, imoveis, a venda, (para|pra) (arrendar|alugar), \
     onde (ficar|comer|jantar|almocar|comprar)",
);
/// The same, when a word of seeking comes with it.
pub static WANTED_IF_SOUGHT: Phrases = Phrases::new(
    "house, home, flat, apartment, room, casa, apartamento, moradia, imovel, quarto, t(0|1|2|3|4), melhor",
);

pub static TELLING: Phrases = Phrases::new(
    "i, we, my, our, he, she, they, you, it, that, this, thanks, thank, translate, define, what does, summari(s|z)e, \
     eu, (o|a|) (meu|minha), ele, ela, eles, isso, isto, obrigad(o|a), ontem, fui, fomos, gostei, adorei, \
     perdi, es, eh, traduz(a|ir|), o que (significa|quer dizer)",
);

/// These begin as telling does, and ask all the same.
pub static WISHING: Phrases =
    Phrases::new("i (want|need|would like|d like|would love|d love), eu (quero|queria|preciso)");

pub static MAKING: Phrases = Phrases::new(
    "create, make, write, rewrite, draft, compose, generate, build, design, draw, code, implement, develop, \
     invent, fix, correct, repair, debug, refactor, improve, edit, change, update, add, replace, translate, \
     cri(a|e|ar|es), faz, faca(s|), fazer, escrev(e|a|er|as), reescrev(e|a|er), redig(e|ir), redija, compoe, \
     componha, ger(a|e|ar), constr(oi|ua|uir), desenh(a|e|ar), program(a|e|ar), implement(a|e|ar), \
     desenvolv(e|a|er), invent(a|e|ar), elabor(a|e|ar), mont(a|e|ar), corrig(e|ir), corrija, consert(a|e|ar), \
     arrum(a|e|ar), repar(a|e|ar), resolv(e|a|er), melhor(a|e|ar), edit(a|e|ar), mud(a|e|ar), alter(a|e|ar), \
     atualiz(a|e|ar), adicion(a|e|ar), acrescent(a|e|ar), substitu(i|a|ir), traduz(a|ir|)",
);

/// Things made from imagination or from code, whatever their subject.
pub static MADE_UP: Phrases = Phrases::new(
    "poem, story, joke, song, haiku, essay, letter, script, function, program, code, class, regex, bug, \
     poema, historia, conto, piada, cancao, redacao, carta, funcao, programa, codigo",
);

pub static CODE: Phrases = Phrases::new(
    "(python|bash|shell|javascript|rust|) (script|function|program|class|macro), app, application, website, \
     funcao, programa, aplicacao, aplicativo, site",
);

/// Verbs that put text or figures somewhere.
pub static ENTERING: Phrases = Phrases::including(
    &[&verbs::SAVE],
    "enter, add, put, insert, input, write, type, paste, copy, fill, record, log, note, jot, list, store, append, \
     include, key in, make, create, draft, compose, build, update, schedule, set up, \
     introduz(|a|ir), ins(ere|ira|erir), adicion(a|e|ar), acrescent(a|e|ar), junt(a|e|ar), poe, ponha, poem, \
     colo(ca|que|car), met(e|a|er), bot(a|e|ar), escrev(e|a|er|as), digit(a|e|ar), col(a|e|ar), copi(a|e|ar), \
     preench(e|a|er), regist(a|e|ar|ra|re|rar), lan(ca|ce|car), anot(a|e|ar), apont(a|e|ar), tom(a|e|ar) nota, \
     list(a|e|ar), inclu(i|a|ir), faz, faca, fazer, cri(a|e|ar), \
     redig(e|ir), redija, atualiz(a|e|ar), agend(a|e|ar), \
     send, email, e mail, message, text, reply, answer, forward, tell (him|her|them), remind me, take a note, \
     envi(a|e|ar), mand(a|e|ar), respond(e|a|er), reencaminh(a|e|ar), (diz|diga) (lhe|lhes|a|ao), \
     avis(a|e|ar), lembr(a|e) me, lembr(a|e|ar) de",
);
/// Of those, the ones that only an app can carry out.
pub static RECORDING: Phrases = Phrases::new(
    "enter, insert, input, record, log, append, key in, fill, remind me, introduz(|a|ir), ins(ere|ira|erir), \
     regist(a|e|ar|ra|re|rar), lan(ca|ce|car), preench(e|a|er), lembr(a|e) me",
);
/// Verbs that work on what is already there.
pub static EDITING: Phrases = Phrases::including(
    &[&verbs::DELETE],
    "sort, sum, total, add up, average, count, filter, highlight, bold, underline, colo(u|)r, format, round, \
     multiply, divide, subtract, increase, decrease, raise, lower, reduce, double, erase, clear, \
     hide, rename, name, call, label, move, replace, change, set, fix, correct, proofread, rewrite, select, mark, \
     merge, align, print, chart, plot, attach, archive, \
     orden(a|e|ar), som(a|e|ar), cont(e|ar), filtr(a|e|ar), desta(ca|que|car), real(ca|ce|car), sublinh(a|e|ar), \
     pint(a|e|ar), format(a|e|ar), arredond(a|e|ar), multipli(ca|que|car), divid(e|a|ir), subtra(i|ia|ir), \
     aument(a|e|ar), diminu(i|a|ir), reduz(|a|ir), \
     tir(a|e|ar), limp(a|e|ar), ocult(a|e|ar), escond(e|a|er), renome(ia|ie|ar), mov(a|er), substitu(i|a|ir), \
     mud(a|e|ar), alter(a|e|ar), tro(ca|que|car), corrig(e|ir), corrija, reescrev(e|a|er), sele(c|cc)ion(a|e|ar), \
     alinh(a|e|ar), imprim(e|a|ir), anex(a|e|ar), arquiv(a|e|ar)",
);
/// A clause that starts so looks for something, wherever that may be.
pub static FINDING: Phrases = Phrases::new(
    "search, research, look, find, check, see, compare, google, read, tell me, what, which, who, where, when, how, \
     is there, are there, pesquis(a|e|ar), procur(a|e|ar), bus(ca|que|car), encontr(a|e|ar), ach(a|e|ar), \
     descobr(e|ir), descubra, ve, veja, ver, verifi(ca|que|car), consult(a|e|ar), compar(a|ar), confir(a|ma), \
     investig(a|ue|ar), le, leia, (diz|diga) me, (faz|faca|fazer) uma (pesquisa|busca), qual, quais, quanto, quantos, \
     quantas, quem, onde, quando, o que, que, como",
);
/// A clause may say where before it says what: "in Calc add…", "use Calc to add…".
pub static PREAMBLE: Phrases = Phrases::new(
    "in, on, into, under, use, using, open, no, na, nest(e|a), num, numa, em, us(a|e|ar), abr(e|a|ir)",
);

/// After a verb of entering, these begin the person's own words.
pub static REPORTING: Phrases = Phrases::new(
    "saying, that (says|reads), the (words|sentence|phrase), asking, to (say|ask|tell), telling, (write|note|down|reply|\
     answer|add|him|her|them|me) that, remind me (to|about|of), (reminder|note|task|to do|todo) to, \
     a (dizer|perguntar|pedir|avisar), dizendo, perguntando, pedindo, que (diga|diz), a frase, as palavras, \
     (escreve|escreva|anota|anote|aponta|responde|responda|acrescenta|nota|lhe|lhes|me) que, lembr(a|e) (me|) de, \
     (lembrete|tarefa) (para|pra|de)",
);
/// These begin a name that the person gives.
pub static NAMING: Phrases = Phrases::new(
    "called, named, titled, entitled, labelled, labeled, (title|heading|header|subject|label|name|word|text) (to|as|), \
     headings, headers, columns, chamad(o|a|os|as), intitulad(o|a), (o|por) (titulo|nome|assunto|cabecalho|texto), \
     a palavra, cabecalhos, colunas",
);
pub static WITH: Phrases =
    Phrases::new("with, listing, containing, of, for, from, com, contendo, de, do, da, dos, das");
/// What is dictated for these is prose, in which an order is only more text.
pub static PROSE: Phrases = Phrases::new(
    "write, type, jot, note, reply, answer, email, message, text, sentence, paragraph, letter, reminder(s|), to do(s|), \
     todo(s|) list, task(s|), checklist, translate, escrev(e|a|er|as), digit(a|e|ar), anot(a|e|ar), nota, \
     respond(e|a|er), mensagem, texto, frase, paragrafo, carta, lembrete(s|), tarefa(s|), afazeres, traduz(|a|ir)",
);
/// These announce that the person will give something.
pub static PRESENTING: Phrases = Phrases::new(
    "my, our, this, these, the following, here (is|are|s), (o|a|os|as|) (meu|minha|meus|minhas|nosso|nossa|nossos|nossas), \
     isto, est(e|a|es|as), (o|a|os|as) seguinte(s|), eis, aqui (esta|estao|vai|vao|tens|tem)",
);
/// What follows a colon after these says what to fetch or how to lay it out, and is not the facts themselves.
pub static SPECIFYING: Phrases = Phrases::new(
    "(for|of) (these|the following|each of), columns, headings, headers, format, dest(es|as), \
     para (estes|estas), (dos|das|para os|para as) seguintes, colunas, cabecalhos, formato",
);
/// Before an address, these make it a page to read.
pub static READING_FROM: Phrases = Phrases::new(
    "of, from, at, on, about, what, according to, article, post, de, do, da, dos, das, em, sobre, segundo, diz, artigo, \
     (in|no|na|nest(e|a)|dest(e|a)) (this|the|) (page|site|pagina)",
);
pub static A_PAGE: Phrases =
    Phrases::new("the, this, that, o, a, este, esta, site, website, page, web, link, url, pagina, endereco");
pub static DIGESTS: Phrases = Phrases::new(
    "summary, summari(s|z)e, translate, translation, contents, main points, key points, resumo, resum(e|a|ir), traduz(|a|ir), \
     conteudo, (of|from|on) (this|that|the following|these) (page|pages|site|link|links|article|post), \
     (dest|nest)(e|a|es|as) (pagina|paginas|site|link|links|artigo)",
);

pub static CURRENCIES: Phrases = Phrases::new(
    "euro(s|), eur, dollar(s|), usd, pound(s|), gbp, bucks, each, dolar(es|), libra(s|), reais, cada, \
     (a|per) night, (a|por) noite",
);
/// These give a thing its value.
pub static EQUALS: Phrases = Phrases::new(
    "is, was, are, were, cost, costs, came to, as, at, to, eh, foi, foram, era, sao, custou, custaram, ficou (em|por|a), \
     como, para, pra, por",
);
pub static WHICH: Phrases = Phrases::new("which, that, it, que");
pub static INTO: Phrases = Phrases::new("in, into, to, under, on, for, no, na, em, ao, num, numa");

/// Things that hold a person's data on the screen, and their parts.
pub static CONTAINERS: Phrases = Phrases::new(
    "sheet(s|), spreadsheet, worksheet, workbook, document, doc, file, pdf, table, list, column(s|), row(s|), cell(s|), line, \
     slide(s|), presentation, note(s|), text, paragraph, selection, email(s|), e mail, message(s|), inbox, calendar, folder, \
     window, tab, screen, form, field, chart, report, invoice, receipt, budget, itinerary, heading, header, section, bold, \
     italics, red, folha, planilha, documento, ficheiro, arquivo, tabela, lista, coluna(s|), linha(s|), celula(s|), \
     diapositivo, apresentacao, nota(s|), texto, paragrafo, selecao, mensage(m|ns), caixa de entrada, calendario, agenda, \
     pasta, janela, separador, aba, ecra, tela, formulario, campo, grafico, relatorio, fatura, recibo, orcamento, \
     itinerario, cabecalho, seccao, negrito, italico, vermelho",
);
/// These can only mean something that is open in an app.
pub static WHAT_IS_OPEN: Phrases = Phrases::new(
    "(a|the) new (column|row), (nova|numa nova) coluna, (this|my|the open|the opened|the current|the active|my open) (sheet|spreadsheet|worksheet|workbook), \
     (this|the open|the opened|the current|the active|my open) (document|doc|pdf|presentation|slide), \
     the (open|opened|selected) (file|table|list|email|message|note|cells|rows|text), \
     (sheet|spreadsheet|document|file|table|list|email|page) (that|) (i have|i ve got|is|s) open, \
     (column|coluna) (b|c|d|f|g|h), in (the|) column a, na coluna a, \
     (est|nest|dest)(a|e) (folha|planilha|documento|pdf|apresentacao|diapositivo), minha (folha|planilha), \
     (folha|planilha|calculo|documento|ficheiro|arquivo|tabela|lista|email|pdf) (que tenho|que esta|) abert(o|a)",
);
pub static WITHIN: Phrases =
    Phrases::new("in, on, inside, within, among, no, na, nos, nas, nest(e|a), ness(e|a), entre");
pub static OUT_OF: Phrases = Phrases::new("from, of, do, da, dos, das, dest(e|a), dess(e|a)");
/// Between a preposition and a container, these say that it already exists.
pub static KNOWN: Phrases = Phrases::new(
    "the, this, that, my, our, open, current, selected, attached, last, first, second, meu, minha, meus, minhas, \
     ultim(o|a), primeir(o|a), segund(o|a)",
);
/// These make a thing the person's own, or one that is at hand.
pub static OWNING: Phrases = Phrases::new(
    "my, our, his, her, these, those, meu(s|), minha(s|), noss(o|a|os|as), est(es|as), ess(es|as), dest(es|as), dess(es|as)",
);
pub static DEFINITE: Phrases = Phrases::new(
    "the, this, that, which, how many, each, every, all, by, quant(o|a)s, o, a, os, as, do, da, dos, das, no, na, ao, pelo, este, esse, que, qual, cada, por",
);
pub static MEASURES: Phrases = Phrases::new(
    "total, average, highest, lowest, unit, final, same, first, second, last, other, mais, maior, menor, mesmo, medio, \
     unitario, primeiro, segundo, ultimo, outro",
);
/// After one of the web's topics, these begin to say which: "hotels in Faro".
pub static ABOUT: Phrases = Phrases::new(
    "of, for, in, to, from, near, around, about, on, at, under, between, de, do, da, dos, das, em, no, na, nos, nas, para, \
     pra, perto, sobre, entre, ate",
);
pub static AT_HAND: Phrases = Phrases::new(
    "one, ones, it, them, these, those, here, there, item, entry, option, value, each, all, total, \
     del(e|a|es|as), aqui, ai, ali, opcao, valor, cada, todos, todas",
);
pub static TODAY: Phrases = Phrases::new(
    "today, tomorrow, tonight, yesterday, current, latest, live, right now, this (week|weekend), up to date, \
     hoje, amanha, ontem, atual, atuais, atualizad(o|a|os|as), ultimas, recentes, neste momento",
);
pub static BY_MEANS_OF: Phrases =
    Phrases::new("with, at, using, by, to, against, com, ao, pel(o|a|os|as), usando");
pub static RANKING: Phrases = Phrases::new(
    "best, top rated, cheap, cheapest, cheaper, (o|a|) melhor, melhores, (mais|) barat(o|a|os|as), mais em conta",
);
/// Topics of the web that are as common in a person's own records.
pub static EVERYDAY: Phrases = Phrases::new(
    "price(s|), preco(s|), score(s|), the (final|) score, promoc(ao|oes), cotac(ao|oes), flights, hotels, hostels, \
     restaurants, apartments, flats, houses, homes, voos, hoteis, pousadas, alojamentos, restaurantes, apartamentos, \
     casas, moradias, imoveis",
);
/// One of these is most often one that the person already has.
pub static ONE_THING: Phrases = Phrases::new(
    "flight, hotel, hostel, restaurant, house, home, flat, apartment, room, voo, pousada, alojamento, restaurante, casa, \
     apartamento, moradia, imovel, quarto, passagem (aerea|para|pra|de aviao)",
);
pub static LOOKING_FOR: Phrases = Phrases::new(
    "find, look for, book a, buy, compare, procurar, encontrar, reservar, comprar, comparar, ver",
);
/// These hold no article, unlike "na" and "deste".
pub static BARE_PREPOSITIONS: Phrases = Phrases::new("in, on, inside, within, among, from, of, entre");
pub static OF: Phrases = Phrases::new("of, for, de, do, da, dos, das");
pub static MINE: Phrases = Phrases::new("my, our, meu(s|), minha(s|), noss(o|a|os|as)");
pub static NEW: Phrases = Phrases::new("a new, an, new, blank, empty, um, uma, novo, nova");
pub static MAILBOXES: Phrases =
    Phrases::new("mail, outlook, thunderbird, correio, whatsapp, telegram, slack");
pub static THIS_PAGE: Phrases =
    Phrases::new("(on|in|from) (this|the open|the current) (page|tab), (nest|dest)a pagina, pagina aberta");
pub static PARTS: Phrases = Phrases::new(
    "column, row, cell, line, tab, field, folder, heading, header, section, entry, coluna, linha, celula, separador, \
     campo, pasta, cabecalho, seccao",
);
pub static BOUNDS: Phrases =
    Phrases::new("under, below, less than, up to, at most, between, ate, abaixo de, menos de, entre");
/// What is done on a site, beside entering and editing.
pub static ACTING: Phrases = Phrases::new(
    "click, press, submit, book, buy, order, pay, cancel, confirm, post, apply, register, sign, subscribe, unsubscribe, \
     vote, contact, cli(ca|que|car), carreg(a|ue|ar), submet(e|a|er), reserv(a|e|ar), compr(a|e|ar), encomend(a|e|ar), \
     pag(a|ue|ar), cancel(a|e|ar), confirm(a|e|ar), publi(ca|que|car), inscrev(e|a|er), subscrev(e|a|er), \
     vot(a|e|ar), contact(a|e|ar), mar(ca|que|car)",
);
/// Beside an address, these are that site's.
pub static ITS_SETTINGS: Phrases = Phrases::new("in (the|its) settings, nas (definicoes|configuracoes)");
