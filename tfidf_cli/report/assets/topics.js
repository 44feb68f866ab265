// The topics: as a chart on the first screen, and each on a screen of its own.

const TOPICS_SHOWN = 12;
const KEYWORDS_IN_NAME = 3;
const GROUPS_SHOWN = 8;

const joinedTerms = (keywords) => keywords.map(({ term }) => term).join(say("name_separator"));
const topicName = (topic) => joinedTerms(topic.keywords.slice(0, KEYWORDS_IN_NAME)) || say("no_topic");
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
          element("span.others", {}, joinedTerms(topic.keywords.slice(KEYWORDS_IN_NAME)))),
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
  const { topic } = list;
  const facts = [say("document_count", topic.size), say("share_of_all", percent(shareOf(topic)))];
  return {
    title: topicName(topic),
    node: element("div", {},
      introduction("topic", topicName(topic), facts, chips(topic.keywords), payload.total > entries.length && notices()),
      element("div.halves", {},
        topic.number > 0 && topic.examples.length > 0 && examplePanel(list),
        topic.groups.length > 0 && groupPanel(topic)),
      documentList(list)),
  };
}

function examplePanel(list) {
  const unfiltered = { parts: list.parts };
  const quote = ([position, text]) =>
    element("li", { lang: languageOf(text) },
      position === null ? text : element("a", { href: entryAddress(entries[position], unfiltered) }, text));
  return panel(".examples", "examples", null, element("ol", {}, list.topic.examples.map(quote)));
}

function groupPanel({ groups, groupCount }) {
  const largest = groups[0][1] / groups[0][2];
  const toRow = ([name, inside, size]) =>
    barRow({
      label: name || say("no_group"),
      share: inside / size / largest,
      note: `${inside.toLocaleString("en")} / ${size.toLocaleString("en")}`,
      figure: percent(inside / size),
    });
  const bars = element("ol.bars");
  const hint = groupCount > groups.length && say("groups_left_out", groups.length, groupCount);
  return panel(".groups", "groups", hint, bars, paged(bars, groups, toRow, GROUPS_SHOWN, groups.length));
}
