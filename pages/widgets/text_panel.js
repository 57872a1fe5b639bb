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
    mark.tabIndex = 0;
    mark.setAttribute("role", "button");
    mark.style.setProperty("--colour", segment.colour);
    content.append(mark);
  }
  panel.replaceChildren(content);
}

function select(panel, id) {
  for (const mark of panel.querySelectorAll("mark")) {
    const already = mark.getAttribute("aria-pressed") === "true";
    mark.setAttribute("aria-pressed", mark.dataset.id === id);
    if (mark.dataset.id === id && !already) {
      reveal(panel, mark);
    }
  }
}

// scrollIntoView would also move the page away from the view that was clicked.
function reveal(panel, mark) {
  const top = mark.offsetTop - panel.scrollTop;
  if (top < 0 || top > panel.clientHeight - mark.offsetHeight) {
    panel.scrollTop = mark.offsetTop - panel.clientHeight / 2;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const panel = parentElement.querySelector(".tl-text");
  panel.style.maxHeight = `${data.height}px`;
  const content = JSON.stringify(data.segments);
  if (panel.drawn !== content) {
    panel.drawn = content;
    build(panel, data.segments);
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
