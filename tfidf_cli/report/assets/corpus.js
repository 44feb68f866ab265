// The data that payload.py wrote, and the questions that the views ask of it.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const payload = embedded("payload");

const themes = payload.themes.map(([key, term, score, mentions]) => ({ key, term, score, mentions }));

const entries = payload.documents.map(
  ([id, link, kind, title, language, text, omitted, keywords, mentions, similar]) => ({
    id, link: link ?? id, kind, title, language, text, omitted, similar,
    keywords: keywords.map(([key, term, score, count, offsets, confidence]) => ({ key, term, score, count, offsets, confidence })),
    mentions: mentions.map(([key, offsets]) => ({ key, offsets })),
  }),
);
const entriesByLink = new Map(entries.map((entry) => [entry.link, entry]));

// The last topic, numbered 0, holds the documents that fit no other. Alone, it says nothing.
const topics = payload.topics.some((topic) => topic.number) ? payload.topics : [];
for (const topic of topics) {
  topic.members = topic.members.map((position) => Object.assign(entries[position], { topic }));
  for (const position of topic.inferred) entries[position].isInferred = true;
}

// Each topic has its `shares` in the order of these. Periods are in order of time.
const groups = payload.groups.map(([name, size, members], place) => ({
  name, size, place, members: members.map((position) => entries[position]),
}));

const keywordOf = (entry, key) => entry.keywords.find((keyword) => keyword.key === key);

/** [start, end] of each place where the entry has a term with one of these keys. */
function spansOfKeys(entry, keys) {
  return [...entry.keywords, ...entry.mentions]
    .filter(({ key }) => keys.includes(key))
    .flatMap(({ offsets }) => pairs(offsets));
}

const pairs = (offsets) => Array.from({ length: offsets.length / 2 }, (_, n) => offsets.slice(2 * n, 2 * n + 2));

/** The keyword that is spelt so, or else so in another case. */
function keywordSpelt(term) {
  const known = [...themes, ...topics.flatMap((topic) => topic.keywords), ...entries.flatMap((entry) => entry.keywords)];
  const lower = term.toLowerCase();
  return known.find((each) => each.term === term) ?? known.find((each) => each.term.toLowerCase() === lower);
}

/** Entries that have the keyword, best score first, and then those that only mention it. */
function entriesWith(key) {
  const having = entries
    .filter((entry) => keywordOf(entry, key))
    .sort((a, b) => keywordOf(b, key).score - keywordOf(a, key).score);
  return { having, mentioning: entries.filter((entry) => entry.mentions.some((each) => each.key === key)) };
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

/** Where the text starts once its title line is passed over; 0 if it has none. */
function bodyStart(entry) {
  const [firstLine] = entry.text.split("\n", 1);
  return entry.title && firstLine.trim() === entry.title.trim() ? firstLine.length + 1 : 0;
}
