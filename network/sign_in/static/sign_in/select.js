for (const field of document.querySelectorAll("[data-select]")) field.addEventListener("focus", () => field.select());
