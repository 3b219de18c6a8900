//! The working folder, and listing, searching and reading in it.

use super::*;

const SPENDING: &str = "Date,Shop,Amount\n2026-03-02,Café,1200.5\n2026-03-20,=Bus,3.25\n2026-04-01,Café,10\n";

fn sum(path: &str) -> Step {
    call(
        "query_table",
        json!({ "path": path, "operation": "sum", "column": "amount", "where": ["month(Date) = 3"] }),
    )
}

#[test]
fn the_working_folder_is_the_given_one_then_the_current_one_and_never_the_whole_home() {
    let place = Place::with(&[("../other/a.txt", "")]);
    let written = |ploy: &Ploy, options: &[&str]| {
        let model = Model::script([write("new.txt", "x"), say("Done.")]);
        ploy.run(&model, "make a file new.txt", &[&["--approvals", "autonomous"], options].concat()).finish();
        let found: Vec<_> = contents(&place.home).into_keys().filter(|it| it.ends_with("new.txt")).collect();
        found.iter().for_each(|it| fs::remove_file(place.home.join(it)).unwrap());
        found
    };
    assert_eq!(written(&place.ploy, &[]), [PathBuf::from("work/new.txt")]);
    assert_eq!(written(&place.ploy, &["--folder", "../other"]), [PathBuf::from("other/new.txt")]);
    assert_eq!(written(&place.ploy, &["--continue", "last"]), [PathBuf::from("other/new.txt")]);
    for current in [place.home.as_path(), "/".as_ref()] {
        assert_eq!(
            written(&place.ploy.clone().inside(current), &[]),
            [PathBuf::from("Documents/Ploy/new.txt")]
        );
    }
    assert!(place.ploy.output(&["run", "go", "--folder", "nowhere"]).fails(2).contains("is not a folder"));
    assert_eq!(
        place.ploy.output(&["route", "what is the largest file in ~/Downloads?", "--json"]).json()["mode"],
        "code"
    );
}

#[test]
fn a_folder_that_the_person_names_joins_it_for_the_conversation() {
    let place =
        Place::with(&[("../Baixadas/a.txt", "one"), ("../My Notes/b.txt", "two"), ("../c.txt", "three")]);
    put(place.home.join(".config/user-dirs.dirs"), "XDG_DOWNLOAD_DIR=\"$HOME/Baixadas\"\n");
    let reads = || [read("~/Baixadas/a.txt"), read("../My Notes/b.txt"), read("~/c.txt")];
    let (run, _model) = place.start("compare my Downloads with ~/My Notes please, and ~/ too", reads(), &[]);
    assert_eq!(run.finish().outcomes(), ["done", "done", "refused"]);
    let (run, _model) = place.start("again", reads(), &["--continue", "last"]);
    assert_eq!(run.finish().outcomes(), ["done", "done", "refused"]);
    assert_eq!(place.run(reads()).outcomes(), ["refused"; 3]);
}

#[test]
fn files_are_listed_and_searched_but_not_through_links_or_among_keys() {
    let place = Place::with(&[
        ("a.TXT", "Ação lenta\n"),
        ("deep/b.txt", "x\nacao\nand more"),
        ("id_rsa", "acao"),
        ("../out/c.txt", "acao"),
    ]);
    std::os::unix::fs::symlink("../out", place.work.join("link")).unwrap();
    let list = |arguments| call("list_files", arguments);
    let ended = place.run([
        list(json!({})),
        list(json!({ "pattern": "**/*.txt", "order": "largest" })),
        call("search_files", json!({ "text": "AÇÃO" })),
        list(json!({ "path": "missing" })),
    ]);
    assert_told(
        &ended,
        &[
            "\"deep/\"",
            "Files: 2",
            "\"a.TXT\":1: \"Ação lenta\"\n\"deep/b.txt\":2: \"acao\"\n</",
            "doesn't exist",
        ],
    );
    assert!(ended.told()[1].find("deep/b.txt") < ended.told()[1].find("a.TXT"));
}

