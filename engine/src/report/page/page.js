// Draws the run that page.cpp describes. A game's names only ever go through textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
// page.cpp puts the colours of palette.hpp into the style sheet.
const colourOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const [SURFACE, TEXT, LABEL, GRID] = ["surface", "text", "label", "grid"].map(colourOf);
let chosen = null;

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

/** A cell is its text, or its text and the number that it sorts by. */
function showTable(parent, { headings, rows }, filter = null) {
  const table = add(add(parent, "div", "", "scroll"), "table");
  const head = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  const order = rows.map((cells) => {
    const element = add(body, "tr");
    cells.forEach((cell) => add(element, "td", Array.isArray(cell) ? cell[0] : cell));
    return { cells, element };
  });
  headings.forEach((heading, column) => {
    const title = add(head, "th", heading);
    title.onclick = () => {
      // Names start from A, and figures from the largest.
      const was = title.getAttribute("aria-sort") ?? (column ? "ascending" : "descending");
      const direction = was === "ascending" ? -1 : 1;
      for (const other of head.children) other.removeAttribute("aria-sort");
      title.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const key = ({ cells }) => (Array.isArray(cells[column]) ? cells[column][1] : cells[column]);
      order.sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))));
      order.forEach(({ element }) => body.append(element));
    };
  });
  filter?.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase();
    for (const { cells, element } of order) element.hidden = !cells[0].toLowerCase().includes(wanted);
  });
}

/** The rows form a tree, so they cannot be sorted. */
function showStack(parent, rows) {
  add(parent, "h2", "Stack");
  const table = add(parent, "table");
  const head = add(add(table, "thead"), "tr");
  ["function", "where", "ms", "samples"].forEach((heading) => add(head, "th", heading));
  const body = add(table, "tbody");
  for (const [depth, blamed, tip, ...cells] of rows) {
    const row = add(body, "tr", "", blamed ? "blamed" : "");
    row.title = tip;
    cells.forEach((cell, column) => add(row, "td", cell, column === 1 ? "label" : ""));
    row.firstChild.style.paddingLeft = `${Math.min(depth, 24)}em`;
  }
}

function tickStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((step) => step * power >= least);
}

const shortNumber = (value) => String(Number(value.toPrecision(9)));

