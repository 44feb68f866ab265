// A document's text with its keywords marked, and the words that led to it marked more strongly.

const SOUGHT = "sought";

/** For each position that keywords cover, those keywords; the one with the longest span comes first. */
function coverage(entry, sought) {
  const spans = entry.keywords.flatMap(({ key, offsets }) => pairs(offsets).map(([start, end]) => ({ key, start, end })));
  spans.sort((a, b) => b.end - b.start - (a.end - a.start));
  const keysAt = new Array(entry.text.length);
  for (const { key, start, end } of spans.concat(merged(sought).map(([start, end]) => ({ key: SOUGHT, start, end })))) {
    for (let at = start; at < end; at++) keysAt[at] = keysAt[at] ? `${keysAt[at]} ${key}` : `${key}`;
  }
  return keysAt;
}

/** The spans in order, with those that overlap joined. */
function merged(spans) {
  const apart = [];
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

/** Where the entry has the filter's words, or with no filter the terms that the list is about. */
function soughtSpans(entry, list, words) {
  return words.length ? words.flatMap((word) => [...spansOfWord(entry.text, word)]) : spansOfKeys(entry, list.keys);
}

/** One array of nodes for each line. Spans can overlap, so the text is cut wherever their set changes. */
function highlightedLines(entry, sought) {
  const keysAt = coverage(entry, sought);
  let start = 0;
  return entry.text.split("\n").map((line) => {
    const nodes = [];
    const lineEnd = start + line.length;
    while (start < lineEnd) {
      const keys = keysAt[start];
      let end = start + 1;
      while (end < lineEnd && keysAt[end] === keys) end++;
      const piece = entry.text.slice(start, end);
      nodes.push(keys ? markedLink(entry, piece, keys) : piece);
      start = end;
    }
    start += 1;
    return nodes;
  });
}

function markedLink(entry, text, keys) {
  const mark = element("mark", { "data-keys": keys }, text);
  const keyword = keywordOf(entry, parseInt(keys, 10));
  // Not a tab stop: the keyword list has the same links, once each.
  return keyword ? element("a", { href: termAddress(keyword.term), tabindex: -1 }, mark) : mark;
}

/** Make the marks of one keyword, or of what was sought, stand out from the others. */
function spotlight(article, key) {
  for (const mark of article.querySelectorAll("mark.lit")) mark.classList.remove("lit");
  for (const mark of article.querySelectorAll(`mark[data-keys~="${key}"]`)) mark.classList.add("lit");
}
