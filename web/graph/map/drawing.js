// Draws entities and their edges with Cytoscape.js, which pans, zooms and lets nodes be dragged.
"use strict";

/** @typedef {{x: number, y: number}} Point */

class Drawing {
  #graph;

  /** @param {HTMLElement} frame @param {(id: string) => void} onChoose */
  constructor(frame, onChoose) {
    this.#graph = cytoscape({ container: frame, minZoom: 0.25, maxZoom: 2.5, autounselectify: true, boxSelectionEnabled: false, style: Drawing.#style(frame) });
    this.#graph.on("tap", "node", (event) => onChoose(event.target.data("entity")));
    this.#graph.on("resize", () => this.fit());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#graph.style(Drawing.#style(frame)));
  }

  /** Gives the page's colours to a canvas, which cannot read them. @param {HTMLElement} frame @returns {object[]} */
  static #style(frame) {
    /** @type {(name: string) => string} */
    const colour = (name) => {
      frame.style.color = `var(--${name})`;
      return getComputedStyle(frame).color;
    };
    return [
      { selector: "node", style: {
        label: "data(name)", width: "data(width)", height: 32, shape: "round-rectangle", "corner-radius": 16, "font-size": 14, "font-family": getComputedStyle(frame).fontFamily.replaceAll('"', ""),
        "text-valign": "center", "text-wrap": "ellipsis", "text-max-width": 160,
        color: colour("text"), "background-color": colour("surface"), "border-color": colour("line-strong"), "border-width": 1,
      } },
      { selector: "node.opened", style: { "background-color": colour("accent-soft"), "border-color": colour("accent") } },
      { selector: "node.chosen", style: { "background-color": colour("accent-solid"), color: "#fff" } },
      { selector: "edge", style: { width: "data(width)", "line-color": colour("line-strong"), "curve-style": "straight" } },
      { selector: "edge.chosen", style: {
        "line-color": colour("accent"), label: "data(name)", "font-size": 12, color: colour("muted"), "text-background-color": colour("surface"), "text-background-opacity": 1,
      } },
    ];
  }

  /** Adds an entity and its neighbours. Those that are drawn already stay where they are. @param {{id: string, name: string}} entity @param {Related[]} related */
  add(entity, related) {
    const centre = this.#node(entity, { x: 0, y: 0 }, this.#graph.nodes().empty() ? 0 : 240).addClass("opened");
    for (const other of related) {
      const node = this.#node(other, centre.position(), 110);
      if (centre.edgesWith(node).empty()) {
        this.#graph.add({ data: { source: centre.id(), target: node.id(), name: other.relations?.join(", ") ?? "", width: Math.min(1 + Math.log2(other.claims), 5) } });
      }
    }
  }

  /** Marks an entity and its edges. @param {string} id */
  select(id) {
    this.#graph.elements().removeClass("chosen");
    this.#find(id).addClass("chosen").connectedEdges().addClass("chosen");
  }

  /** @param {string} id */
  focus(id) {
    this.#graph.center(this.#find(id));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#graph.zoom({ level: this.#graph.zoom() * factor, renderedPosition: { x: this.#graph.width() / 2, y: this.#graph.height() / 2 } });
  }

  /** Shows everything, but no smaller than can be read. */
  fit() {
    this.#graph.fit(undefined, 20);
    this.zoom(Math.min(Math.max(this.#graph.zoom(), 0.7), 1.1) / this.#graph.zoom());
  }

  /** @param {string} id */
  #find(id) {
    return this.#graph.getElementById(`entity ${id}`);
  }

  /** Returns an entity's node. A new one is put in a free place at some distance from a point. @param {{id: string, name: string}} entity @param {Point} near @param {number} distance */
  #node({ id, name }, near, distance) {
    if (this.#find(id).nonempty()) return this.#find(id);
    const width = Math.min(8 * name.length, 160) + 24;
    return this.#graph.add({ data: { id: `entity ${id}`, entity: id, name, width }, position: this.#freePlace(near, distance, width) });
  }

  /** Tries ever wider rings, and takes the place on the first with room that is furthest from all else. @param {Point} near @param {number} distance @param {number} width @returns {Point} */
  #freePlace(near, distance, width) {
    /** @type {(Point & {width: number})[]} */
    const taken = this.#graph.nodes().map((node) => ({ ...node.position(), width: node.data("width") }));
    const stretch = this.#graph.width() > this.#graph.height() ? 1.6 : 0.9;
    const places = 48;
    const lines = this.#graph.edges().map((edge) => [edge.source().position(), edge.target().position()]);
    const others = taken.filter((t) => t.x !== near.x || t.y !== near.y);
    // An edge that passed under a node would seem to end there.
    /** @type {(p: Point) => boolean} */
    const isClear = (p) => !others.some((t) => Drawing.#crosses(near, p, t)) && !lines.some(([from, to]) => Drawing.#crosses(from, to, { ...p, width }));
    /** @type {(p: Point) => number} */
    const crowding = (p) => taken.reduce((sum, t) => sum + 1 / (((t.x - p.x) / stretch) ** 2 + (t.y - p.y) ** 2), 0);
    for (let radius = distance; ; radius += 36) {
      const ring = Array.from({ length: places }, (_, i) => ({
        x: near.x + stretch * radius * Math.sin(2 * Math.PI * i / places), y: near.y - radius * Math.cos(2 * Math.PI * i / places),
      })).filter((p) => taken.every((t) => Math.abs(t.y - p.y) > 40 || Math.abs(t.x - p.x) > (t.width + width) / 2 + 14));
      const free = radius < distance + 150 ? ring.filter(isClear) : ring;
      if (free.length) return free.reduce((best, p) => (crowding(p) < crowding(best) ? p : best));
    }
  }

  /** Tells whether the line between two points passes through a node. @param {Point} from @param {Point} to @param {Point & {width: number}} node @returns {boolean} */
  static #crosses(from, to, node) {
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 12);
    return Array.from({ length: steps }, (_, i) => i / steps)
      .some((part) => Math.abs(from.x + part * (to.x - from.x) - node.x) < node.width / 2 && Math.abs(from.y + part * (to.y - from.y) - node.y) < 18);
  }
}
