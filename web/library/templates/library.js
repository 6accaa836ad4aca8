// Says in which section or on which page the marked passage stands, since its heading may be far above it.
"use strict";

const passage = document.getElementById("passage");
const headings = [...document.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6), section[id^=page-] > h2")];
const heading = headings.findLast((h) => passage && h.compareDocumentPosition(passage) & Node.DOCUMENT_POSITION_FOLLOWING);
if (passage && heading) {
  const name = document.querySelector("h1")?.textContent;
  document.querySelector("main")?.append(Object.assign(document.createElement("p"), { className: "notice accent where", textContent: `${name} · ${heading.textContent}` }));
}