#[test]
fn documents_and_tables_read_alike_in_every_format() {
    let saved = "\u{feff}Gastos\r\n\r\nDate;Shop;Amount\r\n02/03/2026;\"Café; bar\";1.200,50\r\n;;\r\n20/03/2026;Bus;3,25\r\n01/04/2026;Café;10\r\nTotal;;1.213,75\r\n";
    let place = Place::with(&[("clean.csv", SPENDING), ("saved.csv", saved)]);
    put(
        place.work.join("wide.csv"),
        "\u{feff}"
            .encode_utf16()
            .chain(SPENDING.replace(',', "\t").encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let (letter, rows) =
        (flat_text(&LETTER.replace("Yours truly", "Tom &amp; Ana")), SPENDING.replace("=Bus", "Bus"));
    let names = ["a.pdf", "a.docx", "a.odt", "t.xlsx", "t.ods"];
    convert(
        &names
            .map(|name| (place.work.join(name), if name.starts_with('a') { letter.as_str() } else { &rows })),
    );

    let tables = ["clean.csv", "saved.csv", "wide.csv", "t.xlsx", "t.ods"];
    assert_told(&place.run(tables.map(sum)), &["Amount\n1203.75\n"; 5]);
    let ended = place.run([
        read("a.pdf"),
        read("a.docx"),
        read("a.odt"),
        read("t.xlsx"),
        call("search_files", json!({ "text": "end of may" })),
    ]);
    assert_told(
        &ended,
        &[
            "The total is 120 euros.",
            "Left | Right\nPlease pay by the end of May.\nTom & Ana,",
            "Left | Right\nPlease pay by the end of May.\nTom & Ana,",
            "2026-03-02 | Café | 1200.5",
            "Lines found: 3",
        ],
    );
    let by_shop = json!({ "path": "saved.csv", "group_by": "Shop", "operation": "sum", "column": "Amount", "save_as": "out.csv" });
    place.run([call("query_table", by_shop)]);
    assert_eq!(place.text("out.csv"), "Shop;Amount\nBus;3,25\nCafé;10,00\n\"Café; bar\";1200,50\n");
}

#[test]
fn what_cannot_be_read_says_why() {
    let place = Place::with(&[
        ("zero.bin", "a\0b"),
        ("fake.docx", "words"),
        ("open.csv", "Date,Amount\n2026-03-01,\"1\n2026-03-02,2\n2026-03-03,3\n"),
        ("unsure.csv", "Date;Amount\r\n\r\n03/04/2026;1\r\n"),
    ]);
    put(place.work.join("old.csv"), b"Date;Descri\xe7\xe3o\n");
    fs::File::create(place.work.join("huge.pdf")).unwrap().set_len(101_000_000).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(place.work.join("pipe")).status().unwrap().success());
    std::os::unix::fs::symlink("ring", place.work.join("ring")).unwrap();
    let reads = ["gone.txt", "zero.bin", "fake.docx", "huge.pdf", "pipe", ".", "ring", "old.csv"].map(read);
    let ended = place.run(reads.into_iter().chain(["old.csv", "open.csv", "unsure.csv"].map(sum)));
    let causes = [
        "doesn't exist",
        "binary",
        "damaged",
        "larger than 100.0 MB",
        "a pipe",
        "is a folder",
        "a link",
        "not UTF-8",
        "not UTF-8",
        "line 2 is never closed",
        "Line 3 has the date \"03/04/2026\"",
    ];
    assert_told(&ended, &causes);
    assert_eq!(ended.outcomes(), ["failed"; 11]);
}

#[test]
fn a_long_file_is_read_in_parts_and_a_key_across_two_stays_hidden() {
    let key = concat!("sk-", "A1B2C3D4A1B2C3D4A1B2C3D4");
    let place = Place::with(&[("long.txt", &format!("{} {key} é the end", "é".repeat(8_990)))]);
    let ended =
        place.run([read("long.txt"), call("read_file", json!({ "path": "long.txt", "from": 9_000 }))]);
    assert_told(&ended, &["from=9000", "] é the end"]);
    assert!(!place.ploy.output(&["journal", "export", "last"]).ok().contains("C3D4"));
}
