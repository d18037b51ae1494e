// The address's fragment holds the query and the filters, so that Back and bookmarks work.

import * as views from "./views.js";

const PAGE = 24, MAX_K = 480, MAX_UPLOAD = 25e6;
const byId = (id) => document.getElementById(id);
const boxes = () => [...byId("groups").elements];
const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

let model, photo, shownQuery, k = PAGE, running = new AbortController();

async function ask(route, fields = {}, options = {}) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== "");
  const response = await fetch(`${route}?${new URLSearchParams(given)}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server answered ${response.status}.`);
  return answer;
}

function filters() {
  const avoid = boxes().filter((box) => box.checked).map((box) => box.value).join(",");
  return { avoid, with: byId("with").value.trim(), without: byId("without").value.trim() };
}

// Filters stay on wherever the user goes next.
function link(query) {
  const fields = Object.entries({ ...query, ...filters() }).filter(([, value]) => value !== "");
  return `#${new URLSearchParams(fields)}`;
}

function go(query) {
  const before = location.href;
  location.hash = link(query);
  if (location.href === before) show();
}

function query() {
  const { avoid, with: _, without, ...rest } = state();
  return rest;
}

function fillForm(now) {
  const avoid = now.avoid?.split(",") ?? [];
  for (const box of boxes()) box.checked = avoid.includes(box.value);
  for (const name of ["text", "with", "without"]) byId(name).value = now[name] ?? "";
  const without = [...avoid, now.without].filter(Boolean).join(", ");
  const active = [now.with && `with ${now.with}`, without && `without ${without}`];
  byId("active").textContent = active.filter(Boolean).join("; ");
  for (const home of document.querySelectorAll("h1 a, #browse")) home.href = link({});
  return without;
}

async function clustersView(without, signal) {
  const { clusters } = await ask("clusters", {}, { signal });
  return {
    heading: "Browse the clusters",
    status: `${views.count(model.dishes)}, grouped by what they have in common.`
      + (without && " Your filters apply once you open a cluster."),
    cards: clusters.map((cluster) => views.clusterCard(cluster, link)),
  };
}

async function dishesView(now, without, signal) {
  const { text, id, cluster } = now;
  const post = { method: "POST", signal, body: now.photo && photo.file };
  const [found, predicted, dish] = await Promise.all([
    ask("similar", { text, id, cluster, with: now.with, without, k }, post),
    now.photo && (photo.prediction ?? ask("predict", {}, post)),
    id && ask("dish", { id }, { signal }),
  ]);
  const left = found.without.length
    ? ` Left out: recipes with ${found.without.join(", ")}, or with lines that were not understood.`
    : "";
  const order = text || id || now.photo ? "nearest" : "most typical";
  const view = {
    heading: cluster ? model.clusters[cluster] : id || now.photo ? "Similar dishes"
      : `Dishes ${text ? `for “${text}”` : `with ${now.with}`}`,
    status: (found.results.length ? `${views.count(found.results.length)}, ${order} first.`
      : "No dish qualifies.") + left,
    cards: found.results.map((match) => views.dishCard(match, link)),
    more: found.results.length === k && k < MAX_K,
  };
  if (predicted) {
    photo.prediction = predicted;
    return { ...view, picture: photo.url, facts: views.predictionFacts(predicted.predictions[0], model, link) };
  }
  if (!dish) return view;
  const facts = views.dishFacts(dish, model.clusters[dish.cluster], link);
  return { ...view, picture: dish.has_photo && views.thumbnail(id), facts };
}

function draw({ heading = "", status = "", cards = [], more, picture, facts, error = "" }) {
  byId("error").textContent = error;
  byId("error").hidden = !error;
  byId("subject").hidden = !facts;
  byId("facts").replaceChildren(...(facts ?? []));
  byId("picture").hidden = !picture;
  if (picture) byId("picture").src = picture;
  byId("heading").textContent = heading;
  byId("status").textContent = status;
  byId("cards").replaceChildren(...cards);
  byId("more").hidden = !more;
  byId("listing").ariaBusy = "false";
}

async function show() {
  running.abort();
  const { signal } = (running = new AbortController());
  const now = state(), without = fillForm(now), asked = JSON.stringify(query());
  // A photo does not outlive the page, and only the last one is kept.
  if (now.photo !== photo?.name) delete now.photo;
  byId("listing").ariaBusy = "true";
  byId("status").textContent = "Looking…";
  const isSearch = now.text || now.id || now.cluster || now.photo || now.with;
  const view = await (isSearch ? dishesView(now, without, signal) : clustersView(without, signal))
    .catch((error) => ({ error: error.message }));
  if (signal.aborted) return;
  const moved = shownQuery !== undefined && shownQuery !== asked;
  const typing = byId("search").contains(document.activeElement) && !now.photo;
  shownQuery = asked;
  draw(view);
  if (moved && !typing) {
    document.querySelector("main h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function usePhoto(file) {
  if (!file) return;
  if (!file.size || file.size > MAX_UPLOAD) {
    return draw({ error: `Choose a photo that is not empty, of at most ${MAX_UPLOAD / 1e6} MB.` });
  }
  if (photo) URL.revokeObjectURL(photo.url);
  photo = { file, url: URL.createObjectURL(file), name: Date.now().toString(36) };
  go({ photo: photo.name });
}

function listen() {
  const on = (id, kind, act) => byId(id).addEventListener(kind, act);
  addEventListener("hashchange", () => { k = PAGE; show(); });
  on("search", "submit", (event) => {
    event.preventDefault();
    const text = byId("text").value.trim();
    go(text === (state().text ?? "") ? query() : { text });
  });
  on("filters", "change", () => byId("search").requestSubmit());
  on("more", "click", async () => {
    const firstNew = k;
    k += PAGE;
    await show();
    byId("cards").children[firstNew]?.querySelector("a").focus();
  });
  // Only some browsers draw HEIC and TIFF, which the server still reads.
  on("picture", "error", () => { byId("picture").hidden = true; });
  if (!model.searches_by.includes("photo")) return;
  on("choose", "click", () => byId("file").click());
  on("file", "change", ({ target }) => { usePhoto(target.files[0]); target.value = ""; });
  addEventListener("paste", (event) => usePhoto(event.clipboardData.files[0]));
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind === "drop") usePhoto(event.dataTransfer.files[0]);
    });
  }
}

async function start() {
  model = await ask("model");
  byId("groups").append(...model.allergen_groups.map((value) =>
    views.element("label", {}, views.element("input", { type: "checkbox", value }), value)));
  byId("choose").hidden = !model.searches_by.includes("photo");
  byId("filters").hidden = !model.understood;
  for (const part of document.querySelectorAll("#text, .primary")) {
    part.hidden = model.searches_by.every((modality) => modality === "photo");
  }
  byId("about").textContent = `Model ${model.model_id}, with ${views.count(model.dishes)}.`;
  listen();
  await show();
}

start().catch((error) => draw({ error: error.message }));
