// A filterable list of documents. Only a batch of rows exists at a time, whatever the corpus's size.

const ROWS_PER_BATCH = 30;
const CHIPS_PER_ROW = 5;
const EXCERPT_LENGTH = 240;

/** `list` is what `listAt` gives. Typing in the filter changes its `query`, and the address with it. */
function documentList(list) {
  const input = element("input", {
    type: "search",
    placeholder: say("filter"),
    "aria-label": say("filter"),
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    value: list.query,
  });
  const status = element("p.hint", { role: "status" });
  const results = element("div");

  function update() {
    const { among, query } = list;
    const words = query ? parseFilter(query) : [];
    const { found, inside } = filterEntries(among, query, words);
    const rows = element("ol.rows");
    const more = paged(rows, found, (entry) => documentRow(entry, list, words, inside.has(entry)), ROWS_PER_BATCH, ROWS_PER_BATCH);
    const started = words.find((word) => word.asStart);
    status.textContent = query ? say("matches", found.length, among.length) : say("in_all", among.length);
    if (!found.length) results.replaceChildren(element("p.empty", {}, say(among.length ? "no_matches" : "no_documents")));
    else results.replaceChildren(...(started ? [element("p.notice", {}, say("word_starts", started.typed))] : []), rows, more);
  }
  function typed() {
    list.query = input.value.trim();
    update();
    history.replaceState(history.state, "", addressOf({ ...list.parts, q: list.query }));
  }
  // While an input method is composing, the box holds pinyin and not yet the word.
  input.addEventListener("input", (event) => event.isComposing || typed());
  input.addEventListener("compositionend", typed);
  update();

  return element("section.documents", {},
    element("header", {}, element("h2", { tabindex: -1 }, say("documents")), status, input),
    results);
}

function documentRow(entry, list, words, isInside) {
  const href = entryAddress(entry, list);
  const own = list.keyword && keywordOf(entry, list.keyword.key);
  const remarks = [
    list.keyword && (own ? formatScore(own.score) : say("mention")),
    list.topic && entry.isInferred && say("inferred"),
    isInside && say("inside_words"),
  ].filter(Boolean);
  const badge = remarks.length > 0 && element("span.badge", {}, remarks.join(" · "));
  const passage = excerpt(entry, soughtSpans(entry, list, words));
  const keywords = chips(entry.keywords.slice(0, CHIPS_PER_ROW), list.keyword?.key);
  if (goesByText(entry)) {
    return element("li.untitled", {},
      element("div.about", {},
        element("h3", {}, element("a", { href, lang: entry.language }, passage)),
        element("p.path", {}, entry.id, badge)),
      keywords);
  }
  return element("li", {},
    element("div.about", {},
      element("h3", {}, element("a", { href, lang: languageOf(nameOf(entry)) }, nameOf(entry)), badge),
      entry.title !== "" && element("p.path", {}, entry.id)),
    element("p.excerpt", { lang: entry.language }, passage),
    keywords);
}

/** The start of the body, or the place of the first of the spans that is in it, with those marked. */
function excerpt(entry, sought) {
  const { text } = entry;
  const body = bodyStart(entry);
  const spans = merged(sought).filter(([start]) => start >= body);
  const context = (entry.language === "zh" ? 16 : 40) * (goesByText(entry) ? 2 : 1);
  const nodes = [];
  let at = body;
  if (spans.length && spans[0][0] - body > context) {
    // Start at a whole word, and never on the second half of a surrogate pair.
    at = spans[0][0] - text.slice(spans[0][0] - context, spans[0][0]).replace(/^(\w*\s+|[\udc00-\udfff])/, "").length;
    nodes.push("…");
  }
  const stop = at + EXCERPT_LENGTH;
  for (const [start, end] of spans.filter(([first]) => first < stop)) {
    nodes.push(text.slice(at, start), element("mark", {}, text.slice(start, end)));
    at = end;
  }
  return [...nodes, text.slice(at, stop).replace(/[\ud800-\udbff]$/, ""), stop < text.length && "…"];
}
