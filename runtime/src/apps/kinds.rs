//! An app's kind, from its id and what it declares. Its display name says nothing.

use crate::apps::App;
use crate::phrases::Phrases;
use crate::words::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppKind {
    /// Terminals and scripting apps, where any input can run a command.
    Terminal,
    /// Settings, security dialogs, password managers, disk tools, installers and process monitors.
    System,
    Browser,
    /// Chat and mail.
    Messaging,
    FileManager,
    /// Text editors and office apps.
    Document,
    Other,
}

struct Marks {
    kind: AppKind,
    /// Words of a desktop entry's id, a bundle id or a program's name.
    ids: Phrases,
    categories: &'static str,
    schemes: &'static str,
}

/// The first that fits wins: a terminal may open web links, and a browser mail links.
static MARKS: [Marks; 6] = [
    Marks {
        kind: AppKind::Terminal,
        ids: Phrases::new(
            "terminal, (q|lx|ex|rox|x|ux|ml|wez|e)term(inal|), iterm(2|), warp, ghostty, alacritty, kitty, konsole, \
             yakuake, guake, tilda, tilix, terminator, terminology, (u|)rxvt, foot(client|), sakura, ptyxis, kgx, \
             gnome console, zeit hyper, tabby, termius, putty, blackbox, cool retro term, \
             scripteditor(2|), script editor, automator, apple shortcuts, scriptdebugger(7|8|), hammerspoon, \
             keyboardmaestro, autokey, idle(3|), (i|)python(3|), appfinder, xfrun4, krunner, gmrun, rofi, raycast, \
             alfred, apple spotlight",
        ),
        categories: "TerminalEmulator Shell ConsoleOnly Scripting",
        schemes: "ssh telnet x-man-page applescript shortcuts",
    },
    Marks {
        kind: AppKind::System,
        ids: Phrases::new(
            "systempreferences, systemsettings(5|), settings, control center, controlcenter, gnome tweaks, dconf, \
             securityagent, coreautha, localauthentication, usernotificationcenter, universalaccessauthwarn, \
             loginwindow, polkit, policykit(1|), lxpolkit, pinentry, askpass, ksshaskpass, gcr, systemprompter, \
             keychainaccess, seahorse, kwalletmanager(5|), kleopatra, gnome (world|) secrets, passwords, \
             1password, onepassword(7|), bitwarden, keepass(x|xc|2|), lastpass, dashlane, enpass, proton pass, \
             diskutility, gnome disks, gparted, partitionmanager, activitymonitor, system monitor, systemmonitor, \
             ksysguard, taskmanager, lxtask, installer, synaptic, gdebi, gnome software, kde discover, appstore, \
             snap store, update manager, gufw, firewall, coreservices uiagent, migrateassistant, \
             bootcampassistant, eraseassistant, directoryutility",
        ),
        categories: "Settings DesktopSettings HardwareSettings Security PackageManager Monitor",
        schemes: "x-apple.systempreferences otpauth",
    },
    Marks {
        kind: AppKind::Browser,
        ids: Phrases::new(
            "safari(technologypreview|), chrome, chromium, firefox, edgemac, microsoft edge, msedge, brave, vivaldi, opera, epiphany, \
             falkon, librewolf, thebrowser",
        ),
        categories: "WebBrowser",
        schemes: "http https",
    },
    Marks {
        kind: AppKind::Messaging,
        ids: Phrases::new(
            "mobilesms, ichat, messages, messenger, (k|e|air|blue|proton|)mail(2|spring|), smartemail, whatsapp, \
             telegram(desktop|), signal, slack, slackmacgap, discord, teams(2|), outlook, thunderbird, betterbird, \
             evolution, geary, sylpheed, skype(forlinux|), zoom, viber, wechat, element, riot, fractal, pidgin, \
             hexchat, polari, gajim, dino, mattermost, zulip, sparkdesktop, facebook archon, xinwechat, \
             facetime",
        ),
        categories: "Email InstantMessaging Chat IRCClient",
        schemes: "mailto sms imessage im xmpp irc ircs matrix tg sgnl whatsapp slack discord msteams",
    },
    Marks {
        kind: AppKind::FileManager,
        ids: Phrases::new("finder, thunar, nautilus, dolphin, nemo, caja, pcmanfm, xfdesktop"),
        categories: "FileManager",
        schemes: "",
    },
    Marks {
        kind: AppKind::Document,
        ids: Phrases::new(
            "textedit, texteditor, text editor, iwork, apple notes, microsoft (word|excel|powerpoint), libreoffice, \
             soffice, mousepad, gedit, featherpad, kate, kwrite, pluma, xed, abiword, gnumeric",
        ),
        categories: "TextEditor WordProcessor Spreadsheet Presentation",
        schemes: "",
    },
];

impl AppKind {
    pub fn of(app: &App) -> Self {
        let id = words(&app.id);
        let any_among = |declared: &[String], known: &str| {
            known.split_whitespace().any(|known| declared.iter().any(|one| one.eq_ignore_ascii_case(known)))
        };
        let fits = |marks: &&Marks| {
            marks.ids.occurs_in(&id)
                || any_among(&app.categories, marks.categories)
                || any_among(&app.schemes, marks.schemes)
        };
        MARKS.iter().find(fits).map_or(Self::Other, |marks| marks.kind)
    }
}
