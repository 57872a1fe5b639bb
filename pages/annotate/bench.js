// The workbench: joins the outbox, the text and the cards, and listens to the keyboard.

const DISMISSED = "timeloom.dismissed";
const METERS = { mention: "Mentions", link: "Pairs", edge: "Tree" };

class Bench {
  constructor(root, view, send) {
    const find = (name) => root.querySelector(`.an-${name}`);
    Object.assign(this, { root, find, send, focus: null, waiting: null, message: null });
    this.heard = view.retraced?.number;
    this.outbox = new Outbox(view.project, (value) => this.send("outbox", value), () => this.draw());
    this.actions = new Actions(this);
    this.text = new TextPanel((name) => this.actions.pick(name));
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
    listen(window, "pointerdown", () => (this.tabbed = false));
    listen(window, "focus", (event) => event.target === window && this.outbox.flush());
    listen(window, "beforeunload", (event) => this.leave(event));
    listen(document, "selectionchange", () => this.drawCard());
  }

  close() {
    this.listeners.abort();
    this.outbox.stop();
  }

  update(view) {
    const place = `timeloom.focus.${view.project}.${view.document}.${view.offset}.${view.annotator}`;
    const arrived = place !== this.place;
    if (arrived) {
      Object.assign(this, { place, waiting: null, message: null });
      this.focus = recall(place);
      this.actions.skipped.clear();
      this.root.focus({ preventScroll: true });
      this.find("pane").scrollTop = 0;
    }
    this.view = view;
    this.outbox.acknowledge(view.applied);
    this.draw();
    if (view.retraced && view.retraced.number !== this.heard) {
      const { number, text, focus } = view.retraced;
      this.heard = number;
      if (focus && !this.outbox.pending.length) this.look({ ...focus, flow: this.focus?.flow });
      this.tell(text);
    }
    if (this.waiting && !this.outbox.pending.length) {
      if (view.clashes.length > this.clashesSeen) this.waiting = null;
      else this.actions.arrive();
    }
    this.clashesSeen = view.clashes.length;
    if (arrived) this.text.reveal();
    if (arrived && this.focus?.draft !== undefined) this.editValue(false);
  }

  edit(edit) {
    this.message = null;
    this.outbox.push(this.view, edit);
    this.draw();
  }

  look(focus) {
    window.getSelection().removeAllRanges();
    if (this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    Object.assign(this, { focus, waiting: null, message: null });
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

  valueInput(mention) {
    const example = mention.kind === "event" ? "as in 2024-05-14" : "as in 2024-05-14 or P3D";
    const input = h("input", {
      value: this.focus.draft ?? mention.value ?? "",
      placeholder: example,
      spellcheck: "false",
      oninput: () => this.remember({ ...this.focus, draft: input.value }),
      onblur: () => document.hasFocus() && input.isConnected && finish(true),
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        finish(event.key === "Enter");
        this.root.focus({ preventScroll: true });
        this.draw();
      },
    });
    const finish = (keep) => {
      const { draft, ...focus } = this.focus ?? {};
      if (draft === undefined) return;
      this.remember(focus);
      if (keep) this.actions.describe({ value: draft });
      else input.value = mention.value ?? "";
    };
    return input;
  }

  editValue(afresh = true) {
    const input = this.find("card").querySelector("input");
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
    this.drawText();
    this.drawBar();
    this.drawCard();
    this.bulk.draw();
  }

  drawText() {
    const { model, focus, view } = this;
    const alone = focus?.part === "mention";
    const links = new Map((alone ? model.linksOf(focus.first) : []).map((pair) => [pair.target, pair]));
    const blamed = (view.clashes.at(-1) ?? []).map((number) => view.reasons[number].focus);
    const clashing = new Set(blamed.flatMap((item) => [item?.first, item?.second]));
    const role = (id) => (id === focus?.first ? "first" : id === focus?.second ? "second" : null);
    this.text.draw(model, ({ id }) => {
      const { label, standing } = links.get(id) ?? {};
      const badge = label && label !== "VAGUE" && (BADGES[label] ?? spoken(model.inverse(label)));
      return { role: role(id), clash: clashing.has(id), badge, standing };
    });
    const anchor = (name, text) =>
      h("button.anchor", { type: "button", "data-role": role(name), onclick: () => this.actions.pick(name) }, text);
    show(this.find("anchors"), anchor(DCT, `Document date: ${view.date ?? "not given"}`), anchor(ROOT, "Root"));
  }

  drawBar() {
    const { view, outbox, actions } = this;
    const waiting = outbox.pending.length;
    const meters = Object.entries(METERS).map(([part, name]) => {
      const { settled, total } = view.progress[part];
      const style = `--chance: ${percent(total ? settled / total : 0)}`;
      return h("button.meter", { type: "button", style, onclick: () => actions.next(part) }, name, h("b", null, `${settled}/${total}`));
    });
    const stuck = waiting > 0 && Boolean(outbox.stalled || view.fault);
    const state = stuck ? "stalled" : waiting ? "saving" : "saved";
    const words = { saved: "All saved", saving: `Saving ${waiting}…`, stalled: `${counted(waiting, "edit")} not saved yet` };
    show(this.find("meters"), meters);
    show(this.find("status"), h("span.saved", { "data-state": state }, words[state]));
    show(this.find("steps"),
      button("Undo", "U", () => actions.step("undo"), { disabled: !view.undo && !waiting }),
      button("Redo", "⇧U", () => actions.step("redo"), { disabled: !view.redo }),
      button(this.model.done ? "Done ✓" : "Mark done", null, () => actions.step(this.model.done ? "resume" : "finish"),
        { "aria-pressed": String(this.model.done), title: "Says that you have read the whole text, so a word that you left unmarked is no mention." }));
    const kept = outbox.durable ? "This browser keeps your edits and sends them when it can." : "Keep this tab open.";
    const alert = (...children) => h(".message", { role: "alert" }, ...children);
    const discard = () => confirm("Throw away the edits that are not saved yet?") && outbox.discard();
    const refusals = [...new Set(this.refusals().map(({ text }) => text))];
    show(this.find("notice"),
      stuck && alert(h("div", null, `${view.fault ?? "The app has not answered."} ${kept}`), button("Discard them…", null, discard)),
      refusals.length > 0 && alert(refusals.map((text) => h("div", null, text)), button("Dismiss", "Esc", () => this.dismiss())),
      this.message && h(".message", { role: "status" }, this.message));
  }

  drawCard() {
    const place = this.find("card");
    show(this.find("clashes"), clashCard(this));
    if (!document.activeElement?.matches(".an-value input")) show(place, ...card(this));
  }
}

// A badge says how its mention stands to the chosen one.
const BADGES = { INCLUDES: "within", IS_INCLUDED: "includes", SIMULTANEOUS: "same time" };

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
