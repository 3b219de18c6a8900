//! The `Exec` line of a desktop entry, turned into arguments with no shell.

/// What the field codes stand for. Those for files and addresses stand for nothing, as Ploy passes none.
pub(super) struct Fields<'a> {
    pub name: &'a str,
    pub icon: Option<&'a str>,
    pub file: &'a str,
}

/// The program and its arguments, or `None` if a quotation never ends.
pub(super) fn parse(line: &str, fields: &Fields) -> Option<Vec<String>> {
    let mut command = Vec::new();
    for word in split(line)? {
        if word == "%i" {
            command.extend(fields.icon.into_iter().flat_map(|icon| ["--icon".to_owned(), icon.to_owned()]));
            continue;
        }
        let expanded = expand(&word, fields);
        if !expanded.is_empty() || word.is_empty() {
            command.push(expanded);
        }
    }
    Some(command)
}

/// The specification has only double quotes, but real entries use single ones too.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let literal = match (quote, character) {
            (None, ' ' | '\t' | '\n') => {
                words.extend(word.take());
                continue;
            }
            (None, '"' | '\'') => quote.replace(character),
            (Some(open), _) if open == character => quote.take().and(None),
            (None, '\\') => Some(characters.next()?),
            (Some('"'), '\\') => characters.next_if(|next| "\"`$\\".contains(*next)).or(Some('\\')),
            _ => Some(character),
        };
        word.get_or_insert_default().extend(literal);
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

fn expand(word: &str, fields: &Fields) -> String {
    let mut expanded = String::new();
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        match characters.next_if(|code| character == '%' && "%ckifFuUdDnNvm".contains(*code)) {
            None | Some('%') => expanded.push(character),
            Some('c') => expanded.push_str(fields.name),
            Some('k') => expanded.push_str(fields.file),
            Some(_) => {}
        }
    }
    expanded
}

/// A command without the `env NAME=value` that may stand before it.
pub(super) fn unwrapped(command: &[String]) -> &[String] {
    let [first, rest @ ..] = command else { return command };
    let mut rest = if file_name(first) == "env" { rest } else { return command };
    loop {
        rest = match rest {
            [option, _, after @ ..] if option == "-u" => after,
            [word, after @ ..] if word.starts_with('-') || word.contains('=') => after,
            _ => return rest,
        };
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keyfile::unescape;

    fn arguments(value: &str) -> Option<String> {
        let fields = Fields { name: "My %f; App", icon: Some("pen"), file: "/a/b.desktop" };
        parse(&unescape(value), &fields).map(|command| command.join("|"))
    }

    #[test]
    fn quoting_and_field_codes_follow_the_specification() {
        for (value, expected) in [
            ("edit  %U", "edit"),
            (
                r#""/opt/My App/run" --title %c %i %k"#,
                "/opt/My App/run|--title|My %f; App|--icon|pen|/a/b.desktop",
            ),
            (r#"say "a \\"b\\" \\$HOME \\\\" '' 100%%"#, r#"say|a "b" $HOME \||100%"#),
            (r#"sh -c 'echo "$1"; x' $(id) *"#, r#"sh|-c|echo "$1"; x|$(id)|*"#),
            (r"open a\\ b --url=%u a%20b", "open|a b|--url=|a%20b"),
        ] {
            assert_eq!(arguments(value).as_deref(), Some(expected));
        }
        assert_eq!(arguments("edit \"never closed"), None);
    }

    #[test]
    fn env_is_not_the_program() {
        let command = ["/usr/bin/env", "-u", "A", "B=1", "edit", "C=2"].map(String::from);
        assert_eq!(unwrapped(&command), ["edit", "C=2"]);
    }
}
