// What every page uses. A game's names only ever go through textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

function addButton(parent, text, action, className = "") {
  const button = add(parent, "button", text, className);
  button.onclick = action;
  return button;
}

/** Each entry is a colour's name and what it means. */
function showLegend(parent, entries) {
  for (const [colour, meaning] of entries) {
    const entry = add(parent, "span");
    add(entry, "i").style.background = `var(--${colour})`;
    entry.append(meaning);
  }
}

/** Scrolls a box, and not the page, until it shows the element. */
function reveal(element, box, covered = 0) {
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollTop += Math.min(inner.top - outer.top - covered, 0) + Math.max(inner.bottom - outer.top - box.clientHeight, 0);
}

/** The selection is kept after the "#", so that it survives a reload and can be sent to someone. */
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  text: (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value != null))}`,
  write(values) { history.replaceState(null, "", this.text(values)); },
};

const isFigure = Array.isArray;
const cellText = (cell) => (isFigure(cell) ? cell[0] : cell);

function makeSortable(title, column, rows) {
  const key = ({ cells }) => (isFigure(cells[column]) ? cells[column][1] : cells[column]);
  title.firstChild.onclick = () => {
    // Names start from A, and figures from the largest.
    const was = title.getAttribute("aria-sort") ?? (isFigure(rows[0].cells[column]) ? "ascending" : "descending");
    const direction = was === "ascending" ? -1 : 1;
    for (const other of title.parentNode.children) other.removeAttribute("aria-sort");
    title.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const sorted = [...rows].sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))));
    sorted.forEach(({ element }) => element.parentNode.append(element));
  };
}

/** Shows a ReportTable, and returns its rows' elements. With `choose`, each row's name is a button. */
function showTable(parent, { title, notes, headings, rows }, choose = null) {
  if (!rows.length) return [];
  const heading = title && add(parent, "div", "", "row titled");
  if (heading) add(heading, "h2", title);
  notes.forEach((note) => add(parent, "p", note, "label"));
  const box = add(parent, "div", "", "scroll");
  const table = add(box, "table");
  const head = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  const classes = rows[0].map((cell, column) =>
    isFigure(cell) ? "" : rows.every((cells) => cells[column].length <= 24) ? "name short" : "name");
  const shown = rows.map((cells, index) => {
    const element = add(body, "tr");
    cells.forEach((cell, column) => add(element, "td", choose && !column ? "" : cellText(cell), classes[column]));
    if (choose) add(element.firstChild, "button", cells[0]);
    element.onclick = choose && (() => choose(index));
    return { cells, element };
  });
  headings.forEach((text, column) => {
    add(add(head, "th", "", classes[column]), "button", text);
    makeSortable(head.lastChild, column, shown);
  });
  if (heading && rows.length > 8) {
    const filter = Object.assign(add(heading, "input"), { placeholder: "Filter", ariaLabel: `Filter ${title}` });
    filter.oninput = () => {
      const wanted = filter.value.toLowerCase();
      for (const { cells, element } of shown) element.hidden = !cells.some((cell) => !isFigure(cell) && cell.toLowerCase().includes(wanted));
    };
  }
  return shown.map(({ element }) => element);
}
