// The page reads in full without this. It adds selection, and fits labels to the reader's font.

function fitLabels() {
  const crowded = [...document.querySelectorAll("text[data-room]")].filter(
    (text) => text.getComputedTextLength() > Number(text.dataset.room),
  );
  for (const text of crowded) {
    text.setAttribute("textLength", text.dataset.room);
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

document.addEventListener("click", (event) => {
  const id = event.target.closest("[data-id]")?.dataset.id;
  for (const element of document.querySelectorAll("[data-id], .link")) {
    const { id: own, from, to } = element.dataset;
    element.classList.toggle("chosen", id !== undefined && [own, from, to].includes(id));
  }
  const marks = [...document.querySelectorAll("mark")];
  const chosen = marks.find((mark) => mark.dataset.id === id);
  for (const mark of marks) mark.classList.toggle("dating", mark.dataset.id === chosen?.dataset.source);
  if (chosen && chosen !== event.target) {
    chosen.parentElement.scrollTop = chosen.offsetTop - chosen.parentElement.clientHeight / 2;
  }
});
document.addEventListener("change", fitLabels);
fitLabels();