/** A canvas with a horizontal axis: the wheel zooms at the cursor, and dragging pans. */
class Chart {
  constructor(canvas, left, { paint, describe, click }) {
    Object.assign(this, { canvas, left, paint, pen: canvas.getContext("2d"), from: 0, to: 1 });
    canvas.addEventListener("wheel", (event) => {
      const at = this.valueAt(event.offsetX);
      const was = this.to - this.from;
      const scale = Math.max(event.deltaY > 0 ? 1.3 : 1 / 1.3, this.least / was);
      this.show(at - (at - this.from) * scale, at + (this.to - at) * scale);
      if (this.to - this.from !== was) event.preventDefault();
    }, { passive: false });
    canvas.onpointerdown = () => (this.dragged = 0);
    canvas.onpointermove = (event) => {
      if (event.buttons) {
        const shift = this.valueAt(event.movementX) - this.valueAt(0);
        this.dragged += Math.abs(event.movementX);
        this.show(this.from - shift, this.to - shift);
      }
      const tip = byId("tip");
      tip.textContent = describe(event.offsetX, event.offsetY) ?? "";
      tip.hidden = !tip.textContent;
      tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 440))}px`;
      tip.style.top = `${event.clientY + 16}px`;
    };
    canvas.onpointerleave = () => (byId("tip").hidden = true);
    canvas.onclick = (event) => this.dragged > 3 || click?.(event.offsetX);
    canvas.ondblclick = () => this.show(0, this.whole);
    addEventListener("resize", () => this.show(this.from, this.to));
  }

  get right() { return this.canvas.clientWidth - 100; }
  xOf(value) { return this.left + ((value - this.from) / (this.to - this.from)) * (this.right - this.left); }
  valueAt(x) { return this.from + ((x - this.left) / (this.right - this.left)) * (this.to - this.from); }

  reset(whole, least) {
    Object.assign(this, { whole, least: Math.min(least, whole) });
    this.show(0, whole);
  }

  show(from, to) {
    if (!this.whole) return;
    const width = Math.min(to - from, this.whole);
    this.from = Math.max(0, Math.min(from, this.whole - width));
    this.to = this.from + width;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `13px ${getComputedStyle(document.body).fontFamily}`;
    this.paint(this);
  }

  fill(x, y, width, height, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  text(words, x, y, colour = LABEL, align = "left", room = Infinity) {
    Object.assign(this.pen, { fillStyle: colour, textAlign: align });
    let shown = words;
    for (let length = Math.min(words.length, room / 4); this.pen.measureText(shown).width > room; ) {
      if (--length < 3) return;
      shown = `${words.slice(0, length)}…`;
    }
    this.pen.fillText(shown, x, y);
  }

  ticks(y, least, offset, labelOf) {
    const step = tickStep(Math.max(((this.to - this.from) * 110) / (this.right - this.left), least));
    for (let n = Math.ceil((this.from + offset) / step); n * step <= this.to + offset; ++n) {
      this.fill(this.xOf(n * step - offset), y, 1, 5, LABEL);
      this.text(labelOf(n * step), this.xOf(n * step - offset), y + 18, LABEL, "center");
    }
  }
}

// The frame graph. Its axis counts frames from the first that is in the page.

const { ms: times, status, styles, first } = run.frames;
const styleOf = (index) => styles[status[index]] ?? {};
const playedMs = (index) => (styleOf(index).isPause ? 0 : times[index]);
const numberOf = (index) => run.frames.numbers?.[index] ?? first + index;
const hitchOf = (frame) => run.hitches.find((hitch) => frame >= hitch.first && frame <= hitch.last);

/** The slowest frame between two pixels, so that a spike never vanishes. */
function slowest(left, right) {
  const from = Math.max(0, Math.floor(graph.valueAt(left)));
  let best = from;
  for (let index = from; index < Math.min(graph.valueAt(right), times.length); ++index) {
    if (playedMs(index) > playedMs(best)) best = index;
  }
  return best < times.length ? best : null;
}

function frameNear(x) {
  if (x < graph.left || x > graph.right) return null;
  const near = slowest(x - 5, x + 5);
  return styleOf(near).isHitch ? near : slowest(x, x + 1);
}

function paintGraph(chart) {
  const [top, bottom] = [26, chart.canvas.clientHeight - 26];
  const worstMs = playedMs(slowest(chart.left, chart.right));
  const topMs = Math.max(Math.min(worstMs * run.axis.headroom, run.axis.highestMs), run.axis.lowestMs, 0.001);
  const yOf = (ms) => bottom - Math.min(ms / topMs, 1) * (bottom - top);
  for (let step = tickStep(topMs / 5), ms = 0; ms <= topMs; ms += step) {
    chart.fill(chart.left, Math.round(yOf(ms)), chart.right - chart.left, 1, GRID);
    chart.text(ms ? `${shortNumber(ms)} ms` : "0", chart.left - 8, yOf(ms) + 4, LABEL, "right");
  }
  const pitch = chart.xOf(1) - chart.xOf(0);
  const spikes = new Map();
  for (let x = chart.left; x < chart.right; ++x) {
    const index = slowest(x, pitch > 1 ? x : x + 1);
    if (index === null || (pitch > 6 && chart.xOf(index + 1) - x <= 1)) continue;
    const y = styleOf(index).isPause ? top : yOf(times[index]);
    chart.fill(x, y, 1, bottom - y, styleOf(index).colour);
    if (styleOf(index).isHitch || times[index] > topMs) spikes.set(index, chart.xOf(index + 0.5));
  }
  const labelled = [];
  for (const [index, x] of [...spikes].sort(([a], [b]) => times[b] - times[a])) {
    const y = yOf(times[index]);
    const isChosen = chosen && numberOf(index) === chosen.frame;
    if (styleOf(index).isHitch) chart.text("▼", x, y - 3, isChosen ? TEXT : styleOf(index).colour, "center");
    if ((times[index] > topMs || isChosen) && labelled.every((other) => Math.abs(other - x) > 70)) {
      chart.text(styleOf(index).isPause ? "pause" : times[index].toFixed(1), x + 9, y - 4, TEXT);
      labelled.push(x);
    }
  }
  for (let x = chart.left; x < chart.right; x += 10) chart.fill(x, Math.round(yOf(run.budgetMs)), 6, 1, TEXT);
  chart.text(`budget ${run.budgetMs.toFixed(1)}`, chart.right + 8, yOf(run.budgetMs) + 4);
  chart.ticks(bottom, 1, first - 0.5, (frame) => numberOf(Math.round(frame) - first));
  chart.text("frame", chart.right + 40, bottom + 18);
  const shown = [Math.floor(chart.from), Math.ceil(chart.to) - 1].map(numberOf).join(" to ");
  byId("shown").textContent = `Frames ${shown}. The wheel zooms, dragging pans, and a double click shows all.`;
}

const graph = new Chart(byId("graph"), 70, {
  paint: paintGraph,
  describe(x) {
    const index = frameNear(x);
    if (index === null) return null;
    return hitchOf(numberOf(index))?.text ?? `Frame ${numberOf(index)}: ${times[index].toFixed(1)} ms`;
  },
  click(x) {
    const hitch = frameNear(x) !== null && hitchOf(numberOf(frameNear(x)));
    if (hitch) choose(hitch);
  },
});

// The chosen hitch's timeline, in milliseconds. A span is [path, row, start, length].

const ROW = 22;

function paintTimeline(chart) {
  const bottom = chosen.rows * ROW;
  for (const [name, row] of chosen.threads) {
    chart.fill(0, row * ROW, chart.right, 1, GRID);
    chart.text(name, 0, row * ROW + 16, LABEL, "left", chart.left - 8);
  }
  const groups = [];
  for (const [path, row, start, length] of chosen.spans) {
    const { colour, hollow } = run.paths[path];
    const left = Math.max(chart.xOf(start), chart.left);
    const width = Math.min(chart.xOf(start + length), chart.right) - left;
    if (width < 0) continue;
    chart.fill(left, row * ROW + 2, Math.max(width - 1, 1), ROW - 2, colour);
    if (hollow && width > 4) chart.fill(left + 1, row * ROW + 3, width - 3, ROW - 4, SURFACE);
    // Narrow neighbours on one path share a label.
    const last = groups.at(-1);
    if (width < 90 && last?.narrow && last.path === path && last.row === row && left - last.right < 3) {
      Object.assign(last, { right: left + width, count: last.count + 1, ms: last.ms + length });
    } else {
      groups.push({ path, row, left, right: left + width, count: 1, ms: length, narrow: width < 90 });
    }
  }
  for (const { path, row, left, right, count, ms } of groups.filter(({ left, right }) => right - left > 30)) {
    const { name, colour, hollow } = run.paths[path];
    const label = `${name}${count > 1 ? ` ×${count}` : ""} ${ms.toFixed(1)} ms`;
    const covered = Math.min(chart.pen.measureText(label).width + 6, right - left - 2);
    chart.fill(left + 1, row * ROW + 3, covered, ROW - 4, hollow ? SURFACE : colour);
    chart.text(label, left + 4, row * ROW + 17, hollow ? TEXT : SURFACE, "left", right - left - 8);
  }
  chart.ticks(bottom + 2, 0, 0, (ms) => `${shortNumber(ms)} ms`);
}

const timeline = new Chart(byId("timeline"), 100, {
  paint: paintTimeline,
  describe(x, y) {
    const [from, to] = [timeline.valueAt(x - 1), timeline.valueAt(x + 1)];
    const span = chosen.spans.find(
      ([, row, start, length]) => row === Math.floor(y / ROW) && start <= to && start + length >= from);
    return span && `${run.paths[span[0]].tip}\n${span[3].toFixed(3)} ms`;
  },
});

function choose(hitch) {
  chosen = hitch;
  run.hitches.forEach((other) => other.button.setAttribute("aria-pressed", other === hitch));
  for (const part of ["headline", "place", "advice"]) {
    byId(part).textContent = hitch[part];
    byId(part).hidden = !hitch[part];
  }
  byId("verdict").textContent = hitch.text;
  byId("evidence").textContent = hitch.evidence;
  byId("timeline-note").textContent = hitch.note;
  byId("changes").replaceChildren();
  if (hitch.changes.rows.length) showTable(byId("changes"), hitch.changes);
  byId("stack").replaceChildren();
  if (hitch.stack.length) showStack(byId("stack"), hitch.stack);
  timeline.canvas.hidden = !hitch.spans.length;
  timeline.canvas.style.height = `${hitch.rows * ROW + 26}px`;
  timeline.reset(hitch.spans.length && hitch.ms, 0.001);
  graph.show(graph.from, graph.to);
}

for (const [name, value] of run.figures) {
  add(byId("figures"), "span", name && `${name} `, "label");
  add(byId("figures"), "b", value);
  byId("figures").append(" ");
}
for (const [title, text, advice] of run.problems) {
  const problem = add(byId("problems"), "p");
  add(problem, "b", `${title}: `);
  problem.append(text);
  add(problem, "span", advice, "label");
}
byId("hang").textContent = run.hang;
byId("hang").hidden = !run.hang;
graph.canvas.hidden = !times.length;
graph.reset(times.length, 10);
byId("hitches-title").textContent = run.hitchesTitle;
for (const hitch of run.hitches) {
  hitch.button = add(byId("hitches"), "button");
  add(hitch.button, "span", hitch.time, "time");
  add(hitch.button, "span", hitch.suspect);
  add(hitch.button, "span", hitch.where, "label");
  hitch.button.onclick = () => choose(hitch);
}
byId("browser").hidden = !run.hitches.length;
if (run.hitches.length) choose(run.hitches[0]);
for (const table of run.tables.filter(({ rows }) => rows.length)) {
  const title = add(byId("tables"), "h2", table.title);
  const filter = table.rows.length > 8 ? add(title, "input") : null;
  filter?.setAttribute("placeholder", "Filter");
  table.notes.forEach((note) => add(byId("tables"), "p", note, "label"));
  showTable(byId("tables"), table, filter);
}
