// Changing a page without a reload: a click in place, and parts that were still being computed.
// Every page works without this file.

const SLOW_MILLISECONDS = 2500;
const GIVE_UP_MILLISECONDS = 60000;
const FIRST_POLL_MILLISECONDS = 150;
const LAST_POLL_MILLISECONDS = 3000;
const STAYED_MILLISECONDS = 10000; // a page that is still here so long after a click was not left
const SLOW = "The explorer has not answered yet. Still waiting.";
const GONE = "The explorer does not answer. If you stopped it, run “citedyn browse” again.";

const trouble = document.getElementById("trouble");
let asking = null; // the request under way: its address, and a way to abort it
let poll = null;

function say(message, retry = null) {
  trouble.hidden = !message;
  trouble.querySelector("span").textContent = message;
  trouble.querySelector("button").hidden = !retry;
  trouble.querySelector("button").onclick = retry;
}

function stopAsking() {
  clearTimeout(poll);
  asking?.controller.abort();
  asking = null;
}

// The page at an address, or null if there is none to take parts from. A later call ends this one.
async function ask(address, retry) {
  stopAsking();
  const own = (asking = { address, controller: new AbortController() });
  const signal = AbortSignal.any([own.controller.signal, AbortSignal.timeout(GIVE_UP_MILLISECONDS)]);
  const slow = setTimeout(() => say(SLOW), SLOW_MILLISECONDS);
  say("");
  try {
    const response = await fetch(address, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    say("");
    if (response.ok && page.body.dataset.contents === document.body.dataset.contents) return page;
    leaveFor(address); // an error, a stopped database or another corpus: that page says which
  } catch {
    if (asking === own) say(GONE, retry);
  } finally {
    clearTimeout(slow);
    if (asking === own) asking = null;
  }
  return null;
}

function leaveFor(address) {
  history.replaceState(null, "", address);
  location.reload();
}

// A link was made for the page as it is drawn. Make the same change to what is being asked for.
function withEarlierClicks(href) {
  const link = new URL(href, location);
  if (!asking) return link;
  const drawn = new URLSearchParams(location.search);
  const wanted = new URLSearchParams(asking.address.search);
  for (const pair of drawn) if (!link.searchParams.has(...pair)) wanted.delete(...pair);
  for (const pair of link.searchParams) {
    if (!drawn.has(...pair) && !wanted.has(...pair)) wanted.append(...pair);
  }
  link.search = wanted;
  return link;
}

async function follow(link, address, byKeyboard) {
  const section = link.closest("section");
  section.setAttribute("aria-busy", "true");
  const page = await ask(address, () => follow(link, address, byKeyboard));
  if (!asking) document.querySelectorAll("[aria-busy]").forEach((part) => part.removeAttribute("aria-busy"));
  if (!page) return;
  const scrolled = document.querySelector(".scroller")?.scrollLeft;
  document.querySelector("main").replaceChildren(...page.querySelector("main").children);
  document.querySelector(".scroller")?.scrollTo(scrolled, 0);
  document.getElementById(link.id)?.focus({ preventScroll: true, focusVisible: byKeyboard });
  document.getElementById("tip").hidden = true;
  history.replaceState(null, "", address);
  awaitPending();
}

function awaitPending(delay = FIRST_POLL_MILLISECONDS) {
  if (document.querySelector(".pending")) poll = setTimeout(fillPending, delay, delay);
}

async function fillPending(delay) {
  const page = await ask(new URL(location), () => fillPending(delay));
  if (!page) return;
  for (const section of document.querySelectorAll("section:has(.pending)")) {
    const fresh = page.getElementById(section.id);
    if (!fresh) return location.reload();
    if (fresh.textContent !== section.textContent) section.replaceWith(fresh);
  }
  awaitPending(Math.min(1.5 * delay, LAST_POLL_MILLISECONDS));
}

// Each tab remembers what it last saw of each corpus.
function announceReplacement() {
  const { corpus, contents } = document.body.dataset;
  if (!corpus) return;
  document.getElementById("replaced").hidden = [null, contents].includes(sessionStorage.getItem(corpus));
  sessionStorage.setItem(corpus, contents);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link, withEarlierClicks(link.getAttribute("href")), event.detail === 0);
});
document.addEventListener("change", (event) => event.target.closest("form[data-on-change]")?.submit());
document.addEventListener("submit", ({ target: form }) => {
  if (form.dataset.busy) Object.assign(form.querySelector("button"), { disabled: true, textContent: form.dataset.busy });
});
// After Back, a browser may show a box as it was left, beside what was drawn for its earlier value.
addEventListener("pageshow", () => document.querySelector("form[data-on-change]")?.reset());
// A late answer must not reload this page in place of the one that the user has asked for.
addEventListener("beforeunload", () => {
  stopAsking();
  awaitPending(STAYED_MILLISECONDS);
});
announceReplacement();
awaitPending();
