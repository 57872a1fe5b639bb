const fold = (text) => text.toLowerCase().replace(/[\u2018\u2019]/g, "'");
const entries = [...document.querySelectorAll("main li")].map((item) => [item, fold(item.textContent)]);
const search = document.querySelector("input");

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  for (const [item, text] of entries) item.hidden = !words.every((word) => text.includes(word));
  const shown = entries.filter(([item]) => !item.hidden).length;
  document.querySelector("output").textContent = words.length ? `${shown} found` : "";
}

search.addEventListener("input", filter);
// A link from a source leads to its entry even when the search has hidden that.
document.querySelector("aside").addEventListener("click", (event) => {
  const entry = event.target.hash && document.querySelector(event.target.hash);
  if (!entry) return;
  if (entry.hidden) {
    search.value = "";
    filter();
  }
  entry.querySelector("details").open = true;
});
