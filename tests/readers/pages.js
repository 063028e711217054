// The pages, as people use them. Each check is given a function that works a control, by mouse or by keyboard.
import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { browser, edited, fixtures, perfring, sample, sampleText, scratch, textOf, textsOf } from "./setting.js";

const HOSTILE = "</script><img src=x onerror=alert(1)><!-- 100% s & \"q\"";
const hitches = JSON.parse(perfring("report", sample, "--json")).hitches.sort((a, b) => b.frame_ms - a.frame_ms);
const inTime = [...hitches].sort((a, b) => a.frame - b.frame);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function writePages() {
  // Ten callers, the function to fix, and two levels of a library under it.
  const names = [..."abcdefghij"].map((letter) => `caller_${letter}`).concat("load_texture", "inflate", "inflate_fast");
  const stack = names.map((name, depth) => (
    { depth, class: depth > 10 ? "library" : "game", function: name, file: "a.cpp", line: 88, ns: 40e6 - depth * 2e6, samples: 9, blamed: true }));
  const withStack = (line) => (line.kind === "hitch" && line.frame === hitches[0].frame ? { ...line, stack, function: "load_texture" } : null);
  const note = `${JSON.stringify({ kind: "note", text: HOSTILE })}\n`;
  fs.writeFileSync("run.jsonl", edited(sampleText, withStack) + note);
  perfring("report", "run.jsonl", "--html", "run.html");

  // Each short hitch has a long one close by.
  const times = Array.from({ length: 1500 }, (_, index) => ({ 150: 30, 158: 90 })[index % 200] ?? 16.5);
  fs.writeFileSync("close.csv", `frame_ms\n${times.join("\n")}\n`);
  perfring("report", "close.csv", "--html", "close.html");

  fs.mkdirSync("playtest");
  for (let run = 0; run < 10; ++run) {
    const renamed = run < 5 ? sampleText : sampleText.replaceAll("load_chunk", JSON.stringify(HOSTILE).slice(1, -1));
    const dated = (line) => (line.kind === "header" ? { ...line, build: run < 5 ? "1.0" : "1.1", started_unix_s: 1e9 + run } : null);
    fs.writeFileSync(`playtest/${run}.jsonl`, edited(renamed, dated) + note);
  }
  fs.writeFileSync("playtest/hung.jsonl", edited(fs.readFileSync(`${fixtures}/version-1-hung.jsonl`, "utf8"),
    (line) => (line.kind === "header" ? { ...line, program: "perfring-demo", build: "1.0", started_unix_s: 1e9 } : null)));
  perfring("report", "playtest", "--html", "playtest.html");
}

const chosenText = () => textOf("#why .sentence");

async function hitchesHaveTimes(work) {
  assert.ok((await textOf("#why .headline")).includes(` at ${clock(hitches[0].at_s)}: `));
  assert.match(await textOf("#shown"), /^From 0:00 to 0:\d\d, frames 1 to/);
  await work("#by-time");
  assert.deepEqual((await textsOf("#hitches .label")).map((text) => text.split(", ").slice(0, 2)),
    inTime.map(({ at_s, frame }) => [`at ${clock(at_s)}`, `frame ${frame}`]));
}

async function viewsAreLinked(work) {
  await work("#next");
  assert.equal(await chosenText(), hitches[1].text);
  await browser.press("n");
  await work("#previous");
  assert.equal(await chosenText(), hitches[1].text);
  assert.ok((await textOf("#suspects .chosen")).startsWith(hitches[1].suspect));
  assert.equal(await browser.value("graph.chosen.frame"), hitches[1].frame);

  const suspect = await textOf("#suspects tr:nth-child(3) button");
  const own = hitches.filter((hitch) => hitch.suspect === suspect);
  await work("#suspects tr:nth-child(3) button");
  assert.equal(await chosenText(), own[0].text);
  assert.equal((await textsOf("#hitches button")).length, own.length);
  await work(".zoom-in");
  await browser.until("location.hash.includes('view=')");
  const shown = await textOf("#shown");
  await browser.reload();
  assert.deepEqual([await chosenText(), (await textsOf("#hitches button")).length, await textOf("#shown")], [own[0].text, own.length, shown]);
  await work("#unfilter");
  assert.equal((await textsOf("#hitches button")).length, hitches.length);

  assert.ok((await browser.value("byId('link').href")).endsWith(`.html#hitch=${own[0].frame}`));
  await browser.value(`location.hash = "hitch=${inTime.at(-1).frame}"`);
  await browser.until(`graph.chosen.frame === ${inTime.at(-1).frame}`);
}

