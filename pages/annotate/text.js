// The text with its mentions. Offsets are code points, as in Python, never UTF-16 units.

const WORD = /[\p{L}\p{N}\p{M}]/u;

class TextPanel {
  constructor(clicked) {
    this.element = h(".text", {
      onclick: (event) => this.click(event, clicked),
      // Shift and a click would otherwise select all the words up to the mention.
      onmousedown: (event) => {
        if (!event.shiftKey || !event.target.matches(".an-mention")) return;
        event.preventDefault();
        window.getSelection().removeAllRanges();
      },
    });
    this.segments = [];
  }

  // Nodes are replaced only when a span changes, since replacing them drops the user's selection.
  draw(model, decorate) {
    const { text, offset } = model.view;
    const signature = `${offset} ${model.ordered.map(spanName)}`;
    if (text !== this.text || signature !== this.signature) this.build(model, text, offset);
    Object.assign(this, { text, offset, signature, model });
    for (const { element, covering, start, end } of this.segments) {
      const mentions = covering.map((index) => model.ordered[index]);
      const looks = mentions.map(decorate);
      const chosen = looks.findLastIndex((look) => look.role);
      const top = chosen < 0 ? looks.length - 1 : chosen;
      const [mention, look] = [mentions[top], looks[top]];
      const first = mentions.findIndex((item, n) => item.start === start && looks[n].badge);
      const data = {
        id: mention.id,
        kind: mention.kind,
        state: mention.own ? "person" : "open",
        role: look.role,
        negated: mention.negated,
        clash: looks.some((item) => item.clash),
        nested: mentions.length > 1,
        opens: mention.start === start,
        closes: mention.end === end,
        badge: looks[first]?.badge,
        badgeState: looks[first]?.standing,
      };
      for (const [name, value] of Object.entries(data)) {
        if (value) element.dataset[name] = value;
        else delete element.dataset[name];
      }
      element.title = [mention.type, mention.value].filter(Boolean).join(" · ");
    }
  }

  build(model, text, offset) {
    this.points = [...text];
    const edges = model.ordered.flatMap((item) => [item.start, item.end]);
    const cuts = [...new Set([offset, offset + this.points.length, ...edges])].sort((a, b) => a - b);
    const nodes = [];
    let covering = [];
    let next = 0;
    this.segments = [];
    cuts.slice(1).forEach((end, index) => {
      const start = cuts[index];
      covering = covering.filter((n) => model.ordered[n].end > start);
      while (model.ordered[next]?.start <= start) covering.push(next++);
      const words = this.points.slice(start - offset, end - offset).join("");
      const element = covering.length ? h("span.mention", null, words) : words;
      if (covering.length) this.segments.push({ element, covering, start, end });
      nodes.push(element);
    });
    this.element.replaceChildren(...nodes);
  }

  click(event, clicked) {
    if (this.selection()) return;
    const segment = this.segments.find((item) => item.element === event.target);
    clicked(segment ? this.model.ordered[segment.covering.at(-1)].id : null, event.shiftKey);
  }

  // The selected words, without outer spaces, and made whole unless `exact`.
  selection(exact = false) {
    const selection = window.getSelection();
    if (!selection.rangeCount || selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    if (!range.intersectsNode(this.element)) return null;
    const points = this.points;
    let start = this.position(range.startContainer, range.startOffset, 0);
    let end = this.position(range.endContainer, range.endOffset, points.length);
    while (start < end && /\s/.test(points[start])) start += 1;
    while (start < end && /\s/.test(points[end - 1])) end -= 1;
    if (start === end) return null;
    const within = (at) => !exact && WORD.test(points[at - 1] ?? "") && WORD.test(points[at] ?? "");
    while (within(start)) start -= 1;
    while (within(end)) end += 1;
    return { start: start + this.offset, end: end + this.offset, text: points.slice(start, end).join("") };
  }

  position(node, offset, outside) {
    if (!this.element.contains(node)) return outside;
    const before = document.createRange();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return [...before.toString()].length;
  }

  reveal() {
    const marked = [...this.element.querySelectorAll("[data-role]")];
    if (!marked.length) return;
    const pane = this.element.parentElement;
    const frame = pane.getBoundingClientRect();
    const top = marked[0].getBoundingClientRect().top;
    const bottom = marked.at(-1).getBoundingClientRect().bottom;
    const margin = 60;
    if (top < frame.top + margin || bottom > frame.bottom - margin) {
      pane.scrollTop += top - frame.top - Math.max((frame.height - (bottom - top)) / 2, margin);
    }
  }
}
