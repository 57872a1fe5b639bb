// The text with its mentions marked. Everything goes in as text nodes, never as markup.

// A whole blank line between paragraphs would waste a third of a small panel.
function paragraphBreak(textContent) {
  return Object.assign(document.createElement("span"), { className: "break", textContent });
}

function build(panel, segments) {
  const content = document.createDocumentFragment();
  for (const segment of segments) {
    if (typeof segment === "string") {
      segment.split(/(\r?\n(?:[ \t]*\r?\n)+)/).forEach((part, index) => {
        content.append(index % 2 ? paragraphBreak(part) : part);
      });
      continue;
    }
    const mark = document.createElement("mark");
    mark.textContent = segment.text;
    mark.title = segment.title;
    mark.className = segment.classes;
    mark.dataset.id = segment.id;
    if (segment.source) mark.dataset.source = segment.source;
    mark.tabIndex = 0;
    mark.setAttribute("role", "button");
    mark.style.setProperty("--colour", segment.colour);
    content.append(mark);
  }
  panel.replaceChildren(content);
}

// Marks the selected mention and the words that date it. Both are brought into view if they fit.
function select(panel, id) {
  const marks = [...panel.querySelectorAll("mark")];
  const chosen = marks.find((mark) => mark.dataset.id === id);
  const dating = marks.find((mark) => mark.dataset.id === chosen?.dataset.source);
  for (const mark of marks) {
    mark.setAttribute("aria-pressed", mark === chosen);
    mark.classList.toggle("dating", mark === dating);
  }
  if (chosen && id !== panel.revealed) {
    const near = dating && Math.abs(dating.offsetTop - chosen.offsetTop) < panel.clientHeight - 60;
    reveal(panel, near ? [chosen, dating] : [chosen]);
  }
  panel.revealed = id;
}

// scrollIntoView would also move the page away from the view that was clicked.
function reveal(panel, marks) {
  const top = Math.min(...marks.map((mark) => mark.offsetTop));
  const bottom = Math.max(...marks.map((mark) => mark.offsetTop + mark.offsetHeight));
  if (top < panel.scrollTop || bottom > panel.scrollTop + panel.clientHeight) {
    panel.scrollTop = (top + bottom - panel.clientHeight) / 2;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const panel = parentElement.querySelector(".tl-text");
  panel.style.maxHeight = data.height ? `${data.height}px` : "";
  panel.classList.toggle("fill", !data.height);
  const content = JSON.stringify(data.segments);
  if (panel.drawn !== content) {
    panel.drawn = content;
    const before = panel.textContent;
    build(panel, data.segments);
    if (panel.textContent !== before) panel.scrollTop = 0;
  }
  select(panel, data.selected);
  panel.onclick = ({ target }) => {
    if (target.dataset.id !== undefined) {
      setTriggerValue("clicked", target.dataset.id);
    }
  };
  panel.onkeydown = (event) => {
    if (event.target !== panel && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      event.target.click();
    }
  };
}
