// Small pieces that the views share. Strings only ever become text nodes, never markup.

const labels = embedded("labels");
const corpusName = document.getElementById("name").textContent;

function say(label, ...values) {
  const forms = labels[label];
  const form = Array.isArray(forms) ? forms[values[0] === 1 ? 0 : 1] : forms;
  return form.replace(/\{(\d)\}/g, (_, index) => values[index].toLocaleString("en"));
}

/** `element("a.chip", {href}, ...children)`; false, null and undefined children are skipped. */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) {
    if (child !== false && child != null && child !== "") node.append(child);
  }
  return node;
}

const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "en");
// An untitled row, such as a review, is better known by its first words than by its number.
const goesByText = (entry) => !entry.title && entry.kind !== "file" && entry.text !== "";
const nameOf = (entry) => entry.title || (goesByText(entry) && opening(entry.text)) || entry.id || say("untitled");
const opening = (text) => text.slice(0, 200).replace(/^(.{60}).+$/su, "$1…");
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0095 ? 1 : 0)}%`;
const bestScore = (items) => Math.max(...items.map((item) => item.score));
const formatScore = (score) => (score >= 100 ? score.toFixed(0) : score.toPrecision(3));

/** Dims the node of a keyword whose confidence is low, and says so on hover. */
function dimmedIfDoubtful(node, confidence) {
  if (confidence != null && confidence < payload.doubtful) {
    node.classList.add("doubtful");
    node.title = say("doubtful", percent(confidence));
  }
  return node;
}

function chips(keywords, currentKey) {
  const chip = ({ key, term, confidence, documents }) => dimmedIfDoubtful(
    element(key === currentKey ? "a.chip.current" : "a.chip", { href: termAddress(term), lang: languageOf(term) },
      term, documents !== undefined && element("span.count", { title: say("in_documents", documents) }, documents.toLocaleString("en"))),
    confidence);
  return element("div.chips", {}, keywords.map(chip));
}

function bar(share) {
  const node = element("span.bar", { "aria-hidden": true });
  node.style.setProperty("--share", share > 0 ? Math.min(share, 1) : 0);
  return node;
}

function barRow({ href, label, share, note, figure }) {
  return element("li", {},
    element(href ? "a" : "div", href ? { href } : {},
      element("span.label", { lang: languageOf(label) }, label),
      note && element("span.note", {}, note),
      element("span.figure", {}, figure),
      bar(share)));
}

function panel(selector, heading, hint, ...content) {
  return element(`section.panel${selector}`, {},
    element("header", {}, element("h2", { tabindex: -1 }, say(heading)), hint && element("p.hint", {}, hint)),
    ...content);
}

const pagedLists = new WeakMap(); // For each list, this has the function that adds some rows to it.

/** Fill `list` a batch at a time, and return the button that adds the next batch. */
function paged(list, items, toRow, first, batch) {
  const button = element("button.more", { type: "button" });
  const extend = (count) => {
    const rows = items.slice(list.children.length, list.children.length + count).map(toRow);
    list.append(...rows);
    const left = items.length - list.children.length;
    button.hidden = !left;
    button.textContent = say("show_more", Math.min(left, batch));
    return rows;
  };
  pagedLists.set(list, extend);
  button.addEventListener("click", () => extend(batch)[0].querySelector("a")?.focus({ preventScroll: true }));
  extend(first);
  return button;
}

function introduction(kind, heading, facts, ...more) {
  return element("header.introduction", {},
    element("p.kind", {}, say(kind)),
    element("h1", { tabindex: -1, lang: languageOf(heading) }, heading),
    element("p.facts", {}, facts.filter(Boolean).map((fact) => element("span", {}, fact))),
    ...more);
}