async function graphZoomsAndTablesSort(work) {
  const whole = await textOf("#shown");
  await work("#graph-tools .zoom-in");
  assert.notEqual(await textOf("#shown"), whole);
  await work("#graph-tools .zoom-all");
  assert.equal(await textOf("#shown"), whole);
  await work("#suspects th:first-child button");
  const names = await textsOf("#suspects td:first-child");
  assert.deepEqual(names, [...names].sort());
  assert.equal((await textsOf("#legend > span")).length, 5);
}

async function stackIsAFlameGraph(work) {
  assert.equal((await textsOf(".flame button")).length, 12);
  assert.deepEqual(await textsOf(".flame .fix, .flame .grew"), ["load_texture · a.cpp:88", "inflate"]);
  const share = () => browser.value("document.querySelector('.fix').offsetWidth / document.querySelector('.flame').offsetWidth");
  assert.ok(Math.abs((await share()) - 0.5) < 0.02);
  await work(".flame .fix");
  assert.ok((await share()) > 0.98);
  assert.match(await textOf(".flame-tip"), /a\.cpp:88 · 20\.0 ms/);
}

async function pageSavesAPicture(work) {
  const folder = fs.mkdtempSync(`${scratch}/downloads-`);
  await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: folder });
  await work("#save-picture");
  for (let tries = 0; !fs.existsSync(`${folder}/perfring-frames.png`) && tries < 600; ++tries) await sleep(50);
  const picture = fs.readFileSync(`${folder}/perfring-frames.png`);
  assert.deepEqual([picture.toString("latin1", 1, 4), picture.readUInt32BE(16)], ["PNG", 1600]);
}

async function playtestOpensAnExampleInPlace(work) {
  assert.match(await textOf("#latest"), /^The latest build, 1\.1, is not clearly/);
  await work("#only-changes");
  const changed = await textsOf("summary p:first-child:has(.change)");
  assert.deepEqual(changed.map((text) => text.replace(/^.*\/(?=load_chunk|<\\)/, "")).sort(), [`${HOSTILE.replace("/", "\\/")}new`, "load_chunkgone", "update: find_pathperhaps gone"]);
  await work("details:has(.new) summary");
  await browser.until("document.querySelector('details:has(.new) canvas')?.clientHeight > 60 && location.hash.includes('open=')");
  assert.match(await textOf("details:has(.new)"), /5 of 11 runs.*The worst was .* of 5\.jsonl/);
  await browser.reload();
  await browser.until("document.querySelector('details:has(.new)').open && !!document.querySelector('canvas')");
  assert.match(await textOf("#tables"), /Crashes and hangs.*hung for.*Stutter by build.*Stutter by machine/s);
}

