// A document's text with its keywords marked.

/** For each position that keywords cover, those keywords; the one with the longest span comes first. */
function coverage(entry) {
  const spans = entry.keywords.flatMap(({ key, offsets }) =>
    Array.from({ length: offsets.length / 2 }, (_, n) => ({ key, start: offsets[2 * n], end: offsets[2 * n + 1] })));
  spans.sort((a, b) => b.end - b.start - (a.end - a.start));
  const keysAt = new Array(entry.text.length);
  for (const { key, start, end } of spans) {
    for (let at = start; at < end; at++) keysAt[at] = keysAt[at] ? `${keysAt[at]} ${key}` : `${key}`;
  }
  return keysAt;
}

/** One array of nodes for each line. Spans can overlap, so the text is cut wherever their set changes. */
function highlightedLines(entry) {
  const keysAt = coverage(entry);
  let start = 0;
  return entry.text.split("\n").map((line) => {
    const nodes = [];
    const lineEnd = start + line.length;
    while (start < lineEnd) {
      const keys = keysAt[start];
      let end = start + 1;
      while (end < lineEnd && keysAt[end] === keys) end++;
      const piece = entry.text.slice(start, end);
      nodes.push(keys ? markedLink(piece, keys) : piece);
      start = end;
    }
    start += 1;
    return nodes;
  });
}

// Not a tab stop: the keyword list has the same links, once each.
const markedLink = (text, keys) =>
  element("a", { href: termAddress(parseInt(keys, 10)), tabindex: -1 }, element("mark", { "data-keys": keys }, text));

/** Make one keyword stand out from the other marks, or none if `key` is undefined. */
function spotlight(article, key) {
  for (const mark of article.querySelectorAll("mark.lit")) mark.classList.remove("lit");
  for (const mark of article.querySelectorAll(`mark[data-keys~="${key}"]`)) mark.classList.add("lit");
}
