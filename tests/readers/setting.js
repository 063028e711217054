// What the checks share: the program, a scratch folder to work in, and a browser.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { Browser } from "./browser.js";

export const source = process.env.PERFRING_SOURCE;
export const sample = `${source}/assets/sample.jsonl.gz`;
export const sampleText = execFileSync("gzip", ["-dc", sample], { encoding: "utf8", maxBuffer: 1e8 });
export const fixtures = `${source}/tests/engine/trace/fixtures`;
export const modules = `${process.cwd()}/node_modules`;
export const scratch = fs.mkdtempSync(`${os.tmpdir()}/perfring-`);
process.chdir(scratch);

export const perfring = (...words) =>
  execFileSync(process.env.PERFRING_PROGRAM, words, { encoding: "utf8", maxBuffer: 1e8, stdio: ["ignore", "pipe", "ignore"] });
export const browser = new Browser(`${scratch}/profile`);
export const textOf = (selector) => browser.value(`document.querySelector(${JSON.stringify(selector)}).textContent`);
export const textsOf = (selector) =>
  browser.value(`[...document.querySelectorAll(${JSON.stringify(selector)})].filter((each) => each.offsetParent).map((each) => each.textContent)`);

/** A trace's text, with each line's object replaced by what `change` gives for it, unless that is null. */
export const edited = (trace, change) =>
  trace.trim().split("\n").map((text) => JSON.parse(text)).map((line) => `${JSON.stringify(change(line) ?? line)}\n`).join("");
