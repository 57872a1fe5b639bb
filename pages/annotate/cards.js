// The panel beside the text: one card for whatever has the focus.

const STANDINGS = { person: "Yours", inferred: "Inferred", open: "Suggested", rejected: "Rejected" };
const PHRASES = { IS_INCLUDED: "is within", SIMULTANEOUS: "at the same time", VAGUE: "vague: cannot tell" };

function nodeName(model, name, role) {
  const text = { [DCT]: "document date", [ROOT]: "root" }[name] ?? model.anywhere(name)?.text ?? "…";
  return h("span.name", { "data-role": role }, text);
}

function heading(title, standing, chance) {
  const words = standing && STANDINGS[standing] + (chance == null ? "" : ` · ${percent(chance)}`);
  return h(".heading", null, title, standing && h("span.chip", { "data-state": standing }, words));
}

function card(bench) {
  const selection = bench.text.selection();
  if (selection) return selectionCard(bench, selection);
  if (!bench.focus) return startCard(bench);
  return ({ mention: mentionCard, date: dateCard }[bench.focus.part] ?? linkCard)(bench);
}

function pickingHint({ focus }, what) {
  return focus.picking && h(".picking", { role: "status" }, `Click ${what}. `, key("Esc"), " cancels.");
}

// It keeps its place once there is nothing to accept, so that no other button moves under the cursor.
function acceptButton(actions, open) {
  return button("Accept", "Enter", () => actions.judge("accept"), { disabled: !open });
}

function startCard({ actions, model }) {
  const start = (part, label, shortcut, hint) => {
    const { settled, total } = model.view.progress[part];
    const left = total - settled;
    const open = h("span.grow", null, h("b", null, label), h("small", null, hint));
    const properties = { type: "button", onclick: () => actions.next(part), disabled: !left && model.view.passages === 1 };
    return h("button.option", properties, key(shortcut), open, h("span.faint", null, `${left} open`));
  };
  return [
    heading("Where to start"),
    h("p", null, {
      tree: "Click a node to change its parent.",
      timeline: "Click an event to accept or change its date.",
    }[model.view.beside] ?? "Select words to add an event or a time. Click a mention to change it, and Shift-click a second one to relate the two."),
    !model.ordered.length && h("p", null, "Suggest, above, lets the model go first."),
    h(".options", null,
      start("mention", "Review mentions", "M", "in reading order"),
      start("date", "Review dates", "C", "when each event happened"),
      start("link", "Next pair", "Space", "the one most worth asking about"),
      start("edge", "Review the tree", "G", "one parent for each event")),
  ];
}

function selectionCard({ actions, model, focus, text }, selection) {
  const moved = focus?.part === "mention" && model.mention(focus.first);
  const inside = model.ordered.filter((item) => !item.own && item.start < selection.end && selection.start < item.end);
  const act = (run) => () => run(text.selection() ?? selection);
  return [
    heading("Selection"),
    h(".title", null, selection.text.length > 90 ? `${[...selection.text].slice(0, 80).join("")}…` : selection.text),
    h(".row", null,
      button("Add event", "E", act((words) => actions.mark(words, "event"))),
      button("Add time", "T", act((words) => actions.mark(words, "time"))),
      moved && button(`Move “${moved.text}” here`, "R", act((words) => actions.resize(words)))),
    inside.length > 0 && h("p", null, `It touches ${counted(inside.length, "suggestion")}, which a new mention would replace.`),
    inside.length > 0 && h(".row", null,
      button("Accept", "Enter", act((words) => actions.judgeWithin("accept", words))),
      button("Reject", "X", act((words) => actions.judgeWithin("reject", words)))),
  ];
}

function mentionCard(bench) {
  const { actions, model } = bench;
  const mention = model.mention(bench.focus.first);
  const isEvent = mention.kind === "event";
  const edge = model.edges.get(mention.id);
  const types = model.view.types[mention.kind].map((type, index) => {
    const properties = { "aria-pressed": String(type === mention.type), "data-state": mention.own ? "person" : "open" };
    return button(spoken(type), index < 9 && String(index + 1), () => actions.describe({ type }), properties);
  });
  const link = (focus, standing, label, other) =>
    h("button.line", { type: "button", "data-focus": JSON.stringify(focus), onclick: () => bench.look(focus) },
      h("span.chip", { "data-state": standing }, label ? spoken(label) : standing), nodeName(model, other));
  const links = model.linksOf(mention.id);
  return [
    heading(isEvent ? "Event" : "Time", mention.own ? "person" : "open", mention.own ? null : mention.confidence),
    h(".title", { "data-id": mention.id }, nodeName(model, mention.id, "first")),
    pickingHint(bench, "the mention to relate it to"),
    h(".row", null,
      acceptButton(actions, !mention.own || bench.focus.flow),
      button("Relate", "L", () => actions.relate()),
      button("Parent", "P", () => actions.chooseParent()),
      button(mention.own ? "Delete" : "Reject", "X", () => actions.judge("reject"))),
    h(".row", null, types),
    h(".row", null,
      h("label.value", null, isEvent ? "Date" : "Value", key("D"), valueInput(bench, mention)),
      isEvent && button("Negated", "N", () => actions.negate(), { "aria-pressed": String(Boolean(mention.negated)) })),
    isEvent && h(".row", null,
      h("span.chip", { "data-state": mention.ownDate ? "person" : "open" }, dateStanding(mention)),
      button("Accept date", null, () => actions.judgeDate("accept"), { disabled: mention.ownDate || !mention.dateSuggested }),
      button("No date", null, () => actions.judgeDate("reject"))),
    edge?.label && [h(".subheading", null, "In the tree"),
      link({ part: "edge", first: mention.id, second: edge.parent }, edge.standing, edge.label, edge.parent)],
    h(".subheading", null, links.length ? "Relations" : "Shift-click another mention to relate the two."),
    h(".lines", null, links.map((pair) =>
      link({ part: "link", first: mention.id, second: pair.target }, pair.standing, pair.label, pair.target))),
  ].flat();
}

