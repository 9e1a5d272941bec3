// Elements, and the words that go in them.

export const $ = (id) => document.getElementById(id);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const percent = (share) => `${Math.floor(100 * share)}%`;

let words = {};

// Our own sentences say "actor" and "event". A sport may have better words, such as "shooter".
export const worded = (text) => text.replace("an event", words.event ? `a ${words.event}` : "$&").replace(/\b(actor|event)\b/g, (word) => words[word] ?? word);

export function useWords(given) {
  words = given;
  for (const each of document.querySelectorAll("[data-words]")) each.textContent = worded(each.textContent);
}

export function clockTime(time_s) {
  const hundredths = Math.round(100 * time_s);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

// `choices` has pairs of a text and a value. A list that is open stays open unless they changed.
export function offer(list, choices) {
  if (list.offered === JSON.stringify(choices)) return;
  const { value } = list;
  list.offered = JSON.stringify(choices);
  list.replaceChildren(...choices.map(([text, each]) => new Option(text, each)));
  if (choices.some(([, each]) => each === value)) list.value = value;
}
