// Cuts a page's main text out of its boxes.
/* exported linesOf, mainText */

// A short line that gives a time, a measure or a labelled number.
const FIGURE = /^(?=.{0,120}$).*(?:\d[:h]\d\d ?(?:[-–]|to|às|até)|\d ?(?:[-–]|to|às|até) ?\d+ ?(?:[ap]m|h)\b|\d ?(?:%|°|m²|(?:k[gm]|[cm]m|ml|[GT]B|k?W)\b)|^\p{L}[\p{L} ]+: ?\+?\d)/u;

/** How much of a line reads as sentences. A Chinese, Japanese or Korean character says as much as three others.
 * @param {Line} line */
function proseOf({ text, linked }) {
  const own = text.length - linked;
  if (own <= linked || own < 9) return 0;
  const weight = /[\u3040-\u9fff\uac00-\ud7af]{3}/.test(text) ? 3 : 1;
  const isProse = own * weight >= 80 || (own * weight >= 25 && /[.!?:…。！？؟।]["'”’»)」]?$/.test(text));
  return isProse ? text.length * weight : 0;
}

/** Repeats a cell in each row that it spans, and pads a wide one, so that columns line up. @param {Box} section */
function spreadCells(section) {
  /** @type {{cell: Box | Line, rows: number}[]} */
  const above = [];
  for (const row of section.parts.filter(isBox)) {
    /** @type {(Box | Line)[]} */
    const parts = [];
    const carryDown = () => {
      for (let span; (span = above[parts.length])?.rows > 0; span.rows--) parts.push(span.cell);
    };
    for (const cell of row.parts) {
      carryDown();
      const { rowSpan, colSpan } = isBox(cell) && cell.chars < 200 && cell.node instanceof HTMLTableCellElement ? cell.node : { rowSpan: 1, colSpan: 1 };
      for (let column = 0; column < (row.parts.length > 1 ? Math.min(colSpan, 20) : 1); column++) {
        const part = column ? { text: "", linked: 0 } : cell;
        above[parts.length] = { cell: part, rows: rowSpan - 1 };
        parts.push(part);
      }
    }
    carryDown();
    row.parts = parts;
  }
}

/** Adds up each box's text, and marks the items of listings: like siblings that each have a price.
 * @param {Box} box */
function measure(box) {
  /** @type {Map<string, Box[]>} */
  const alike = new Map();
  for (const part of box.parts) {
    if (isBox(part)) {
      measure(part);
      box.chars += part.chars;
      box.prose += part.prose;
      box.anchored ||= part.anchored;
      box.priced ||= part.priced;
      box.lists ||= part.lists;
      if (part.priced && !part.lists && part.chars < 700 && part.chars > 0 && !part.anchored && part.node.localName !== "p") {
        const kind = `${part.node.localName} ${attribute(part.node, "class").split(" ")[0]}`;
        alike.get(kind)?.push(part) ?? alike.set(kind, [part]);
      }
    } else {
      box.chars += part.text.length;
      box.prose += proseOf(part);
      box.priced ||= part.text.length < 120 && PRICE.test(part.text);
    }
    box.linked += part.linked;
  }
  if (box.node instanceof HTMLTableSectionElement) spreadCells(box);
  for (const items of alike.values()) {
    // An old and a new price side by side are not yet a listing.
    box.lists ||= items.filter((item) => item.parts.length > 1 || item.chars > 30).length > 1;
    for (const item of items.length > 1 ? items : []) {
      if (item.shape !== "row" && item.shape !== "cell") item.shape = "item";
    }
  }
}

/** @param {Box} box A row that isn't there for layout. */
const isDataRow = (box) =>
  box.shape === "row" && box.parts.length > 1 && !box.anchored && box.parts.every((cell) => !isBox(cell) || cell.chars < 600);

/** @param {Box} box */
const isDeclaredFrame = (box) => /^(?:nav|footer|dialog)$/.test(box.node.localName);

/** An article with the page's heading is the content, even if it opens over a feed.
 * @param {Box} box @returns {boolean} Whether it holds one. */
function clearWayToDeclared(box) {
  if (!box.anchored || box.prose < 1000 || box.node.matches("dialog, [role$=dialog]")) return false;
  const holdsOne = box.node.localName === "article" || box.parts.filter(isBox).some(clearWayToDeclared);
  if (holdsOne) box.use = "";
  return holdsOne;
}

/** Takes the outermost boxes that fit out of the sums around them, so that a long one can't pass for the content.
 * That is only if the page has `least` prose without them. @param {Box} root @param {number} least @param {(box: Box) => boolean} fits */
function setAside(root, least, fits) {
  /** @param {Box} box @returns {Box[]} */
  const fittingIn = (box) => box.parts.filter(isBox).flatMap((part) => (part.isAside ? [] : fits(part) ? [part] : fittingIn(part)));
  const fitting = fittingIn(root);
  if (fitting.reduce((left, box) => left - box.prose, root.prose) < least) return;
  for (const aside of fitting) {
    for (let box = aside.parent; box; box = box.parent) {
      box.prose -= aside.prose;
      box.chars -= aside.chars;
      box.linked -= aside.linked;
    }
    aside.isAside = true;
  }
}

/** @param {Box} box */
const isPopUp = (box) => box.node.matches("dialog, [role$=dialog], [aria-modal=true]") || (box.use === "popup" && !box.anchored);

/** Many slides with captions, of which a person sees one at a time. A shop's have few sentences. @param {Box} box */
const isSlideShow = (box) => box.prose > Math.max(1500, box.chars * 0.7) && !box.anchored && NAMED_SLIDES.test(wordsOfNames(box.node));

/** A linked headline with a few words under it, which stands for another page. @param {Box} box */
function isTeaser(box) {
  const isLinked = (/** @type {Box} */ part) => part.shape === "heading" && part.chars > 15 && part.linked >= part.chars * 0.9;
  return box.chars < 500 && box.linked > 15 && !box.anchored && findBox(box, isLinked) !== undefined;
}

/** Several teasers, and little else. @param {Box} box */
function isTeaserList(box) {
  /** @param {Box} outer @returns {Box[]} */
  const teasersIn = (outer) => outer.parts.filter(isBox).flatMap((part) => (part.linked <= 15 ? [] : isTeaser(part) ? [part] : teasersIn(part)));
  const teasers = box.anchored ? [] : teasersIn(box);
  return teasers.length > 1 && teasers.reduce((sum, it) => sum + it.chars, 0) > box.chars * 0.8;
}

/** Scores each box by its sentences, less its links and scraps, and returns the best one.
 * @param {Box} box @param {Box} root @returns {Box} */
function bestBox(box, root) {
  // A name such as "with-sidebar" on what wraps the content says nothing against it.
  const wraps = box.prose > root.prose * (box.use === "talk" ? 0.95 : 0.5) && box.chars > root.chars * 0.3;
  if (box.isAside) return box;
  const isDeclared = isDeclaredFrame(box);
  if (box.chars === root.chars || (wraps && !isDeclared && (box.anchored || box.prose > 500))) box.use = "";
  if (box.anchored && box.use !== "popup" && !isDeclared) box.use = box.use && box.prose < 300 ? "trim" : "";
  if (box.shape === "item" && box.use !== "frame") box.use = "";

  let best = box;
  for (const part of box.parts) {
    if (!isBox(part)) {
      box.scored += part.text.length;
      const isQuoted = !part.linked && part.text.length < 40 && PRICE.test(part.text);
      const prose = box.shape === "code" ? part.text.length : proseOf(part);
      if (prose) box.score += prose;
      else if (isQuoted) box.score += 100;
      else if (box.shape !== "heading" || part.linked) box.score -= part.linked + 10;
      continue;
    }
    const inner = bestBox(part, root);
    if (part.isAside || (part.use && part.use !== "trim")) box.score -= Math.min(part.chars, 200) / 4;
    else {
      box.score += part.use ? Math.min(part.score, 0) : part.score;
      box.scored += part.use ? 0 : part.scored;
      if (best === box || inner.score > best.score) best = inner;
    }
  }
  if (box.shape === "item") box.score = Math.max(box.chars, 100);
  else if (isTeaser(box)) box.score = Math.min(box.score, 0);
  else if (isDataRow(box)) box.score = box.chars - box.linked;
  // A wider box must add something worth the scraps that come with it.
  const isMostlyScraps = box.score - best.score < (box.scored - best.scored) * 0.5;
  return box.score > best.score * (isMostlyScraps ? 1.25 : 1.05) ? box : best;
}

/** All of a box's lines that `keeps` lets through, each with the box that it came from.
 * @param {Box} box @param {(box: Box) => boolean} keeps @param {{text: string, box: Box}[]} lines */
function linesOf(box, keeps, lines = []) {
  /** @param {Box | Line} part @param {string} separator */
  const joined = (part, separator) =>
    isBox(part) ? linesOf({ ...part, shape: "" }, isContent).map((line) => line.text).join(separator) : part.text;
  if (isDataRow(box)) {
    if (box.chars) lines.push({ text: box.parts.map((cell) => joined(cell, " ")).join(" | ").trim(), box });
  } else if (box.shape === "item" || (box.shape === "strip" && box.chars < 120 && !box.anchored && !box.parts.some((part) => isBox(part) && part.shape === "item"))) {
    const text = box.shape === "item" ? joined(box, " · ") : linesOf({ ...box, shape: "" }, keeps).map((line) => line.text).join(" ");
    if (text) lines.push({ text, box });
  } else {
    for (const part of box.parts) {
      if (!isBox(part)) lines.push({ text: part.text, box });
      else if (keeps(part)) linesOf(part, keeps, lines);
    }
  }
  return lines;
}

/** @param {Box} box */
const isContent = (box) => box.use !== "frame" && box.use !== "popup" && !box.isAside;

/** @param {Box} box @param {(box: Box) => boolean} test @returns {Box | undefined} */
function findBox(box, test) {
  for (const part of box.parts) {
    const found = isBox(part) && isContent(part) && (test(part) ? part : findBox(part, test));
    if (found) return found;
  }
  return undefined;
}

/** What holds the most paragraphs is the content, whatever the names of the boxes around it say.
 * @param {Box} root */
function clearWayToCore(root) {
  let [core, most] = [root, 500];
  /** @param {Box} box @param {number} weight */
  const search = (box, weight) => {
    const isParagraph = (/** @type {Box} */ part) => !part.use && !part.parts.some(isBox);
    const own = box.parts.reduce((sum, part) => sum + (!isBox(part) ? proseOf(part) : isParagraph(part) ? part.prose : 0), 0);
    if (own * weight > most) [core, most] = [box, own * weight];
    for (const part of box.parts) {
      if (!isBox(part) || part.prose <= most || part.use === "popup" || isDeclaredFrame(part)) continue;
      search(part, Math.min(weight, part.use === "talk" ? 0.2 : part.use ? 0.6 : 1));
    }
  };
  search(root, 1);
  for (let /** @type {Box | null} */ box = core; box; box = box.parent) box.use = "";
}

/** A long description is an article too, and its price, its hours or its table of facts is beside it.
 * @param {Box} article @param {Box} around */
function factsBeside(article, around) {
  const lines = linesOf(around, (box) => box !== article && (!box.use || (box.use === "trim" && box.priced)));
  /** @param {{text: string, box: Box} | undefined} line */
  const isFact = (line) =>
    line && (PRICE.test(line.text) ? line.text.length < 200 : line.box.linked < line.box.chars * 0.3 && (isDataRow(line.box) || FIGURE.test(line.text)));
  const facts = lines.filter((line, index) => isFact(line) || (line.box.shape === "heading" && !line.box.linked && isFact(lines[index + 1])));
  return facts.filter((line) => !article.node.contains(line.box.node));
}

/** The opening paragraph, which is often set apart just before an article's body. @param {Box} article */
function leadOf(article) {
  let body = article;
  while (body.parent && body.parent.chars === body.chars) body = body.parent;
  const parts = article.anchored ? [] : (body.parent?.parts ?? []);
  const before = parts.slice(0, parts.indexOf(body)).filter(isBox).filter((box) => box.chars).slice(-3);
  const isLead = (/** @type {Box} */ box) => !box.use && !box.anchored && box.prose === box.chars && box.chars >= 80 && !box.node.querySelector("img, figcaption");
  return before.filter(isLead).flatMap((box) => linesOf(box, () => true));
}

/** An article is cut out closely. Any other page keeps all but its frame, since its facts are in scraps.
 * @param {Box} root */
function mainText(root) {
  measure(root);
  clearWayToDeclared(root);
  setAside(root, 300, isPopUp);
  setAside(root, 2000, isSlideShow);
  clearWayToCore(root);
  const best = bestBox(root, root);
  const isAmongLinks = root.chars > 1500 && root.linked > root.chars * 0.4;
  const isArticle = isAmongLinks ? best.prose >= 300 && best.prose > best.chars / 2 || best.prose >= 600 : best.prose >= 600 && best.score >= 500;
  const declared = findBox(root, (box) => box.chars > 0 && box.node.matches("main, [role=main]")) ?? root;
  const main = isArticle ? best : declared;
  /** @param {Box} box */
  const keeps = (box) => {
    if (!isContent(box)) return false;
    if (box.use === "ad") return !isArticle && box.priced && !box.linked;
    if (box.use === "aside" && root.anchored) return !isArticle && box.priced && !box.linked;
    if (!isArticle) return !(box.use && !box.anchored && !box.priced && box.linked > box.chars * 0.6);
    if (box.use === "aside" || box.use === "talk") return false;
    if (box.priced || box.shape === "heading") return true;
    if (box.chars < main.chars / 3 && isTeaserList(box)) return false;
    const isLinkList = box.linked > box.chars * 0.7 && !box.prose && /^(?:div|section)$/.test(box.node.localName);
    return box.use !== "trim" && !isLinkList;
  };
  const inside = [...(isArticle ? leadOf(main) : []), ...linesOf(main, keeps)];
  const taken = new Set(inside.map((line) => line.text));
  const facts = (main === declared ? [] : factsBeside(main, declared)).filter(({ text }) => taken.size < taken.add(text).size);
  /** @param {{box: Box}} line */
  const comesBefore = ({ box }) => main.node.compareDocumentPosition(box.node) & Node.DOCUMENT_POSITION_PRECEDING;
  const lines = [...facts.filter(comesBefore), ...inside, ...facts.filter((fact) => !comesBefore(fact))];
  main.rank = 1;
  const rest = linesOf(root, (box) => box.use !== "frame").filter((line) => !taken.has(line.text));
  return { lines, rest };
}
