// A run's frames against the time played, in milliseconds. A pause takes no room on that axis.

/** "1:20", or with as many decimals as the step needs. */
function clockText(ms, step = 1000) {
  const decimals = Math.max(0, Math.ceil(3 - Math.log10(step) - 1e-9));
  const units = Math.floor(ms / 10 ** (3 - decimals) + 1e-6);
  const seconds = ((units % (60 * 10 ** decimals)) / 10 ** decimals).toFixed(decimals);
  return `${Math.floor(units / 10 ** decimals / 60)}:${seconds < 10 ? "0" : ""}${seconds}`;
}

const clockStep = (least) =>
  [15, 30, 60, 120, 300, 600, 900, 1800, 3600].find((seconds) => least > 10000 && least <= seconds * 1000) * 1000 || tickStep(Math.max(least, 1));

/** The last index whose value is at most `wanted`, or 0. */
function lastAtMost(values, wanted) {
  let [low, high] = [0, values.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = values[middle] <= wanted ? [middle, high] : [low, middle];
  }
  return low;
}

class FrameGraph extends Chart {
  static COLOURS = { i: "in-budget", o: "over-budget", h: "hitch" };
  chosen = null;
  /** Hitches that are not in this group are dimmed, unless it is null. */
  group = null;

  /** `bars` is as run_page.cpp writes it. */
  constructor(canvas, { ms, status, breaks, earlier }, hitches) {
    super(canvas, 58, 34);
    const [numbers, starts, edges] = [0, 0, 1].map((more) => new Float64Array(ms.length + more));
    let [next, width] = [0, 0];
    ms.forEach((time, index) => {
      const given = breaks[next]?.[0] === index ? breaks[next++].slice(1) : null;
      [numbers[index], starts[index], width] = given ?? [numbers[index - 1] + 1, starts[index - 1] + width, time];
      edges[index + 1] = edges[index] + width;
    });
    Object.assign(this, { ms, status, earlier, numbers, starts, edges, hitches: hitches.filter(({ isPause }) => !isPause) });
    for (const hitch of hitches) {
      const index = lastAtMost(starts, hitch.startMs);
      const place = (time) => Math.min(edges[index] + Math.max(time - starts[index], 0), edges[index + 1]);
      Object.assign(hitch, { from: place(hitch.startMs), to: place(hitch.startMs + hitch.ms) });
    }
    this.reset(edges.at(-1), 10 * (edges.at(-1) - edges[earlier]) / (ms.length - earlier));
  }

  get focus() { return this.chosen?.from >= this.from && this.chosen.to <= this.to ? (this.chosen.from + this.chosen.to) / 2 : super.focus; }
  indexAt(value) { return Math.min(lastAtMost(this.edges, value), this.ms.length - 1); }
  timeAt(value) { return this.starts[this.indexAt(value)] + value - this.edges[this.indexAt(value)]; }
  heightOf(index) { return this.status[index] === "p" ? 0 : this.ms[index]; }

  /** The slowest bar between two pixels, so that a spike never vanishes. */
  slowest(left, right) {
    let best = this.indexAt(this.valueAt(left));
    for (let index = best, last = this.indexAt(this.valueAt(right)); index <= last; ++index) {
      if (this.heightOf(index) > this.heightOf(best)) best = index;
    }
    return best;
  }

  /** The hitch whose bar is nearest. Only among those on the very pixel does the slowest win. */
  hitchNear(x) {
    const distance = ({ from, to }) => Math.max(Math.floor(this.xOf(from)) - x, x - Math.floor(this.xOf(to)), 0);
    return this.hitches.filter((hitch) => distance(hitch) <= 8).sort((a, b) => distance(a) - distance(b) || b.ms - a.ms)[0];
  }

  describe(x) {
    if (x < this.left || x > this.right) return null;
    const index = this.slowest(x, x + 1);
    if (this.hitchNear(x) || !this.ms[index]) return this.hitchNear(x)?.headline;
    return `${this.ms[index].toFixed(1)} ms at ${clockText(this.starts[index], 100)}, frame ${this.numbers[index]}`;
  }

  get shownText() {
    const step = Math.min((this.to - this.from) / 10, 1000);
    const [first, last] = [this.from, this.to].map((value) => this.numbers[this.indexAt(value)] || 1);
    return `From ${clockText(this.timeAt(this.from), step)} to ${clockText(this.timeAt(this.to), step)}, frames ${first} to ${last}.`;
  }

