// Addresses name things, never positions, so that a saved link outlives making the report again:
//   #topic=yeast   #keyword=wild+yeast&q=rye   #keyword=wild+yeast&q=rye&document=food/bread.txt
// All before `document` is the list that the reader came from.

const NO_TOPIC = "-";

function addressOf(parts) {
  const given = Object.entries(parts).filter(([, value]) => value);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/").replaceAll("%7E", "~")}`;
}

/** A topic goes by a keyword of its own, and by its number only if it has none. */
const topicWithWord = (word) =>
  topics.find((topic) => (topic.keywords[0]?.term ?? NO_TOPIC) === word) ??
  topics.find((topic) => topic.keywords.some(({ term }) => term === word));
const numberedTopic = (word) => topics.find((topic) => `#${topic.number}` === word);
const topicWord = (topic) =>
  topic.number ? topic.keywords.find(({ term }) => topicWithWord(term) === topic)?.term ?? `#${topic.number}` : NO_TOPIC;

const topicAddress = (topic) => addressOf({ topic: topicWord(topic) });
const termAddress = (term) => addressOf({ keyword: term });
const entryAddress = (entry, list) => addressOf({ ...list?.parts, q: list?.query, document: entry.link });

/**
 * The list of documents that an address names, or undefined if this report has no such topic or keyword.
 * `among` is the list before it is filtered by `query`; `keys` are the terms to mark in its documents.
 */
function listAt(parameters) {
  const query = parameters.get("q") ?? "";
  if (parameters.has("topic")) {
    const word = parameters.get("topic");
    const topic = topicWithWord(word) ?? numberedTopic(word);
    return topic && { parts: { topic: word }, query, topic, among: topic.members, keys: topic.keywords.map(({ key }) => key) };
  }
  if (parameters.has("keyword")) {
    const keyword = keywordSpelt(parameters.get("keyword"));
    if (!keyword) return undefined;
    const { having, mentioning } = entriesWith(keyword.key);
    return { parts: { keyword: keyword.term }, query, keyword, having, among: having.concat(mentioning), keys: [keyword.key] };
  }
  return { parts: {}, query, among: entries, keys: [] };
}
