// Every page works without this file. It adds tips, and lights a work's links.

const tip = document.getElementById("tip");

function showTip(event) {
  const target = event.target.closest("[data-tip]");
  tip.hidden = !target;
  if (!target) return;
  tip.textContent = target.getAttribute("aria-label");
  const left = Math.min(event.clientX + 14, document.body.clientWidth - tip.offsetWidth - 8);
  const above = event.clientY - tip.offsetHeight - 12;
  tip.style.left = `${left}px`;
  tip.style.top = `${above > 0 ? above : event.clientY + 20}px`;
}

function lightLinks(event) {
  const graph = document.querySelector(".graph");
  if (!graph) return;
  const key = event.target.closest(".node")?.dataset.key;
  const near = new Set();
  for (const link of graph.querySelectorAll(".link")) {
    const ends = link.dataset.ends.split(" ");
    if (link.classList.toggle("lit", ends.includes(key))) ends.forEach((end) => near.add(end));
  }
  for (const node of graph.querySelectorAll(".node")) {
    node.classList.toggle("lit", near.has(node.dataset.key));
  }
  graph.classList.toggle("pointed", key !== undefined);
}

// On a narrow screen, start at the side of the publication that has the most labels.
function scrollToCentre() {
  const scroller = document.querySelector(".scroller");
  if (!scroller) return;
  const centre = scroller.querySelector(".centre").getBoundingClientRect();
  const onLeft = 2 * scroller.querySelectorAll("text.left").length > scroller.querySelectorAll(".node").length;
  const wanted = onLeft ? scroller.clientWidth - 40 : 24;
  scroller.scrollLeft += centre.left - scroller.getBoundingClientRect().left - wanted;
}

document.addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
document.addEventListener("scroll", () => (tip.hidden = true), true);
document.addEventListener("pointerover", lightLinks);
scrollToCentre();
