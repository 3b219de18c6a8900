// Describes forms, and where they send.
/* exported isSubmitter, fieldsOf, formOf, destinationOf, describeForms */

/** @param {Element} node */
const isSubmitter = (node) => node.matches("button, input") && /^(?:submit|image)$/.test(/** @type {HTMLInputElement} */ (node).type);
/** @param {HTMLFormElement} form @returns {HTMLInputElement[]} */
const fieldsOf = (form) =>
  /** @type {HTMLInputElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form), ...form.querySelectorAll("input[type=image]")]);
/** @param {Element} node @returns {HTMLFormElement | null} */
const formOf = (node) => /** @type {HTMLInputElement} */ (node).form ?? (node.localName === "a" ? null : node.closest("form"));

/** @param {HTMLFormElement} form @param {Element | null} button */
function destinationOf(form, button) {
  const action = (button && attribute(button, "formaction")) || attribute(form, "action");
  const method = (button && attribute(button, "formmethod")) || attribute(form, "method");
  const base = action ? document.baseURI : location.href;
  return {
    action: URL.canParse(action, base) ? new URL(action, base).href.slice(0, MAX_ADDRESS) : "",
    post: method.toLowerCase() === "post",
  };
}

/** The forms that the controls belong to, as Rust's `Form`. @param {Control[]} controls */
function describeForms(controls) {
  /** @type {Map<HTMLFormElement, Map<Element, string>>} */
  const forms = new Map();
  for (const { node, label } of controls) {
    const form = formOf(node);
    if (form) forms.set(form, (forms.get(form) ?? new Map()).set(node, label));
  }
  return [...forms].map(([form, members]) => {
    /** @param {HTMLInputElement | null} button */
    const submitter = (button) => ({
      button: button && handleOf(button),
      label: button ? (members.get(button) ?? clip(tidy(button.textContent || button.value), 150)) : "",
      ...destinationOf(form, button),
    });
    const all = fieldsOf(form);
    const fields = all.filter((field) => field.matches("input, select, textarea") && INPUT_ROLES[field.type] !== "Button");
    const buttons = all.filter(isSubmitter).filter((button, index) => index === 0 || members.has(button));
    return {
      fields: fields.slice(0, MAX_CONTROLS).map((field) => ({
        kind: secretFields.passwords.has(field) ? "password" : field.type,
        name: clip(`${field.name} ${attribute(field, "autocomplete").replace(/^o(?:n|ff)$/, "")}`.trim(), 100),
        label: members.get(field) ?? "",
      })),
      members: [...members.keys()].map(handleOf),
      submitters: buttons.length ? buttons.map(submitter) : [submitter(null)],
    };
  });
}
