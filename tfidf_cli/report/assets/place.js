// Keeps the reader's place in the history entry, which outlives a reload: how far each list is open, and the scroll.

const SETTLED_MILLISECONDS = 150; // Browsers refuse a history that is rewritten too often.
const listsShown = () => [...document.querySelectorAll("main ol")].filter((list) => pagedLists.has(list));
let saving;

function savePlace() {
  history.replaceState({ ...history.state, scroll: scrollY, rows: listsShown().map((list) => list.children.length) }, "");
}

function savePlaceSoon() {
  clearTimeout(saving);
  saving = setTimeout(savePlace, SETTLED_MILLISECONDS);
}

/** Returns whether there was a place to go back to. */
function restorePlace() {
  const { scroll, rows } = history.state;
  if (!rows) return false;
  listsShown().forEach((list, place) => pagedLists.get(list)(Math.max((rows[place] ?? 0) - list.children.length, 0)));
  scrollTo(0, scroll);
  return true;
}

addEventListener("scroll", savePlaceSoon, { passive: true });
addEventListener("click", savePlaceSoon);
addEventListener("beforeunload", savePlace);
