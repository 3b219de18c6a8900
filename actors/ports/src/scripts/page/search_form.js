// Searches with an engine's own form, so that the request is the one that a person's browser makes.
/* exported submitSearch */

/** Gives null once the form is sent, or the page's markup if it has none. @param {string} phrase */
function submitSearch(phrase) {
  const field = document.querySelector("form input[name=q]:not([type=hidden])");
  if (!(field instanceof HTMLInputElement) || !field.form) {
    return JSON.stringify(new XMLSerializer().serializeToString(document).slice(0, MAX_CHARS).toWellFormed());
  }
  field.value = phrase;
  HTMLFormElement.prototype.requestSubmit.call(field.form, fieldsOf(field.form).find(isSubmitter));
  return JSON.stringify(null);
}
