// The search box and its dialog. `data-atlas-search` holds the URL of an index's folder. It needs no theme.

const PAGE_SIZE = 10;
const EXCERPT = 220; // Characters.
const TONES = new Map(Object.entries({ stale: "bad", orphaned: "gone", superseded: "warn", deprecated: "warn", rejected: "warn" }));
const HELP = 'Type words, a "quoted phrase", a sentence from a note, or a path.';
const dialogs = new Map();

/** Text with its matches marked. Words that stand side by side share one mark. */
function highlighted(text, ranges) {
  const parts = [];
  let at = 0;
  for (const [start, end] of ranges(text)) {
    if (parts.length && start - at <= 2) parts.at(-1).append(text.slice(at, end));
    else parts.push(text.slice(at, start), createElement("mark", {}, text.slice(start, end)));
    at = end;
  }
  return [...parts, text.slice(at)];
}

/** The stretch of a long text that has the most matches. */
function excerpt(text, ranges) {
  if (text.length <= EXCERPT) return text;
  const starts = ranges(text).map(([start]) => start);
  const held = starts.map((start, at) => floorIndex(starts, start + EXCERPT * 0.7) - at);
  const densest = starts[held.indexOf(held.reduce((a, b) => Math.max(a, b), 0))] ?? 0;
  const from = densest < 60 ? 0 : Math.min(text.indexOf(" ", densest - 40) + 1 || densest, densest);
  const stretch = text.slice(from, from + EXCERPT);
  return (from ? "… " : "") + (from + EXCERPT < text.length ? `${stretch.replace(/ \S{0,30}$/, "")} …` : stretch);
}

function resultRow({ url, title, path, labels, heading, text, ranges }, number) {
  const line = (name, ...children) => createElement("span", { class: `atlas-hit-${name}` }, ...children);
  const badges = labels.map((label) => createElement("span", { class: TONES.has(label) ? `atlas-badge atlas-${TONES.get(label)}` : "atlas-tag" }, label));
  const row = createElement("a", { href: url, id: `atlas-hit-${number}`, class: "atlas-hit", role: "option", tabindex: "-1" });
  const name = createElement("strong", title ? {} : { class: "atlas-path" }, ...highlighted(title || path, ranges));
  if (heading) name.append(line("heading", " › ", ...highlighted(heading, ranges)));
  row.append(line("title", name, ...badges));
  if (title && path && path !== title) row.append(line("path", path));
  if (!title) row.append(line("text", "See the notes that apply to it."));
  // A decision's first heading is its title after a number.
  else if (text && text !== heading && !(text.endsWith(title) && text.length < title.length + 12)) row.append(line("text", ...highlighted(excerpt(text, ranges), ranges)));
  return row;
}

class SearchDialog {
  constructor(folder) {
    this.folder = folder;
    this.input = createElement("input", {
      type: "text",
      role: "combobox",
      placeholder: "Search notes and paths",
      "aria-label": "Search notes and paths",
      "aria-controls": "atlas-hits",
      "aria-expanded": "false",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "go",
    });
    this.list = createElement("div", { id: "atlas-hits", role: "listbox", "aria-label": "Results" });
    this.status = createElement("span", { role: "status" }, HELP);
    this.more = createElement("button", { type: "button", class: "atlas-button", hidden: "" }, "Show more");
    const close = createElement("button", { type: "button", class: "atlas-button" }, "Close");
    const bar = createElement("div", { class: "atlas-search-bar" }, this.input, close);
    const foot = createElement("div", { class: "atlas-search-foot atlas-small" }, this.status, this.more);
    this.element = createElement("dialog", { class: "atlas atlas-search", "aria-label": "Search" }, bar, this.list, foot);

    this.input.addEventListener("input", () => this.update());
    this.more.addEventListener("click", () => this.showMore());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
      if (target === this.element || target === close || (target.closest("a") && !ctrlKey && !metaKey)) this.element.close();
    });
    document.body.append(this.element);
  }

  open(query) {
    if (!this.element.open) this.element.showModal();
    if (query) this.input.value = query;
    this.input.select();
    this.update();
  }

  update(limit = PAGE_SIZE, selected = 0) {
    this.limit = limit;
    this.list.setAttribute("aria-busy", "true");
    const query = this.input.value;
    if (query.trim() && !this.list.children.length) this.status.textContent = "Searching…";
    const run = async () => {
      this.index ??= await SearchIndex.open(this.folder);
      return this.index.search(query, limit);
    };
    const show = ({ total = 0, results = [], message }) => {
      if (this.pending !== pending) return; // A later key has started another search.
      this.list.replaceChildren(...results.map(resultRow));
      this.list.setAttribute("aria-busy", "false");
      this.input.setAttribute("aria-expanded", total > 0);
      this.more.hidden = results.length >= total;
      const counted = total ? `${total.toLocaleString("en")} ${total === 1 ? "result" : "results"}` : "No note or path matches.";
      this.status.textContent = message ?? (query.trim() ? counted : HELP);
      this.select(selected);
    };
    const pending = (this.pending = run().then(show, show));
  }

  showMore() {
    this.update(this.limit + PAGE_SIZE, this.list.children.length);
    this.input.focus();
  }

  select(number) {
    const rows = [...this.list.children];
    this.selected = Math.max(0, Math.min(number, rows.length - 1));
    rows.forEach((row, at) => row.setAttribute("aria-selected", at === this.selected));
    this.input.setAttribute("aria-activedescendant", rows[this.selected]?.id ?? "");
    rows[this.selected]?.scrollIntoView({ block: "nearest" });
  }

  async onKey(event) {
    event.stopPropagation(); // The theme has keys of its own.
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.target !== this.input || event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    await this.pending;
    if (!step) this.list.children[this.selected]?.click();
    else if (this.selected + step === this.list.children.length && !this.more.hidden) this.showMore();
    else this.select(this.selected + step);
  }
}

enhance("[data-atlas-search]", (box) => {
  const folder = new URL(box.dataset.atlasSearch, location.href).href;
  // Beside another search, `/` and `?q=` are that one's.
  const isOnly = box.hasAttribute("data-atlas-only-search");
  const keys = isOnly ? "/" : /Mac|iP/.test(navigator.platform) ? "⌘K" : "Ctrl K";
  const button = createElement("button", { type: "button", "aria-haspopup": "dialog" }, createElement("span", {}, "Search notes"));
  button.append(createElement("kbd", { "aria-hidden": "true" }, keys));
  const open = (query) => {
    if (!dialogs.has(folder)) dialogs.set(folder, new SearchDialog(folder));
    dialogs.get(folder).open(query);
  };
  button.addEventListener("click", () => open());
  box.append(button);
  const query = isOnly && new URLSearchParams(location.search).get("q");
  if (query) open(query);
});

document.addEventListener("keydown", (event) => {
  const isSlash = event.key === "/" && !event.target.closest("input, select, textarea, [contenteditable]");
  const isChord = event.key === "k" && (event.ctrlKey || event.metaKey);
  const button = (isSlash || isChord) && document.querySelector(`[data-atlas-${isSlash ? "only-" : ""}search] button`);
  if (button) {
    event.preventDefault();
    button.click();
  }
});
