// Show the view that the address names. Going back restores its filter, scroll position and focus.

const REMEMBERED_VIEWS = 30;
const main = document.querySelector("main");
const visited = new Map();
let shown;

function viewAt(hash) {
  const [, kind, number, key] = /^#(keyword|document)\/(\d+)(?:\/(\d+))?$/.exec(hash) ?? [];
  if (kind === "keyword") return keywordView(Number(number)) ?? corpusView();
  if (kind === "document") return documentView(Number(number), key) ?? corpusView();
  return corpusView();
}

function showAddress() {
  const previous = shown;
  if (previous) Object.assign(previous, { scroll: scrollY, focus: document.activeElement });

  // A history entry with no state is a new visit, even to an address seen before.
  if (!history.state) history.replaceState(Math.random().toString(36), "");
  const visit = history.state + location.hash;
  const remembered = visited.get(visit);
  shown = remembered ?? viewAt(location.hash);
  visited.set(visit, shown);
  if (visited.size > REMEMBERED_VIEWS) visited.delete(visited.keys().next().value);

  main.replaceChildren(shown.node);
  arrangeCloud();
  document.title = `${shown.title} · ${corpusName}`;
  if (remembered) {
    shown.focus.focus({ preventScroll: true });
    scrollTo(0, shown.scroll);
  } else if (location.hash === "#documents") {
    goToList();
  } else {
    if (previous) main.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function goToList() {
  main.querySelector(".documents")?.scrollIntoView();
  main.querySelector(".documents h2")?.focus({ preventScroll: true });
}

function goToFilter(event) {
  const filter = main.querySelector("input");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !filter || event.target === filter) return;
  event.preventDefault();
  filter.focus();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", showAddress);
addEventListener("resize", arrangeCloud);
addEventListener("keydown", goToFilter);
// Following a link to the current address fires no hashchange.
document.querySelector('a[href="#documents"]').addEventListener("click", goToList);
showAddress();
