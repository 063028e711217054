// Programs that are not ours, reading what perfring writes.
import { DuckDBInstance } from "@duckdb/node-api";
import assert from "node:assert/strict";
import fs from "node:fs";
import { pageChecks } from "./pages.js";
import { browser, edited, fixtures, modules, perfring, sample, sampleText, scratch, source } from "./setting.js";

const speedscope = `${modules}/speedscope/dist/release/index.html`;

async function speedscopeOpensTheExport() {
  const text = perfring("export", sample, "--chrome", "-");
  // speedscope takes spans that do not nest, so that is checked here.
  const open = {};
  for (const { ph, tid, ts, dur } of JSON.parse(text).traceEvents.filter(({ ph }) => ph === "X")) {
    const [start, end] = [Math.round(ts * 1000), Math.round(ts * 1000) + Math.round(dur * 1000)];
    open[tid] = (open[tid] ?? []).filter((other) => other > start);
    assert.ok(open[tid].every((other) => other >= end), `${ph} at ${ts} outlasts its parent`);
    open[tid].push(end);
  }
  fs.writeFileSync("load.js", `speedscope.loadFileFromBase64("run.json", "${Buffer.from(text).toString("base64")}")`);
  await browser.open(`file://${speedscope}#localProfilePath=${scratch}/load.js`);
  await browser.until("document.title === 'run.json - speedscope'");
  assert.match(await browser.value("document.body.innerText"), /Main/);
}

async function duckDbRanksAsReportDoes() {
  fs.mkdirSync("playtests");
  fs.writeFileSync("playtests/a.jsonl", sampleText);
  // Groups that differ by function, one that strikes anywhere, and some that are not the game's.
  const findings = [{ function: "parse" }, { function: "read", mechanism: "file_read" }, { mechanism: "garbage_collection", function: "tick" },
    { mechanism: "rival_process", origin: "system" }, { mechanism: "rival_thread", origin: "perfring" }, { mechanism: "rival_thread" }, { class: "startup" }];
  let count = 0;
  const judged = (line) => (line.kind === "hitch" ? { ...line, origin: "game", ...findings[count++ % findings.length] } : null);
  for (const name of ["b", "c"]) {
    fs.writeFileSync(`playtests/${name}.jsonl`, edited(sampleText, judged).replace(/\{"kind":"summary".*\n/, ""));
  }
  for (const name of fs.readdirSync(fixtures)) fs.copyFileSync(`${fixtures}/${name}`, `playtests/${name}`);
  const query = fs.readFileSync(`${source}/docs/trace-format.md`, "utf8").match(/```sql\n(.*?)```/s)[1];
  const database = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const rows = (await (await database.connect()).runAndReadAll(query)).getRowObjects();
  const ours = JSON.parse(perfring("report", "--json", ...fs.readdirSync("playtests").map((name) => `playtests/${name}`)));
  assert.ok(rows.length >= 10);
  assert.deepEqual(
    rows.map((row) => [row.suspect, row.function, row.mechanism, Number(row.hitches), Number(row.runs), Number(row.lost_ms)]),
    ours.suspects.map((row) => [row.suspect, row.function ?? null, row.mechanism, row.count, row.runs, Math.round(row.lost_ms)]));
}

try {
  for (const [name, check] of [...pageChecks(), ...[speedscopeOpensTheExport, duckDbRanksAsReportDoes].map((each) => [each.name, each])]) {
    try {
      await check();
      assert.deepEqual(browser.problems.splice(0), []);
      console.log(`passed: ${name}`);
    } catch (error) {
      console.error(`FAILED: ${name}\n`, error);
      process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
