// What the keys and buttons do. The focus is one of
//   {part: "mention", first}, {part: "link", first, second}, {part: "edge", first, second}
// and has `flow` set when Next chose it, in which case a decision moves on to the next one.

const LABEL_KEYS = {
  BEFORE: "b", AFTER: "a", INCLUDES: "i", IS_INCLUDED: "w", SIMULTANEOUS: "s", VAGUE: "v",
  OVERLAP: "o", EQUAL: "s", DEPENDS_ON: "d",
};
// How long to wait for the re-solved ranking before going on with the last one.
const PATIENCE_MS = 900;

class Actions {
  constructor(bench) {
    this.bench = bench;
    this.skipped = new Set();
  }

  get model() {
    return this.bench.model;
  }

  get focus() {
    return this.bench.focus;
  }

  // Returns whether the key was one of ours.
  press(event) {
    const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shift = event.shiftKey;
    const undo = () => this.step(shift ? "redo" : "undo");
    const redo = () => this.step("redo");
    const chords = event.ctrlKey || event.metaKey;
    if (!chords && !["u", " ", "Shift"].includes(name)) this.arrive();
    const keys = chords ? { z: undo, y: redo } : { ...this.anywhere(shift), u: undo, ...this.here(shift) };
    keys[name]?.();
    return name in keys;
  }

  anywhere(shift) {
    return {
      " ": () => this.next("link", this.bench.waiting ? null : this.focus),
      m: () => this.next("mention"),
      g: () => this.next("edge"),
      ArrowLeft: () => this.move(-1, shift),
      ArrowRight: () => this.move(1, shift),
      Escape: () => (this.bench.refusals().length ? this.bench.dismiss() : this.bench.look(null)),
      "?": () => this.bench.showKeys(),
    };
  }

  here(shift) {
    const selection = this.bench.text.selection(shift);
    const judging = (judge) => {
      const reject = () => judge("reject");
      return { Enter: () => judge("accept"), x: reject, Delete: reject, Backspace: reject };
    };
    if (selection) {
      return {
        ...judging((op) => this.judgeWithin(op, selection)),
        e: () => this.mark(selection, "event"),
        t: () => this.mark(selection, "time"),
        r: () => this.resize(selection),
      };
    }
    if (!this.focus) return {};
    const keys = { ...judging((op) => this.judge(op)), p: () => this.toggleTree(), 0: () => this.pick(DCT, true) };
    const mention = this.model.mention(this.focus.first);
    if (this.focus.part === "mention") {
      this.model.view.types[mention.kind].slice(0, 9).forEach((type, index) => {
        keys[index + 1] = () => this.describe({ type });
      });
      return { ...keys, n: () => this.negate(), d: () => this.bench.editValue() };
    }
    this.labels().forEach((label, index) => {
      keys[index + 1] = keys[LABEL_KEYS[label] ?? index + 1] = () => this.answer(label);
    });
    return { ...keys, f: () => this.flip(), z: () => this.judge("withdraw"), r: () => this.pick(ROOT, true) };
  }

  labels() {
    const { part, first, second } = this.focus;
    if (part === "link") return this.model.view.labels.map((item) => item.name);
    if (second === ROOT) return ["DEPENDS_ON"];
    return second && this.model.mention(first).kind === "event" ? ["BEFORE", "AFTER", "OVERLAP"] : [];
  }

  // The focused link or edge as it stands, with a label only if it joins the two focused ends.
  current() {
    const { part, first, second } = this.focus;
    if (part === "link") return this.model.pair(first, second);
    const edge = this.model.edges.get(first);
    return edge && edge.parent === second ? edge : { standing: "open", label: null };
  }

  pick(name, asSecond = false) {
    this.bench.waiting = null;
    const { part, first, flow } = this.focus ?? {};
    if (!name) return this.bench.look(null);
    if (part === "edge" && name !== first) return this.bench.look({ part, first, second: name, flow });
    const fixed = name === DCT || name === ROOT;
    if (first && name !== first && (part === "mention" || asSecond || fixed)) {
      if (name === ROOT && first === DCT) return;
      return this.bench.look({ part: name === ROOT ? "edge" : "link", first, second: name });
    }
    if (fixed) this.bench.tell("Choose a mention first.");
    else this.bench.look({ part: "mention", first: name });
  }

  move(step, second) {
    const { ordered } = this.model;
    const from = (second && this.model.mention(this.focus?.second)) || this.model.mention(this.focus?.first);
    let index = from ? ordered.indexOf(from) + step : 0;
    if (second && ordered[index]?.id === this.focus?.first) index += step;
    if (!ordered[index]) return;
    if (second) this.pick(ordered[index].id, true);
    else this.bench.look({ part: "mention", first: ordered[index].id });
  }

