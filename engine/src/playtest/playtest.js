// The page for a playtest: a ranked list of suspects, each of which opens into its worst hitch.

/** So that the tables under the list stay in reach. */
const FIRST_SHOWN = 12;
const ranking = { showsAll: false, onlyChanges: false };

function showExample(box, suspect) {
  box.replaceChildren();
  add(box, "p", `The worst was ${suspect.worst}.`, "label");
  if (suspect.example) showVerdict(add(box, "div"), suspect.example);
  else add(box, "p", "The page has no room for it. perfring-view shows it in that file.", "label");
}

function addSuspect(suspect, rank) {
  const row = add(byId("ranking"), "details");
  const summary = add(row, "summary");
  add(summary, "span", rank, "label");
  const words = add(summary, "div");
  const title = add(words, "p");
  add(title, "b", suspect.name);
  if (suspect.change) add(title, "span", suspect.change, suspect.change === "new" ? "change new" : "change");
  add(words, "p", [suspect.place, suspect.reason].filter(Boolean).join(" · "), "label");
  add(words, "p", suspect.advice);
  const figures = add(summary, "div");
  add(figures, "p", suspect.lost);
  add(add(figures, "div", "", "share"), "div").style.width = `${(100 * suspect.lostNs) / mostLostNs}%`;
  add(figures, "p", suspect.runs, "label");
  const box = add(row, "div");
  row.ontoggle = () => {
    if (row.open) showExample(box, suspect);
    const open = rows.flatMap((each, index) => (each.open ? [index + 1] : []));
    address.write({ open: open.join("_") || null });
  };
  return row;
}

function showRanking() {
  rows.forEach((row, index) => {
    row.hidden = ranking.onlyChanges ? !data.suspects[index].change : !(ranking.showsAll || row.open || index < FIRST_SHOWN);
  });
  byId("only-changes").ariaPressed = ranking.onlyChanges;
  byId("more").hidden = ranking.onlyChanges || !rows.some(({ hidden }) => hidden);
}

function followAddress() {
  const open = (address.read().open ?? "").split("_").map(Number);
  rows.forEach((row, index) => (row.open = open.includes(index + 1)));
  showRanking();
  rows.find((row) => row.open)?.scrollIntoView({ block: "nearest" });
}

const mostLostNs = Math.max(1, ...data.suspects.map(({ lostNs }) => lostNs));
const rows = data.suspects.map((suspect, index) => addSuspect(suspect, index + 1));
byId("latest").textContent = data.latestBuild;
data.warnings.forEach((warning) => add(byId("warnings"), "p", `Warning: ${warning}`, "problem"));
byId("ranking-note").textContent = !rows.length ? "There were no hitches." :
  `The game's own come first. Open one to see its worst hitch.${rows.length < data.allSuspects ? ` The page has ${rows.length} of ${data.allSuspects}.` : ""}`;
byId("more").textContent = `Show all ${rows.length}`;
byId("more").onclick = () => {
  ranking.showsAll = true;
  showRanking();
};
byId("only-changes").hidden = !data.suspects.some(({ change }) => change);
byId("only-changes").onclick = () => {
  ranking.onlyChanges = !ranking.onlyChanges;
  showRanking();
};
data.tables.forEach((table) => showTable(byId("tables"), table));
addEventListener("hashchange", followAddress);
followAddress();
