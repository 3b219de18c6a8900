// The extension's entry, from GNOME 45.

import * as main from "resource:///org/gnome/shell/ui/main.js";
import { serve } from "./gnome.js";

export default class {
  enable() {
    this.end = serve(main);
  }

  disable() {
    this.end?.();
  }
}
