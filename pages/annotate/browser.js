// Keeps the visitor's cookies, and stops a double click from settling two things.

const YEAR_SECONDS = 365 * 24 * 3600;

function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest?.('[class*="st-key-annotate-once"]')) return;
  event.preventDefault();
  event.stopPropagation();
}

export default function ({ data }) {
  for (const [name, value] of Object.entries(data.cookies)) {
    document.cookie = `${name}=${value}; max-age=${YEAR_SECONDS}; path=/; SameSite=Lax`;
  }
  window.addEventListener("click", ignoreSecondClick, true);
}
