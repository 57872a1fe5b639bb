// The workbench: joins the outbox, the text and the cards, and listens to the keyboard.

const DISMISSED = "timeloom.dismissed";
const METERS = { mention: "Mentions", date: "Dates", link: "Pairs", edge: "Tree" };

class Bench {
  constructor(root, view, send) {
    const find = (name) => root.querySelector(`.an-${name}`);
    Object.assign(this, { root, find, send, focus: null, waiting: null, message: null });
    Object.assign(this, { heard: view.remark?.number, picked: view.picked.serial, clash: 0 });
    this.outbox = new Outbox(view.project, (value) => this.send("outbox", value), () => this.draw());
    this.actions = new Actions(this);
    this.text = new TextPanel((name, shift) => this.actions.pick(name, shift));
    this.bulk = new Bulk(this);
    find("pane").replaceChildren(this.text.element);
    find("foot").querySelector(".an-bulk")?.remove();
    find("foot").append(this.bulk.element);
    // Pressing a button must not clear the selection that it is about to use.
    find("side").onmousedown = (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      root.focus({ preventScroll: true });
    };
    this.listeners = new AbortController();
    const listen = (target, name, handle) => {
      const live = (event) => (root.isConnected ? handle(event) : this.close());
      target.addEventListener(name, live, { capture: true, signal: this.listeners.signal });
    };
    listen(window, "keydown", (event) => this.keyDown(event));
    listen(window, "pointerdown", (event) => Object.assign(this, { tabbed: false, shifted: event.shiftKey }));
    listen(root, "click", (event) => this.ignoreSecondClick(event));
    listen(window, "focus", (event) => event.target === window && this.outbox.flush());
    listen(window, "beforeunload", (event) => this.leave(event));
    listen(document, "selectionchange", () => this.drawCard());
  }

  close() {
    this.listeners.abort();
    this.outbox.stop();
  }

  // The first click of a double click changes the card, so the second would land on something else.
  ignoreSecondClick(event) {
    if (event.detail < 2 || !event.target.closest("button:not([data-repeats])")) return;
    event.preventDefault();
    event.stopPropagation();
  }

  update(view) {
    const place = `timeloom.focus.${view.project}.${view.document}.${view.offset}.${view.annotator}`;
    const arrived = place !== this.place;
    if (arrived) {
      Object.assign(this, { place, waiting: null, message: null, asking: null });
      this.focus = recall(place);
      this.actions.skipped.clear();
      this.root.focus({ preventScroll: true });
      this.find("pane").scrollTop = 0;
    }
    if (view.clashes.length > (this.view?.clashes.length ?? 0)) this.clash = view.clashes.length - 1;
    this.view = view;
    this.root.dataset.beside = view.beside;
    this.outbox.acknowledge(view.applied);
    this.draw();
    if (view.remark && view.remark.number !== this.heard) {
      const { number, text, focus } = view.remark;
      this.heard = number;
      const idle = !this.outbox.pending.length && !this.focus?.typing;
      if (focus && idle) this.look({ ...focus, flow: this.focus?.flow });
      this.tell(text);
    }
    if (this.journey && view.arrived?.nonce === this.journey.nonce) {
      const { then } = this.journey;
      this.journey = null;
      then?.(view.arrived.found);
    }
    if (view.picked.serial !== this.picked) {
      const clicked = view.picked.serial > this.picked;
      this.picked = view.picked.serial;
      if (clicked) this.actions.pick(view.picked.mention?.id, this.shifted);
    }
    if (this.waiting && !this.outbox.pending.length) {
      if (view.clashes.length > this.clashesSeen) this.waiting = null;
      else this.actions.arrive();
    }
    this.clashesSeen = view.clashes.length;
    if (arrived) this.text.reveal();
    if (arrived && this.focus?.typing) this.editValue(false);
  }

  edit(edit, seen) {
    Object.assign(this, { message: null, asking: null });
    if (this.focus?.picking) this.focus = { ...this.focus, picking: false };
    this.outbox.push(this.view, edit, seen);
    this.draw();
  }

  // Ask the server for another passage, and go on once it is here.
  travel(where, then) {
    this.journey = { nonce: randomName(), then };
    this.send("travel", { ...where, nonce: this.journey.nonce });
  }

