// The screens of the whole corpus and of one keyword. A view is {title, node}.

const THEME_BARS = 10;
const THEMES_AT_A_GLANCE = 6;
const RELATED_KEYWORDS = 12;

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
  const toRow = ({ term, score, mentions }) =>
    barRow({ href: termAddress(term), label: term, share: score / best, figure: mentions.toLocaleString("en") });
  return element("div.charts.themes", {},
    panel(".theme-bars", "leading_themes", say("bars_hint"), bars, paged(bars, themes, toRow, THEME_BARS, themes.length)),
    panel(".cloud-panel", "themes", say("cloud_hint"), wordCloud()));
}

function languageCounts() {
  const counts = new Map();
  for (const { text, language } of entries) if (text) counts.set(language, (counts.get(language) ?? 0) + 1);
  const names = new Intl.DisplayNames(document.documentElement.lang, { type: "language" });
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([code, count]) => say("language_count", count, names.of(code)));
  return parts.length > 1 && parts.join(say("name_separator"));
}

/** `warning` says why the reader is here, and not where a link promised. */
function corpusView(list, warning) {
  const facts = [
    say("document_count", payload.total),
    payload.where.length > 0 && say("only_where", payload.where.join(", ")),
    topics.length > 0 && say("topic_count", topics.filter((topic) => topic.number).length),
    languageCounts(),
  ];
  return {
    title: say("report"),
    node: element("div", {},
      warning,
      introduction("report", corpusName, facts),
      // A phone has no room for two charts on its first screen.
      topics.length > 0 && element("div.glance", {}, chips(themes.slice(0, THEMES_AT_A_GLANCE))),
      topics.length > 0 && topicChart(),
      topics.length > 0 && trendPanel(topics.filter((topic) => topic.number)),
      groups.length > 0 && allGroupsPanel(),
      themes.length > 0 && themeCharts(),
      notices(),
      documentList(list)),
  };
}

function keywordView(list) {
  const { keyword, having, among } = list;
  const theme = themes.find(({ key }) => key === keyword.key);
  const related = sharedKeywords(among).filter(({ key }) => key !== keyword.key).slice(0, RELATED_KEYWORDS);
  const mentions = theme?.mentions ?? (among.length > having.length && among.length);
  const facts = [say("keyword_in", having.length), mentions && say("mentioned_in", mentions)];
  return {
    title: keyword.term,
    node: element("div", {},
      introduction(theme ? "theme" : "keyword", keyword.term, facts, payload.total > entries.length && notices()),
      related.length > 0 && panel(".related", "related", null, chips(related)),
      documentList(list)),
  };
}
