// Search and menus for the lists, which are whole in the page. Each entry of the browser's history
// keeps its own choices, so that Back shows the menus and the list as they were.

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function filtered(form) {
  const section = form.closest("section");
  const items = [...section.querySelector(".items").children];
  const fields = [...form.querySelectorAll("input, select")];
  const more = section.querySelector(".more");
  const batch = Number(section.dataset.batch);
  let texts, limit;

  function passing() {
    const words = plain(form.elements.search.value).split(/\s+/).filter(Boolean);
    const menus = fields.filter((field) => field.name !== "search" && field.value);
    if (words.length && !texts) texts = items.map((item) => plain(item.textContent));
    return items.filter(
      (item, at) =>
        menus.every(({ name, value }) => item.dataset[name] === value) &&
        words.every((word) => texts[at].includes(word)),
    );
  }
  function show() {
    const places = new Map(passing().map((item, place) => [item, place]));
    for (const item of items) {
      item.hidden = !places.has(item);
      item.classList.toggle("listed", places.get(item) < limit);
    }
    for (const field of fields) field.parentNode.classList.toggle("chosen", field.value !== "");
    form.querySelector("output").textContent = `${places.size} of ${items.length}`;
    more.textContent = `Show more (${places.size - limit} left)`;
    more.hidden = places.size <= limit;
  }
  function choose(choices = {}) {
    for (const field of fields) field.value = choices[field.name] || "";
    limit = choices.limit || batch;
    show();
  }
  // A link's target must show, whatever was chosen.
  function reveal(item) {
    if (item.hidden) choose();
    limit = Math.max(limit, batch * Math.ceil((passing().indexOf(item) + 1) / batch));
    show();
  }
  const choices = () => ({ ...Object.fromEntries(new FormData(form)), limit });

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = form.onchange = () => {
    choose({ ...choices(), limit: batch });
    remember();
  };
  more.onclick = () => {
    choose({ ...choices(), limit: 2 * limit });
    remember();
  };
  section.classList.add("filtered");
  return [section.id, { choose, choices, reveal }];
}

const lists = new Map([...document.forms].map(filtered));
const target = () => document.getElementById(location.hash.slice(1));

function remember() {
  history.replaceState(Object.fromEntries([...lists].map(([id, list]) => [id, list.choices()])), "");
}

function recall() {
  const isNew = !history.state;
  for (const [id, list] of lists) list.choose(isNew ? list.choices() : history.state[id]);
  const item = isNew && target() && target().closest(".items > *");
  if (item) {
    lists.get(item.closest("section").id).reveal(item);
    item.scrollIntoView();
  }
  remember();
}

for (const link of document.querySelectorAll("#players a")) {
  link.onclick = (event) => {
    event.preventDefault();
    location.hash = link.hash;
    lists.get("clips").choose(link.dataset);
    remember();
    target().scrollIntoView();
  };
}
for (const moment of ["pageshow", "popstate"]) addEventListener(moment, recall);
recall();
