// The map's year slider and colours. The address follows them, so that a view can be bookmarked.

import { placeLandmarks } from "./landmarks.js";
import { zoomable } from "./zooming.js";

const PLAY_MILLISECONDS = 12000;

const form = document.getElementById("map-controls");
const { year, colour, play } = form.elements;
const dated = document.querySelectorAll(".map [data-year]");
const view = zoomable(document.querySelector(".map-frame"), placeLandmarks, record);
let timer = null;

function showYear() {
  form.querySelector("output").value = year.value;
  for (const part of dated) part.classList.toggle("later", part.dataset.year > year.valueAsNumber);
  placeLandmarks(view);
}

function address() {
  const settings = new URLSearchParams(new FormData(form));
  if (view.scale > 1) settings.set("zoom", [view.scale, view.x, view.y].map((n) => n.toFixed(3)).join("_"));
  return `?${settings}`;
}

function record() {
  history.replaceState(null, "", address());
}

// After Back, a browser may restore the boxes as they were left. The address says what is drawn.
function restore() {
  const settings = new URLSearchParams(location.search);
  form.reset();
  year.value = settings.get("year") || year.defaultValue;
  view.show(...(settings.get("zoom") ?? "").split("_").map(Number));
  showYear();
}

function stop() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function pause() {
  stop();
  record();
}

function start() {
  if (year.value === year.max) year.value = year.min;
  play.textContent = "Pause";
  timer = setInterval(() => {
    year.stepUp();
    showYear();
    if (year.value === year.max) pause();
  }, Math.min(400, PLAY_MILLISECONDS / (year.max - year.min)));
}

year.addEventListener("input", showYear);
year.addEventListener("change", pause);
colour.addEventListener("change", () => {
  stop();
  location.assign(address());
});
play.addEventListener("click", () => (timer ? pause() : start()));
addEventListener("pageshow", restore);
addEventListener("pagehide", stop);
addEventListener("resize", () => placeLandmarks(view));
play.hidden = false;
restore();
