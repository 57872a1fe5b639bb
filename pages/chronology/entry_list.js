// The list of entries. Everything goes in as text nodes, never as markup.

const BASES = { stated: "stated", inferred: "inferred", person: "set by a person" };

class EntryList {
  constructor(parent) {
    this.list = element("div", "tl-entries");
    this.root = element("div", "tl-chronology tl-fill", this.list);
    this.rows = new Map();
    parent.append(this.root);
  }

  update(data, send) {
    Object.assign(this, { data, send });
    const colours = data.themes[isDark(this.root) ? "dark" : "light"];
    this.root.style.setProperty("--tl-changed", colours.$changed);
    const content = JSON.stringify([data.entries, data.mode]);
    if (content !== this.content) {
      this.content = content;
      this.rows = new Map(data.entries.map((entry) => [entry.name, this.row(entry)]));
      const empty = element("p", "", "There is no entry to show.");
      this.list.replaceChildren(...(this.rows.size ? this.rows.values() : [empty]));
      this.choosing = null;
      this.open(this.opened, this.changed);
      this.changed = false;
    }
    if (data.selected && data.selected !== this.selected && data.selected !== this.opened) this.open(data.selected, true);
    this.selected = data.selected;
    if (!data.nodes) return;
    const draw = () => {
      if (!this.timeline) {
        const frame = this.root.appendChild(element("div", "tl-scale"));
        this.timeline = new ScaledTimeline(frame, (name) => this.open(name, true));
      }
      this.timeline.update(this.data.nodes, colours);
    };
    if (globalThis.vis) draw();
    else globalThis.addEventListener("timeloom-graph-library", draw, { once: true });
  }

  row(entry) {
    const [before, own, after] = entry.summary;
    const about = element("div", "", element("div", "words", before, element("b", "", own), after));
    const more = entry.documents.length - 3;
    const sources = entry.documents.slice(0, 3).join(", ") + (more > 0 ? ` and ${more} more` : "");
    if (this.data.mode !== "read") about.append(element("small", "", sources));
    if (entry.status !== "asserted") about.append(element("small", "doubt", `“${own}” is ${entry.status}`));
    if (entry.disagreement) about.append(element("small", "doubt", `Sources disagree: ${entry.disagreement}`));
    const basis = (BASES[entry.basis] ?? "") + (entry.doubtful ? ", but doubtful" : "");
    const when = element("div", `when ${entry.basis ?? "undated"}`, entry.when, element("small", "", basis));
    const summary = element("summary", "", when, about);
    summary.onclick = (event) => {
      event.preventDefault();
      this.click(entry);
    };
    return Object.assign(element("details", "tl-entry", summary), { entry });
  }

  click(entry) {
    const other = this.choosing?.entry;
    if (other && other !== entry) return this.decide("merge", [other.sources[0], entry.sources[0]]);
    this.open(this.opened === entry.name ? null : entry.name);
    if (this.data.mode === "read" && this.opened) this.send({ event: entry.event });
  }

  open(name, reveal) {
    const old = this.rows.get(this.opened), row = this.rows.get(name);
    const top = row?.offsetTop;
    old?.querySelector(".sources")?.remove();
    old?.removeAttribute("open");
    this.opened = name;
    this.timeline?.select(name);
    if (!row) return;
    row.append(this.sources(row.entry));
    row.open = true;
    // The row stays under the pointer when one above it closes.
    this.list.scrollTop = reveal ? row.offsetTop - 70 : this.list.scrollTop + row.offsetTop - top;
  }

  sources(entry) {
    const editable = this.data.mode === "edit";
    const quotations = entry.sources.map((source) => {
      const [before, own, after] = source.quotation;
      const credit = element("small", "", [source.key[0], source.dated].filter(Boolean).join(" · "));
      const split = button("Split off", () => this.decide("split", [source]));
      const tools = editable && entry.sources.length > 1 ? [split] : [];
      return element("blockquote", "", ...tools, before, element("mark", "", own), after, credit);
    });
    const rest = entry.unquoted ? [element("small", "", `The downloads have ${entry.unquoted} more mentions.`)] : [];
    return element("div", "sources", ...(this.data.mode === "read" ? [] : [this.tools(entry)]), ...quotations, ...rest);
  }

  tools(entry) {
    const first = entry.sources.slice(0, 1);
    if (this.data.mode === "left_out") return element("div", "tools", button("Put back", () => this.decide("put_back", first)));
    const date = Object.assign(element("input", ""), { value: entry.value, placeholder: "12 May 2024", ariaLabel: "Date of the entry" });
    const fix = () => this.decide("date", first, date.value);
    date.onkeydown = (event) => event.key === "Enter" && fix();
    const merge = button("Merge with…", () => this.choose(entry));
    return element("div", "tools", date, button("Set date", fix), merge, button("Leave out", () => this.decide("leave_out", first)));
  }

  choose(entry) {
    this.choosing?.prompt.remove();
    this.choosing = null;
    if (!entry) return;
    const prompt = element("p", "choosing", "Click the entry that is the same event. ", button("Cancel", () => this.choose(null)));
    this.choosing = { entry, prompt };
    this.list.prepend(prompt);
  }

  decide(verdict, sources, date = "") {
    this.changed = verdict === "date";
    this.send({ verdict, mentions: sources.map((source) => source.key), date });
  }
}

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!parentElement.entryList?.root.isConnected) parentElement.entryList = new EntryList(parentElement);
  parentElement.entryList.update(data, (action) => setTriggerValue("action", action));
}
