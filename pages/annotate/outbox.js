// Edits that the server has not yet confirmed. They are numbered, sent again until they are
// acknowledged, and mirrored in localStorage, so a refresh, a closed tab or a dead server loses none.

const RETRY_MS = [2000, 4000, 8000];

const randomName = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");

// A tab's name outlasts a refresh. It is in storage only between two loads, since a duplicated tab
// gets a copy of what is there.
function tabName() {
  if (!window.timeloomTab) {
    window.timeloomTab = recall("timeloom.tab") ?? randomName();
    note("timeloom.tab", null);
    window.addEventListener("pagehide", () => note("timeloom.tab", window.timeloomTab));
  }
  return window.timeloomTab;
}

class Outbox {
  constructor(project, send, changed) {
    this.project = project;
    this.send = send;
    this.changed = changed;
    this.writer = randomName();
    this.tab = tabName();
    this.serial = 0;
    this.retries = 0;
    this.prefix = `timeloom.outbox.${project}.`;
    this.durable = true;
    this.pending = this.leftBehind();
    if (this.pending.length) setTimeout(() => this.flush());
  }

  push(view, edit, seen = view.revision) {
    const { document, annotator } = view;
    const serial = ++this.serial;
    this.pending.push({ writer: this.writer, tab: this.tab, serial, document, annotator, seen, edit });
    this.store(this.writer);
    this.flush();
  }

  acknowledge(applied) {
    const waiting = this.pending.filter((item) => item.serial > (applied[item.writer] ?? 0));
    if (waiting.length === this.pending.length) return;
    const writers = new Set(this.pending.map((item) => item.writer));
    this.pending = waiting;
    writers.forEach((writer) => this.store(writer));
    this.retries = 0;
    this.watch();
  }

  // The way out when the project can never take them.
  discard() {
    this.acknowledge(Object.fromEntries(this.pending.map((item) => [item.writer, Infinity])));
    this.flush();
    this.changed();
  }

  // With nothing pending this just asks for a fresh view.
  flush() {
    this.send({ project: this.project, requests: [...this.pending], nonce: Math.random() });
    this.watch();
  }

  get stalled() {
    return this.pending.length > 0 && this.retries > 0;
  }

  watch() {
    this.stop();
    if (!this.pending.length) return;
    this.timer = setTimeout(() => {
      this.retries += 1;
      this.flush();
      this.changed();
    }, RETRY_MS[Math.min(this.retries, RETRY_MS.length - 1)]);
  }

  stop() {
    clearTimeout(this.timer);
  }

  store(writer) {
    const own = this.pending.filter((item) => item.writer === writer);
    try {
      if (own.length) localStorage.setItem(this.prefix + writer, JSON.stringify(own));
      else localStorage.removeItem(this.prefix + writer);
    } catch {
      this.durable = false;
    }
  }

  // Sending the edits of a tab that is still open does no harm: the server takes each one once.
  leftBehind() {
    try {
      return Object.keys(localStorage)
        .filter((name) => name.startsWith(this.prefix))
        .flatMap((name) => JSON.parse(localStorage.getItem(name)));
    } catch {
      return [];
    }
  }
}