  paint(pen) {
    const [top, bottom] = [30, pen.height - 26];
    const shown = this.hitches.filter(({ from, to }) => to >= this.from && from <= this.to);
    const worstMs = shown.reduce((most, { ms }) => Math.max(most, ms), this.heightOf(this.slowest(this.left, this.right)));
    const topMs = Math.max(Math.min(worstMs * data.axis.headroom, data.axis.highestMs), data.axis.lowestMs, 0.001);
    const yOf = (ms) => bottom - Math.min(ms / topMs, 1) * (bottom - top);
    for (let step = tickStep(topMs / 5), ms = 0; ms <= topMs; ms += step) {
      pen.fill(this.left, Math.round(yOf(ms)), this.right - this.left, 1, "grid");
      pen.text(ms ? `${shortNumber(ms)} ms` : "0", this.left - 6, yOf(ms) + 4, "label", "right");
    }
    for (let x = this.left; x < this.right; ++x) {
      const index = this.slowest(x, x + 1);
      const end = this.xOf(this.edges[index + 1]);
      if (end - this.xOf(this.edges[index]) > 6 && end - x <= 1) continue; // a gap between wide bars
      const colour = this.status[index] === "h" && this.group !== null ? "unnamed" : FrameGraph.COLOURS[this.status[index]];
      pen.fill(x, yOf(this.heightOf(index)), 1, bottom - yOf(this.heightOf(index)), colour);
    }
    this.#paintHitches(pen, shown, yOf, topMs);
    for (let x = this.left; x < this.right; x += 10) pen.fill(x, Math.round(yOf(data.budgetMs)), Math.min(6, this.right - x), 1, "text");
    pen.text(data.budgetMs.toFixed(1), this.right + 4, yOf(data.budgetMs) + 4);
    this.#paintTimes(pen, top, bottom);
  }

  #paintHitches(pen, hitches, yOf, topMs) {
    const labelled = [];
    // The chosen one gets its label first, and its bar last.
    const ordered = [...hitches].sort((a, b) => (b === this.chosen) - (a === this.chosen) || b.ms - a.ms);
    for (const hitch of [...ordered].reverse()) {
      const colour = hitch === this.chosen ? "accent" : this.group === null || hitch.group === this.group ? "hitch" : "unnamed";
      const left = Math.floor(Math.max(this.xOf(hitch.from), this.left));
      const right = Math.ceil(Math.min(this.xOf(hitch.to), this.right));
      pen.fill(left, yOf(hitch.ms), Math.max(right - left, 1), yOf(0) - yOf(hitch.ms), colour);
      pen.text("▼", (left + right) / 2, yOf(hitch.ms) - 2, colour, "center");
    }
    for (const hitch of ordered.filter((each) => each.ms > topMs || each === this.chosen)) {
      const x = Math.min(Math.max(this.xOf((hitch.from + hitch.to) / 2), this.left), this.right);
      // Above every bar, so that it covers none.
      if (labelled.every((other) => Math.abs(other - x) > 70)) {
        pen.text(hitch.time, x, 12, hitch === this.chosen ? "accent" : "text", "center");
        labelled.push(x);
      }
    }
  }

  #paintTimes(pen, top, bottom) {
    const step = clockStep(((this.to - this.from) * 90) / (this.right - this.left));
    let freeFrom = 0;
    for (let index = this.indexAt(this.from); index < this.ms.length && this.edges[index] <= this.to; ++index) {
      const [start, edge] = [this.starts[index], this.edges[index]];
      if (this.status[index] === "p") {
        for (let y = top; y < bottom; y += 8) pen.fill(Math.round(this.xOf(edge)), y, 1, 4, "label");
      }
      const [from, to] = [Math.max(edge, this.from), Math.min(this.edges[index + 1], this.to)].map((value) => start + value - edge);
      for (let time = Math.ceil(from / step) * step; time < to; time += step) {
        const x = this.xOf(edge + time - start);
        if (x < freeFrom) continue;
        pen.fill(x, bottom, 1, 5, "label");
        pen.text(clockText(time, step), x, bottom + 18, "label", "center");
        freeFrom = x + 70;
      }
    }
  }
}