function dateStanding({ ownDate, dateSuggested, dateConfidence, value }) {
  if (ownDate) return "Yours";
  if (!dateSuggested) return "Not dated yet";
  return value ? `Suggested${dateConfidence == null ? "" : ` · ${percent(dateConfidence)}`}` : "Suggested: none";
}

function dateCard(bench) {
  const { actions, model, focus } = bench;
  const event = model.mention(focus.first);
  return [
    h(".heading", null, "Date of an event", h("span.chip", { "data-state": event.ownDate ? "person" : "open" }, dateStanding(event))),
    h(".title", { "data-id": event.id }, nodeName(model, event.id, "first"),
      model.node(event.source) && [h("span.faint", null, " dated by "), nodeName(model, event.source, "second")]),
    pickingHint(bench, "the time that dates it"),
    h(".row", null, h("label.value", null, "Date", key("D"), valueInput(bench, event))),
    h(".row", null,
      acceptButton(actions, event.dateSuggested && !event.ownDate),
      button("No date", "X", () => actions.judge("reject")),
      button("Reopen", "Z", () => actions.judge("withdraw"), { disabled: !event.ownDate })),
    h(".row", null,
      !model.view.beside && button("From a time", "L", () => actions.relate()),
      model.view.date && button("Document date", "0", () => actions.pick(DCT)),
      button("Next date", "C", () => actions.next("date"), { "data-repeats": true })),
    h("p", null, "Type 3 May 2024, May 2024, 1931 to 1934 or since 2014. “No date” says that the text supports none."),
    !focus.flow && h(".row", null, button("Edit the event", null, () => bench.look({ part: "mention", first: event.id }))),
  ];
}

function linkCard(bench) {
  const { actions, model, focus } = bench;
  const isEdge = focus.part === "edge";
  const now = actions.current();
  const options = actions.labels().map((label, index) => {
    const chance = now.standing === "open" ? (now.chances?.[label] ?? (label === now.label ? now.confidence : null)) : null;
    const properties = {
      type: "button",
      onclick: () => actions.answer(label),
      "aria-pressed": String(label === now.label),
      "data-state": now.standing,
      style: chance == null ? null : `--chance: ${percent(chance)}`,
    };
    return h("button.option", properties,
      key((LABEL_KEYS[label] ?? String(index + 1)).toUpperCase()),
      h("span.glyph", { "data-label": label }),
      h("span.grow", null, PHRASES[label] ?? spoken(label)),
      chance != null && h("span.faint", null, percent(chance)));
  });
  const decided = now.standing === "person" || now.standing === "rejected";
  const likeliest = Object.entries(now.chances ?? {}).sort((a, b) => b[1] - a[1])[0]?.[0];
  const ends = JSON.stringify([focus.first, focus.second]);
  return [
    heading(isEdge ? "Tree edge" : "Relation", now.label || decided ? now.standing : null),
    h(".title", { "data-ends": ends }, nodeName(model, focus.first, "first"),
      h("span.faint", null, isEdge ? " hangs from " : " → "), nodeName(model, focus.second, "second")),
    pickingHint(bench, "its parent"),
    h(".options", null, options),
    likeliest && likeliest !== now.label && h("p", null, `Alone, “${spoken(likeliest)}” is likelier, but it does not fit the labels around it.`),
    isEdge && focus.second && !now.label && !decided && h("p", null, "Not saved until you choose how it relates to this parent."),
    isEdge && (model.mention(focus.first).kind === "time"
      ? h("p", null, "A time hangs from the root (R).")
      : h(".row", null,
        button("Other parent", "P", () => actions.chooseParent()),
        button("Date", "0", () => actions.pick(DCT)),
        button("Root", "R", () => actions.pick(ROOT)))),
    h(".row", null,
      acceptButton(actions, now.label && now.standing !== "person"),
      button("Reject", "X", () => actions.judge("reject"), { disabled: !focus.second || now.standing === "rejected" }),
      button("Reopen", "Z", () => actions.judge("withdraw"), { disabled: !decided }),
      !isEdge && focus.second !== DCT && button("Flip", "F", () => actions.flip()),
      button(isEdge ? "Next node" : "Next pair", isEdge ? "G" : "Space", () => actions.next(focus.part), { "data-repeats": true })),
    now.because && h(".subheading", null, now.standing === "inferred" ? "It follows from" : "Yet an order follows from"),
    now.because && reasons(bench, now.because),
  ];
}

function reasons(bench, numbers) {
  return h(".lines", null, numbers.map((number) => {
    const { text, focus } = bench.model.view.reasons[number];
    return h("button.line", { type: "button", disabled: !focus, "data-focus": JSON.stringify(focus), onclick: () => bench.visit(focus) }, text);
  }));
}

function clashCard(bench) {
  const { clashes } = bench.model.view;
  if (!clashes.length) return null;
  const step = (label, by, name) => button(label, null, () => bench.stepClash(by), { "aria-label": name, "data-repeats": true });
  return h(".clash", { role: "alert" },
    h(".heading", null, "These cannot all be true", clashes.length > 1 && h(".row", null,
      step("‹", -1, "Previous contradiction"), h("span.faint", null, `${bench.clash + 1} of ${clashes.length}`), step("›", 1, "Next contradiction"))),
    reasons(bench, clashes[bench.clash]),
    h("small", null, "All are saved. Change one of them, or undo."));
}
