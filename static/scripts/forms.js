// Small comforts for forms. Every form works without them.

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form?.requestSubmit();
  }
});

// A second press while a form is on its way is ignored.
document.addEventListener(
  "submit",
  (event) => {
    if (event.target.getAttribute("aria-busy")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

// A form that loads a page shows that it is on its way. It is freed again in case no page comes, as with a download.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.target.setAttribute("aria-busy", "true");
  const free = () => event.target.removeAttribute("aria-busy");
  setTimeout(free, 8000);
  addEventListener("pagehide", free, { once: true });
});

function revealRefusals() {
  for (const form of document.querySelectorAll("[data-refused]")) {
    for (let box = (form.querySelector(".error") ?? form).closest("details"); box; box = box.parentElement.closest("details")) {
      box.open = true;
    }
  }
}

revealRefusals();
document.addEventListener("htmx:afterSettle", revealRefusals);

for (const field of document.querySelectorAll("[data-time-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

// Browsers offer the clipboard only over https and on localhost.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}
