"use strict";

// Lower case and without accents, so that a name can be typed on any keyboard.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });

function makeInteractive(section) {
  const table = section.querySelector("table");
  const body = table.tBodies[0];
  const search = section.querySelector("input");
  const filter = section.querySelector("select");
  const showAll = section.querySelector(".all");
  const cap = Number(getComputedStyle(section).getPropertyValue("--cap"));
  const rows = [...body.rows];
  const words = new Map();

  function matches(row, terms) {
    if (filter?.value && !row.dataset.tags.split(" ").includes(filter.value)) return false;
    if (terms.length && !words.has(row)) {
      const cells = [...row.querySelectorAll("th, .words")].map((cell) => cell.textContent);
      words.set(row, plain([...cells, row.dataset.words ?? ""].join(" ")));
    }
    return terms.every((term) => words.get(row).includes(term));
  }

  function count() {
    const found = body.rows.length;
    section.querySelector("output").value = `${found.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    showAll.textContent = `Show all ${found.toLocaleString("en")}`;
    showAll.hidden = found <= cap || !table.classList.contains("capped");
  }

  function update() {
    const terms = plain(search.value).split(/\s+/).filter(Boolean);
    body.replaceChildren(); // far quicker than taking the rows out one by one
    body.append(...rows.filter((row) => matches(row, terms)));
    count();
  }

  function sortBy(header) {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const keys = new Map(rows.map((row) => [row, row.cells[header.cellIndex].textContent.trim()]));
    const number = (text) => parseFloat(text.replace("\u2212", "-"));
    const compare = header.matches(".numeric") ? (a, b) => number(a) - number(b) : collator.compare;
    rows.sort((first, second) => {
      const [a, b] = [keys.get(first), keys.get(second)];
      return a && b ? direction * compare(a, b) : !a - !b; // blanks last, either way
    });
    update();
  }

  for (const button of table.tHead.querySelectorAll("button")) {
    button.addEventListener("click", () => sortBy(button.parentElement));
  }
  search.addEventListener("input", update);
  filter?.addEventListener("change", update);
  showAll.addEventListener("click", () => {
    table.classList.remove("capped");
    table.parentElement.focus({ preventScroll: true });
    count();
  });
  count();
}

document.querySelectorAll(".listing").forEach(makeInteractive);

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
