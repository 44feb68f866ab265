// The word cloud: links placed along a spiral, the best theme at the centre.

const SMALLEST_WORD = 13;
const WORD_GAP = 9;
// How much of a square as wide as the cloud its words should cover.
const INKED_SHARE = 0.29;

function wordCloud() {
  const words = themes.map(({ term, mentions }, rank) =>
    element(`a.tone-${rank % 4}`, {
      href: termAddress(term),
      lang: languageOf(term),
      title: `${term} · ${say("document_count", mentions)}`,
      tabindex: rank ? -1 : 0,
    }, term));
  const cloud = element("div.cloud", { role: "toolbar", "aria-label": say("themes") }, words);
  cloud.addEventListener("keydown", (event) => moveBetweenWords(words, event));
  return cloud;
}

/** The cloud is one tab stop; arrow keys go through its words by rank. */
function moveBetweenWords(words, event) {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = words.at((words.indexOf(event.target) + step) % words.length);
  for (const word of words) word.tabIndex = word === next ? 0 : -1;
  next.focus();
}

/** Lay out the cloud on screen, if there is one. Words can be measured only once they are shown. */
function arrangeCloud() {
  const cloud = document.querySelector(".cloud");
  if (!cloud) return;
  const words = [...cloud.children];
  const width = cloud.clientWidth;
  sizeWords(words, width);
  const placed = [];
  for (const word of words) placed.push(freeSpot(word.offsetWidth, word.offsetHeight, placed, width));
  const top = Math.min(...placed.map((box) => box.y));
  const bottom = Math.max(...placed.map((box) => box.y + box.height));
  placed.forEach((box, rank) => {
    words[rank].style.left = `${box.x + width / 2}px`;
    words[rank].style.top = `${box.y - top}px`;
  });
  cloud.style.height = `${bottom - top}px`;
}

function sizeWords(words, width) {
  const best = bestScore(themes);
  const worst = Math.min(...themes.map((theme) => theme.score));
  const largest = Math.min(50, Math.max(28, width / 13));
  const sizes = words.map((word, rank) => {
    const share = best > worst ? (themes[rank].score - worst) / (best - worst) : 0.3;
    const size = SMALLEST_WORD + (largest - SMALLEST_WORD) * share ** 0.85;
    Object.assign(word.style, { fontSize: `${size}px`, fontWeight: share > 0.25 ? 700 : 500 });
    return size;
  });
  // Few or short words grow to fill the panel; a long phrase shrinks before it gets an ellipsis.
  const area = words.reduce((sum, word) => sum + word.offsetWidth * word.offsetHeight, 0);
  const growth = Math.min(1.5, Math.max(1, Math.sqrt((INKED_SHARE * width * width) / area)));
  const scales = words.map((word) => Math.min(growth, (0.9 * width) / word.scrollWidth));
  words.forEach((word, rank) => {
    word.style.fontSize = `${Math.max(SMALLEST_WORD, sizes[rank] * scales[rank])}px`;
  });
}

/** The spiral has no top or bottom edge, so every word finds a place. */
function freeSpot(width, height, placed, cloudWidth) {
  const stretch = Math.max(1, cloudWidth / 440);
  const slack = Math.max(0, cloudWidth - width) / 2;
  const startAngle = placed.length * 2.4;
  for (let turn = 0; ; turn += 0.08) {
    const centre = Math.max(-slack, Math.min(slack, stretch * turn * Math.cos(startAngle + turn)));
    const x = centre - width / 2;
    const y = turn * Math.sin(startAngle + turn) - height / 2;
    const collides = (box) =>
      x < box.x + box.width + WORD_GAP && box.x < x + width + WORD_GAP &&
      y < box.y + box.height + 1 && box.y < y + height + 1;
    if (!placed.some(collides)) return { x, y, width, height };
  }
}
