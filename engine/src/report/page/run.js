// The page for one run. The graph, the suspects and the list of hitches share one selection.

const selection = { hitch: null, group: null, byTime: false };
const graph = new FrameGraph(byId("graph"), data.bars, data.hitches);
const suspectRows = showTable(byId("suspects"), data.suspects, chooseSuspect);
let timeline = null;

/** The hitches that the list has, in its order. */
function listed() {
  const hitches = data.hitches.filter(({ group }) => selection.group === null || group === selection.group);
  return selection.byTime ? hitches.sort((a, b) => a.frame - b.frame) : hitches;
}

const addressValues = () => ({
  hitch: selection.hitch?.frame,
  suspect: selection.group === null ? null : selection.group + 1,
  order: selection.byTime ? "time" : null,
  view: graph.to - graph.from < graph.whole ? `${graph.from.toFixed(1)}_${graph.to.toFixed(1)}` : null,
});

function showList() {
  const hitches = listed();
  byId("hitches").replaceChildren(...hitches.map(({ button }) => button));
  byId("by-size").ariaPressed = !selection.byTime;
  byId("by-time").ariaPressed = selection.byTime;
  byId("filter").hidden = selection.group === null;
  byId("filter-name").textContent = `Only ${data.suspects.rows[selection.group]?.[0]}`;
  graph.group = selection.group;
}

function choose(hitch) {
  selection.hitch = graph.chosen = hitch;
  if (selection.group !== null && hitch.group !== selection.group) {
    selection.group = null;
    showList();
  }
  for (const other of data.hitches) {
    other.button.classList.toggle("chosen", other === hitch);
    other.button.ariaPressed = other === hitch;
    other.button.tabIndex = other === hitch ? 0 : -1;
  }
  reveal(hitch.button, byId("hitches"));
  suspectRows.forEach((row, group) => row.classList.toggle("chosen", group === hitch.group));
  if (hitch.group !== null) reveal(suspectRows[hitch.group], byId("suspects").querySelector(".scroll"), 30);
  const hitches = listed();
  byId("previous").disabled = hitch === hitches[0];
  byId("next").disabled = hitch === hitches.at(-1);
  byId("link").href = address.text({ hitch: hitch.frame });
  timeline = showVerdict(byId("why"), hitch);
  const isInView = hitch.to >= graph.from && hitch.from <= graph.to;
  graph.pan(isInView ? 0 : (hitch.from + hitch.to - graph.from - graph.to) / 2);
}

function chooseSuspect(group) {
  const worst = data.hitches.find((hitch) => hitch.group === group);
  if (!worst) return;
  selection.group = group;
  showList();
  choose(worst);
}

function step(by) {
  const hitches = listed();
  const hitch = hitches[hitches.indexOf(selection.hitch) + by];
  const listHasFocus = byId("hitches").contains(document.activeElement);
  if (hitch) choose(hitch);
  if (listHasFocus) selection.hitch.button.focus();
}

function changeList(changes) {
  Object.assign(selection, changes);
  showList();
  choose(selection.hitch);
}

function followAddress() {
  const { hitch, suspect, order, view } = address.read();
  const hasSuspect = data.hitches.some(({ group }) => group === suspect - 1);
  Object.assign(selection, { group: hasSuspect ? suspect - 1 : null, byTime: order === "time" });
  showList();
  const chosen = data.hitches.find(({ frame }) => frame === Number(hitch)) ?? listed()[0];
  if (chosen) choose(chosen);
  const [from, to] = (view ?? "").split("_").map(Number);
  to > from ? graph.show(from, to) : graph.show(0, graph.whole);
}

