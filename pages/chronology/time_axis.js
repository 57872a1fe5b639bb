// Choose the marks of a time axis, from millennia down to minutes. Times are Unix milliseconds.

const MINUTE = 60000, DAY = 1440 * MINUTE, YEAR = 365.2425 * DAY;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const FIXED_STEPS = [1, 2, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10080].map((n) => n * MINUTE);
const MONTH_STEPS = [1, 3, 6, ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].map((n) => n * 12)];

const yearLabel = (year) => (year > 0 ? `${year}` : `${1 - year} BC`);

function dayLabel(date) {
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${yearLabel(date.getUTCFullYear())}`;
}

// Date.UTC would read the years 0 to 99 as 1900 to 1999.
const monthStart = (index) => new Date(0).setUTCFullYear(Math.floor(index / 12), ((index % 12) + 12) % 12, 1);

// Gives at most `count` marks, each [time, label].
function axisMarks(start, end, count) {
  const least = (end - start) / count, marks = [];
  const step = FIXED_STEPS.find((length) => length >= least);
  if (step) {
    for (let time = Math.ceil(start / step) * step; time <= end; time += step) {
      const date = new Date(time);
      marks.push([time, time % DAY ? date.toISOString().slice(-13, -8) : dayLabel(date)]);
    }
    return marks;
  }
  const months = MONTH_STEPS.find((length) => (length * YEAR) / 12 >= least) ?? MONTH_STEPS.at(-1);
  const first = Math.floor((new Date(start).getUTCFullYear() * 12) / months) * months;
  for (let index = first; monthStart(index) <= end; index += months) {
    // There was no year 0, so the round years BC lie one further on.
    const date = new Date(monthStart(months > 12 && index <= 0 ? index + 12 : index));
    const month = months < 12 ? `${MONTHS[date.getUTCMonth()]} ` : "";
    if (date >= start) marks.push([+date, month + yearLabel(date.getUTCFullYear())]);
  }
  return marks;
}
