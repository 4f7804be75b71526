// Refuses a file that is too large before it is sent. The server checks again.
document.addEventListener("change", ({ target }) => {
  const limit = target.closest("[data-max-bytes]");
  if (!limit || !target.files) return;
  const isTooLarge = target.files[0]?.size > Number(limit.dataset.maxBytes);
  target.setCustomValidity(isTooLarge ? limit.dataset.tooLarge : "");
  if (isTooLarge) target.reportValidity();
});
