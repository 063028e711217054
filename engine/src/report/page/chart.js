// A canvas whose horizontal axis can be zoomed and panned, by mouse, touch or keyboard.

function tickStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((step) => step * power >= least);
}

const shortNumber = (value) => String(Number(value.toPrecision(9)));

/** Draws on a canvas, with the palette's colours by name. */
class Pen {
  constructor(canvas, width, height, density) {
    Object.assign(canvas, { width: width * density, height: height * density });
    Object.assign(this, { width, height, context: canvas.getContext("2d"), colours: {} });
    this.context.scale(density, density);
    this.setSize(13);
  }

  setSize(pixels) { this.context.font = `${pixels}px ${getComputedStyle(document.body).fontFamily}`; }
  widthOf(words) { return this.context.measureText(words).width; }
  use(colour) {
    this.colours[colour] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${colour}`);
    this.context.fillStyle = this.colours[colour];
  }

  fill(x, y, width, height, colour) {
    this.use(colour);
    this.context.fillRect(x, y, width, height);
  }

  text(words, x, y, colour = "label", align = "left", room = Infinity) {
    this.use(colour);
    this.context.textAlign = align;
    let shown = words;
    for (let length = Math.min(words.length, room / 3); this.widthOf(shown) > room; ) {
      if (--length < 3) return;
      shown = `${words.slice(0, length)}…`;
    }
    this.context.fillText(shown, x, y);
  }
}

/** A subclass has paint(pen) and describe(x, y), and may have click(x) and moved(). */
class Chart {
  from = 0;
  to = 1;

  constructor(canvas, left, margin) {
    Object.assign(this, { canvas, left, margin });
    this.#followPointer();
    // The wheel alone is the page's. A pinch on a touchpad comes with ctrlKey too.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, this.valueAt(event.offsetX));
    }, { passive: false });
    canvas.onkeydown = (event) => {
      const action = {
        "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2), 0: () => this.show(0, this.whole),
        ArrowLeft: () => this.pan((this.from - this.to) / 5), ArrowRight: () => this.pan((this.to - this.from) / 5),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    canvas.repaint = () => this.repaint();
  }

  #followPointer() {
    const { canvas } = this;
    let [lastX, dragged] = [0, 0];
    canvas.onpointerdown = (event) => ([lastX, dragged] = [event.clientX, 0]);
    canvas.onpointermove = (event) => {
      if (event.buttons) {
        dragged += Math.abs(event.clientX - lastX);
        this.pan(this.valueAt(lastX) - this.valueAt(event.clientX));
        lastX = event.clientX;
      }
      const tip = byId("tip");
      tip.textContent = this.describe(event.offsetX, event.offsetY) ?? "";
      tip.hidden = !tip.textContent;
      tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 440))}px`;
      tip.style.top = `${event.clientY + 16}px`;
    };
    canvas.onpointerleave = () => (byId("tip").hidden = true);
    canvas.onclick = (event) => dragged > 3 || this.click?.(event.offsetX, event.offsetY);
    canvas.ondblclick = () => this.show(0, this.whole);
  }

  addZoomButtons(parent) {
    addButton(parent, "Zoom in", () => this.zoom(0.5), "zoom-in");
    addButton(parent, "Zoom out", () => this.zoom(2));
    addButton(parent, "All", () => this.show(0, this.whole), "zoom-all");
  }

  get right() { return this.width - this.margin; }
  /** Where the buttons and the keys zoom. */
  get focus() { return (this.from + this.to) / 2; }
  xOf(value) { return this.left + ((value - this.from) / (this.to - this.from)) * (this.right - this.left); }
  valueAt(x) { return this.from + ((x - this.left) / (this.right - this.left)) * (this.to - this.from); }

  reset(whole, least) {
    Object.assign(this, { whole, least: Math.min(least, whole), from: 0, to: whole });
    this.repaint();
  }

  pan(shift) { this.show(this.from + shift, this.to + shift); }
  zoom(scale, at = this.focus) {
    const allowed = Math.max(scale, this.least / (this.to - this.from));
    this.show(at - (at - this.from) * allowed, at + (this.to - at) * allowed);
  }

  show(from, to) {
    const width = Math.max(Math.min(to - from, this.whole), this.least);
    this.from = Math.max(0, Math.min(from, this.whole - width));
    this.to = this.from + width;
    this.repaint();
    this.moved?.();
  }

  repaint() { this.#paintOn(this.canvas, this.canvas.clientWidth, this.canvas.clientHeight, Math.max(devicePixelRatio, isPrinting() ? 2 : 1)); }
  #paintOn(canvas, width, height, density) {
    this.width = width;
    if (this.whole && width) this.paint(new Pen(canvas, width, height, density));
  }

  /** What it shows now, on a new canvas that has two pixels to each unit. */
  snapshot(width, height) {
    const canvas = document.createElement("canvas");
    this.#paintOn(canvas, width, height, 2);
    this.repaint();
    return canvas;
  }
}

const isPrinting = () => document.documentElement.classList.contains("printing");
const repaintCharts = () => document.querySelectorAll("canvas").forEach((canvas) => canvas.repaint?.());
addEventListener("resize", repaintCharts);
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    document.documentElement.classList.toggle("printing", name === "beforeprint");
    repaintCharts();
  });
}
// Only by then has the page been laid out for the paper.
matchMedia("print").addEventListener("change", ({ matches }) => {
  document.documentElement.classList.toggle("printing", matches);
  repaintCharts();
});
