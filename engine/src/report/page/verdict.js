// Shows one hitch, as verdict.cpp describes it: the words, the timeline and the stack.

const ROW = 22;

/** A frame's spans, in milliseconds. A span is [path, row, start, length]. */
class Timeline extends Chart {
  constructor(parent, frame) {
    super(add(parent, "canvas", "", "timeline"), 76, 24);
    Object.assign(this, { frame, height: frame.rows * ROW + 26 });
    Object.assign(this.canvas, { tabIndex: 0, role: "img", ariaLabel: "The frame's spans. Plus and minus zoom." });
    this.canvas.style.height = `${this.height}px`;
    this.reset(frame.ms, 0.001);
  }

  paint(pen) {
    for (const [name, row] of this.frame.threads) {
      pen.fill(0, row * ROW, this.right, 1, "grid");
      pen.text(name, 0, row * ROW + 16, "label", "left", this.left - 8);
    }
    for (const { path, row, left, right, count, ms } of this.#paintSpans(pen).filter(({ left, right }) => right - left > 30)) {
      const { name, colour, hollow } = this.frame.paths[path];
      const label = `${name}${count > 1 ? ` ×${count}` : ""} ${ms.toFixed(1)} ms`;
      pen.fill(left + 1, row * ROW + 3, Math.min(pen.widthOf(label) + 6, right - left - 2), ROW - 4, hollow ? "surface" : colour);
      pen.text(label, left + 4, row * ROW + 17, hollow ? "text" : "surface", "left", right - left - 8);
    }
    const step = tickStep(((this.to - this.from) * 90) / (this.right - this.left));
    for (let n = Math.ceil(this.from / step); n * step <= this.to; ++n) {
      pen.fill(this.xOf(n * step), this.height - 24, 1, 5, "label");
      pen.text(`${shortNumber(n * step)} ms`, this.xOf(n * step), this.height - 6, "label", "center");
    }
  }

  /** Returns the places for labels. Narrow neighbours on one path share one. */
  #paintSpans(pen) {
    const groups = [];
    for (const [path, row, start, length] of this.frame.spans) {
      const { colour, hollow } = this.frame.paths[path];
      const left = Math.max(this.xOf(start), this.left);
      const width = Math.min(this.xOf(start + length), this.right) - left;
      if (width < 0) continue;
      pen.fill(left, row * ROW + 2, Math.max(width - 1, 1), ROW - 2, colour);
      if (hollow && width > 4) pen.fill(left + 1, row * ROW + 3, width - 3, ROW - 4, "surface");
      const last = groups.at(-1);
      if (width < 90 && last?.narrow && last.path === path && last.row === row && left - last.right < 3) {
        Object.assign(last, { right: left + width, count: last.count + 1, ms: last.ms + length });
      } else {
        groups.push({ path, row, left, right: left + width, count: 1, ms: length, narrow: width < 90 });
      }
    }
    return groups;
  }

  describe(x, y) {
    const [from, to] = [this.valueAt(x - 1), this.valueAt(x + 1)];
    const span = this.frame.spans.find(
      ([, row, start, length]) => row === Math.floor(y / ROW) && start <= to && start + length >= from);
    return span && `${this.frame.paths[span[0]].tip}\n${span[3].toFixed(3)} ms`;
  }
}

/** Each function is under its caller, and as wide as its time. Choosing a bar zooms in, or out again. */
function showFlame(parent, bars) {
  add(parent, "h2", "Stack");
  const box = add(parent, "div", "", "flame");
  box.style.height = `${(Math.max(...bars.map(({ row }) => row)) + 1) * ROW}px`;
  const fix = bars.find(({ role }) => role === "fix");
  const legend = [["hitch", "what grew; the function to fix is outlined"], ["in-budget", "the game"], ["selected", "a library"]];
  showLegend(add(parent, "p", "", "legend"), legend.slice(fix ? 0 : 1));
  const tip = add(parent, "p", (fix ?? bars[0]).tip, "label flame-tip");
  const whole = { start: 0, ms: Math.max(...bars.map(({ start, ms }) => start + ms)) || 1 };
  let zoomed = whole;
  const layOut = () => bars.forEach((bar, index) => {
    const [left, right] = [bar.start, bar.start + bar.ms].map((ms) => Math.min(Math.max((ms - zoomed.start) / zoomed.ms, 0), 1));
    box.children[index].hidden = right <= left;
    Object.assign(box.children[index].style, { left: `${left * 100}%`, width: `${(right - left) * 100}%`, top: `${bar.row * ROW}px` });
  });
  for (const bar of bars) {
    const button = addButton(box, bar.name, () => {
      zoomed = zoomed === bar ? whole : bar;
      layOut();
    }, bar.role);
    button.onfocus = button.onpointerenter = () => (tip.textContent = bar.tip);
  }
  layOut();
}

/** Fills `parent`, which must be visible. Returns the Timeline, if the hitch has one. */
function showVerdict(parent, hitch) {
  parent.replaceChildren();
  for (const part of ["headline", "place", "advice"]) add(parent, "p", hitch[part], part);
  add(parent, "p", hitch.text, "label sentence");
  add(parent, "p", hitch.evidence, "label");
  if (!hitch.timeline) {
    add(parent, "p", "The page has spans and stacks only for the worst hitches. perfring-view shows this one's.", "label");
    return null;
  }
  const timeline = hitch.timeline.spans.length ? new Timeline(parent, hitch.timeline) : null;
  const tools = add(parent, "div", "", "row");
  add(tools, "span", hitch.timeline.note, "label");
  timeline?.addZoomButtons(tools);
  showTable(parent, hitch.changes);
  if (hitch.flame.length) showFlame(parent, hitch.flame);
  return timeline;
}
