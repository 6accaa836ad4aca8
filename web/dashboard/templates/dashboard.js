"use strict";

const selectAll = /** @type {HTMLInputElement | null} */ (document.querySelector("[data-select-all]"));
const itemBoxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[form=bulk]")]);

selectAll?.addEventListener("change", () => itemBoxes.forEach((box) => (box.checked = selectAll.checked)));
// Ticking each item of a page by hand must not select the later pages too.
for (const box of itemBoxes) box.addEventListener("change", () => selectAll && (selectAll.checked = false));
// After an undo, the list goes on where it was.
for (const row of all(".decision")) row.addEventListener("submit", () => keepPlace(row));
