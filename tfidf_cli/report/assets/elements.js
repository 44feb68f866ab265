// Small pieces that the views share. Strings only ever become text nodes, never markup.

const labels = embedded("labels");
const corpusName = document.getElementById("name").textContent;

function say(label, ...numbers) {
  const forms = labels[label];
  const form = Array.isArray(forms) ? forms[numbers[0] === 1 ? 0 : 1] : forms;
  return form.replace(/\{(\d)\}/g, (_, index) => numbers[index].toLocaleString("en"));
}

/** `element("a.chip", {href}, ...children)`; false, null and undefined children are skipped. */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) {
    if (child !== false && child != null) node.append(child);
  }
  return node;
}

const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "en");
const nameOf = (entry) => entry.title || entry.id || say("untitled");
const termAddress = (key) => `#keyword/${key}`;
const entryAddress = (entry, key) => `#document/${entry.position}${key === undefined ? "" : `/${key}`}`;
const bestScore = (items) => Math.max(...items.map((item) => item.score));
const formatScore = (score) => (score >= 100 ? score.toFixed(0) : score.toPrecision(3));

function chips(keywords, currentKey) {
  const chip = ({ key, term }) =>
    element(key === currentKey ? "a.chip.current" : "a.chip", { href: termAddress(key), lang: languageOf(term) }, term);
  return element("div.chips", {}, keywords.map(chip));
}

function barRow({ href, label, share, note, figure }) {
  const bar = element("span.bar", { "aria-hidden": true });
  bar.style.setProperty("--share", share > 0 ? Math.min(share, 1) : 0);
  return element("li", {},
    element("a", { href },
      element("span.label", { lang: languageOf(label) }, label),
      note && element("span.note", {}, note),
      element("span.figure", {}, figure),
      bar));
}

function panel(selector, heading, hint, ...content) {
  return element(`section.panel${selector}`, {},
    element("header", {}, element("h2", {}, say(heading)), hint && element("p.hint", {}, say(hint))),
    ...content);
}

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
  button.addEventListener("click", () => extend(batch)[0].querySelector("a").focus());
  extend(first);
  return button;
}
