// Fills the map with entities, and adds an entity's neighbours when it is chosen. Only what was asked for is
// drawn, so the map is as legible in a large workspace as in a small one.
"use strict";

/** @typedef {{id: string, name: string, claims: number, relations?: string[]}} Related */
/** @typedef {{entity: {id: string, name: string}, claims: {text: string, memory_id: string}[], related: Related[]}} Detail */

/** @type {(frame: HTMLElement) => Promise<void>} */
async function startMap(frame) {
  const { base = "", asOf = "" } = frame.dataset;
  const panel = /** @type {HTMLElement} */ (document.getElementById("chosen"));
  const [heading, claims, actions] = ["h2 a", "ul", ".row"].map((selector) => /** @type {HTMLElement} */ (panel.querySelector(selector)));
  const pageSize = 8;
  const drawing = new Drawing(frame, (id) => choose(id, pageSize));

  /** @type {(page: string, entity: string, limit?: number) => string} */
  const address = (page, entity, limit) => `${base}/graph/${page}?${new URLSearchParams({ entity, ...(asOf && { as_of: asOf }), ...(limit && { limit: String(limit) }) })}`;

  /** @type {(tag: string, properties: object) => HTMLElement} */
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** Draws an entity with at most limit neighbours. @type {(id: string, limit: number) => Promise<Detail | undefined>} */
  async function expand(id, limit) {
    const answer = await fetch(address("neighbours", id, limit)).catch(() => null);
    if (!answer?.ok || answer.redirected) {
      heading.textContent = "";
      claims.replaceChildren(element("li", { textContent: "This entity cannot be loaded. Reload the page to try again." }));
      return undefined;
    }
    const /** @type {Detail} */ detail = await answer.json();
    drawing.add(detail.entity, detail.related);
    return detail;
  }

  /** @type {(detail: Detail, limit: number) => void} */
  function describe({ entity, claims: said, related }, limit) {
    drawing.select(entity.id);
    Object.assign(heading, { textContent: entity.name, href: address("entity", entity.id) });
    claims.replaceChildren(...said.slice(0, 5).map((claim) => {
      const item = element("li", {});
      item.append(element("a", { textContent: claim.text, href: `/memories/${claim.memory_id}` }));
      return item;
    }));
    // These reach by keyboard what a click on the map does.
    actions.replaceChildren(...related.map((other) => element("button", { className: "small", textContent: other.name, onclick: () => choose(other.id, pageSize) })));
    if (related.length === limit && limit < 200) {
      actions.append(element("button", { className: "small quiet", textContent: "More neighbours", onclick: () => choose(entity.id, limit + pageSize) }));
    }
  }

  /** @type {(id: string, limit: number) => Promise<void>} */
  async function choose(id, limit) {
    const detail = await expand(id, limit);
    if (detail) {
      describe(detail, limit);
      drawing.focus(detail.entity.id);
    }
  }

  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => drawing.zoom(Number(button.getAttribute("data-zoom"))));
  }
  document.getElementById("fit")?.addEventListener("click", () => drawing.fit());

  const narrow = frame.clientWidth < 500;
  const starts = [...document.querySelectorAll("#starts li")].map((item) => item.getAttribute("data-entity") ?? "").slice(0, narrow ? 1 : undefined);
  const limit = starts.length > 1 ? pageSize / 2 : pageSize;
  for (const id of starts) {
    const detail = await expand(id, limit);
    if (detail && id === starts[0]) describe(detail, limit);
  }
  drawing.fit();
}

const mapFrame = document.getElementById("map");
if (mapFrame) startMap(mapFrame);