async function layoutFits() {
  assert.ok(await browser.value("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways");
  const narrowest = await browser.value("Math.min(...[...document.querySelectorAll('td.name:not(.short)')].map((cell) => cell.offsetWidth))");
  assert.ok(narrowest >= 180, `a column of names is ${narrowest} px wide`);
  assert.equal(await browser.value("document.images.length"), 0);
  assert.ok((await browser.value("document.body.innerText")).includes(HOSTILE));
}

async function clickChoosesItsOwnBar() {
  const all = await browser.value("data.hitches.map(({ frame }) => frame)");
  assert.equal(all.length, 14);
  for (const frame of all) {
    const x = await browser.value(`{ const { from, to } = data.hitches.find(({ frame }) => frame === ${frame}); Math.floor(graph.xOf((from + to) / 2)) }`);
    await browser.mouse("click", "#graph", { x });
    assert.match(await chosenText(), new RegExp(`^Frame ${frame} `));
  }
}

async function wheelAndKeysMoveTheRightThing() {
  const whole = await textOf("#shown");
  await browser.mouse("wheel", "#graph", { deltaY: 0 });
  const top = await browser.value("scrollY");
  await browser.mouse("wheel", "#graph", { deltaY: 120 });
  await browser.until(`scrollY > ${top}`);
  assert.equal(await textOf("#shown"), whole);
  await browser.mouse("wheel", "#graph", { ctrl: true });
  await browser.until("graph.to - graph.from < graph.whole");
  await browser.tabTo("#graph");
  await browser.press("0");
  assert.equal(await textOf("#shown"), whole);
  await browser.press("+");
  await browser.press("+");
  const from = await browser.value("graph.from");
  await browser.press(from ? "ArrowLeft" : "ArrowRight");
  assert.notEqual(await browser.value("graph.from"), from);
  await browser.tabTo("#hitches .chosen");
  await browser.press("ArrowDown");
  assert.equal(await chosenText(), hitches[1].text);
}

async function heapSaysWhatGrew() {
  await browser.open(`file://${scratch}/run.html`);
  const heap = await browser.value("data.tables.find((table) => table.title.startsWith('Heap'))");
  assert.match(heap.notes.join(" "), new RegExp(`"${heap.rows[0][0]}" grew most`));
  assert.ok((await textOf("#tables")).includes("grew most") && !heap.rows.some(([tag]) => tag === "perfring"));
  perfring("report", `${fixtures}/version-1.jsonl`, "--html", "steady.html");
  await browser.open(`file://${scratch}/steady.html`);
  assert.match(await textOf("#tables"), /Nothing grew after frame 1\./);
}

async function printsDarkOnWhite() {
  await browser.open(`file://${scratch}/run.html`);
  const colours = "[getComputedStyle(document.body).color, getComputedStyle(document.body).backgroundColor, graph.canvas.toDataURL()]";
  const [, , onScreen] = await browser.value(colours);
  await browser.value(`addEventListener("beforeprint", () => (window.printed = ${colours}))`);
  await browser.send("Page.printToPDF");
  const [text, paper, inPrint] = await browser.value("window.printed");
  assert.deepEqual([text, paper], ["rgb(20, 24, 31)", "rgb(255, 255, 255)"]);
  assert.ok(inPrint !== onScreen);
  await browser.until("!isPrinting()");
}

async function logSaysWhatItIs() {
  perfring("export", sample, "--chrome", "events.json");
  perfring("report", `${scratch}/events.json`, "--html", "log.html");
  await browser.open(`file://${scratch}/log.html`);
  assert.match(await textOf("#details"), /^events\.json, Chrome trace/);
  assert.ok((await textsOf("th")).includes("self ms") && !(await textsOf("th")).includes("allocations"));
}

async function namesStayText() {
  const trace = fs.readFileSync(`${fixtures}/version-1.jsonl`, "utf8");
  fs.writeFileSync("names.jsonl", trace.replace(/\bai\b|engine_tests|level 1/g, JSON.stringify(HOSTILE).slice(1, -1)));
  perfring("report", "names.jsonl", "--html", "names.html", "--svg", "names.svg", "--title", HOSTILE);
  await browser.open(`file://${scratch}/names.html`);
  assert.equal(await browser.value("document.images.length"), 0);
  assert.deepEqual([await textOf("#hitches span:nth-child(2)"), await textOf("h1")], [HOSTILE, HOSTILE]);
  await browser.open(`file://${scratch}/names.svg`);
  assert.equal(await browser.value("document.querySelectorAll('parsererror, img, script').length"), 0);
  assert.ok((await textOf("svg")).includes(HOSTILE));
  await browser.open(`file://${scratch}/run.html`);
  assert.equal(await textOf("#notes"), HOSTILE);
}

async function shortRunsHavePages() {
  for (const count of [0, 1, 19]) {
    fs.writeFileSync(`${count}.csv`, `frame_ms\n${"16.5\n".repeat(count)}`);
    perfring("report", `${count}.csv`, "--html", `${count}.html`);
    await browser.open(`file://${scratch}/${count}.html`);
    assert.doesNotMatch(await browser.value("document.body.innerText"), /NaN|undefined|null/);
  }
}

const WAYS = {
  mouse: (selector) => browser.mouse("click", selector),
  async keyboard(selector) {
    await browser.tabTo(selector);
    await browser.press("Enter");
  },
};

/** Each entry is a check's name and the check. */
export function pageChecks() {
  writePages();
  const checks = [heapSaysWhatGrew, printsDarkOnWhite, logSaysWhatItIs, namesStayText, shortRunsHavePages].map((check) => [check.name, check]);
  const onPage = (page, check, width, way) => checks.push([`${check.name}, ${page} at ${width} px${way ? `, by ${way}` : ""}`, async () => {
    await browser.open(`file://${scratch}/${page}.html`, width);
    await check(WAYS[way]);
  }]);
  for (const width of [390, 960, 1280]) {
    for (const way of Object.keys(WAYS)) {
      [hitchesHaveTimes, viewsAreLinked, graphZoomsAndTablesSort, stackIsAFlameGraph, pageSavesAPicture].forEach((check) => onPage("run", check, width, way));
      onPage("playtest", playtestOpensAnExampleInPlace, width, way);
    }
    onPage("run", layoutFits, width);
    onPage("playtest", layoutFits, width);
    onPage("run", wheelAndKeysMoveTheRightThing, width);
    onPage("close", clickChoosesItsOwnBar, width);
  }
  return checks;
}
