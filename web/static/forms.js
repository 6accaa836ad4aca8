// Keeps a form from being sent twice, and keeps what was typed until the server has taken it.
// The attributes are described in package web.
"use strict";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** How long, in milliseconds, a form that was sent refuses to be sent again. */
const resendAfter = 5000;

/** @type {(form: HTMLFormElement) => string} */
const draftName = (form) => ["draft", document.body.dataset.user, location.pathname, form.dataset.keep].join(" ");

/** @type {(form: HTMLFormElement) => Field[]} */
const draftFields = (form) => /** @type {Field[]} */ ([...form.querySelectorAll("[name]:not(button, [name=csrf], [name=once])")]);

/** @type {(field: Field) => field is HTMLInputElement} */
const isBox = (field) => field.type === "checkbox" || field.type === "radio";

/** A draft holds the hidden fields too, so a text always comes back with the version that it was typed on. @type {(form: HTMLFormElement) => void} */
function saveDraft(form) {
  const values = draftFields(form).filter((field) => !isBox(field) || field.checked).map((field) => [field.name, field.value]);
  try {
    sessionStorage.setItem(draftName(form), JSON.stringify(values));
  } catch {
    sessionStorage.removeItem(draftName(form)); // It is too long to keep, and an older one would mislead.
  }
}

/** @type {(form: HTMLFormElement) => void} */
function restoreDraft(form) {
  /** @type {[string, string][] | null} */
  const values = JSON.parse(sessionStorage.getItem(draftName(form)) ?? "null");
  if (!values) return;
  for (const field of draftFields(form)) {
    const saved = values.filter(([name]) => name === field.name).map(([, value]) => value);
    if (isBox(field)) field.checked = saved.includes(field.value);
    else if (saved.length) field.value = saved[0];
  }
  form.closest("details")?.setAttribute("open", "");
  if (!form.querySelector("textarea")) return;
  const discard = Object.assign(document.createElement("a"), { href: location.pathname + location.search, textContent: "Discard it" });
  discard.dataset.discard = "";
  report(form, "What you typed is back. It has not been saved yet. ", "accent").append(discard);
}

/** Shows a message at the top of a form, in place of an earlier one. @type {(form: HTMLFormElement, message: string, tone: string) => HTMLElement} */
function report(form, message, tone) {
  form.querySelector(":scope > .notice[role]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: "status", textContent: message });
  form.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
  return notice;
}

/** Drops the draft of the form that led here, unless the server did not take it, and moves its error into it. @type {() => void} */
function settleSentForm() {
  const [draft, place] = JSON.parse(sessionStorage.getItem("sent") ?? "[]");
  sessionStorage.removeItem("sent");
  const arrival = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]);
  if (draft && !("unsaved" in document.body.dataset) && arrival.type !== "back_forward") sessionStorage.removeItem(draft);
  for (const form of document.forms) if ("keep" in form.dataset) restoreDraft(form);

  const problem = document.querySelector("main > .notice.bad");
  const form = document.forms[place];
  if (!problem || !form?.matches(".stack")) return;
  form.closest("details")?.setAttribute("open", "");
  if ("keep" in form.dataset) saveDraft(form);
  form.prepend(problem);
  problem.scrollIntoView({ block: "nearest" });
}

/** Sends a form without leaving the page, and shows the answer in it. @type {(form: HTMLFormElement, button: HTMLElement) => Promise<void>} */
async function sendInPlace(form, button) {
  report(form, button.dataset.inPlace ?? "", "");
  const body = new FormData(form, button);
  body.delete("once");
  const text = await fetch(location.href, { method: "POST", body }).then((response) => response.text(), () => "");
  const answer = new DOMParser().parseFromString(text, "text/html").querySelector("main [role=alert], main > [role=status]");
  report(form, answer?.textContent ?? "Gyrus did not answer, or you are signed out.", answer?.role === "status" ? "good" : "bad");
}

/** @type {(event: SubmitEvent) => void} */
function send(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = event.submitter;
  if (event.defaultPrevented || form.method !== "post") return;
  if (button?.dataset.inPlace || form.ariaBusy) {
    event.preventDefault();
    if (button?.dataset.inPlace) sendInPlace(form, button);
    return;
  }
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), resendAfter);
  if (button?.dataset.working) button.textContent = button.dataset.working;
  if ("keep" in form.dataset) saveDraft(form);
  if (form.matches("[action='/sign-out']")) return sessionStorage.clear();
  sessionStorage.setItem("sent", JSON.stringify([draftName(form), [...document.forms].indexOf(form)]));
}

// On the window, this runs after the question that a button may ask first.
addEventListener("submit", send);
document.addEventListener("input", ({ target }) => {
  const form = /** @type {Field} */ (target).form;
  if (form && "keep" in form.dataset) saveDraft(form);
});
document.addEventListener("click", (event) => {
  const clicked = /** @type {HTMLElement} */ (event.target);
  // The second click of a double click may land on the next page, where the same button answers another item.
  if (event.detail > 1 && clicked.closest("form[method=post] button")) event.preventDefault();
  const discarded = clicked.closest("[data-discard]")?.closest("form");
  if (discarded) sessionStorage.removeItem(draftName(discarded));
});
// A page that Back takes from the browser's memory is out of date, and its forms count as sent.
addEventListener("pageshow", (event) => event.persisted && location.reload());
settleSentForm();
