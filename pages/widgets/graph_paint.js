// Paints the marks of core/render/scene.py on a canvas. `look` holds the theme's colours and font.

function paint(context, marks, look, emphasised = false) {
  for (const [kind, ...fields] of marks) {
    context.save();
    (kind === "path" ? paintPath : paintText)(context, fields, look, emphasised);
    context.restore();
  }
}

function paintPath(context, [outline, fill, stroke, width, dash, opacity], look, emphasised) {
  if (!opacity && !emphasised) return;
  const path = new Path2D(outline);
  const colour = (name) => look.colour(emphasised && name === "$line" ? "$accent" : name);
  context.globalAlpha *= emphasised && stroke ? 1 : opacity;
  if (fill) {
    context.fillStyle = colour(fill);
    context.fill(path);
  }
  if (stroke) {
    context.strokeStyle = colour(stroke);
    context.lineWidth = emphasised ? width + 0.7 : width;
    context.lineCap = "round";
    context.setLineDash(dash);
    context.stroke(path);
  }
}

function paintText(context, [x, y, runs, size, align, room], look) {
  const font = (style) =>
    `${style.includes("i") ? "italic " : ""}${style.includes("b") ? 650 : 400} ${size}px ${look.font}`;
  const widths = runs.map(([text, , style]) => {
    context.font = font(style);
    return context.measureText(text).width;
  });
  const total = widths.reduce((sum, width) => sum + width, 0);
  context.translate(x, y);
  if (room && total > room) context.scale(room / total, 1);
  context.textAlign = "left";
  context.textBaseline = "alphabetic";
  let left = -total * { start: 0, middle: 0.5, end: 1 }[align];
  runs.forEach(([text, colour, style], index) => {
    context.font = font(style);
    context.fillStyle = look.colour(colour);
    context.fillText(text, left, 0.33 * size);
    if (style.includes("s")) context.fillRect(left, 0, widths[index], 1);
    left += widths[index];
  });
}

function readLook(element, themes) {
  const style = getComputedStyle(element);
  const [red, green, blue] = style.backgroundColor.match(/[\d.]+/g).map(Number);
  const theme = red + green + blue < 384 ? "dark" : "light";
  const colours = { ...themes[theme], $paper: style.backgroundColor };
  return {
    name: style.backgroundColor,
    font: style.fontFamily,
    colour: (name) => (Object.hasOwn(colours, name) ? colours[name] : name),
  };
}

// Looks up the palette's names in a node's or an edge's options. Its words are left as they are.
function themed(options, look) {
  const words = ["id", "from", "to", "label", "title"];
  const resolve = (value) => {
    if (typeof value === "string") return look.colour(value);
    return value?.constructor === Object ? themed(value, look) : value;
  };
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => [key, words.includes(key) ? value : resolve(value)]),
  );
}
