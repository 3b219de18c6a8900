// Password and card fields, whose values are never shown.
/* exported secretFields, isPassword, isPayment, secretValues */

const PAYMENT =
  /\bcc-(?:number|csc)|card.?(?:num|no\b|code)|\bcc.?num|\bcv[vc]|\bcsc\b|security.?code|n[uú]mero.d[oe].cart[aã]o|c[oó]digo.de.seguran/i;
const MAX_SECRETS = 32;

/** A field stays among these after a page has shown its characters. The script that watches them shares the sets.
 * @type {{passwords: Set<Element>, cards: Set<Element>}} */
const secretFields = (/** @type {any} */ (globalThis)[Symbol.for("ploy")] ??= { passwords: new Set(), cards: new Set() });

/** @param {HTMLInputElement} node */
function isPassword(node) {
  const isDotted = () => /^(?:disc|circle|square)$/.test(getComputedStyle(node).getPropertyValue("-webkit-text-security"));
  if (node.type === "password" || /password/.test(node.autocomplete) || isDotted()) secretFields.passwords.add(node);
  return secretFields.passwords.has(node);
}

/** @param {Element} node @param {string} label */
function isPayment(node, label) {
  const isOne = PAYMENT.test(`${["autocomplete", "name", "id"].map((name) => attribute(node, name)).join(" ")} ${label}`);
  if (isOne) secretFields.cards.add(node);
  return isOne;
}

/** What they hold now, shown or not, as Rust's `FieldValues`. @param {ParentNode[]} roots Where else to look for them. */
function secretValues(...roots) {
  const inputs = [document, ...roots].flatMap((root) => [...root.querySelectorAll("input")].slice(0, 2_000));
  for (const node of inputs.filter((input) => /^(?:text|password|tel|number|hidden)$/.test(input.type))) {
    const isHidden = node.type === "hidden";
    // Beside a password there are often switches, such as `remember_password`.
    if (!node.value || (isHidden && /^(?:true|false|on|off|yes|no|\d)$/i.test(node.value))) continue;
    if (isHidden && /(?:passw(?:or)?d|pwd|senha|passe)\W?$/i.test(node.name)) secretFields.passwords.add(node);
    if (!isPassword(node)) isPayment(node, `${attribute(node, "aria-label")} ${node.placeholder} ${node.labels?.[0]?.textContent ?? ""}`);
  }
  /** @param {Set<Element>} fields */
  const valuesOf = (fields) => {
    const values = [...fields].map((node) => (node instanceof HTMLInputElement ? node.value.slice(0, 2_000).toWellFormed() : ""));
    return [...new Set(values)].filter(Boolean).slice(-MAX_SECRETS);
  };
  return { passwords: valuesOf(secretFields.passwords), cards: valuesOf(secretFields.cards) };
}
