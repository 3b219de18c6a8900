// What the compositors give their scripts, as far as these use it.

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Verb = "look" | "activate" | "close" | "minimise" | "maximise" | "fullscreen";

// KWin 5 says "client" where KWin 6 says "window", so both sets of names are here.
declare const workspace: Record<string, any>;
declare const KWin: { ScreenArea: number };
declare const QTimer: new () => { interval: number; timeout: { connect(slot: () => void): void }; start(): void };
declare function callDBus(service: string, path: string, face: string, method: string, ...rest: unknown[]): void;
/** Ploy puts these above the script: its own name on the bus, and the script's. */
declare const PLOY: string, SCRIPT: string;

declare const global: Record<string, any>;
declare const imports: Record<string, any>;
declare module "gi://*";
declare module "resource:///*";
