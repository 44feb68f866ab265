// The screen of one document, as a member of the list that the reader came from.

function documentView(entry, list) {
  const words = list.query ? parseFilter(list.query) : [];
  const sought = soughtSpans(entry, list, words).concat(list.keyword ? spansOfKeys(entry, list.keys) : []);
  const lines = highlightedLines(entry, sought);
  const heading = bodyStart(entry) ? lines.shift() : nameOf(entry);
  const title = element("header", {},
    element("h1", { tabindex: -1, lang: languageOf(nameOf(entry)) }, heading),
    element("p.facts", {},
      nameOf(entry) !== entry.id && element("span.path", {}, entry.id),
      entry.topic?.number > 0 &&
        element("span.path", {}, `${say("topic")} `, element("a", { href: topicAddress(entry.topic) }, topicName(entry.topic)))));
  const text = element("div.text", { lang: entry.language },
    lines.filter((nodes) => nodes.length).map((nodes) => element("p", {}, nodes)));
  const siblings = filterEntries(list.among, list.query, words).found;
  const article = element("article.reading", {}, title);
  article.append(
    element("aside", {}, keywordPanel(entry, (key) => spotlight(article, key ?? SOUGHT)), similarPanel(entry)),
    element("div.body", {},
      text,
      !entry.text && !entry.omitted && element("p.empty", {}, say("no_text")),
      entry.omitted > 0 && element("p.notice", {}, say("text_shortened", entry.omitted))));
  spotlight(article, SOUGHT);
  return { title: nameOf(entry), node: element("div", {}, pager(entry, list, siblings), article), isDocument: true };
}

/** `onPoint` gets the key of the row under the pointer or focus, and undefined when that leaves. */
function keywordPanel(entry, onPoint) {
  const best = bestScore(entry.keywords);
  const rows = entry.keywords.map(({ key, term, score, count, confidence }) => {
    const row = barRow({ href: termAddress(term), label: term, share: score / best, note: `×${count}`, figure: formatScore(score) });
    // On movement, not entry: the pointer may happen to rest here when the document opens.
    for (const type of ["pointermove", "focusin"]) row.addEventListener(type, () => onPoint(key));
    for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => onPoint(undefined));
    return dimmedIfDoubtful(row, confidence);
  });
  return panel(".keywords", "keywords", rows.length > 0 && say("keywords_hint"), barsOr("no_keywords", rows));
}

function similarPanel(entry) {
  const rows = entry.similar.map(([position, cosine]) =>
    barRow({ href: entryAddress(entries[position]), label: nameOf(entries[position]), share: cosine, figure: cosine.toFixed(2) }));
  return panel(".similar", "similar", rows.length > 0 && say("similar_hint"), barsOr("no_similar", rows));
}

const barsOr = (emptyLabel, rows) =>
  rows.length ? element("ol.bars", {}, rows) : element("p.empty", {}, say(emptyLabel));

function pager(entry, list, siblings) {
  const place = siblings.indexOf(entry);
  const step = (other, label) =>
    place >= 0 && other ? element(`a.${label}`, { href: entryAddress(other, list) }, say(label)) : element("span.off", { "aria-hidden": true }, say(label));
  const address = addressOf({ ...list.parts, q: list.query });
  return element("nav.pager", {},
    element("a.up", { href: address === "#" ? "#documents" : address },
      listName(list), list.query !== "" && ` · ${say("filtered_by", list.query)}`),
    place >= 0 && element("span.place", {}, say("position", place + 1, siblings.length)),
    step(siblings[place - 1], "previous"),
    step(siblings[place + 1], "next"));
}
