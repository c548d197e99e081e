// Keeps the contents and the checks within reach of the keyboard, wherever the reader is.
const contents = document.getElementById("contents");
const links = [...contents.querySelectorAll("a")];
const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
const opener = document.querySelector(".bar button");
const toChecks = document.getElementById("to-checks");
const search = document.getElementById("search");
let cameFrom = null;

function markCurrentSection() {
  const passed = headings.findLastIndex((one) => one?.getBoundingClientRect().top < innerHeight / 3);
  const current = links[Math.max(passed, 0)];
  if (current && !current.hasAttribute("aria-current")) {
    for (const link of links) link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
  }
  return current;
}

function openContents() {
  if (!contents.contains(document.activeElement)) cameFrom = document.activeElement;
  if (opener.offsetParent) contents.togglePopover(true);
  markCurrentSection()?.focus();
}

function openSearch() {
  const focusSearch = () => {
    document.querySelector(toChecks.hash).scrollIntoView();
    search.focus();
    search.select();
  };
  if (location.hash === toChecks.hash) return focusSearch();
  // Follow the link, so that Back returns to the text. Doing so clears the focus.
  addEventListener("hashchange", focusSearch, { once: true });
  toChecks.click();
}

addEventListener("scroll", markCurrentSection);
contents.addEventListener("toggle", (event) => event.newState === "open" && markCurrentSection()?.focus());
contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));
contents.addEventListener("keydown", (event) => event.key === "Escape" && cameFrom?.focus());
// Otherwise, Escape would later take the reader back to a place that they left long ago.
contents.addEventListener("focusout", (event) => contents.contains(event.relatedTarget) || (cameFrom = null));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key === "c") openContents();
  else if (event.key === "/" && search) openSearch();
  else return;
  event.preventDefault();
});

for (const heading of document.querySelectorAll("main :is(h2, h3):not(.part)")) {
  const jumps = Object.assign(document.createElement("div"), { className: "jumps" });
  const addLink = (textContent, href) => jumps.append(Object.assign(document.createElement("a"), { textContent, href }));
  addLink("Contents", "#contents");
  if (toChecks) addLink("Checks", toChecks.hash);
  jumps.firstChild.addEventListener("click", (event) => {
    event.preventDefault();
    openContents();
  });
  heading.after(jumps);
}