  next(part, from = this.focus) {
    this.bench.waiting = null;
    const found = part === "link" ? this.nextPair(from) : this.nextInText(part, from);
    this.bench.look(found ? { part, ...found, flow: true } : null);
    const what = { mention: "mention", link: "pair", edge: "tree node" }[part];
    if (!found) this.bench.tell(`No ${what} is left to review.`);
  }

  nextPair(from) {
    const open = this.model.openPairs();
    if (from?.flow && from.part === "link") this.skipped.add(pairName(from.first, from.second));
    const fresh = open.find((pair) => !this.skipped.has(pairName(pair.source, pair.target)));
    if (!fresh) this.skipped.clear();
    const pair = fresh ?? open[0];
    return pair && { first: pair.source, second: pair.target };
  }

  nextInText(part, from) {
    const edge = (item) => this.model.edges.get(item.id);
    const unplaced = (item) => item.kind === "event" && (edge(item)?.standing ?? "open") === "open";
    const open = this.model.ordered.filter(part === "edge" ? unplaced : (item) => !item.own);
    const start = from?.start ?? this.model.mention(from?.first)?.start ?? -1;
    const found = open.find((item) => item.start > start) ?? open[0];
    return found && { first: found.id, second: part === "edge" ? this.parentOf(found) : undefined };
  }

  parentOf(mention) {
    return this.model.edges.get(mention.id)?.parent ?? (mention.kind === "time" ? ROOT : undefined);
  }

  // After an answer the next pair waits for the server's new ranking, but a key press does not.
  arrive() {
    if (this.bench.waiting) this.next("link", null);
  }

  decide(edit) {
    const from = { ...this.focus, start: this.model.mention(this.focus.first)?.start };
    this.bench.edit(edit);
    if (!from.flow) return;
    if (from.part !== "link") return this.next(from.part, from);
    const waiting = (this.bench.waiting = {});
    setTimeout(() => this.bench.waiting === waiting && this.arrive(), PATIENCE_MS);
  }

  answer(label, op = "accept") {
    const { part, first, second } = this.focus;
    const edit = { op, [`${part}s`]: [[first, label, second]] };
    if (op === "withdraw") this.bench.edit(edit);
    else this.decide(edit);
  }

  judge(op) {
    const { part, first, second } = this.focus;
    if (part === "mention") return this.decide({ op, mentions: [first] });
    if (!second) return this.bench.tell("Click the parent first.");
    const label = this.current().label ?? (second === ROOT ? "DEPENDS_ON" : "");
    if (label || op !== "accept") this.answer(label, op);
    else this.bench.tell("Nothing is suggested here. Press the key of a relation.");
  }

  judgeWithin(op, { start, end }) {
    const inside = this.model.ordered.filter((item) => !item.own && item.start < end && start < item.end);
    if (inside.length) this.bench.edit({ op, mentions: inside.map((item) => item.id) });
    this.bench.look(null);
  }

  judgeAll(op, suggestions) {
    this.bench.edit({ op, [suggestions[0].field]: suggestions.map((item) => item.value) });
    this.bench.tell(`${op === "accept" ? "Accepted" : "Rejected"} ${suggestions.length}. U undoes it.`);
  }

  mark(selection, kind, mention) {
    this.bench.edit({ op: "mark", ...selection, kind, mention });
    this.bench.look({ part: "mention", first: mention ?? spanName(selection) });
  }

  resize(selection) {
    const mention = this.focus?.part === "mention" && this.model.mention(this.focus.first);
    if (mention) this.mark(selection, mention.kind, mention.id);
    else this.bench.tell("Click a mention first, then select its new span.");
  }

  describe(fields) {
    this.bench.edit({ op: "describe", mention: this.focus.first, ...fields });
  }

  negate() {
    const mention = this.model.mention(this.focus.first);
    if (mention.kind === "event") this.describe({ negated: !mention.negated });
  }

  flip() {
    const { first, second } = this.focus;
    if (this.model.mention(second)) this.bench.look({ ...this.focus, first: second, second: first });
  }

  toggleTree() {
    const { part, first, second } = this.focus;
    if (part === "edge") return this.bench.look({ part: "mention", first });
    this.bench.look({ part: "edge", first, second: second ?? this.parentOf(this.model.mention(first)) });
  }

  step(op) {
    this.bench.waiting = null;
    this.bench.edit({ op });
  }
}