  // Look at something that may be in another passage.
  visit(focus) {
    if (this.model.mention(focus.first)) return this.look(focus);
    this.travel({ mentions: [focus.first, focus.second] }, () => this.look(focus));
  }

  stepClash(step) {
    const { clashes, reasons } = this.view;
    this.clash = (this.clash + step + clashes.length) % clashes.length;
    const focus = clashes[this.clash].map((number) => reasons[number].focus).find(Boolean);
    if (focus) this.visit(focus);
    this.draw();
  }

  ask(left) {
    this.asking = left;
    this.draw();
  }

  look(focus) {
    window.getSelection().removeAllRanges();
    if (this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    Object.assign(this, { focus, waiting: null, message: null, asking: null });
    this.draw();
    this.text.reveal();
  }

  tell(text) {
    this.message = text;
    this.draw();
  }

  // A refusal stays until it is dismissed, so that a fast typist cannot miss it.
  refusals() {
    const dismissed = recall(DISMISSED) ?? [];
    return this.view.refusals.filter(({ number }) => !dismissed.includes(number));
  }

  dismiss() {
    note(DISMISSED, this.view.refusals.map(({ number }) => number));
    this.draw();
  }

  showKeys() {
    this.find("keys").scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  keyDown(event) {
    const { target } = event;
    if (event.key === "Tab") this.tabbed = true;
    if (event.altKey || event.isComposing) return;
    if (target.closest?.("input, textarea, select, [contenteditable], [role=dialog], [role=slider], [role=listbox]")) return;
    const pressable = target.closest?.("button, a, summary") && ["Enter", " "].includes(event.key);
    if (pressable && this.tabbed) return;
    if (this.actions.press(event)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  leave(event) {
    if (this.outbox.pending.length && !this.outbox.durable) event.preventDefault();
  }

  editValue(afresh = true) {
    const input = this.find("card").querySelector("input");
    if (!input) return;
    input.focus();
    input.setSelectionRange(afresh ? 0 : input.value.length, input.value.length);
  }

  remember(focus) {
    this.focus = focus;
    note(this.place, focus);
  }

  draw() {
    const model = (this.model = new Model(this.view, this.outbox.pending));
    const first = model.node(this.focus?.first);
    const second = model.node(this.focus?.second);
    const alive = model.mention(first) && (second || this.focus.part !== "link");
    this.remember(alive ? { ...this.focus, first, second } : null);
    this.clash = Math.max(Math.min(this.clash, this.view.clashes.length - 1), 0);
    this.root.toggleAttribute("data-picking", Boolean(this.focus?.picking));
    if (this.view.beside && this.reported !== first) this.send("focused", (this.reported = first) ?? null);
    this.drawText();
    this.drawBar();
    this.drawCard();
    this.bulk.draw();
  }

  drawText() {
    const { model, focus, view } = this;
    const alone = focus?.part === "mention";
    const links = new Map((alone ? model.linksOf(focus.first) : []).map((pair) => [pair.target, pair]));
    const blamed = (view.clashes[this.clash] ?? []).map((number) => view.reasons[number].focus);
    const clashing = new Set(blamed.flatMap((item) => [item?.first, item?.second]));
    const dating = focus?.part === "date";
    const second = dating ? model.mention(focus.first).source : focus?.second;
    const role = (id) => (id === focus?.first ? "first" : id === second ? "second" : null);
    this.text.draw(model, ({ id, kind, value, ownDate }) => {
      if (dating) {
        const badge = kind === "event" && value && dateBadge(value);
        return { role: role(id), clash: clashing.has(id), badge, standing: ownDate ? "person" : "open" };
      }
      const { label, standing } = links.get(id) ?? {};
      const badge = label && label !== "VAGUE" && (BADGES[label] ?? spoken(model.inverse(label)));
      return { role: role(id), clash: clashing.has(id), badge, standing };
    });
    const anchor = (name, text) =>
      h("button.anchor", { type: "button", "data-role": role(name), onclick: () => this.actions.pick(name) }, text);
    show(this.find("anchors"), anchor(DCT, `Document date: ${view.date ?? "not given"}`), anchor(ROOT, "Root"));
    const numbers = Array.from({ length: view.passages }, (_, n) =>
      h("option", { value: n, selected: n === view.passage }, `Passage ${n + 1} of ${view.passages}`));
    const go = (event) => this.travel({ passage: Number(event.target.value) });
    show(this.find("passages"), view.passages > 1 && h("select", { "aria-label": "Passage", onchange: go }, numbers));
  }

  drawBar() {
    const { view, outbox, actions } = this;
    const waiting = outbox.pending.length;
    const meters = Object.entries(METERS).map(([part, name]) => {
      const { settled, total } = view.progress[part];
      const style = `--chance: ${percent(total ? settled / total : 0)}`;
      return h("button.meter", { type: "button", style, onclick: () => actions.next(part) }, part === "link" && view.passages > 1 ? "Pairs here" : name, h("b", null, `${settled}/${total}`));
    });
    const stuck = waiting > 0 && Boolean(outbox.stalled || view.error);
    const state = stuck ? "stalled" : waiting ? "saving" : this.focus?.typing ? "typing" : "saved";
    const words = { saved: "All saved", typing: "Enter saves", saving: `Saving ${waiting}…`, stalled: `${counted(waiting, "edit")} not saved yet` };
    show(this.find("meters"), meters);
    show(this.find("status"), h("span.saved", { "data-state": state }, words[state]));
    show(this.find("steps"),
      button("Undo", "U", () => actions.step("undo"), { disabled: !view.undo && !waiting, "data-repeats": true }),
      button("Redo", "⇧U", () => actions.step("redo"), { disabled: !view.redo, "data-repeats": true }),
      button(this.model.done ? "Done ✓" : "Mark done", null, () => actions.finish(),
        { "aria-pressed": String(this.model.done), title: "Says that you have read the whole text, so a word that you left unmarked is no mention." }));
    const kept = outbox.durable ? "This browser keeps your edits and sends them when it can." : "Keep this tab open.";
    const alert = (...children) => h(".message", { role: "alert" }, ...children);
    const discard = () => confirm("Throw away the edits that are not saved yet?") && outbox.discard();
    const refusals = [...new Set(this.refusals().map(({ text, elsewhere }) => (elsewhere ? `In another document: ${text}` : text)))];
    const anyway = this.refusals().findLast((item) => item.anyway && !item.elsewhere)?.anyway;
    show(this.find("notice"),
      stuck && alert(h("div", null, `${view.error ?? "The app has not answered."} ${kept}`), h(".row", null,
        button("Try again", null, () => outbox.flush()),
        outbox.durable && button("Reload the page", null, () => location.reload()),
        button("Discard them…", null, discard))),
      this.asking && alert(
        h("div", null, `Not reviewed yet: ${this.asking.join(", ")}. Marking the document done does not accept them.`),
        h(".row", null, button("Mark done anyway", null, () => actions.step("finish")), button("Go on", null, () => this.ask(null)))),
      refusals.length > 0 && alert(refusals.map((text) => h("div", null, text)), h(".row", null,
        anyway && button(`${anyway === "undo" ? "Undo" : "Redo"} it anyway`, null, () => actions.step(anyway, true)),
        button("Dismiss", "Esc", () => this.dismiss()))),
      this.message && h(".message", { role: "status" }, this.message));
  }

  drawCard() {
    const place = this.find("card");
    show(this.find("clashes"), clashCard(this));
    const box = document.activeElement?.matches(".an-value input") && document.activeElement;
    if (box && this.focus?.typing) return;
    show(place, ...card(this));
    // A box with the cursor in it shows what another tab has saved, and keeps the cursor.
    if (box && !box.isConnected) this.editValue();
  }
}

// A badge says how its mention stands to the chosen one.
const BADGES = { INCLUDES: "within", IS_INCLUDED: "includes", SIMULTANEOUS: "same time" };

// A date without its time of day. A range has both ends, unless they fall on one day.
function dateBadge(value) {
  const [start, end] = value.split("..").map((part) => part.split("T")[0]);
  if (end === undefined || end === start) return start;
  return end ? `${start} to ${end}` : `since ${start}`;
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".an-bench");
  if (root.bench?.outbox.project !== data.project || root.bench.listeners.signal.aborted) {
    root.bench?.close();
    root.querySelectorAll("[data-drawn]").forEach((place) => place.replaceChildren());
    root.bench = new Bench(root, data, setStateValue);
  }
  root.bench.send = setStateValue;
  root.bench.update(data);
}
