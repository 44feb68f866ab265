// A filterable list of documents. Only a batch of rows exists at a time, whatever the corpus's size.

const ROWS_PER_BATCH = 30;
const CHIPS_PER_ROW = 5;
const EXCERPT_LENGTH = 240;

/** `subject` is the keyword, {key, term}, that these entries were chosen for, if any. */
function documentList(among, subject) {
  const input = element("input", {
    type: "search",
    placeholder: say("filter"),
    "aria-label": say("filter"),
    "aria-keyshortcuts": "/",
    autocomplete: "off",
  });
  const status = element("p.hint", { role: "status" });
  const results = element("div");

  function update() {
    const words = input.value.split(/\s+/).filter(Boolean);
    const found = filterEntries(among, words);
    const list = element("ol.rows");
    const toRow = (entry) => documentRow(entry, subject, words[0]);
    const more = paged(list, found, toRow, ROWS_PER_BATCH, ROWS_PER_BATCH);
    status.textContent = words.length ? say("matches", found.length, among.length) : say("in_all", among.length);
    if (found.length) results.replaceChildren(list, more);
    else results.replaceChildren(element("p.empty", {}, say(among.length ? "no_matches" : "no_documents")));
  }
  // While an input method is composing, the box holds pinyin and not yet the word.
  input.addEventListener("input", (event) => event.isComposing || update());
  input.addEventListener("compositionend", update);
  update();

  return element("section.documents", {},
    element("header", {}, element("h2", { tabindex: -1 }, say("documents")), status, input),
    results);
}

function documentRow(entry, subject, word) {
  const keyword = subject && keywordOf(entry, subject.key);
  const sought = word ?? keyword?.term ?? subject?.term;
  return element("li", {},
    element("div.about", {},
      element("h3", {},
        element("a", { href: entryAddress(entry, keyword?.key), lang: languageOf(nameOf(entry)) }, nameOf(entry)),
        subject && element("span.badge", {}, keyword ? formatScore(keyword.score) : say("mention"))),
      entry.title !== "" && element("p.path", {}, entry.id)),
    element("p.excerpt", { lang: entry.language }, excerpt(entry, sought)),
    chips(entry.keywords.slice(0, CHIPS_PER_ROW), subject?.key));
}

/** The start of the body, or the place where `sought` first occurs in it. */
function excerpt(entry, sought) {
  const body = entry.text.slice(bodyStart(entry));
  const match = sought && literalPattern(sought).exec(body);
  if (!match) return [body.slice(0, EXCERPT_LENGTH)];
  const end = match.index + match[0].length;
  const context = entry.language === "zh" ? 16 : 40;
  let before = body.slice(0, match.index);
  // Start at a whole word, and never on the second half of a surrogate pair.
  if (before.length > context) before = "…" + before.slice(-context).replace(/^(\w*\s+|[\udc00-\udfff])/, "");
  return [before, element("mark", {}, match[0]), body.slice(end, end + EXCERPT_LENGTH)];
}
