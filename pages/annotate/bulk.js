// Accepting or rejecting many suggestions at once. The edit lists exactly those that were counted,
// the likeliest first, since the server leaves out what contradicts those before it.

class Bulk {
  constructor(bench) {
    this.bench = bench;
    const select = (label, choices) =>
      h("select", { "aria-label": label, onchange: () => this.draw() },
        choices.map(([value, text]) => h("option", { value }, text)));
    this.part = select("Kind of suggestion", [["mention", "Mentions"], ["date", "Event dates"], ["link", "Relations"], ["edge", "Tree edges"]]);
    this.range = select("Confidence", [
      ["0 101", "at any confidence"],
      ...[95, 90, 80, 70, 60].map((least) => [`${least} 101`, `at ${least}% or more`]),
      ...[70, 50].map((below) => [`0 ${below}`, `below ${below}%`]),
    ]);
    const act = (op) => () => bench.actions.judgeAll(op, this.matching());
    // Or the next key would go to the list, and not to the workbench.
    for (const list of [this.part, this.range]) list.addEventListener("change", () => bench.tabbed || bench.root.focus({ preventScroll: true }));
    this.accept = button("Accept", null, act("accept"));
    this.reject = button("Reject", null, act("reject"));
    this.element = h(".bulk", null, h("span.faint", null, "In bulk"), this.part, this.range, this.accept, this.reject);
  }

  matching() {
    const [least, below] = this.range.value.split(" ").map(Number);
    const all = least === 0 && below > 100;
    const fits = ({ chance }) => all || (chance != null && 100 * chance >= least && 100 * chance < below);
    return this.bench.model.suggestions(this.part.value).filter(fits).sort((a, b) => (b.chance ?? 0) - (a.chance ?? 0));
  }

  draw() {
    const count = this.matching().length;
    for (const [element, verb] of [[this.accept, "Accept"], [this.reject, this.part.value === "date" ? "No date for" : "Reject"]]) {
      element.textContent = `${verb} ${count}`;
      element.disabled = !count;
    }
  }
}
