// Draw pyvis's nodes on a time axis that runs down the page. Only time zooms, so labels keep
// their size, and the most important entries in view are the ones that get one.

const AXIS = 78, LABELS = 104, LINE = 19, FONT = "12.5px sans-serif";
const SHORTEST = 5 * MINUTE, LONGEST = 20000 * YEAR;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(text, onclick, label = text) {
  return Object.assign(element("button", "", text), { type: "button", onclick, ariaLabel: label, title: label });
}

class ScaledTimeline {
  constructor(frame, onSelect) {
    this.nodes = [];
    this.canvas = element("div", "canvas");
    this.caption = element("span", "");
    const zoom = (factor) => () => this.zoom(factor, this.focus());
    const tools = [button("+", zoom(0.4), "Zoom in"), button("−", zoom(2.5), "Zoom out"), button("Fit", () => this.fit())];
    frame.append(element("div", "tools", this.caption, ...tools), this.canvas);
    this.drawn = new vis.DataSet();
    this.network = new vis.Network(this.canvas, { nodes: this.drawn }, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, dragView: false, zoomView: false, tooltipDelay: 200 },
    });
    this.network.on("beforeDrawing", (context) => this.paintAxis(context));
    this.network.on("resize", () => requestAnimationFrame(() => this.place()));
    this.network.on("click", ({ pointer }) => {
      const distance = (node) => Math.abs((pointer.DOM.x < LABELS ? node.at : node.y) - pointer.DOM.y);
      const near = this.drawn.get().filter((node) => pointer.DOM.x < LABELS || node.labelled);
      const [hit] = near.filter((node) => distance(node) < LINE / 2).sort((a, b) => distance(a) - distance(b));
      if (hit) onSelect(hit.id);
    });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 300), this.timeAt(event.clientY - this.canvas.getBoundingClientRect().top));
    }, { passive: false, capture: true });
    this.canvas.addEventListener("pointermove", (event) => {
      const shift = this.timeAt(0) - this.timeAt(event.movementY);
      if (event.buttons === 1 && this.nodes.length) this.show(this.start + shift, this.end + shift);
    });
  }

  update(nodes, colours) {
    const ends = [Math.min(...nodes.map((node) => node.start)), Math.max(...nodes.map((node) => node.end))];
    const same = String(ends) === String(this.ends);
    Object.assign(this, { nodes: nodes.toSorted((a, b) => b.importance - a.importance), colours, ends });
    if (same) this.place();
    else this.fit();
  }

  select(name) {
    this.selected = name;
    const node = this.nodes.find((node) => node.id === name), half = (this.end - this.start) / 2;
    if (node && (node.end < this.start || node.start > this.end)) this.show(node.start - half, node.start + half);
    else this.place();
  }

  // The buttons zoom on the selected entry, or else on the most important one in view.
  focus() {
    const inView = this.nodes.filter((node) => node.start >= this.start && node.start <= this.end);
    return (inView.find((node) => node.id === this.selected) ?? inView[0])?.start ?? (this.start + this.end) / 2;
  }

  fit() {
    const [start, end] = this.nodes.length ? this.ends : [0, DAY];
    const margin = Math.max((end - start) * 0.05, SHORTEST / 2);
    this.show(start - margin, end + margin);
  }

  zoom(factor, around) {
    const span = this.end - this.start, scale = Math.min(Math.max(span * factor, SHORTEST), LONGEST) / span;
    if (this.nodes.length) this.show(around - (around - this.start) * scale, around + (this.end - around) * scale);
  }

  show(start, end) {
    Object.assign(this, { start, end });
    const days = new Set([start, end].map((time) => dayLabel(new Date(time))));
    this.caption.textContent = this.nodes.length ? [...days].join(" to ") : "No entry here has a date.";
    this.place();
  }

  timeAt(y) {
    return this.start + (y / this.canvas.clientHeight) * (this.end - this.start);
  }

  heightOf(time) {
    return ((time - this.start) / (this.end - this.start)) * this.canvas.clientHeight;
  }

  place() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    const first = this.nodes.filter((node) => node.id === this.selected);
    const placed = [...new Set([...first, ...this.nodes])]
      .filter((node) => node.end >= this.start && node.start <= this.end)
      .map((node) => ({ ...node, at: Math.max(this.heightOf(node.start), 0), until: Math.min(this.heightOf(node.end), height) }));
    const labelled = [];
    for (const node of placed) {
      const crowd = labelled.filter((other) => Math.abs(other.at - node.at) < 3 * LINE).length;
      node.labelled = crowd < 7 && labelled.length < height / LINE - 2;
      node.y = node.at;
      if (node.labelled) labelled.push(node);
    }
    spread(labelled.sort((a, b) => a.start - b.start), height);
    this.drawn.clear();
    this.drawn.add(placed.reverse().map((node) => ({
      ...node,
      title: node.labelled ? node.title : undefined,
      x: width / 2,
      ctxRenderer: ({ ctx }) => ({
        drawNode: () => this.paintNode(ctx, node, width),
        nodeDimensions: node.labelled ? { width, height: LINE } : { width: 0, height: 0 },
      }),
    })));
    this.network.moveTo({ position: { x: width / 2, y: height / 2 }, scale: 1 });
  }

  paintAxis(context) {
    if (!this.nodes.length) return;
    const { clientHeight: height } = this.canvas;
    Object.assign(context, { font: "11px sans-serif", textAlign: "right", textBaseline: "middle" });
    context.fillStyle = this.colours.$faint;
    context.fillRect(AXIS, 0, 1, height);
    for (const [time, label] of axisMarks(this.start, this.end, height / 38)) {
      context.fillStyle = this.colours.$muted;
      context.fillRect(AXIS - 8, this.heightOf(time), 8, 1);
      context.fillText(label, AXIS - 11, this.heightOf(time), AXIS - 13);
    }
  }

  paintNode(context, node, width) {
    const chosen = node.id === this.selected, colour = chosen ? this.colours.$changed : this.colours.$accent;
    context.save();
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1, globalAlpha: 0.22 });
    context.fillRect(AXIS - 2, node.at, 5, node.until - node.at);
    if (node.labelled) {
      context.globalAlpha = 0.45;
      context.stroke(new Path2D(`M${AXIS} ${node.at}L${LABELS - 8} ${node.y}h5`));
    }
    const dot = new Path2D();
    dot.arc(AXIS + 0.5, node.at, 2.5 + 2 * node.importance, 0, 2 * Math.PI);
    Object.assign(context, { globalAlpha: 1, lineWidth: 1.5, fillStyle: node.stated ? colour : this.colours.$paper });
    context.fill(dot);
    context.stroke(dot);
    if (node.labelled) {
      Object.assign(context, { font: FONT, textAlign: "left", textBaseline: "middle", fillStyle: chosen ? colour : this.colours.$ink });
      context.fillText(fitted(context, node.label, width - LABELS - 6), LABELS, node.y);
    }
    context.restore();
  }
}

// Moves labels apart, keeping their order, so that each run of them is centred on its dates.
function spread(nodes, height) {
  const runs = [];
  const top = (run) => Math.max(Math.min(run.sum / run.count - (LINE * (run.count - 1)) / 2, height - LINE * (run.count - 0.5)), LINE / 2);
  for (const node of nodes) {
    let run = { sum: node.at, count: 1 };
    while (runs.length && top(runs.at(-1)) + LINE * runs.at(-1).count > top(run)) {
      const above = runs.pop();
      run = { sum: above.sum + run.sum, count: above.count + run.count };
    }
    runs.push(run);
  }
  const heights = runs.flatMap((run) => Array.from({ length: run.count }, (_, step) => top(run) + LINE * step));
  nodes.forEach((node, place) => (node.y = heights[place]));
}

function fitted(context, label, room) {
  const words = (label.charAt(0).toUpperCase() + label.slice(1, 200)).split(" ");
  let text = words.join(" ");
  while (words.length > 1 && context.measureText(text).width > room) {
    words.pop();
    text = `${words.join(" ")}…`;
  }
  return text;
}
