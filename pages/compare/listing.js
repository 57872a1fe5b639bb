// Keeps a list's rows between runs, so that it stays scrolled and a new row can flash.

const FLASHED = 25; // about a screenful

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = (parentElement.list ??= build(parentElement));
  const [list, note] = frame.children;
  const known = new Map([...list.children].map((row) => [row.content, row]));
  const rows = data.rows.map(
    (cells, place) => known.get(String(cells)) ?? newRow(cells, data, frame.drawn && place < FLASHED),
  );
  const wanted = new Set(rows);
  for (const row of known.values()) if (!wanted.has(row)) row.remove();
  rows.forEach((row, place) => {
    if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
  });
  note.textContent = data.note;

  const mark = (id) => {
    for (const row of rows) {
      const chosen = String(row.dataset.id === id);
      if (row.ariaSelected !== chosen) row.ariaSelected = chosen;
    }
    const row = id !== frame.chosen && rows.find((item) => item.dataset.id === id);
    if (row) requestAnimationFrame(() => row.scrollIntoView({ block: "nearest" }));
    frame.chosen = id;
  };
  const pick = (row) => row && (mark(row.dataset.id), setTriggerValue("picked", row.dataset.id));
  mark(data.selected);
  frame.drawn = true;
  list.onclick = (event) => pick(event.target.closest("[data-id]"));
  list.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    pick(rows[rows.findIndex((row) => row.dataset.id === frame.chosen) + step]);
  };
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function build(parent) {
  const frame = add(parent, "div", { className: "tl-list tl-fill" });
  add(frame, "div", { role: "listbox", tabIndex: 0, ariaLabel: "Changes" });
  add(frame, "p", {});
  return frame;
}

function newRow(cells, { colours }, flash) {
  const [id, name, before, after, marked] = cells;
  const row = Object.assign(document.createElement("div"), { role: "option", content: String(cells) });
  row.dataset.id = id;
  row.className = `${flash ? "tl-new" : ""} ${marked ? "tl-marked" : ""}`;
  add(row, "span", { textContent: name, title: name });
  for (const label of [before, after]) {
    add(row, "b", { textContent: label }).style.setProperty("--colour", colours[label]);
  }
  return row;
}
