// Keeps one vis network on the component's element and applies each run's differences to it.

// A scene's smallest labels are 12 px, so it is never shrunk to fit.
const [LEAST_SCALE, MOST_SCALE] = [1, 1.15];
const SETTLE_MS = 250;
const NARROW = 570; // the buttons would cover the key

export default function ({ parentElement, data, setTriggerValue }) {
  const graph = (parentElement.timeloomGraph ??= new Graph(parentElement));
  graph.report = (id) => setTriggerValue("clicked", { id });
  graph.data = data;
  if (globalThis.vis?.Network) graph.update();
  else window.addEventListener("timeloom-graph-library", () => graph.update(), { once: true });
}

function element(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class Graph {
  constructor(parent) {
    this.frame = element(parent, "div", { className: "tl-graph" });
    this.frame.graph = this;
    this.canvas = element(this.frame, "div", { className: "tl-graph-canvas", tabIndex: 0, role: "img" });
    this.bar = element(this.frame, "div", { className: "tl-graph-bar", tabIndex: -1 });
    this.length = element(this.bar, "div", {});
    this.bar.onscroll = () => this.followBar();
    this.more = element(this.frame, "div", { className: "tl-graph-more", hidden: true });
    this.more.textContent = "Scroll for more";
    const tools = element(this.frame, "div", { className: "tl-graph-tools" });
    for (const [textContent, title, onclick] of [
      ["+", "Zoom in (Ctrl and the wheel)", () => this.zoom(1.25)],
      ["\u2212", "Zoom out", () => this.zoom(0.8)],
      ["Fit", "Fit to the frame", () => this.reset()],
      ["\u2922", "Full screen", () => this.toggleFullScreen()],
    ]) {
      element(tools, "button", { type: "button", textContent, title, ariaLabel: title, onclick });
    }
    this.drawn = { nodes: new Map(), edges: new Map() };
  }

  start() {
    this.size = null;
    this.sets = { nodes: new vis.DataSet(), edges: new vis.DataSet() };
    this.network = new vis.Network(this.canvas, this.sets, {
      autoResize: false,
      physics: false,
      layout: { improvedLayout: false },
      edges: { smooth: false },
      interaction: { hover: true, zoomView: false, tooltipDelay: 350, selectConnectedEdges: false },
    });
    this.network.on("click", (event) => this.click(event));
    this.network.on("dragEnd", () => this.moved());
    this.network.on("hoverNode", ({ node }) => this.hover(node));
    this.network.on("blurNode", () => this.hover(null));
    this.network.on("beforeDrawing", (context) => this.paintBelow(context));
    this.network.on("afterDrawing", (context) => this.paintAbove(context));
    this.frame.addEventListener("wheel", (event) => this.wheel(event), { capture: true, passive: false });
    this.canvas.addEventListener("keydown", (event) => this.key(event));
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.resize()));
    sizes.observe(this.frame);
    document.fonts.ready.then(() => this.network?.redraw());
    // Nothing announces a change of theme, nor that the element has left the page.
    const watch = setInterval(() => {
      if (!this.frame.isConnected) {
        clearInterval(watch);
        sizes.disconnect();
        this.network.destroy();
        this.network = null;
      } else if (readLook(this.frame, this.data.themes).name !== this.look.name) {
        this.update();
      }
    }, 700);
  }

  change(data) {
    this.data = { ...this.data, ...data };
    if (this.network) this.update();
  }

  update() {
    if (!this.frame.isConnected) return;
    const { data } = this;
    const look = readLook(this.frame, data.themes);
    const restyled = !this.network || look.name !== this.look.name;
    this.look = look;
    this.nodes = new Map(data.nodes.map((node) => [node.id, node]));
    if (!this.network) this.start();
    if (restyled) {
      const font = { face: look.font, color: look.colour("$ink") };
      this.network.setOptions({
        nodes: { font },
        edges: { font: { ...font, strokeColor: look.colour("$paper") } },
        interaction: { dragNodes: !data.scene },
      });
    }
    const sameSubject = data.subject === this.subject;
    if (!sameSubject) this.userMoved = false;
    this.subject = data.subject;
    this.frame.classList.toggle("tl-fill", !data.height);
    this.canvas.ariaLabel = data.description;
    clearTimeout(this.settling);
    // A scene is painted from the data. vis needs its nodes only for the pointer, so while a slider
    // moves them it can wait.
    if (data.scene && sameSubject && !restyled) this.settling = setTimeout(() => this.sync(), SETTLE_MS);
    else this.sync(restyled);
    this.resize();
  }

  sync(restyled = false) {
    if (!this.network) return;
    this.apply("nodes", this.data.nodes, restyled);
    this.apply("edges", this.data.edges.filter((edge) => !edge.marks), restyled);
    this.select();
  }

  apply(kind, wanted, all) {
    const set = this.sets[kind];
    const before = this.drawn[kind];
    const after = new Map(wanted.map((item) => [item.id, item]));
    const text = (item) => JSON.stringify({ ...item, marks: null });
    const keys = (item) => Object.keys(item).join();
    const changed = wanted.filter((item) => all || text(item) !== text(before.get(item.id)));
    // An update only merges options, so an item that has lost one is replaced.
    set.remove([...before.keys()].filter((id) => keys(after.get(id) ?? {}) !== keys(before.get(id))));
    set.update(changed.map((item) => this.options(item, set.get(item.id) && before.get(item.id))));
    this.drawn[kind] = after;
  }

  options({ marks, ...item }, previous) {
    const options = themed(item, this.look);
    if (marks) options.ctxRenderer = () => ({ drawNode() {}, nodeDimensions: this.extent(item.id) });
    if (previous && previous.x === item.x && previous.y === item.y && !marks) {
      // A node stays where the user dragged it until its own place changes.
      Object.assign(options, this.network.getPositions([item.id])[item.id]);
    }
    return options;
  }

  extent(id) {
    const [width, height] = this.nodes.get(id)?.extent ?? [0, 0];
    return { width, height };
  }

  paintNode(context, { id, x, y, marks, extent: [width, height] }) {
    const chosen = this.data.selected.includes(id);
    paint(context, marks, this.look);
    if (!chosen && id !== this.hovered) return;
    context.save();
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, 7);
    context.strokeStyle = context.fillStyle = this.look.colour("$accent");
    context.lineWidth = 2;
    if (chosen) context.stroke();
    context.globalAlpha = 0.1;
    context.fill();
    context.restore();
  }

  paintBelow(context) {
    const { scene, edges, selected } = this.data;
    if (!scene) return;
    const lit = (edge) => [edge.from, edge.to].some((id) => id === this.hovered || selected.includes(id));
    const { y, height } = this.view();
    const inView = ([kind, , middle]) => kind !== "text" || Math.abs(middle - y) < height / 2 + 20;
    paint(context, scene.backdrop.filter(inView), this.look);
    const side = (id) => Math.trunc((this.nodes.get(id)?.y - y) / height);
    const inSight = edges.filter((edge) => edge.marks && !(side(edge.from) * side(edge.to) > 0));
    for (const emphasised of [false, true]) {
      for (const edge of inSight) {
        if (lit(edge) === emphasised) paint(context, edge.marks, this.look, emphasised);
      }
    }
  }

  paintAbove(context) {
    if (!this.data.scene) return;
    const { y, height } = this.view();
    for (const node of this.data.nodes) {
      if (Math.abs(node.y - y) < height / 2 + node.extent[1]) this.paintNode(context, node);
    }
    this.moveBar();
    context.save();
    context.translate(0, Math.max(this.view().top, 0));
    paint(context, this.data.scene.header, this.look);
    context.restore();
  }

  // A canvas has no scrollbar of its own, so an empty box beside it lends one.
  moveBar() {
    const { top, scale } = this.view();
    this.length.style.height = `${Math.floor(this.data.scene.height * scale)}px`;
    this.bar.scrollTop = top * scale;
    this.barTop = this.bar.scrollTop;
  }

  followBar() {
    if (!this.network || Math.abs(this.bar.scrollTop - this.barTop) < 1) return;
    const { left, scale } = this.view();
    this.place(left, this.bar.scrollTop / scale, scale);
    this.moved();
  }

  select() {
    const present = (kind) => this.data.selected.filter((id) => this.sets[kind].get(id));
    this.network.setSelection({ nodes: present("nodes"), edges: present("edges") }, { highlightEdges: false });
  }

  click({ nodes, edges, pointer: { canvas } }) {
    const edge = edges.find((id) => this.drawn.edges.get(id)?.clickable);
    // vis learns a painted node's size only by drawing it, which may be after the click.
    const painted = this.data.nodes.findLast(
      ({ x, y, extent }) =>
        extent && Math.abs(canvas.x - x) <= extent[0] / 2 && Math.abs(canvas.y - y) <= extent[1] / 2,
    );
    this.select();
    this.report(painted?.id ?? nodes[0] ?? edge ?? null);
  }

  hover(id) {
    this.hovered = id;
    this.canvas.style.cursor = id === null ? "" : "pointer";
  }

  view() {
    const scale = this.network.getScale();
    const { x, y } = this.network.getViewPosition();
    const [width, height] = [this.canvas.clientWidth / scale, this.canvas.clientHeight / scale];
    return { scale, x, y, left: x - width / 2, top: y - height / 2, width, height };
  }

  resize() {
    const width = this.frame.clientWidth;
    if (!this.network || !width) return;
    const { scene, height } = this.data;
    this.fitted = scene && Math.min(Math.max(width / scene.width, LEAST_SCALE), MOST_SCALE);
    const before = this.view();
    const tall = scene ? Math.min(height, Math.max(Math.ceil(scene.height * this.fitted), 130)) : height;
    this.canvas.style.height = height ? `${tall}px` : "";
    const size = [`${width}px`, `${this.canvas.clientHeight}px`];
    if (String(size) !== this.size) this.network.setSize(...size);
    this.size = String(size);
    if (this.userMoved) this.place(before.left, before.top, before.scale);
    else this.fit();
    if (String(this.data.selected) !== this.revealed) this.reveal(this.data.selected.at(-1));
    this.revealed = String(this.data.selected);
    this.frame.classList.toggle("tl-narrow", width < NARROW);
    this.network.redraw();
  }

  place(left, top, scale) {
    const { clientWidth, clientHeight } = this.canvas;
    const position = { x: left + clientWidth / scale / 2, y: top + clientHeight / scale / 2 };
    const now = this.view();
    const still = now.scale === scale && Math.hypot(now.x - position.x, now.y - position.y) < 0.01;
    if (!still) this.network.moveTo({ position, scale });
  }

  fit() {
    const { scene } = this.data;
    if (scene) {
      const spare = this.canvas.clientWidth / this.fitted - scene.width;
      this.place(0, 0, this.fitted);
      this.more.hidden = spare > -2 && scene.height < this.view().height + 2;
    } else {
      this.network.redraw();
      this.network.fit({ maxZoomLevel: 1.2 });
    }
  }

  reset() {
    this.userMoved = false;
    this.fit();
  }

  moved() {
    this.userMoved = this.more.hidden = true;
  }

  reveal(id) {
    const node = this.nodes.get(id);
    if (!node || !this.data.scene || !this.canvas.clientWidth) return;
    const { x, y, width, height } = this.view();
    const offset = (distance, room) => (Math.abs(distance) > room / 2 - 40 ? distance : 0);
    const [across, down] = [offset(node.x - x, width), offset(node.y - y, height)];
    if (across || down) this.pan(across, down);
  }

  // Moves the view, but not off the picture. Says whether it moved.
  pan(across, down) {
    const { left, top, width, height, scale } = this.view();
    const { scene } = this.data;
    const step = (from, by, room) => {
      if (!scene) return from + by;
      return Math.min(Math.max(from + by, Math.min(from, 0)), Math.max(from, room));
    };
    const [x, y] = [step(left, across, scene?.width - width), step(top, down, scene?.height - height)];
    if (Math.abs(x - left) < 1 && Math.abs(y - top) < 1) return false;
    this.place(x, y, scale);
    this.moved();
    return true;
  }

  // A scene is read from its top left, so the buttons leave that corner in place.
  zoom(factor, pointer) {
    const share = this.data.scene ? 0 : 0.5;
    pointer ??= { x: share * this.canvas.clientWidth, y: share * this.canvas.clientHeight };
    const scale = Math.min(Math.max(this.network.getScale() * factor, 0.02), 5);
    const { x, y } = this.network.DOMtoCanvas(pointer);
    this.place(x - pointer.x / scale, y - pointer.y / scale, scale);
    this.moved();
  }

  // A plain wheel scrolls the picture to its end and then the page, so the page is never trapped.
  wheel(event) {
    event.stopPropagation();
    const scale = this.network.getScale();
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.canvas.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), { x: event.clientX - left, y: event.clientY - top });
      event.preventDefault();
    } else if (this.data.scene && this.pan(event.deltaX / scale, event.deltaY / scale)) {
      event.preventDefault();
    }
  }

  key(event) {
    const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };
    if (step[event.key] && this.pan(...step[event.key])) event.preventDefault();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.frame.requestFullscreen();
  }
}
