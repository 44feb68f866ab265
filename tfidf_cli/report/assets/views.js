// The three screens: the whole corpus, one keyword, one document. Each returns {title, node}.

const THEME_BARS = 10;
const RELATED_KEYWORDS = 12;

function introduction(kind, heading, facts, ...more) {
  return element("header.introduction", {},
    element("p.kind", {}, say(kind)),
    element("h1", { tabindex: -1, lang: languageOf(heading) }, heading),
    element("p.facts", {}, facts.filter(Boolean).map((fact) => element("span", {}, fact))),
    ...more);
}

function notices() {
  const shortened = entries.filter((entry) => entry.omitted).length;
  const sentences = [
    payload.total > entries.length && say("documents_left_out", entries.length, payload.total),
    shortened && say("texts_shortened", shortened),
    payload.keywordLimit && say("keywords_left_out", payload.keywordLimit),
  ].filter(Boolean);
  return sentences.length > 0 && element("p.notice", {}, sentences.join(" "));
}

function themeCharts() {
  const best = bestScore(themes);
  const bars = element("ol.bars");
  const toRow = ({ key, term, score, mentions }) =>
    barRow({ href: termAddress(key), label: term, share: score / best, figure: mentions.toLocaleString("en") });
  return element("div.charts", {},
    panel(".cloud-panel", "themes", "cloud_hint", wordCloud()),
    panel(".theme-bars", "leading_themes", "bars_hint", bars, paged(bars, themes, toRow, THEME_BARS, themes.length)));
}

function corpusView() {
  const chinese = entries.filter((entry) => entry.text && entry.language === "zh").length;
  const english = entries.filter((entry) => entry.text).length - chinese;
  const distinct = new Set(entries.flatMap((entry) => entry.keywords.map((keyword) => keyword.key))).size;
  const facts = [
    say("document_count", entries.length),
    chinese && english && say("language_counts", chinese, english),
    say("keyword_count", distinct),
  ];
  return {
    title: say("report"),
    node: element("div", {},
      introduction("report", corpusName, facts, notices()),
      themes.length > 0 && themeCharts(),
      documentList(entries)),
  };
}

function keywordView(key) {
  const theme = themes.find((candidate) => candidate.key === key);
  const { having, mentioning } = entriesWith(key);
  if (!theme && !having.length) return undefined;
  const subject = theme ?? keywordOf(having[0], key);
  const listed = having.concat(mentioning);
  const related = sharedKeywords(listed).filter((other) => other.key !== key).slice(0, RELATED_KEYWORDS);
  const facts = [say("keyword_in", having.length), theme && say("mentioned_in", theme.mentions)];
  return {
    title: subject.term,
    node: element("div", {},
      introduction(theme ? "theme" : "keyword", subject.term, facts,
        payload.total > entries.length && notices()),
      related.length > 0 && panel(".related", "related", null, chips(related)),
      documentList(listed, subject)),
  };
}

function documentView(position, arrivedByKey) {
  const entry = entries[position];
  if (!entry) return undefined;
  const lines = highlightedLines(entry);
  const heading = bodyStart(entry) ? lines.shift() : nameOf(entry);
  const title = element("header", {},
    element("h1", { tabindex: -1, lang: languageOf(nameOf(entry)) }, heading),
    entry.title !== "" && element("p.path", {}, entry.id));
  const text = element("div.text", { lang: entry.language },
    lines.filter((nodes) => nodes.length).map((nodes) => element("p", {}, nodes)));
  const node = element("article.reading", {}, title);
  node.append(
    keywordPanel(entry, (key) => spotlight(node, key ?? arrivedByKey)),
    element("div.body", {},
      text,
      !entry.text && !entry.omitted && element("p.empty", {}, say("no_text")),
      entry.omitted > 0 && element("p.notice", {}, say("text_shortened", entry.omitted)),
      pager(position)),
    similarPanel(entry));
  spotlight(node, arrivedByKey);
  return { title: nameOf(entry), node };
}

/** `onPoint` gets the key of the row under the pointer or focus, and undefined when that leaves. */
function keywordPanel(entry, onPoint) {
  const best = bestScore(entry.keywords);
  const rows = entry.keywords.map(({ key, term, score, count }) => {
    const row = barRow({ href: termAddress(key), label: term, share: score / best, note: `×${count}`, figure: formatScore(score) });
    for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, () => onPoint(key));
    for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => onPoint(undefined));
    return row;
  });
  return panel(".keywords", "keywords", rows.length > 0 && "keywords_hint", barsOr("no_keywords", rows));
}

function similarPanel(entry) {
  const rows = entry.similar.map(([position, cosine]) =>
    barRow({ href: entryAddress(entries[position]), label: nameOf(entries[position]), share: cosine, figure: cosine.toFixed(2) }));
  return panel(".similar", "similar", rows.length > 0 && "similar_hint", barsOr("no_similar", rows));
}

const barsOr = (emptyLabel, rows) =>
  rows.length ? element("ol.bars", {}, rows) : element("p.empty", {}, say(emptyLabel));

function pager(position) {
  const link = (entry, label) => entry && element(`a.${label}`, { href: entryAddress(entry) }, say(label));
  return element("div.pager", {}, link(entries[position - 1], "previous"), link(entries[position + 1], "next"));
}
