// Headless Chromium, driven over a pipe, with no network.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export class Browser {
  /** What the page logged as an error, threw, or asked of a network. */
  problems = [];
  #calls = [];
  #session;
  #target;

  constructor(profile) {
    this.process = spawn(process.env.CHROMIUM ?? "chromium", [
      "--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--no-first-run",
      "--window-size=1400,1300", "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-quic",
      "--disable-background-networking", "--disable-component-update", "--disable-sync",
      "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-dev-shm-usage",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.#take(JSON.parse(message)));
    });
  }

  #take({ id, result, error, method, params }) {
    if (id) {
      error ? this.#calls[id - 1].reject(new Error(error.message)) : this.#calls[id - 1].resolve(result);
    } else if (method === "Runtime.exceptionThrown" || params?.type === "error" ||
               params?.entry?.level === "error" || /^(http|ws)/.test(params?.request?.url)) {
      this.problems.push(JSON.stringify(params));
    }
  }

  send(method, params = {}) {
    return new Promise((resolve, reject) => {
      const id = this.#calls.push({ resolve, reject });
      this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    });
  }

  async open(url, width = 1280) {
    this.#session = undefined;
    if (this.#target) await this.send("Target.closeTarget", { targetId: this.#target });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#target = targetId;
    this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    await this.send("Emulation.setDeviceMetricsOverride", { width, height: 800, deviceScaleFactor: 1, mobile: false });
    await this.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    await this.send("Page.navigate", { url });
    await this.until("location.protocol === 'file:' && document.readyState === 'complete'");
  }

  async value(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true });
    if (exceptionDetails) throw new Error(`${result.description}, from ${expression}`);
    return result.value;
  }

  async until(expression) {
    for (let tries = 0; !(await this.value(expression)); ++tries) {
      if (tries === 600) throw new Error(`it never came true that ${expression}`);
      await sleep(100);
    }
  }

  async reload() {
    await this.value("window.isOld = true");
    await this.send("Page.reload");
    await this.until("!window.isOld && document.readyState === 'complete'");
  }

  /** A "click" or a "wheel" at an element's middle, or at `x` pixels into it. */
  async mouse(action, selector, { x = "box.width / 2", ctrl = false, deltaY = -120 } = {}) {
    const at = await this.value(`{ const element = document.querySelector(${JSON.stringify(selector)});
      element.scrollIntoView({ block: "center" });
      const box = element.getBoundingClientRect();
      ({ x: box.left + ${x}, y: box.top + box.height / 2 }) }`);
    for (const type of action === "click" ? ["mouseMoved", "mousePressed", "mouseReleased"] : ["mouseWheel"]) {
      await this.send("Input.dispatchMouseEvent", {
        type, ...at, button: /Pressed|Released/.test(type) ? "left" : "none", clickCount: 1, deltaX: 0, deltaY, modifiers: ctrl ? 2 : 0 });
    }
  }

  async press(key) {
    const windowsVirtualKeyCode = { Enter: 13, Tab: 9 }[key];
    const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
    await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text, windowsVirtualKeyCode });
    await this.send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode });
  }

  /** Presses Tab until the element has the focus, as someone with no mouse would. */
  async tabTo(selector) {
    for (let presses = 0; !(await this.value(`document.activeElement === document.querySelector(${JSON.stringify(selector)})`)); ++presses) {
      if (presses === 300) throw new Error(`the keyboard cannot reach ${selector}`);
      await this.press("Tab");
    }
  }

  async close() {
    this.#session = undefined;
    this.send("Browser.close");
    await once(this.process, "exit");
  }
}
