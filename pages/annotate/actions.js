// What the keys and buttons do. The focus is one of
//   {part: "mention" or "date", first}, {part: "link" or "edge", first, second}
// and has `flow` set when Next chose it, in which case a decision moves on to the next one.
// A plain click selects. It takes a second mention only with Shift, or while `picking` is set.

const LABEL_KEYS = {
  BEFORE: "b", AFTER: "a", INCLUDES: "i", IS_INCLUDED: "w", SIMULTANEOUS: "s", VAGUE: "v",
  OVERLAP: "o", EQUAL: "s", DEPENDS_ON: "d",
};
// How long to wait for the re-solved ranking before going on with the last one.
const PATIENCE_MS = 900;
const NOUNS = { mention: "mention", date: "event date", link: "pair", edge: "tree node" };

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
    // A key that is held down must not run through the suggestions.
    if (!event.repeat || name.startsWith("Arrow")) keys[name]?.();
    return name in keys;
  }

  anywhere(shift) {
    const arrows = { ArrowLeft: () => this.move(-1, shift), ArrowRight: () => this.move(1, shift) };
    return {
      " ": () => this.next("link", this.bench.waiting ? null : this.focus),
      m: () => this.next("mention"),
      c: () => this.next("date"),
      g: () => this.next("edge"),
      Escape: () => this.escape(),
      "?": () => this.bench.showKeys(),
      ...(this.bench.view.beside ? {} : arrows),
    };
  }

  escape() {
    if (this.bench.refusals().length) this.bench.dismiss();
    else this.bench.look(this.focus?.picking ? { ...this.focus, picking: false } : null);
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
    const keys = { ...judging((op) => this.judge(op)), p: () => this.chooseParent(), l: () => this.relate(), 0: () => this.pick(DCT, true) };
    const mention = this.model.mention(this.focus.first);
    if (this.focus.part === "date") return { ...keys, d: () => this.bench.editValue(), z: () => this.judge("withdraw") };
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
    const { part, first, flow, picking } = this.focus ?? {};
    const fixed = name === DCT || name === ROOT;
    if (!name) return this.bench.look(null);
    if (!first && fixed) return this.bench.tell("Choose a mention first.");
    if (!first || name === first || !(asSecond || picking || fixed)) return this.select(name);
    if (part === "date" && name !== ROOT) return this.decide({ op: "describe", mention: first, source: name });
    const inTree = part === "edge" || name === ROOT;
    this.bench.look({ part: inTree ? "edge" : "link", first, second: name, flow: part === "edge" && flow });
  }

  // Beside a picture, the card is the one for what the picture shows.
  select(name) {
    const { beside } = this.model.view;
    const mention = this.model.mention(name);
    if (!mention) return this.bench.travel({ mentions: [name] }, () => this.model.mention(name) && this.select(name));
    if (beside === "tree") return this.bench.look({ part: "edge", first: name, second: this.parentOf(mention) });
    this.bench.look({ part: beside && mention.kind === "event" ? "date" : "mention", first: name });
  }

  relate() {
    const { part, first, flow } = this.focus;
    this.bench.look(part === "date" ? { part, first, flow, picking: true } : { part: "mention", first, picking: true });
  }

  // From a pair, its second mention is offered as the parent. Otherwise the next click chooses it.
  chooseParent() {
    const { part, first, second, flow } = this.focus;
    if (part === "link") return this.bench.look({ part: "edge", first, second });
    const parent = second ?? this.parentOf(this.model.mention(first));
    this.bench.look({ part: "edge", first, second: parent, flow: part === "edge" && flow, picking: true });
  }

  move(step, shift) {
    const second = shift || Boolean(this.focus?.picking);
    const { ordered } = this.model;
    const from = (second && this.model.mention(this.focus?.second)) || this.model.mention(this.focus?.first);
    let index = from ? ordered.indexOf(from) + step : 0;
    if (second && ordered[index]?.id === this.focus?.first) index += step;
    if (!ordered[index]) return;
    this.pick(ordered[index].id, second);
  }

  // What is left in this passage comes first. Only the server knows of the others.
  next(part, from = this.focus, everywhere = true) {
    this.bench.waiting = null;
    const found = part === "link" ? this.nextPair(from) : this.nextInText(part, from);
    this.bench.look(found ? { part, ...found, flow: true } : null);
    if (found) return;
    const none = () => this.bench.tell(`No ${NOUNS[part]} is left to review.`);
    if (this.model.view.passages === 1) return none();
    if (everywhere) this.bench.travel({ part }, (reached) => (reached ? this.next(part, null, false) : none()));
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
    const open = this.model.ordered.filter((item) => this.model.isOpen(part, item));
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

  decide(edit, seen) {
    const from = { ...this.focus, start: this.model.mention(this.focus.first)?.start };
    this.bench.edit(edit, seen);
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
    if (part === "date") return this.judgeDate(op);
    if (!second) return this.bench.tell("Press P and click the parent first.");
    if (part === "edge" && op !== "accept" && this.model.edges.get(first)?.parent !== second) {
      return this.bench.look({ part, first, second: this.parentOf(this.model.mention(first)) });
    }
    const label = this.current().label ?? (second === ROOT ? "DEPENDS_ON" : "");
    if (label || op !== "accept") this.answer(label, op);
    else this.bench.tell("Nothing is suggested here. Press the key of a relation.");
  }

  judgeDate(op) {
    const { id, value, ownDate, dateSuggested } = this.model.mention(this.focus.first);
    if (op === "accept" && ownDate) return this.focus.flow && this.next("date");
    if (op === "accept" && !dateSuggested) return this.bench.tell("No date is suggested. Press D to type one, or X for none.");
    const edit = { op, dates: [[id, value]] };
    if (op === "withdraw" || this.focus.part !== "date") this.bench.edit(edit);
    else this.decide(edit);
  }

  saveValue({ edit, seen }) {
    if (this.focus.part === "date") this.decide(edit, seen);
    else this.bench.edit(edit, seen);
  }

  judgeWithin(op, { start, end }) {
    const inside = this.model.ordered.filter((item) => !item.own && item.start < end && start < item.end);
    if (inside.length) this.bench.edit({ op, mentions: inside.map((item) => item.id) });
    this.bench.look(null);
  }

  judgeAll(op, suggestions) {
    this.bench.edit({ op, bulk: true, [suggestions[0].field]: suggestions.map((item) => item.value) });
    // The server says how many it accepted.
    if (op === "reject") this.bench.tell(`Rejected ${suggestions.length}. U undoes it.`);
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

  step(op, any_tab = false) {
    this.bench.waiting = null;
    this.bench.edit({ op, any_tab });
  }

  finish() {
    if (this.model.done) return this.step("resume");
    const left = this.model.leftToReview();
    if (left.length) this.bench.ask(left);
    else this.step("finish");
  }
}
