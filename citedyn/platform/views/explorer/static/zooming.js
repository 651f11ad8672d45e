// Zooming and moving the map with a wheel, a drag, a pinch, buttons or keys.
// Dots are placed in percent of an inner drawing, so enlarging that spreads them at their own size.

const MOST_SCALE = 40;
const STEP_SCALE = 1.6;
const STEP_SHARE = 0.15; // of the frame, for an arrow key
const WHEEL_PIXELS = 400; // that zoom by a factor of e
const LINE_PIXELS = 30;
const CLICK_PIXELS = 5; // a press that moves further is a drag
const REST_MILLISECONDS = 200;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Returns the view: its `scale`, and the drawing's corner `x` and `y` in shares of the frame.
export function zoomable(frame, onChange, onRest) {
  const map = frame.querySelector(".map");
  const pointers = new Map();
  const view = { scale: 1, x: 0, y: 0, show };
  let travelled = 0;
  let resting = null;

  function show(scale, x, y) {
    view.scale = clamp(scale || 1, 1, MOST_SCALE);
    [view.x, view.y] = [x, y].map((corner) => clamp(corner || 0, 1 - view.scale, 0));
    const box = { x: view.x, y: view.y, width: view.scale, height: view.scale };
    for (const name in box) map.querySelector(".dots").setAttribute(name, `${100 * box[name]}%`);
    map.classList.toggle("zoomed", view.scale > 1);
    map.classList.toggle("close", view.scale > 3);
    onChange(view);
  }

  // Enlarge by a factor, and bring what was at one place in the frame to another.
  function move(factor, from = [0.5, 0.5], to = from) {
    const grown = clamp(view.scale * factor, 1, MOST_SCALE) / view.scale;
    show(view.scale * grown, to[0] - grown * (from[0] - view.x), to[1] - grown * (from[1] - view.y));
    clearTimeout(resting);
    resting = setTimeout(onRest, REST_MILLISECONDS);
  }

  function press(key) {
    const factor = { "+": STEP_SCALE, "=": STEP_SCALE, "-": 1 / STEP_SCALE, 0: 1 / MOST_SCALE }[key];
    if (factor) move(factor);
    if (ARROWS[key]) move(1, [0, 0], ARROWS[key].map((way) => way * STEP_SHARE));
    return factor || ARROWS[key];
  }

  // The middle of some pointers, in shares of the frame, and how far apart they are.
  function grip(events) {
    const [one, other = one] = events;
    const { left, top, width, height } = map.getBoundingClientRect();
    return {
      at: [((one.clientX + other.clientX) / 2 - left) / width, ((one.clientY + other.clientY) / 2 - top) / height],
      span: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1,
    };
  }

  map.addEventListener("pointerdown", (event) => {
    if (event.button === 0) pointers.set(event.pointerId, event);
    travelled = 0;
  });
  addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const before = grip(pointers.values());
    pointers.set(event.pointerId, event);
    const after = grip(pointers.values());
    travelled += Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    move(after.span / before.span, before.at, after.at);
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));
  map.addEventListener("click", (event) => {
    if (event.detail && travelled > CLICK_PIXELS) event.preventDefault();
  });
  map.addEventListener("dragstart", (event) => event.preventDefault());
  map.addEventListener("wheel", (event) => {
    if (view.scale === 1 && event.deltaY > 0) return; // there is nothing further out, so the page scrolls
    event.preventDefault();
    move(Math.exp((-event.deltaY * (event.deltaMode ? LINE_PIXELS : 1)) / WHEEL_PIXELS), grip([event]).at);
  }, { passive: false });
  frame.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey) && press(event.key)) event.preventDefault();
  });
  for (const button of frame.querySelectorAll("button")) button.addEventListener("click", () => press(button.value));
  frame.querySelector(".zoom").hidden = false;
  return view;
}
