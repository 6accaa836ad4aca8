// Conveniences for pages that also work without them. The attributes are described in package web.
"use strict";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Asks before a button submits its form. @type {(event: SubmitEvent) => void} */
function confirmFirst(event) {
  const button = event.submitter;
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("confirm"));
  if (!button?.dataset.confirm || !dialog || dialog.returnValue === "yes") return;
  event.preventDefault();
  all("p", dialog)[0].textContent = button.dataset.confirm;
  all("[value=yes]", dialog)[0].textContent = button.textContent;
  dialog.onclose = () => {
    if (dialog.returnValue === "yes") /** @type {HTMLFormElement} */ (event.target).requestSubmit(button);
    dialog.returnValue = "";
  };
  dialog.showModal();
}

/** Selects the text beside a button, and copies it where the browser allows. @type {(button: HTMLElement) => Promise<void>} */
async function copy(button) {
  const text = /** @type {HTMLElement} */ (button.previousElementSibling);
  getSelection()?.selectAllChildren(text);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(text.textContent ?? "");
  button.textContent = "Copied";
}

/** @type {(item: HTMLElement | undefined) => void} */
function focusItem(item) {
  if (!item) return;
  item.tabIndex = -1;
  item.focus();
}

/** @type {(item: HTMLElement) => void} */
function keepPlace(item) {
  sessionStorage.setItem("place", JSON.stringify([location.href, all("[data-item]").indexOf(item)]));
}

/** @type {(event: KeyboardEvent) => void} */
function shortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") all(".menu[open]").forEach((menu) => menu.removeAttribute("open"));
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input:not([type=checkbox]), textarea, select, dialog")) return;
  const items = all("[data-item]");
  const item = /** @type {HTMLElement} */ (target.closest("[data-item]"));
  if (event.key === "j" || event.key === "k") return focusItem(items[Math.max(items.indexOf(item) + (event.key === "j" ? 1 : -1), 0)]);
  if (event.key === "Enter" && target === item) return all("a", item)[0]?.click();
  const controls = all("[data-key]").filter((control) => control.dataset.key === event.key);
  const control = controls.find((c) => c.closest("[data-selection]")?.checkVisibility())
    ?? controls.find((c) => item?.contains(c))
    ?? controls.find((c) => !c.closest("[data-item], [data-selection]"));
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("input:not([type=checkbox]), textarea")) return control.focus();
  if (item) keepPlace(item);
  control.click();
}

/** After an action has reloaded a list, goes on from the same place in it. @type {() => void} */
function resume() {
  const [address, index] = JSON.parse(sessionStorage.getItem("place") ?? "[]");
  sessionStorage.removeItem("place");
  if (address === location.href) focusItem(all("[data-item]").slice(0, index + 1).at(-1));
}

/** Replaces each part that is under way by what the server now has, and keeps open what was open. @type {() => Promise<void>} */
async function refresh() {
  const text = await fetch(location.href).then((response) => (response.ok && !response.redirected ? response.text() : ""), () => "");
  const fresh = new DOMParser().parseFromString(text, "text/html");
  for (const part of all("[data-refresh]")) {
    const next = fresh.getElementById(part.id);
    // Replacing a part would take away a selection in it, or the button whose question is open.
    if (!next || document.querySelector("dialog[open]") || getSelection()?.type === "Range") continue;
    for (const open of all("details[open][id]", part)) fresh.getElementById(open.id)?.setAttribute("open", "");
    if (next.outerHTML !== part.outerHTML) part.replaceWith(next);
  }
  scheduleRefresh();
}

/** @type {() => void} */
function scheduleRefresh() {
  if (document.querySelector("[data-refresh]")) setTimeout(refresh, 2000);
}

/** The timer of a date field, which changes with each digit that is typed. */
let typing = 0;

/** @type {(field: HTMLInputElement) => void} */
function submitChanged(field) {
  clearTimeout(typing);
  if (field.type !== "date") return field.form?.requestSubmit();
  if (field.validity.valid) typing = setTimeout(() => field.form?.requestSubmit(), 700);
}

document.addEventListener("submit", confirmFirst);
document.addEventListener("keydown", shortcut);
document.addEventListener("change", ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  if (field.matches("[data-submit]")) submitChanged(field);
});
document.addEventListener("click", ({ target }) => {
  const clicked = /** @type {HTMLElement} */ (target);
  all(".menu[open]").forEach((menu) => menu.contains(clicked) || menu.removeAttribute("open"));
  if (clicked.matches("[data-copy]")) copy(clicked);
  if (clicked.matches("[data-dismiss]")) clicked.parentElement?.remove();
});
for (const time of all("time[datetime]")) time.title = new Date(time.getAttribute("datetime") ?? "").toLocaleString();
for (const link of all("nav [aria-current]")) link.parentElement?.scrollBy(link.getBoundingClientRect().right + 48 - innerWidth, 0);
scheduleRefresh();
resume();
