// The topics: as a chart on the first screen, and each on a screen of its own.

const TOPICS_SHOWN = 12;

const topicName = (topic) => {
  if (!topic.number) return say("no_topic");
  return isUsersOwn(topic) ? topic.name : topic.name.split(", ").join(say("name_separator"));
};
const countedTerms = ({ keywords }) =>
  keywords.map(({ term, documents }) => `${term} ${documents.toLocaleString("en")}`).join(" · ");
const shareOf = (topic) => topic.size / payload.total;

function topicChart() {
  const largest = Math.max(...topics.map(shareOf));
  const toRow = (topic) => {
    const example = topic.number ? topic.examples[0]?.[1] : undefined;
    return element(topic.number ? "li" : "li.rest", {},
      element("a", { href: topicAddress(topic) },
        element("span.share", {}, percent(shareOf(topic))),
        element("span.name", { lang: languageOf(topicName(topic)) },
          element("b", {}, topicName(topic)),
          element("span.others", {}, countedTerms(topic))),
        element("span.figure", {}, say("document_count", topic.size)),
        bar(shareOf(topic) / largest),
        example && element("span.example", { lang: languageOf(example) }, example)));
  };
  const rows = element("ol.topic-rows");
  // A button in place of the last few rows would save nothing.
  const first = topics.length > TOPICS_SHOWN + 3 ? TOPICS_SHOWN : topics.length;
  return panel(".topics", "topics", say("topics_hint"), rows, paged(rows, topics, toRow, first, topics.length));
}

function topicView(list) {
  const { topic, group } = list;
  const facts = group
    ? [
        say("document_count", topic.shares[group.place][0]),
        element("a", { href: groupAddress(group) }, say("share_of_group", percent(shareIn(topic, group)), groupName(group))),
        element("a", { href: topicAddress(topic) }, say("whole_topic")),
      ]
    : [
        say("document_count", topic.size),
        say("share_of_all", percent(shareOf(topic))),
        topic.number > 0 && isUsersOwn(topic) && say("with_words", topic.withWords, topic.size - topic.withWords),
      ];
  return {
    title: listName(list),
    node: element("div", {},
      introduction("topic", listName(list), facts, chips(topic.keywords), payload.total > entries.length && notices()),
      !group && element("div.halves", {},
        topic.number > 0 && topic.examples.length > 0 && examplePanel(list),
        trendPanel([topic]),
        groups.length > 0 && topicsGroupPanel(topic)),
      documentList(list)),
  };
}

function listName({ topic, group, keyword }) {
  const names = [topic && topicName(topic), group && groupName(group), keyword?.term].filter(Boolean);
  return names.join(" · ") || say("documents");
}

function examplePanel(list) {
  const unfiltered = { parts: list.parts };
  const quote = ([position, text]) =>
    element("li", { lang: languageOf(text) },
      position === null ? text : element("a", { href: entryAddress(entries[position], unfiltered) }, text));
  return panel(".examples", "examples", null, element("ol", {}, list.topic.examples.map(quote)));
}
