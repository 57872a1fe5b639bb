// Builds elements. Strings become text nodes, so a user's text is never read as markup.

function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean).map((name) => `an-${name}`));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const key = (name) => h("kbd", null, name);
const percent = (chance) => `${Math.round(100 * chance)}%`;
const spoken = (label) => label.toLowerCase().replaceAll("_", " ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function button(label, shortcut, onclick, properties) {
  return h("button.button", { type: "button", onclick, ...properties }, label, shortcut && key(shortcut));
}

// Leaves an unchanged element alone, so that an answer from the server never swallows a click.
function show(place, ...children) {
  const next = h("div", null, ...children);
  if (next.innerHTML !== place.innerHTML) place.replaceChildren(...next.childNodes);
}

// Small things that a refresh should not forget. A browser may refuse storage, and then it does.
const notes = new Map();

function note(name, value) {
  notes.set(name, value);
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Storage may be full or forbidden, and the note still lasts until the page is left.
  }
}

function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return notes.get(name) ?? null;
  }
}
