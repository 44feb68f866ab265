// The filter: whole words in any of their forms, and Chinese in either script. spellings.py gives the forms.

const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const QUERY_WORD = new RegExp(String.raw`(?:(?![\p{P}\p{S}])[${UNSPACED}])+|${LETTER}+(?:\.${LETTER}+)*[+#]*`, "gu");
const TWO_LETTERS = new RegExp(`^${LETTER}{2}$|^[CFcf][+#]$`, "u");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const MATCHES_TRIED = 5;
const segmenter = Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" });

// Each Chinese character's forms, the simplified one first.
const characterForms = new Map(payload.spellings.characters.flatMap((forms) => [...forms].map((one) => [one, [...forms]])));
let families;

/** The spellings that count as this one, or undefined if there are no others. */
function familyOf(spelling) {
  if (!families) {
    families = new Map();
    for (const members of payload.spellings.words.map((line) => line.split("\t"))) {
      for (const member of members) families.set(member, families.get(member)?.concat(members) ?? members);
    }
  }
  const plain = [...spelling.toLowerCase()].map((one) => characterForms.get(one)?.[0] ?? one).join("");
  return families.get(plain)?.map((member) => member.replace(/^\+/, ""));
}

function characterPattern(one) {
  if (characterForms.has(one)) return `[${characterForms.get(one).join("")}]`;
  return one === " " ? String.raw`[\s\-]+` : one.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
}

function soughtWord(typed, asStart = false) {
  const isExact = !asStart && payload.spellings.exact.includes(typed); // IT is not "it"
  const spellings = (!isExact && !asStart && familyOf(typed)) || [typed];
  const source = spellings.sort((a, b) => b.length - a.length).map((each) => [...each].map(characterPattern).join(""));
  return { typed, asStart, pattern: new RegExp(source.join("|"), isExact ? "gu" : "giu") };
}

/** [start, end] of each place where the text has the word. */
function* spansOfWord(text, { pattern, asStart }) {
  const isInsideWord = (at) => at > 0 && TWO_LETTERS.test(text.slice(at - 1, at + 1));
  for (let from = 0; ; ) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (!match) return;
    from = match.index + match[0].length;
    if (!isInsideWord(match.index) && (asStart || !isInsideWord(from))) yield [match.index, from];
  }
}

const has = (text, word) => !spansOfWord(text, word).next().done;
const entryHas = (entry, word) => has(entry.text, word);

/** A word that no document has is taken as several Chinese words, or as the start of one being typed. */
function parseFilter(query) {
  const text = query.normalize("NFKC").trim().replace(/\s+/g, " ");
  return (familyOf(text) ? [text] : text.match(QUERY_WORD) ?? []).flatMap((typed) => {
    const word = soughtWord(typed);
    if (entries.some((entry) => entryHas(entry, word))) return [word];
    if (!IS_UNSPACED.test(typed)) return [soughtWord(typed, true)];
    const pieces = segmenter ? [...segmenter.segment(typed)].map((piece) => piece.segment) : [];
    return pieces.length && pieces.every((piece) => piece.length > 1) ? pieces.map((each) => soughtWord(each)) : [word];
  });
}

/** Whether Chinese characters are a word somewhere in the text: 和服 is not one in 产品和服务. */
function standsAlone(text, word) {
  if (!segmenter || !IS_UNSPACED.test(word.typed)) return true;
  let tried = 0;
  for (const [start, end] of spansOfWord(text, word)) {
    const from = Math.max(0, start - 6);
    const pieces = segmenter.segment(text.slice(from, end + 6));
    const isCut = (at) => (pieces.containing(at - from)?.index ?? at - from) === at - from;
    if (isCut(start) && isCut(end)) return true;
    if (++tried === MATCHES_TRIED) break;
  }
  return false;
}

/**
 * Entries that have every word: first by their title or keywords, and then by their text.
 * Last come those that are `inside`: they have the characters, but only inside other words or across two.
 */
function filterEntries(among, query, words) {
  if (!words.length) return { found: query.trim() ? [] : among, inside: new Set() };
  const tiers = [[], [], []];
  for (const entry of among.filter((each) => words.every((word) => entryHas(each, word)))) {
    entry.names ??= [entry.title, ...entry.keywords.map((keyword) => keyword.term)].join("\n");
    const isIn = (text) => words.every((word) => has(text, word) && standsAlone(text, word));
    tiers[isIn(entry.names) ? 0 : isIn(entry.text) ? 1 : 2].push(entry);
  }
  return { found: tiers.flat(), inside: new Set(tiers[2]) };
}
