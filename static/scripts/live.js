// The "live" swap, used by each page's polling and by forms that are sent in place.

import { merge } from "./merge.js";

const UNREACHABLE = "Lucid cannot be reached just now. What you typed is still here.";
let sending = null;
let answer = null;
// A poll that was under way when a form was sent would bring back the page as it was before.
let overtaken = false;

const isLive = (element) => element.getAttribute("hx-swap") === "live";

function complain(words) {
  const message = Object.assign(document.createElement("p"), { className: "error", textContent: words });
  document.getElementById("messages").replaceChildren(message);
}

htmx.defineExtension("live", {
  isInlineSwap: () => false,
  handleSwap(style, target) {
    if (style !== "live") return false;
    const { page, sent } = answer;
    merge(target, page.getElementById("page"), sent);
    if (sent) {
      document.getElementById("messages").replaceChildren(...page.getElementById("messages").children);
      const refused = sent.querySelector("[aria-invalid]");
      if (refused) refused.focus();
      else if (document.activeElement === document.body) target.querySelector("main").focus({ preventScroll: true });
    }
    return [target];
  },
});

document.addEventListener("htmx:configRequest", (event) => {
  const element = event.detail.elt;
  if (element.id === "pulse") {
    if (document.hidden || sending) event.preventDefault();
    else overtaken = false;
    event.detail.headers["Lucid-Seen"] = element.dataset.seen;
  } else if (isLive(element)) {
    overtaken = true;
    sending = element;
    element.setAttribute("aria-busy", "true");
  }
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (!isLive(requestConfig.elt) || xhr.status === 204) return;
  const sent = requestConfig.elt.id === "pulse" ? null : requestConfig.elt;
  if (!sent && overtaken) {
    event.preventDefault();
    return;
  }
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const isSamePage = page.getElementById("page")?.dataset.address === event.detail.target.dataset.address;
  event.detail.shouldSwap = isSamePage && xhr.status < 500 && (xhr.status < 400 || Boolean(page.getElementById("pulse")));
  event.detail.isError = false;
  answer = { page, sent };
  if (event.detail.shouldSwap) return;
  if (!sent) {
    if (xhr.status < 500 && xhr.status !== 429) requestConfig.elt.remove();
  } else if (xhr.status < 400) location.assign(xhr.responseURL);
  else complain((page.querySelector("main p") ?? page.body).textContent.slice(0, 300) || UNREACHABLE);
});

document.addEventListener("htmx:beforeSend", (event) => {
  const element = event.detail.elt;
  if (element !== sending) return;
  // The form may have left the page by then, and its own events with it.
  event.detail.xhr.addEventListener("loadend", () => {
    element.removeAttribute("aria-busy");
    if (sending === element) sending = null;
    if (event.detail.xhr.status === 0) complain(UNREACHABLE);
  });
});
