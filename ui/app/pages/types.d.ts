// What the app sends the page. Each shape is made by the Rust file that is named beside it.

/** markdown.rs */
type Piece = string | null | { tag: string; url?: string; start?: number };

/** meter.rs */
interface Working {
  what: string;
  share: number;
  /** Those done, and all. */
  megabytes: [number, number] | null;
  minutesLeft: number | null;
}

/** settings.rs */
interface Setup {
  lang: string;
  settings: Record<string, string | number | boolean | string[]>;
  fault: string | null;
  models: Model[];
  /** The person's own server or model, chosen or not. */
  otherModel: string;
  hasKey: boolean;
  /** Ploy has the key that calls it from any app. */
  hasShortcut: boolean;
  /** Esc twice can be heard in other apps. */
  hearsKeys: boolean;
}

interface Model {
  name: string;
  ready: boolean;
  downloadBytes: number;
  memoryBytes: number;
  automatic: string | null;
  working: Working | null;
  /** Its download was paused, or failed. */
  halted: boolean;
  fault: string | null;
}

/** conversations.rs */
interface Row {
  key: string;
  title: string;
  updated: number | null;
  state: "" | "queued" | "running" | "waiting" | "interrupted";
  matches: boolean;
}

/** turn.rs */
interface Turn {
  id: string;
  request: string;
  state: "queued" | "running" | "waiting" | "interrupted" | "verified" | "unverified" | "answered" | "failed" | "stopped";
  driver?: "model" | "rerun" | "undo" | "agent";
  mode?: string;
  why?: string;
  model?: string;
  whyModel?: string | null;
  notice?: string | null;
  /** It is no task yet. It steers the one before it, or waits for that, whose model may be one that can't be steered. */
  follows?: "steering" | "waiting" | "led";
  paused?: boolean;
  /** A message would reach it before its next step. */
  steerable?: boolean;
  plan?: { text: string; done: boolean }[];
  changes?: { what: string; before: string; after: string }[];
  page?: WebPage | null;
  attached?: string[];
  /** The last lines that a running command printed. */
  output?: string;
  items: Item[];
  answer: Piece[];
  notes: Note[];
  live?: boolean;
  card?: Card | null;
  working?: Working | null;
  resumable?: boolean;
  undoable?: boolean;
  imported?: boolean;
  damage?: string | null;
}

interface WebPage {
  url: string;
  title: string;
  inTab: boolean;
  results: { title: string; url: string | null; snippet: string }[] | null;
}

/** notes.rs */
interface Note {
  text: string;
  url?: string;
  /** A source's: each sentence, and the figures that it bears out. */
  sentences?: [string, string[]][];
  kind: "plain" | "source" | "confirmed" | "doubt";
}

type Item = Action | { note: string } | { words: Piece[] } | { added: string };

interface Action {
  call: number;
  title: string;
  outcome?: "done" | "refused" | "failed" | "unknown" | "stopped";
  summary?: string;
  diff?: string;
}

interface Card {
  card: number;
  kind: "approval" | "choice" | "permission" | "question";
  sensitive: boolean;
  title: string;
  reason: string;
  options: { id: string; label: string; reason?: string }[];
  tool?: string;
  app?: string | null;
  text?: string | null;
  recipients?: string[];
}

/** folders.rs */
interface Folders {
  path: string;
  above: string | null;
  /** Each name and its path. */
  folders: [string, string][];
}

/** moment.rs */
interface Moment {
  at?: number;
  arguments?: Record<string, unknown> | null;
  changes: string[];
  told?: string;
  view: string;
  picture?: string | null;
}

/** For window.rs of the ports. */
interface BarWords {
  title: string;
  invitation: string;
  hint: string;
  draft: string;
}

/** app.rs */
interface Parts {
  setup: Setup;
  rows: Row[];
  /** The names of the files in the request box. */
  attached: string[];
  thread: { key: string | null; turns: string[] };
  /** The latest picture of what the side panel watches, as a data URL. */
  shot: string | null;
  [turn: `turn ${string}`]: Turn;
}

interface Message {
  parts?: Partial<Parts>;
  warning?: string;
  /** A request that never became a task. */
  unsent?: { key: string; request: string };
  /** A new request is wanted, about the app of this name. */
  summons?: { about: string | null; inBar: boolean };
  /** From a request bar that is the system's, and not the page's. */
  barTyped?: string;
  barSent?: boolean;
  id?: number;
  result?: unknown;
  error?: string;
}

interface Window {
  ployPost?: (message: string) => void;
  ployReceive: (message: string) => void;
}
