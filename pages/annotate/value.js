// The box for an event's date or a time's value. What is being typed is part of the focus, as
// {text, seen}, so that it outlasts a refresh and is refused if another tab saved after it began.

function valueInput(bench, mention) {
  const isEvent = mention.kind === "event";
  const shown = mention.value ?? (mention.ownDate ? "no date" : "");
  const input = h("input", {
    value: bench.focus.typing?.text ?? shown,
    placeholder: isEvent ? "as in 14 May 2024" : "14 May 2024, or P3D",
    "data-state": (isEvent ? mention.ownDate : mention.own) ? "person" : "open",
    "data-of": mention.id,
    spellcheck: "false",
    oninput: () => {
      const seen = bench.focus.typing?.seen ?? bench.view.revision;
      bench.remember({ ...bench.focus, typing: { text: input.value, seen } });
      bench.drawBar();
    },
    // Leaving for another window keeps the text in the box, and saves nothing.
    onblur: () => document.hasFocus() && input.isConnected && finish(),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      if (event.key === "Escape") take();
      const edit = event.key === "Enter" && (typed(take(), true) ?? accepted());
      input.value = shown;
      bench.root.focus({ preventScroll: true });
      if (edit) bench.actions.saveValue(edit);
      bench.draw();
    },
  });
  const take = () => {
    const { typing, ...focus } = bench.focus ?? {};
    if (typing) bench.remember(focus);
    return typing;
  };
  // A box that is left as it was says nothing, unless Enter confirms it.
  const typed = (typing, confirmed) =>
    typing && (confirmed || typing.text !== shown)
      ? { edit: { op: "describe", mention: mention.id, value: typing.text }, seen: typing.seen }
      : null;
  const accepted = () =>
    isEvent && mention.value && !mention.ownDate && { edit: { op: "accept", dates: [[mention.id, mention.value]] } };
  const finish = () => {
    const found = typed(take(), false);
    if (found) bench.edit(found.edit, found.seen);
    else bench.drawBar();
  };
  return input;
}
