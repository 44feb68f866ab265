// The groups of --group-by: each on a screen of its own, and for periods, each topic's trend.

const GROUPS_SHOWN = 8;
const TRENDS_SHOWN = 12;
const ARROWS = { rise: "▲", fall: "▼" };

const groupName = (group) => group.name || say("no_group");
const shareIn = (topic, group) => topic.shares[group.place][0] / group.size;
const changeIn = (topic, group) => topic.shares[group.place][1];
const changeNote = (change) => change && `${ARROWS[change]} ${say(change)}`;
const groupsHint = () => payload.groupCount > groups.length && say("groups_left_out", groups.length, payload.groupCount);
// Periods that are crossed with another field are no single series.
const series = () => (payload.hasPeriods && !groups.some(({ name }) => name.includes(" / ")) ? groups.filter(({ name }) => name) : []);

/** One bar for a topic within a group. It leads to those documents. */
function shareRow(topic, group, label, largest) {
  const counts = `${topic.shares[group.place][0].toLocaleString("en")} / ${group.size.toLocaleString("en")}`;
  return barRow({
    href: topicAddress(topic, group),
    label,
    share: shareIn(topic, group) / largest,
    note: [changeNote(changeIn(topic, group)), counts].filter(Boolean).join(" · "),
    figure: percent(shareIn(topic, group)),
  });
}

function barPanel(selector, heading, hint, items, toRow) {
  const bars = element("ol.bars");
  return panel(selector, heading, hint, bars, paged(bars, items, toRow, GROUPS_SHOWN, items.length));
}

function topicsGroupPanel(topic) {
  const shown = payload.hasPeriods ? groups : [...groups].sort((a, b) => shareIn(topic, b) - shareIn(topic, a));
  const largest = Math.max(...groups.map((group) => shareIn(topic, group)));
  return barPanel(".groups", "groups", groupsHint(), shown, (group) => shareRow(topic, group, groupName(group), largest));
}

function allGroupsPanel() {
  const shown = payload.hasPeriods ? groups : [...groups].sort((a, b) => b.size - a.size);
  const largest = Math.max(...groups.map(({ size }) => size));
  const toRow = (group) =>
    barRow({ href: groupAddress(group), label: groupName(group), share: group.size / largest, figure: group.size.toLocaleString("en") });
  return barPanel(".all-groups", "all_groups", groupsHint(), shown, toRow);
}

function groupView(list) {
  const { group } = list;
  const shown = topics.filter((topic) => shareIn(topic, group) > 0).sort((a, b) => !a.number - !b.number || shareIn(b, group) - shareIn(a, group));
  const largest = Math.max(...shown.map((topic) => shareIn(topic, group)));
  const facts = [say("document_count", group.size), say("share_of_all", percent(group.size / payload.total))];
  return {
    title: groupName(group),
    node: element("div", {},
      introduction("group", groupName(group), facts, payload.total > entries.length && notices()),
      shown.length > 0 && barPanel(".group-topics", "topics", null, shown, (topic) => shareRow(topic, group, topicName(topic), largest)),
      documentList(list)),
  };
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** A topic's share over time, on a scale from 0 to `top`. A dot marks a step that is beyond chance. */
function trendLine(topic, periods, top) {
  const [width, height, margin] = [300, 90, 6];
  const points = periods.map((group, place) => ({
    group,
    x: margin + (place / (periods.length - 1)) * (width - 2 * margin),
    y: height - margin - (shareIn(topic, group) / top) * (height - 2 * margin),
  }));
  const marked = points.filter(({ group }) => changeIn(topic, group));
  const label = periods.map((group) => `${group.name} ${percent(shareIn(topic, group))}`).join(", ");
  return shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    shape("line", { x1: 0, x2: width, y1: height - margin, y2: height - margin }),
    shape("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...marked.map(({ x, y, group }) => shape("circle", { cx: x, cy: y, r: 4, class: changeIn(topic, group) })));
}

/** One small chart for each topic, all on one scale. */
function trendPanel(shown) {
  const periods = series();
  if (periods.length < 2) return false;
  const top = Math.max(0.01, ...shown.flatMap((topic) => periods.map((group) => shareIn(topic, group))));
  const end = (topic, group) => element("span", {}, `${group.name} · ${percent(shareIn(topic, group))}`);
  const toChart = (topic) =>
    element("li", {},
      element("a", { href: topicAddress(topic) },
        element("p", {}, element("b", { lang: languageOf(topicName(topic)) }, topicName(topic)), topic.trend && element("span.badge", {}, changeNote(topic.trend))),
        trendLine(topic, periods, top),
        element("p.ends.hint", {}, end(topic, periods[0]), end(topic, periods.at(-1)))));
  const charts = element("ol.trend-charts");
  return panel(".trends", "trends", say("trends_hint"), charts, paged(charts, shown, toChart, TRENDS_SHOWN, shown.length));
}
