// What a control's line says beside its state: a field's limits, and what the page has against its value.
/* exported remarksOn */

const LIMITS = { min: "min", max: "max", step: "step", minlength: "least length", maxlength: "most length" };

/** @param {HTMLInputElement} field */
function limitsOf(field) {
  const limits = Object.entries(LIMITS).flatMap(([name, words]) => {
    const value = attribute(field, name).trim();
    return /^[-\d.][-\d.:TW]{0,20}$/.test(value) ? [`${words} ${value}`] : [];
  });
  const pattern = attribute(field, "pattern");
  return [field.required ? "required" : "", ...limits, pattern && `pattern ${JSON.stringify(clip(tidy(pattern), 60))}`].filter(Boolean);
}

/** The engine's message, or else the one that the page shows. An empty field has none until it holds a form up.
 * @param {HTMLInputElement} field */
function problemOf(field) {
  if (field.willValidate && !field.validity.valid && (!field.validity.valueMissing || refusedFields.has(field))) {
    // A message may quote the value, or count its characters.
    const isSecret = secretFields.passwords.has(field) || secretFields.cards.has(field);
    return isSecret && field.value ? "Not valid" : field.validationMessage;
  }
  if (attribute(field, "aria-invalid") !== "true") return "";
  const root = /** @type {Document} */ (field.getRootNode());
  const ids = (attribute(field, "aria-errormessage") || attribute(field, "aria-describedby")).split(" ", 3);
  const shown = ids.map((id) => root.getElementById(id)).filter((node) => node?.getClientRects().length && !isKeptBack(node));
  return shown.map((node) => node?.innerText).join(" ").trim() || "Not valid";
}

/** As Rust's `Remarks`, if there are any. @param {Control} control */
function remarksOn({ node, role, hovers }) {
  const field = /** @type {HTMLInputElement} */ (node);
  const isField = TYPED_ROLES.has(role) || role === "Checkbox" || role === "Radio";
  const [limits, problem] = isField ? [limitsOf(field), clip(tidy(problemOf(field)), 200)] : [[], ""];
  const remarks = { limits, problem, was_refused: refusedFields.has(node) && !!problem, scrolls: role === "Pane", hovers };
  return limits.length || problem || remarks.scrolls || hovers ? [{ handle: handleOf(node), ...remarks }] : [];
}
