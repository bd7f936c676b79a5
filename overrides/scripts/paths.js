// The view of any file or folder, from the data of `site/views/paths.py`, and notes that open in place.

/** For each path, the number of the file that has its view. */
async function pathsIn(folder) {
  return new ShardedTable(folder, "paths", await loadData(folder, "manifest"));
}

/** HTML that the build wrote and sanitised for the page in `folder`. Bare fragments count from `page`. */
function parsed(html, folder, page = location.href) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const name of ["href", "src"]) {
    for (const element of content.querySelectorAll(`[${name}]`)) {
      const url = element.getAttribute(name);
      if (URL.canParse(url, folder)) element.setAttribute(name, new URL(url, url.startsWith("#") ? page : folder));
    }
  }
  return content;
}

const folderOf = (element) => new URL(element.closest("[data-atlas-paths]").dataset.atlasPaths, location.href);

enhance("details.atlas-applying", (row) => {
  const folder = folderOf(row);
  const prose = createElement("div", { class: "atlas-prose" });
  const fill = async () => {
    const html = await loadData(folder, row.dataset.text);
    const content = parsed(html, folder, row.querySelector("a").href);
    for (const element of content.querySelectorAll("[id]")) element.removeAttribute("id"); // Two notes may share one.
    prose.replaceChildren(content);
  };
  row.append(prose);
  row.addEventListener("toggle", () => fill().catch((error) => prose.append(error.message)), { once: true });
});

enhance("[data-atlas-open-all]", (button) => {
  button.hidden = false;
  button.addEventListener("click", () => {
    const open = button.textContent === "Open all";
    for (const row of document.querySelectorAll("details.atlas-applying")) row.open = open;
    button.textContent = open ? "Close all" : "Open all";
  });
});

/** The path as the data has it, or else the nearest folder above it, with its view. */
async function nearestPath(folder, wanted) {
  const table = await pathsIn(folder);
  const names = wanted.split("/");
  const above = names.map((_, at) => `${names.slice(0, names.length - at).join("/")}/`);
  for (const path of [wanted, ...above, "/"]) {
    const file = await table.get(path);
    if (file === undefined) continue;
    const { pieces, paths } = await loadData(folder, `views-${file}`);
    return { path, html: new Map(paths).get(path).map((number) => pieces[number]).join("") };
  }
}

enhance(".atlas-path-view", (view) => {
  const folder = folderOf(view);
  const [form, input, suggestions, status, answer] = ["form", "input", "datalist", "[role=status]", "[data-atlas-answer]"].map((part) => view.querySelector(part));
  const title = document.title;
  let shown;

  const render = async (wanted) => {
    const { path, html } = await nearestPath(folder, wanted);
    const content = parsed(html, folder);
    if (shown !== wanted) return;
    const name = path.split("/").at(-1);
    content.querySelector("h1:empty")?.append(name);
    for (const link of content.querySelectorAll("[data-atlas-code]")) link.href = link.href.replace("%00", encodePath(path));
    if (path !== wanted && path !== `${wanted}/`) status.textContent = `${wanted} is not in the repository. This is the nearest folder that is.`;
    document.title = `${path} - ${title}`;
    answer.replaceChildren(content);
    enhanceAgain();
    // For a file, the nearest note is the one to read first.
    const nearest = [...answer.querySelectorAll(":scope > .atlas-applying:not(h3 ~ *)")].at(-1);
    if (name && nearest) nearest.open = true;
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  };
  const show = (query) => {
    const written = query.get("path")?.trim() ?? "";
    const wanted = written && (written.replace(/^\.?\/|\/$|^\.$/g, "") || "/");
    if (shown === wanted) return;
    if (shown !== undefined) scrollTo(0, 0);
    shown = wanted;
    input.value = written;
    status.textContent = "";
    for (const intro of view.querySelectorAll("[data-atlas-intro]")) intro.hidden = Boolean(wanted);
    answer.replaceChildren(wanted && createElement("p", { class: "atlas-muted" }, "Loading…"));
    if (wanted) render(wanted).catch((error) => answer.replaceChildren(error.message));
  };
  followAddress(view, show);

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    history.pushState(null, "", `?path=${encodePath(input.value)}`);
    show(new URLSearchParams(location.search));
  });
  input.addEventListener("input", async () => {
    const typed = input.value;
    const [paths, index] = await Promise.all([pathsIn(folder), SearchIndex.open(new URL("../search/", folder))]);
    const [starting, ending] = await Promise.all([paths.startingWith(typed, 2), index.byPath(typed)]);
    const inside = starting.map(([path]) => path).filter((path) => !path.slice(typed.length, -1).includes("/"));
    const found = new Set([...inside, ...ending.filter((hit) => hit.target < 0).map((hit) => hit.path)]);
    if (typed === input.value) suggestions.replaceChildren(...[...found].slice(0, 20).map((path) => new Option(path)));
  });
});
