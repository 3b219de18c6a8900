// The person's language, and Ploy's own lines as they should read in it.

/**
 * The message in the person's language.
 * @param {string} english
 * @param {string} portuguese
 */
function t(english, portuguese) {
  return document.documentElement.lang === "en" ? english : portuguese;
}

/** @param {string} words */
function quoted(words) {
  return t(`“${words}”`, `«${words}»`);
}

/**
 * One of Ploy's lines with the language's own quotation marks. What it quotes is left exactly as it is.
 * @param {string} line
 */
function requoted(line) {
  return line.replace(/«[^»]*»|“([^“”]*)”|"((?:[^"\\]|\\.)*)"/g, (whole, curly, straight) =>
    whole.startsWith("«") ? whole : quoted(curly ?? straight),
  );
}

/**
 * The same, without the escapes that keep a quotation on one line.
 * @param {string} line
 */
function readable(line) {
  return requoted(line).replace(/\\([\\"nt])/g, (_, mark) =>
    mark === "n" ? " ↵ " : mark === "t" ? " ⇥ " : mark,
  );
}

/**
 * An element's kind, from its name in the model's list.
 * @param {string} role
 */
function roleName(role) {
  /** @type {Record<string, string>} */
  const names = {
    text: t("text", "texto"),
    button: t("button", "botão"),
    link: t("link", "ligação"),
    field: t("field", "campo"),
    textarea: t("text area", "área de texto"),
    password: t("password field", "palavra-passe"),
    checkbox: t("checkbox", "caixa de seleção"),
    radio: t("option", "opção"),
    select: t("list of options", "lista de opções"),
    menuitem: t("menu item", "item de menu"),
    tab: t("tab", "separador"),
    cell: t("cell", "célula"),
    slider: t("number control", "seletor numérico"),
    image: t("image", "imagem"),
    page: t("page", "página"),
  };
  return Object.hasOwn(names, role) ? names[role] : role;
}

/**
 * What follows an element's kind in that list. Of its remarks, those for the model alone are left out.
 * @param {string} rest
 */
function elementWords(rest) {
  const states = new Map([
    ["focused", t("in focus", "em foco")],
    ["disabled", t("disabled", "inativo")],
    ["checked", t("on", "ligado")],
    ["selected", t("selected", "selecionado")],
    ["expanded", t("expanded", "expandido")],
    ["collapsed", t("collapsed", "recolhido")],
    ["read-only", t("read-only", "só de leitura")],
  ]);
  const [, label = '""', value, address, remarks = ""] =
    /^("(?:[^"\\]|\\.)*")(?: = ("(?:[^"\\]|\\.)*"))?(?: -> (\S+))?(?: \((.*)\))?$/.exec(rest) ?? ["", rest];
  const known = remarks.split(", ").flatMap((remark) => states.get(remark) ?? []);
  const parts = [
    label !== '""' && label,
    value && `= ${value}`,
    address,
    known.length && `(${known.join(", ")})`,
  ];
  return readable(parts.filter(Boolean).join(" "));
}
