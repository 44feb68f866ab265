// The data that payload.py wrote, and the questions that the views ask of it.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const payload = embedded("payload");

const themes = payload.themes.map(([key, term, score, mentions]) => ({ key, term, score, mentions }));

const entries = payload.documents.map(
  ([id, title, language, text, omitted, keywords, themeKeys, similar], position) => ({
    position, id, title, language, text, omitted, themeKeys, similar,
    keywords: keywords.map(([key, term, score, count, offsets]) => ({ key, term, score, count, offsets })),
  }),
);

const keywordOf = (entry, key) => entry.keywords.find((keyword) => keyword.key === key);

/** Entries that have the keyword, best score first, and then those that only mention it. */
function entriesWith(key) {
  const having = entries
    .filter((entry) => keywordOf(entry, key))
    .sort((a, b) => keywordOf(b, key).score - keywordOf(a, key).score);
  const mentioning = entries.filter((entry) => entry.themeKeys.includes(key) && !keywordOf(entry, key));
  return { having, mentioning };
}

/** The keywords of these entries, each once, the most widely shared first. */
function sharedKeywords(among) {
  const tally = new Map();
  for (const entry of among) {
    for (const { key, term } of entry.keywords) {
      if (!tally.has(key)) tally.set(key, { key, term, entries: 0 });
      tally.get(key).entries += 1;
    }
  }
  return [...tally.values()].sort((a, b) => b.entries - a.entries);
}

/** Entries that hold every word; those that need their text to match come last. */
function filterEntries(among, words) {
  if (!words.length) return among;
  const patterns = words.map(literalPattern);
  const byName = [];
  const byText = [];
  for (const entry of among) {
    entry.names ??= [entry.id, entry.title, ...entry.keywords.map((keyword) => keyword.term)].join("\n");
    const missing = patterns.filter((pattern) => !pattern.test(entry.names));
    if (!missing.length) byName.push(entry);
    else if (missing.every((pattern) => pattern.test(entry.text))) byText.push(entry);
  }
  return byName.concat(byText);
}

const literalPattern = (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

/** Where the text starts once its title line is passed over; 0 if it has none. */
function bodyStart(entry) {
  const [firstLine] = entry.text.split("\n", 1);
  return entry.title && firstLine.trim() === entry.title.trim() ? firstLine.length + 1 : 0;
}
