use proptest::prelude::*;

use super::*;
use crate::{Export, Import, Picture};

fn export(tasks: &[Vec<Step>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut export = Export::start(&mut bytes).unwrap();
    for steps in tasks {
        export
            .add(
                steps.iter().map(|step| (step, RULES_VERSION)),
                &[Picture { ticket: Ticket(4), png: b"pixels".to_vec() }],
            )
            .unwrap();
    }
    export.finish().unwrap();
    bytes
}

fn conversation() -> [Vec<Step>; 2] {
    [
        vec![submitted(id(1), id(1), "olá\r\n\u{9b}\u{202e}"), saw(1, 1), ended(3)],
        vec![submitted(id(2), id(1), "more")],
    ]
}

fn import(journal: &Journal, bytes: &[u8]) -> Result<Vec<TaskId>, String> {
    let imported = Import::read(bytes).and_then(|import| journal.lock()?.import(import, Timestamp(100)));
    imported.map_err(|fault| fault.0.en)
}

fn refusal(bytes: &[u8]) -> String {
    Import::read(bytes).err().expect("a refusal").0.en
}

#[test]
fn an_imported_conversation_reads_the_same_and_never_goes_on() {
    let (_home, journal) = fresh();
    let tasks = conversation();
    assert_eq!(import(&journal, &export(&tasks)), Ok(vec![id(1), id(2)]));
    let records = journal.conversation(id(2)).unwrap();
    assert!(records.iter().zip(&tasks).all(|(record, steps)| record.imported && record.steps == *steps));
    assert_eq!(journal.lock().unwrap().pictures(id(2)).unwrap()[0].png, b"pixels");
    for (task, step) in [(id(2), ended(4)), (id(3), submitted(id(3), id(1), "follow-up"))] {
        assert!(journal.append(task, &step, Durability::Synced).unwrap_err().0.en.contains("was imported"));
    }
    assert_eq!(journal.lock().unwrap().expire(Timestamp(50)), Ok(Vec::new()));
    assert_eq!(import(&journal, &export(&tasks)), Ok(Vec::new()));
}

#[test]
fn an_import_never_changes_or_joins_a_local_conversation() {
    let (_home, journal) = fresh();
    let local = record(&journal, id(1), id(1), "local");
    for tasks in [conversation(), [local.clone(), conversation()[1].clone()]] {
        assert!(import(&journal, &export(&tasks)).unwrap_err().contains("another version"));
    }
    assert!(import(&journal, &export(&conversation()[1..])).unwrap_err().contains("line 2"));
    assert_eq!(listed(&journal).len(), 1);
    assert_eq!(steps_of(&journal, id(1)), local);
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let (_home, journal) = fresh();
    let text = String::from_utf8(export(&conversation())).unwrap();
    assert!(text.contains(r"olá\r\n\u009b\u202e"));
    assert!(import(&journal, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).as_bytes()).is_ok());
    assert_eq!(steps_of(&journal, id(1)), conversation()[0]);
    assert_eq!(import(&journal, text.trim_end().as_bytes()), Ok(Vec::new()));
}

#[test]
fn every_flipped_byte_and_every_cut_is_reported_with_its_line() {
    let bytes = export(&conversation());
    for at in 0..bytes.len() - 1 {
        let line = 1 + bytes[..at].iter().filter(|&&byte| byte == b'\n').count();
        let flipped = refusal(&[&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat());
        assert!(flipped.contains(&format!("line {line}:")), "byte {at}: {flipped}");
        let cut = refusal(&bytes[..at]);
        let line = line + usize::from(bytes[at] == b'\n');
        assert!(
            cut.contains(&format!("line {line}:")) && (line == 1 || cut.contains("cut off")),
            "{at}: {cut}"
        );
    }
}

#[test]
fn other_files_are_refused_for_what_they_are() {
    let text = String::from_utf8(export(&conversation())).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (file, why) in [
        (text.replacen(r#""version":2"#, r#""version":200"#, 1), "line 1: it has format version 200"),
        (text.replace(lines[2], ""), "line 3: its checksum"),
        (text.repeat(2), "goes on after its end"),
        (String::new(), "doesn't start as"),
    ] {
        assert!(refusal(file.as_bytes()).contains(why), "{why}");
    }
    let endless = std::io::BufReader::new(std::io::Read::chain(lines[0].as_bytes(), std::io::repeat(b'x')));
    assert!(Import::read(endless).err().unwrap().0.en.contains("line 2: it is larger"));
}

proptest! {
    #![proptest_config(seeded())]

    /// The checksum is made right again, so that the changes reach the parser behind it.
    #[test]
    fn a_changed_export_is_refused_or_holds_whole_tasks(
        line in 1..8_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), r#"[-0-9\[\]{},:"]|[0-9]{1,30}|null|\[{200}"#), 1..3),
    ) {
        let text = String::from_utf8(export(&conversation())).unwrap();
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let part = lines[line].split_once(r#""part":"#).unwrap().1.strip_suffix('}').unwrap();
        let mut part: Vec<_> = part.chars().map(String::from).collect();
        changes.iter().for_each(|(at, new)| at.get_mut(&mut part).clone_from(new));
        lines[line] = crate::export::line(line + 1, &part.concat());
        match Import::read(lines.join("\n").as_bytes()) {
            Err(fault) => prop_assert!(fault.0.en.contains("at line") && !fault.0.en.contains("checksum")),
            Ok(import) => {
                for task in import.tasks {
                    let mut steps = Vec::new();
                    prop_assert_eq!(crate::pack::unpack(&task.packs, &mut steps), Ok(()));
                    prop_assert_eq!(steps.len(), task.summary.steps as usize);
                }
            }
        }
    }
}
