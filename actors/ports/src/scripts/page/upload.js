// Gives a file field a file, with no chooser.
/* exported upload */

/** @param {number} handle @param {string} name @param {string} type @param {string} base64 */
function upload(handle, name, type, base64) {
  const node = beginAct(handle, null, false)?.node;
  const field = node instanceof HTMLLabelElement ? node.control : node;
  if (!(field instanceof HTMLInputElement) || field.type !== "file") return endAct("Gone");
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const transfer = new DataTransfer();
  const earlier = field.multiple ? [...(field.files ?? [])].filter((file) => file.name !== name) : [];
  for (const file of [...earlier, new File([bytes], name, { type })]) transfer.items.add(file);
  field.files = transfer.files;
  announce(field, "input", "change");
  return endAct();
}
