// Brings the page up to date with new HTML, without disturbing what its reader is doing.

const TYPED = "textarea, select, input:not([type=hidden])";

function isChanged(control) {
  if (control.matches("select")) {
    const usual = [...control.options].find((option) => option.defaultSelected) ?? control.options[0];
    return Boolean(usual) && !usual.selected;
  }
  if (control.matches("[type=checkbox], [type=radio]")) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

function isBeingFilled(form) {
  const inUse = (control) => control === document.activeElement || isChanged(control);
  return form.hasAttribute("data-refused") || [...form.querySelectorAll(TYPED)].some(inUse);
}

function isInUse(node, sent) {
  if (!(node instanceof Element) || node.contains(sent)) return false;
  const forms = node.matches("form") ? [node] : [...node.querySelectorAll("form")];
  if (forms.some(isBeingFilled)) return true;
  return !sent && (node.contains(document.activeElement) || node.matches("details[open], :has(details[open])"));
}

function mergeAttributes(old, fresh) {
  const isReaders = (name) => name === "open" && old.matches("details");
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isReaders(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isReaders(name)) old.setAttribute(name, value);
  }
}

function identity(node) {
  // Not `node.id`, which on a form can be a field of that name.
  return `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;
}

function mergeChildren(old, fresh, sent) {
  const unmatched = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    // Moving an element would cost it the focus, so only elements are paired and text is written afresh around them.
    const place = child instanceof Element ? unmatched.findIndex((one) => identity(one) === identity(child)) : -1;
    return [place < 0 ? null : unmatched.splice(place, 1)[0], child];
  });
  const lingering = new Set(unmatched.filter((node) => isInUse(node, sent)));
  for (const node of unmatched) if (!lingering.has(node)) node.remove();
  let next = old.firstChild;
  for (const [kept, child] of pairs) {
    while (lingering.has(next)) next = next.nextSibling;
    if (kept && kept === next) next = next.nextSibling;
    else if (kept && next && kept.contains(document.activeElement)) {
      while (next !== kept) {
        const passed = next;
        next = next.nextSibling;
        old.append(passed);
      }
      next = kept.nextSibling;
    } else old.insertBefore(kept ?? child, next);
    if (kept) merge(kept, child, sent);
  }
}

// `sent` is the form whose answer this is, if any. Its fields take what the server says.
export function merge(old, fresh, sent) {
  if (old !== sent && (old.isEqualNode(fresh) || (old.matches("form") && isBeingFilled(old)))) return;
  mergeAttributes(old, fresh);
  mergeChildren(old, fresh, sent);
  if (old === sent) old.reset();
}