/** The graph as it is zoomed now, over the chosen hitch if that is in it. */
function savePicture() {
  const hitch = selection.hitch?.to >= graph.from && selection.hitch.from <= graph.to ? selection.hitch : null;
  const lines = hitch ? [hitch.headline, hitch.place, hitch.advice, hitch.text].filter(Boolean) : [];
  const spans = hitch && timeline ? timeline.snapshot(768, timeline.height) : null;
  const canvas = document.createElement("canvas");
  const pen = new Pen(canvas, 800, 316 + 20 * lines.length + (spans?.height ?? 0) / 2, 2);
  const write = (words, y, size, colour) => {
    pen.setSize(size);
    pen.text(words, 16, y, colour, "left", 768);
  };
  const copy = (image, y) => pen.context.drawImage(image, 16, y, image.width / 2, image.height / 2);
  pen.fill(0, 0, pen.width, pen.height, "surface");
  write(document.title, 28, 16, "text");
  write(byId("details").textContent, 47, 11, "label");
  write(graph.shownText, 63, 11, "label");
  copy(graph.snapshot(768, 226), 70);
  lines.forEach((line, index) => write(line, 316 + 20 * index, index ? 11 : 14, index ? "label" : "text"));
  if (spans) copy(spans, 308 + 20 * lines.length);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "perfring-frames.png" }).click();
}

function showHeading() {
  // A note is added to the end of a file that was complete, so it is read after this script.
  addEventListener("DOMContentLoaded", () => byId("notes").append(...document.querySelectorAll(".note")));
  Object.assign(byId("hang"), { textContent: data.hang, hidden: !data.hang });
  for (const [name, value] of data.figures) {
    const figure = add(byId("figures"), "span");
    add(figure, "span", name && `${name} `, "label");
    figure.append(value);
  }
  for (const [title, text, advice] of data.problems) {
    const problem = add(byId("problems"), "p", "", "problem");
    add(problem, "b", `${title}: `);
    problem.append(text);
    add(problem, "span", advice, "label");
  }
}

function setUpGraph() {
  byId("frames").hidden = !graph.whole;
  showLegend(byId("legend"), [["in-budget", "in budget"], ["over-budget", "over"], ["hitch", "hitch ▼"], ["accent", "chosen"]]);
  add(byId("legend"), "span", "- - - budget");
  if (data.bars.status.includes("p")) add(byId("legend"), "span", "┊ pause");
  graph.addZoomButtons(byId("graph-tools"));
  addButton(byId("graph-tools"), "Save picture", savePicture).id = "save-picture";
  graph.click = (x) => graph.hitchNear(x) && choose(graph.hitchNear(x));
  let writing = null;
  graph.moved = () => {
    byId("shown").textContent = graph.whole ? graph.shownText : "";
    // A browser ignores a page that changes its address at every step of a drag.
    clearTimeout(writing);
    writing = setTimeout(() => address.write(addressValues()), 100);
  };
}

function setUpList() {
  const count = data.hitches.length;
  byId("browser").hidden = !count;
  byId("hitches-title").textContent = count < data.allHitches ? `${count} of ${data.allHitches}` : "Hitches";
  for (const hitch of data.hitches) {
    hitch.button = addButton(byId("hitches"), "", () => choose(hitch));
    add(hitch.button, "span", hitch.time, "time");
    add(hitch.button, "span", hitch.suspect).title = hitch.suspect;
    add(hitch.button, "span", hitch.where, "label").title = hitch.where;
  }
  byId("by-size").onclick = () => changeList({ byTime: false });
  byId("by-time").onclick = () => changeList({ byTime: true });
  byId("unfilter").onclick = () => changeList({ group: null });
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  addEventListener("keydown", (event) => {
    const inList = byId("hitches").contains(event.target);
    const by = { n: 1, N: 1, p: -1, P: -1, ArrowDown: inList && 1, ArrowUp: inList && -1 }[event.key];
    if (!by || event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "INPUT") return;
    event.preventDefault();
    step(by);
  });
}

showHeading();
setUpGraph();
setUpList();
data.tables.forEach((table) => showTable(byId("tables"), table));
addEventListener("hashchange", followAddress);
followAddress();
// The page's height may have brought a scroll bar, which takes some of the width.
repaintCharts();
