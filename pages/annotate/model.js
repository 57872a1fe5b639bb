// What the annotator sees: the server's last view, with the unconfirmed edits laid over it.

const DCT = "DCT";
const ROOT = "ROOT";
const pairName = (a, b) => JSON.stringify([a, b].sort());
const spanName = (span) => `@${span.start}-${span.end}`;

class Model {
  constructor(view, requests) {
    this.view = view;
    this.mentions = new Map(view.mentions.map((item) => [item.id, { ...item }]));
    // Mentions in other passages, which something here refers to.
    this.far = new Map([...view.far, view.picked.mention].filter(Boolean).map((item) => [item.id, item]));
    this.pairs = new Map(view.pairs.map((item) => [pairName(item.source, item.target), item]));
    this.edges = new Map(view.edges.map((item) => [item.child, item]));
    this.done = view.done;
    for (const { document, annotator, edit } of requests) {
      if (document === view.document && annotator === view.annotator) this.overlay(edit);
    }
    this.ordered = [...this.mentions.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  }

  // A mention is named by its span until the server has given it an id.
  mention(name) {
    const found = this.mentions.get(name);
    if (found || !name?.startsWith("@")) return found;
    return [...this.mentions.values()].find((item) => spanName(item) === name);
  }

  node(name) {
    return name === DCT || name === ROOT ? name : this.anywhere(name)?.id;
  }

  anywhere(name) {
    const far = this.far.get(name);
    return this.mention(name) ?? (far && !this.view.mentions.some(({ id }) => id === name) ? far : undefined);
  }

  // Whether a mention is still to be reviewed: for itself, for its date or for its place in the tree.
  isOpen(part, item) {
    if (part === "mention") return !item.own;
    if (item.kind !== "event") return false;
    return part === "date" ? !item.ownDate : (this.edges.get(item.id)?.standing ?? "open") === "open";
  }

  inverse(label) {
    return this.view.labels.find((item) => item.name === label)?.inverse ?? label;
  }

  // Read from source to target, whichever way round it is stored.
  pair(source, target) {
    const found = this.pairs.get(pairName(source, target));
    if (!found) return { source, target, standing: "open", label: null };
    if (found.source === source) return found;
    const chances = Object.entries(found.chances ?? {}).map(([name, p]) => [this.inverse(name), p]);
    const label = found.label && this.inverse(found.label);
    return { ...found, source, target, label, chances: found.chances && Object.fromEntries(chances) };
  }

  linksOf(id) {
    const other = (pair) => (pair.source === id ? pair.target : pair.source);
    const place = (pair) => this.mention(pair.target)?.start ?? Infinity;
    return [...this.pairs.values()]
      .filter((pair) => (pair.source === id || pair.target === id) && this.node(other(pair)))
      .map((pair) => this.pair(id, other(pair)))
      .sort((a, b) => place(a) - place(b));
  }

  openPairs() {
    return this.view.questions
      .map((index) => this.view.pairs[index])
      .map((pair) => this.pair(pair.source, pair.target))
      .filter((pair) => pair.standing === "open" && this.node(pair.source) && this.node(pair.target));
  }

  // The suggestions of one kind, each as the fields of an edit that would accept it.
  suggestions(part) {
    if (part === "mention") {
      const open = this.ordered.filter((item) => !item.own);
      return open.map((item) => ({ chance: item.confidence, field: "mentions", value: item.id }));
    }
    if (part === "date") {
      const open = this.ordered.filter((item) => this.isOpen("date", item) && item.dateSuggested);
      return open.map((item) => ({ chance: item.dateConfidence, field: "dates", value: [item.id, item.value] }));
    }
    if (part === "link") {
      return this.openPairs()
        .filter((pair) => pair.label)
        .map(({ source, label, target, chances }) => {
          return { chance: chances?.[label], field: "links", value: [source, label, target] };
        });
    }
    return [...this.edges.values()]
      .filter((edge) => edge.standing === "open" && this.node(edge.parent))
      .filter((edge) => this.mention(edge.child)?.kind === "event")
      .map(({ child, label, parent, confidence }) => {
        return { chance: confidence, field: "edges", value: [child, label, parent] };
      });
  }

  // What nobody has reviewed, in words. Pairs are known for this passage alone.
  leftToReview() {
    const { progress, passages } = this.view;
    return Object.entries(NOUNS).flatMap(([part, noun]) => {
      const left = progress[part].total - progress[part].settled;
      return left ? [counted(left, noun) + (part === "link" && passages > 1 ? " in this passage" : "")] : [];
    });
  }

  overlay(edit) {
    if (edit.op === "finish" || edit.op === "resume") this.done = edit.op === "finish";
    else if (edit.op === "mark") this.mark(edit);
    else if (edit.op === "describe") this.describe(edit);
    else this.judge(edit);
  }

  describe({ op: _op, mention, ...given }) {
    const item = this.mention(mention) ?? {};
    if (given.source) given.value = given.source === DCT ? this.view.date : this.anywhere(given.source)?.value;
    if (item.kind === "event" && "value" in given) Object.assign(item, { ownDate: Boolean(given.value), source: null });
    Object.assign(item, given, { own: true });
  }

  mark({ start, end, text, kind, mention }) {
    const moved = this.mention(mention);
    const replaced = [...this.mentions.values()].filter((item) => {
      const twin = item.start === start && item.end === end;
      return item !== moved && (twin || (!item.own && item.start < end && start < item.end));
    });
    const type = kind === "event" ? this.view.types.event[0] : "";
    const fresh = { id: spanName({ start, end }), kind, type };
    const base = moved ?? replaced.find((item) => item.kind === kind) ?? fresh;
    replaced.forEach((item) => this.mentions.delete(item.id));
    this.mentions.set(base.id, { ...base, start, end, text, own: true });
  }

  judge({ op, mentions = [], links = [], edges = [], dates = [] }) {
    for (const [name, value] of dates) {
      const date = { own: true, ownDate: op !== "withdraw", value: op === "accept" ? value : null };
      Object.assign(this.mention(name) ?? {}, date);
    }
    const standing = { accept: "person", reject: "rejected", withdraw: "open" }[op];
    const named = (triple) => [this.node(triple[0]), op === "accept" ? triple[1] : null, this.node(triple[2])];
    for (const [source, label, target] of links.map(named)) {
      this.pairs.set(pairName(source, target), { source, target, label, standing });
    }
    for (const [child, label, parent] of edges.map(named)) {
      this.edges.set(child, { child, parent, label, standing });
    }
    const ends = [...links, ...edges].flatMap((triple) => [triple[0], triple[2]]);
    if (op === "accept") {
      for (const name of [...mentions, ...ends]) Object.assign(this.mention(name) ?? {}, { own: true });
    } else mentions.forEach((name) => this.mentions.delete(this.node(name)));
  }
}
