// The types that the page script's files share.

/**
 * @typedef {object} Line A run of text between two block boundaries.
 * @property {string} text
 * @property {number} linked How many of its characters are in links or other controls.
 *
 * @typedef {object} Box A block-level element that shows.
 * @property {Element} node
 * @property {Box | null} parent
 * @property {(Box | Line)[]} parts
 * @property {"" | "row" | "cell" | "strip" | "item" | "heading" | "code"} shape
 * @property {"" | "frame" | "popup" | "talk" | "ad" | "aside" | "trim"} use What it is for, if not for content.
 * @property {boolean} anchored It holds the page's heading or its declared main content.
 * @property {boolean} [isAside] It is a pop-up or a slide show beside other text, and never the content.
 * @property {boolean} priced
 * @property {boolean} lists It holds a listing, so it is no item of one.
 * @property {number} chars
 * @property {number} linked
 * @property {number} prose Characters in lines that read as sentences.
 * @property {number} score
 * @property {number} scored How many of its characters count toward that.
 * @property {number} rank Where its controls are listed: 0 pop-ups, 1 main content, 2 the rest, 3 the frame.
 *
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {string} role Rust's, or "Plain". "Frame", "Pane" and "Hover" take no clicks, and leave their text to the page.
 * @property {boolean} listens Only a listener says that it takes clicks, so it may just be passing them on.
 * @property {boolean} hovers The pointer on it shows something.
 * @property {boolean} isRow It is one of several that are alike.
 * @property {Control | null} outer The control that it is in.
 * @property {boolean} wraps It has other controls inside it.
 * @property {Box} box
 * @property {string} text The text that shows inside it.
 * @property {string} before The text that shows just before it.
 * @property {string} label
 * @property {string} clues
 * @property {string} group
 *
 * @typedef {object} Scope What an element passes down to its children.
 * @property {Box} box
 * @property {Control | null} control
 * @property {Element | null} row The nearest of several like blocks, inside something that takes clicks.
 * @property {boolean} legible
 * @property {boolean} pointer
 * @property {boolean} code
 * @property {number[] | null} backdrop The colour behind the text, if that can be told.
 * @property {boolean} floats It is positioned, so it may be over something other than that.
 * @property {boolean} stencil Its text is cut out of a background.
 * @property {number} opacity
 * @property {number} scale
 *
 * @typedef {object} Survey
 * @property {Box} root
 * @property {Control[]} controls
 * @property {Box[]} notices The boxes that say what has just happened, as a toast does.
 * @property {Map<Element, string>} labels
 * @property {boolean} truncated
 *
 * @typedef {object} HoverRule A style rule that applies under the pointer.
 * @property {CSSRule} rule
 * @property {string} selector With those of the rules around it.
 * @property {boolean} shows It sets something that can bring an element into view.
 *
 * @typedef {object} Stretch A part of a field's text.
 * @property {string} before All that stands before it.
 * @property {string} text
 *
 * @typedef {object} Act
 * @property {HTMLElement} node Its control.
 * @property {Element} target The part of that which the pointer is on.
 * @property {AbortController} listeners
 * @property {Set<string>} arrived The kinds of real event that reached it.
 * @property {boolean} hasStrayed A real event missed it, and was swallowed with all that followed.
 * @property {boolean} [isUnguarded]
 * @property {Stretch | null} [stretch] What it types over, if not everything.
 * @property {boolean} [isDrawnWhole] A code editor would show all that it typed.
 * @property {object} [held] The form that it set off.
 */
