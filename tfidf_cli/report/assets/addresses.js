// Addresses name things, never positions, so that a saved link outlives making the report again:
//   #topic=yeast&with=…   #group=2024-03   #keyword=wild+yeast&q=rye   #q=rye&text=…&document=food/bread.txt
// All before `text` is the list that the reader came from. `with` and `text` are fingerprints of texts.

const NO_TOPIC = "-";
const NO_GROUP = "(none)";
const WITNESSES = 10; // A link to a topic has the fingerprints of this many of its members.

function addressOf(parts) {
  const given = Object.entries(parts).filter(([, value]) => value);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/").replaceAll("%7E", "~")}`;
}

/** Five characters from the FNV-1a hash of the text's opening, which is never shortened. */
function fingerprint(entry) {
  if (!entry.fingerprint) {
    let hash = 0x811c9dc5;
    for (const character of entry.text.slice(0, 200)) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
    entry.fingerprint = (hash >>> 0).toString(36).padStart(5, "0").slice(-5);
  }
  return entry.fingerprint;
}

const isUsersOwn = (topic) => topic.withWords !== null;

/**
 * The user's own topic goes by its name. One that was found gets other words and another number when the
 * corpus grows, so it goes by some members, spread over its more typical half.
 */
function topicParts(topic) {
  if (!topic.number || isUsersOwn(topic)) return { topic: topic.number ? topic.name : NO_TOPIC };
  const step = Math.max(1, Math.floor(topic.members.length / 2 / WITNESSES));
  const witnesses = topic.members.filter((_, place) => place % step === 0).slice(0, WITNESSES);
  return { topic: topic.keywords[0]?.term ?? topic.name, with: witnesses.map(fingerprint).join(".") };
}

/** The topic that has most of those members now, if it still has the word among its keywords. */
function topicAt(parameters) {
  const word = parameters.get("topic");
  const witnesses = parameters.get("with")?.split(".");
  if (!witnesses) return topics.find((topic) => topicParts(topic).topic === word);
  return topics.find((topic) => {
    const own = new Set(topic.members.map(fingerprint));
    const hasWord = topic.name === word || topic.keywords.some(({ term }) => term.includes(word) || word.includes(term));
    return topic.number && hasWord && 2 * witnesses.filter((each) => own.has(each)).length > witnesses.length;
  });
}

/** With a second input folder, every path gains its own folder's name, so two documents may fit an old link. */
function entryAt(parameters) {
  const link = parameters.get("document");
  const alike = entries.filter((entry) => entry.link.endsWith(`/${link}`) || link.endsWith(`/${entry.link}`));
  const same = [entriesByLink.get(link), ...alike].find((entry) => entry && fingerprint(entry) === parameters.get("text"));
  return same ?? entriesByLink.get(link);
}

const groupParts = (group) => ({ group: group.name || NO_GROUP });
const topicAddress = (topic, group) => addressOf({ ...topicParts(topic), ...(group && groupParts(group)) });
const groupAddress = (group) => addressOf(groupParts(group));
const termAddress = (term) => addressOf({ keyword: term });
const entryAddress = (entry, list) =>
  addressOf({ ...list?.parts, q: list?.query, text: fingerprint(entry), document: entry.link });

/**
 * The list of documents that an address names, or undefined if this report has no such topic, group or keyword.
 * `among` is the list before it is filtered by `query`; `keys` are the terms to mark in its documents.
 */
function listAt(parameters) {
  const query = parameters.get("q") ?? "";
  const group = groups.find((each) => groupParts(each).group === parameters.get("group"));
  if (parameters.has("group") && !group) return undefined;
  if (parameters.has("topic")) {
    const topic = topicAt(parameters);
    if (!topic) return undefined;
    const inGroup = group && new Set(group.members);
    const among = group ? topic.members.filter((entry) => inGroup.has(entry)) : topic.members;
    const parts = { ...topicParts(topic), ...(group && groupParts(group)) };
    return { parts, query, topic, group, among, keys: topic.keywords.map(({ key }) => key) };
  }
  if (group) return { parts: groupParts(group), query, group, among: group.members, keys: [] };
  if (parameters.has("keyword")) {
    const keyword = keywordSpelt(parameters.get("keyword"));
    if (!keyword) return undefined;
    const { having, mentioning } = entriesWith(keyword.key);
    return { parts: { keyword: keyword.term }, query, keyword, having, among: having.concat(mentioning), keys: [keyword.key] };
  }
  return { parts: {}, query, among: entries, keys: [] };
}
