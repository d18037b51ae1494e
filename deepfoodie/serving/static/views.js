// Answers as elements. Strings only ever become text nodes, so a title is never read as markup.

const LABELS_SHOWN = 12;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const thumbnail = (id) => `thumbnail?${new URLSearchParams({ id })}`;
export const count = (dishes) => `${dishes.toLocaleString("en")} dish${dishes === 1 ? "" : "es"}`;
const paragraph = (className, ...children) => element("p", { className }, ...children);
const percent = (share) => `${Math.min(99, Math.round(100 * share))}%`;

function card(href, title, pictured, ...details) {
  const photos = pictured.map((id) => element("img", { alt: "", loading: "lazy", src: thumbnail(id) }));
  const heading = element("h3", {}, element("a", { href }, title));
  return element(
    "li",
    { className: "card" },
    element("div", { className: "photos" }, ...photos),
    element("div", { className: "words" }, heading, ...details),
  );
}

function allergens(dish) {
  const listed = dish.allergens.length ? `Allergens: ${dish.allergens.join(", ")}. ` : "";
  const unknown = dish.understood ? "" : `${listed ? "Others" : "Allergens"} unknown.`;
  return listed + unknown;
}

function reviews(dish) {
  return Object.entries(dish.review).map(([group, clause]) =>
    paragraph("caution", `Check for ${group}. The instructions say: “${clause}”`));
}

export function dishCard(dish, link) {
  const foods = [...dish.labels, ...dish.ingredients].join(", ");
  return card(
    link({ id: dish.id }),
    dish.title || dish.id,
    dish.has_photo ? [dish.id] : [],
    paragraph("quiet foods", foods),
    dish.ingredients.length && paragraph("allergens", allergens(dish)),
    ...reviews(dish),
  );
}

export function clusterCard({ cluster, name, dishes, pictured }, link) {
  return card(link({ cluster }), name, pictured, paragraph("quiet", count(dishes)));
}

function clusterLink(cluster, name, link) {
  return paragraph("quiet", "Cluster: ", element("a", { href: link({ cluster }) }, name));
}

export function dishFacts(dish, clusterName, link) {
  return [
    element("h2", { tabIndex: -1 }, dish.title || dish.id),
    dish.labels.length && paragraph("", dish.labels.join(", ")),
    element("ul", { className: "lines" }, ...dish.lines.map((line) => element("li", {}, line))),
    allergens(dish) && paragraph("caution", allergens(dish)),
    ...reviews(dish),
    clusterLink(dish.cluster, clusterName, link),
  ].filter(Boolean);
}

function bar(label, share, chosen) {
  const fill = element("span", { className: "bar" });
  fill.style.setProperty("--share", `${100 * share}%`);
  const cells = [element("span", {}, label), fill, element("span", {}, percent(share))];
  return element("li", { className: chosen ? "chosen" : "" }, ...cells);
}

export function predictionFacts(prediction, model, link) {
  const ofIngredients = model.target === "ingredients";
  const shown = Math.max(prediction.labels.length, model.kind === "single" ? 5 : LABELS_SHOWN);
  const bars = Object.entries(prediction.scores)
    .sort(([, first], [, second]) => second - first)
    .slice(0, shown)
    .map(([label, share]) => bar(label, share, prediction.labels.includes(label)));
  const groups = Object.entries(prediction.likely_allergens)
    .map(([group, foods]) => (`${foods}` === group ? group : `${group} (${foods.join(", ")})`));
  const likely = groups.length && element("strong", {}, `Likely contains ${groups.join(", ")}. `);
  return [
    element("h2", { tabIndex: -1 }, `Likely ${model.target}`),
    element("ul", { className: "bars" }, ...bars),
    ofIngredients && paragraph("caution", likely, "A photo cannot rule out any allergen."),
    clusterLink(prediction.cluster, prediction.cluster_name, link),
  ].filter(Boolean);
}
