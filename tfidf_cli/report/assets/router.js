// Show the view that the address names. Going back restores its open lists, scroll position and focus.

const REMEMBERED_VIEWS = 30; // of each kind, so that reading on does not forget the list
const SECTIONS = ["topics", "themes", "documents"];
const PARAMETERS = ["topic", "group", "keyword", "q", "document", ...SECTIONS];
const main = document.querySelector("main");
const visited = new Map();
let shown;

function viewAt(parameters) {
  const list = listAt(parameters);
  const everything = listAt(new URLSearchParams());
  const lost = (label, name, sought) => {
    const search = sought && element("a", { href: addressOf({ q: sought }) }, say("look_for"));
    return { ...corpusView(everything, element("p.notice.lost", { role: "alert" }, say(label, name), " ", search)), isLost: true };
  };
  if (parameters.has("document")) {
    const link = parameters.get("document");
    const entry = entryAt(parameters);
    if (entry) return documentView(entry, list ?? everything);
    return link.startsWith("~") ? lost("missing_row") : lost("missing_document", link, link.split("/").at(-1));
  }
  if (!list) {
    const kind = parameters.has("topic") && !topicAt(parameters) ? "topic" : parameters.has("group") ? "group" : "keyword";
    return lost(`missing_${kind}`, parameters.get(kind), kind !== "group" && parameters.get(kind));
  }
  if (parameters.size && !PARAMETERS.some((name) => parameters.has(name))) return lost("missing_page");
  return list.topic ? topicView(list) : list.group ? groupView(list) : list.keyword ? keywordView(list) : corpusView(list);
}

function showAddress() {
  clearTimeout(saving); // It would save the old view's place in the new entry.
  const previous = shown;
  if (previous) Object.assign(previous, { scroll: scrollY, focus: document.activeElement });

  // A history entry with no state is a new visit, even to an address seen before.
  if (!history.state) history.replaceState({ visit: Math.random().toString(36) }, "");
  const parameters = new URLSearchParams(location.hash.slice(1));
  const remembered = visited.get(history.state.visit);
  shown = remembered ?? viewAt(parameters);
  remember(history.state.visit, shown);

  main.replaceChildren(shown.node);
  arrangeCloud();
  document.title = `${shown.title} · ${corpusName}`;
  if (remembered) {
    shown.focus.focus({ preventScroll: true });
    scrollTo(0, shown.scroll);
    return;
  }
  if (previous) main.querySelector("h1").focus({ preventScroll: true });
  if (restorePlace()) return;
  scrollTo(0, 0);
  if (shown.isDocument) revealSought();
  else if (!shown.isLost) goTo(parameters.has("q") ? "documents" : SECTIONS.find((name) => parameters.has(name)));
}

function remember(visit, view) {
  visited.delete(visit);
  visited.set(visit, view);
  const alike = [...visited].filter(([, other]) => other.isDocument === view.isDocument);
  if (alike.length > REMEMBERED_VIEWS) visited.delete(alike[0][0]);
}

function revealSought() {
  const mark = main.querySelector("mark.lit");
  if (mark && mark.getBoundingClientRect().bottom > innerHeight) mark.scrollIntoView({ block: "center" });
}

function goTo(section) {
  const node = section && main.querySelector(`.${section}`);
  if (section !== "topics") node?.scrollIntoView();
  node?.querySelector("h2").focus({ preventScroll: true });
}

function goToFilter(event) {
  const filter = main.querySelector("input");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !filter || event.target === filter) return;
  event.preventDefault();
  filter.focus();
}

history.scrollRestoration = "manual";
// Not hashchange: typing in the filter can give two neighbouring history entries one address.
addEventListener("popstate", showAddress);
addEventListener("resize", arrangeCloud);
addEventListener("keydown", goToFilter);
for (const section of SECTIONS) {
  const link = document.querySelector(`.masthead a[href="#${section}"]`);
  link.hidden = section === "topics" && !topics.length;
  // A link to the current address may not count as a new visit.
  link.addEventListener("click", () => location.hash === link.hash && goTo(section));
}
showAddress();
