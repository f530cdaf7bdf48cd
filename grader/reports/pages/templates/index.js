"use strict";

// Lower case and without accents or apostrophes, so that a name can be typed on any keyboard.
const LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\p{M}'`‘’ʻʼ]/gu, "").replace(/[^ -~]/g, (each) => LETTERS[each] ?? each);
const collator = new Intl.Collator(undefined, { numeric: true });
// How a student names a hidden case. It is looked up, since 17 is also part of 170 and of many an id.
const HIDDEN_CASE = /^\s*hidden\s*(?:case\s*)?#?(\d+)\s*$/;

// Returns functions that give the table's state as plain data, and that put such a state back.
function makeInteractive(section) {
  const table = section.querySelector("table");
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  const search = section.querySelector("input");
  const filter = section.querySelector("select");
  const showAll = section.querySelector(".all");
  const cap = Number(getComputedStyle(section).getPropertyValue("--cap"));
  const allRows = [...body.rows];
  const words = new Map();
  let rows = allRows;

  function hasWords(row, terms) {
    if (terms.length && !words.has(row)) {
      const cells = [...row.querySelectorAll("th, .words")].map((cell) => cell.textContent);
      words.set(row, plain([...cells, row.dataset.words ?? ""].join(" ")));
    }
    return terms.every((term) => words.get(row).includes(term));
  }

  function matching() {
    const typed = plain(search.value);
    const hidden = section.id === "cases" && typed.match(HIDDEN_CASE);
    if (hidden) return rows.filter((row) => Number(row.dataset.hidden) === Number(hidden[1]));
    const terms = typed.split(/\s+/).filter(Boolean);
    const chosen = (row) => !filter?.value || row.dataset.tags.split(" ").includes(filter.value);
    return rows.filter((row) => chosen(row) && hasWords(row, terms));
  }

  function count() {
    const found = body.rows.length;
    const share = `${found.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    section.querySelector("output").value = share;
    showAll.textContent = `Show all ${found.toLocaleString("en")}`;
    showAll.hidden = found <= cap || !table.classList.contains("capped");
    warnOnPaper(share, found < rows.length);
  }

  // The controls are not printed, so a sentence takes their place.
  function warnOnPaper(share, isFiltered) {
    const reasons = [];
    if (filter?.value) reasons.push(filter.selectedOptions[0].text);
    if (search.value.trim()) reasons.push(`search for “${search.value.trim()}”`);
    const notice = section.querySelector(".filtered");
    notice.textContent = `Filtered to ${share} ${section.id}: ${reasons.join("; ")}.`;
    notice.hidden = !isFiltered;
    document.getElementById("filtered").hidden = !document.querySelector(".listing .filtered:not([hidden])");
  }

  function update() {
    const found = matching();
    body.replaceChildren(); // far quicker than taking the rows out one by one
    body.append(...found);
    count();
  }

  function sortBy(header, order) {
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    const direction = order === "ascending" ? 1 : -1;
    const keys = new Map(rows.map((row) => [row, row.cells[header.cellIndex].textContent.trim()]));
    const number = (text) => parseFloat(text.replace("\u2212", "-"));
    const compare = header.matches(".numeric") ? (a, b) => number(a) - number(b) : collator.compare;
    // From the first order each time, so that ties stand as they did before a reload.
    rows = [...allRows].sort((first, second) => {
      const [a, b] = [keys.get(first), keys.get(second)];
      return a && b ? direction * compare(a, b) : !a - !b; // blanks last, either way
    });
  }

  function state() {
    const sorted = headers.find((header) => header.hasAttribute("aria-sort"));
    return {
      search: search.value,
      filter: filter?.value,
      column: sorted?.textContent,
      order: sorted?.getAttribute("aria-sort"),
      capped: table.classList.contains("capped"),
      scrolled: table.parentElement.scrollTop,
    };
  }

  // After a regrade, the filter or the column may be gone.
  function restore(saved) {
    search.value = saved.search;
    if (filter && [...filter.options].some((option) => option.value === saved.filter)) filter.value = saved.filter;
    const sorted = headers.find((header) => header.textContent === saved.column);
    if (sorted) sortBy(sorted, saved.order);
    table.classList.toggle("capped", saved.capped);
    update();
    table.parentElement.scrollTop = saved.scrolled;
  }

  for (const header of headers) {
    header.querySelector("button")?.addEventListener("click", () => {
      sortBy(header, header.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending");
      update();
    });
  }
  search.addEventListener("input", update);
  filter?.addEventListener("change", update);
  showAll.addEventListener("click", () => {
    table.classList.remove("capped");
    table.parentElement.focus({ preventScroll: true });
    count();
  });
  count();
  return { state, restore };
}

const tables = new Map([...document.querySelectorAll(".listing")].map((each) => [each.id, makeInteractive(each)]));

for (const button of document.querySelectorAll("[data-filter]")) {
  button.addEventListener("click", () => {
    const students = document.getElementById("students");
    const filter = students.querySelector("select");
    students.querySelector("input").value = "";
    filter.value = button.dataset.filter;
    filter.dispatchEvent(new Event("change"));
    filter.focus({ preventScroll: true });
    students.scrollIntoView();
  });
}

// The view is kept for this tab and this page, so it survives a reload and any way back from a student.
const VIEW = `grader-view-1 ${location.pathname}`;

function saveView() {
  const open = [...document.querySelectorAll("details[open][id]")].map((each) => each.id);
  const states = [...tables].map(([id, table]) => [id, table.state()]);
  sessionStorage.setItem(VIEW, JSON.stringify({ open, states }));
}

function restoreView() {
  const { open, states } = JSON.parse(sessionStorage.getItem(VIEW)) ?? { open: [], states: [] };
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  for (const [id, state] of states) tables.get(id)?.restore(state);
}

restoreView(); // last, since a browser that forbids storage throws here
addEventListener("pagehide", saveView);
