// Titles on the map, for the most cited works in view whose labels stay clear of each other.

const LETTERS = 34;
const ROW_PIXELS = 34;
const PIXELS_FOR_ONE = 36000; // of the map's area, so that labels leave the dots visible
const ABOVE_PIXELS = 13;
const MARGIN_PIXELS = 6;

const map = document.querySelector(".map");
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 12px ${getComputedStyle(map).fontFamily}`;
const works = [...map.querySelectorAll(".dots circle")]
  .map((dot) => ({
    link: dot.parentNode,
    x: parseFloat(dot.getAttribute("cx")) / 100,
    y: parseFloat(dot.getAttribute("cy")) / 100,
    radius: Number(dot.getAttribute("r")),
  }))
  .sort((one, other) => other.radius - one.radius);

function titleOf({ link }) {
  const letters = [...link.getAttribute("aria-label").split(" · ").slice(0, -2).join(" · ")];
  return letters.length > LETTERS ? `${letters.slice(0, LETTERS - 1).join("")}…` : letters.join("");
}

function draw({ work, x, y }) {
  const link = work.link.cloneNode();
  const text = link.appendChild(document.createElementNS(map.namespaceURI, "text"));
  link.removeAttribute("tabindex");
  link.classList.add("landmark");
  text.setAttribute("x", x);
  text.setAttribute("y", y);
  text.textContent = work.title;
  return link;
}

export function placeLandmarks(view) {
  const { width, height } = map.getBoundingClientRect();
  const labels = [];
  for (const work of works) {
    if (labels.length >= (width * height) / PIXELS_FOR_ONE) break;
    const x = (view.x + view.scale * work.x) * width;
    const y = (view.y + view.scale * work.y) * height;
    if (x < 0 || x > width || y < 0 || y > height || work.link.closest(".later")) continue;
    work.title ??= titleOf(work);
    const half = (work.half ??= ruler.measureText(work.title).width / 2 + MARGIN_PIXELS);
    const label = {
      work,
      half,
      x: Math.min(Math.max(x, half), width - half),
      y: y + (y < 2 * ABOVE_PIXELS ? ABOVE_PIXELS : -ABOVE_PIXELS),
    };
    const isClear = (other) => Math.abs(other.x - label.x) > other.half + half || Math.abs(other.y - label.y) > ROW_PIXELS;
    if (labels.every(isClear)) labels.push(label);
  }
  map.querySelector(".landmarks").replaceChildren(...labels.map(draw));
}
