// The server makes all markup. This sends the forms, puts in what comes back, and handles the keys.
"use strict";

const root = document.currentScript.dataset.root;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const composer = one("#composer");
const editor = one("#editor");
const toast = one("#toast");
const madeHere = []; // decisions that this page has made, and so has seen even before it shows them
let work = Promise.resolve(); // requests go one after the other, and leaving the page waits for them
let pending = 0;
let toastTimer;

// Talking to the server

async function ask(path, fields) {
  const options = fields && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(root + path, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Error("Nothing was saved. Check that grader review is running, and open the link that it printed.");
  if (answer.error) throw new Error(answer.error);
  return answer;
}

// `work` then says whether the last task succeeded.
function inTurn(form, task) {
  pending += 1;
  form.ariaBusy = "true";
  work = work.then(task).then(() => true, (error) => say(error.message, { isError: true })).finally(() => {
    pending -= 1;
    form.ariaBusy = null;
  });
}

function fieldsOf(form, button) {
  const scopes = all("[data-scope]")
    .filter((each) => each.checked !== false && each.matches(form.dataset.only ?? "*"))
    .map((each) => JSON.parse(each.dataset.scope));
  return {
    students: Object.fromEntries(scopes.flatMap((each) => Object.entries(each.students))),
    seen: scopes.flatMap((each) => each.seen),
    ...JSON.parse(form.dataset.fixed ?? "{}"),
    ...Object.fromEntries(new FormData(form)),
    ...(button?.name && { [button.name]: button.value }),
    ...(editor && { files: editedFiles() }),
  };
}

function send(form, button) {
  const fields = fieldsOf(form, button);
  const sent = new Map(all("input, textarea", form).map((each) => [each, each.value]));
  inTurn(form, async () => {
    fields.seen.push(...madeHere);
    if ("preview" in form.dataset && !(await isConfirmed(fields))) return;
    const made = await ask("decide", fields);
    madeHere.push(made.id);
    [...sent.keys()].filter((each) => each.value === sent.get(each)).forEach(forget);
    if (form === composer) closeComposer();
    if (form.dataset.then) return leaveEditor(form.dataset.then);
    await update();
    say(`Saved. ${made.text}`, { undoes: made.id });
  });
}

function forget(field) {
  const isRenewed = field.closest("[data-live]") && field.form !== composer; // with what was saved
  if (isRenewed) field.defaultValue = field.value;
  else field.value = field.defaultValue;
}

async function isConfirmed(fields) {
  const dialog = one("#preview");
  one("div", dialog).innerHTML = (await ask("preview", fields)).html;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "confirm";
}

// Shows the page as it now is, and keeps whatever the tutor is in the middle of.
async function update() {
  const html = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  const host = composer?.parentElement.id;
  const typed = all("[data-live] :is(input, textarea)[id]").filter(isChanged);
  for (const part of all("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next) return location.reload();
    const opened = all("details", part).map((each) => each.open);
    const folds = all("details", next);
    if (folds.length === opened.length) folds.forEach((each, index) => (each.open = opened[index]));
    part.replaceWith(next);
  }
  for (const { id, value, checked } of typed) Object.assign(document.getElementById(id) ?? {}, { value, checked });
  if (composer && !composer.isConnected) document.getElementById(host).append(composer);
  const again = focused.isConnected ? focused : document.getElementById(focused.id);
  if (again === document.activeElement) return;
  again?.focus({ preventScroll: true });
  if (again?.matches("[data-at-once] input") && !isChanged(again)) again.select();
}

function isChanged(field) {
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

function say(text, { undoes, isError = false } = {}) {
  one("span", toast).textContent = text;
  one("button", toast).hidden = !undoes;
  one("button", toast).onclick = () => inTurn(toast, async () => {
    const made = await ask("decide", { kind: "undo", decision: undoes });
    await update();
    say(`Saved. ${made.text}`);
  });
  toast.classList.toggle("error", isError);
  toast.hidden = false;
  clearTimeout(toastTimer);
  if (!undoes) toastTimer = setTimeout(() => (toast.hidden = true), isError ? 20000 : 5000);
}

// Comments

function openComposer(host, place = {}) {
  composer.dataset.fixed = JSON.stringify({ kind: "comment", ...place });
  host.append(composer);
  composer.hidden = false;
  composer.elements.text.focus();
}

function closeComposer() {
  composer.reset();
  composer.hidden = true;
  document.body.append(composer);
}

async function suggest(form) {
  const list = one(".suggestions", form);
  const text = form.elements.text.value;
  const answer = await ask(`suggestions?${new URLSearchParams({ text: text.slice(0, 200) })}`).catch(() => null);
  if (!answer || text !== form.elements.text.value || list.dataset.shown === answer.html) return;
  list.innerHTML = list.dataset.shown = answer.html;
  form.scrollIntoView({ block: "nearest" });
}

function reuse(button) {
  for (const [name, value] of Object.entries(JSON.parse(button.dataset.reuse))) button.form.elements[name].value = value;
  const { form } = button;
  form.requestSubmit();
  form.elements.saved.value = ""; // the next comment may be typed
}

// The editor

let texts = []; // of the copy's files
let isEdited = false;

function editedFiles() {
  return Object.fromEntries(JSON.parse(editor.dataset.names).map((name, index) => [name, texts[index]]));
}

function leaveEditor(address) {
  isEdited = false;
  location.assign(address);
}

function goToLine(place, number) {
  const [area, file] = [one("textarea", editor), one("#file")];
  const named = JSON.parse(editor.dataset.names).findIndex((name) => place.trim().startsWith(name));
  file.selectedIndex = Math.max(named, 0);
  file.dispatchEvent(new Event("change"));
  const start = area.value.split("\n", number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start);
  area.scrollTop = (number - 1) * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 3;
}

function runCopy() {
  const fields = fieldsOf(editor);
  inTurn(one("#result"), async () => {
    toast.hidden = true;
    one("#result").innerHTML = (await ask("run", fields)).html;
    one("#accept").hidden = JSON.stringify(fields.files) !== JSON.stringify(editedFiles());
    one("#result").parentElement.scrollTop = 0;
  });
}

function setUpEditor() {
  const [area, gutter, file, start] = ["textarea", "pre", "#file", "#start"].map((each) => one(each, editor));
  let chosen = start.selectedIndex;
  const number = () => (gutter.textContent = area.value.split("\n").map((_, index) => index + 1).join("\n"));
  const show = () => {
    area.value = texts[file.selectedIndex];
    number();
  };
  const begin = () => {
    if (isEdited && !confirm("Start again, and lose your edits?")) return (start.selectedIndex = chosen);
    chosen = start.selectedIndex;
    texts = JSON.parse(editor.dataset.starts)[chosen];
    isEdited = false;
    one("#accept").hidden = true;
    show();
  };
  file.addEventListener("change", show);
  start.addEventListener("change", begin);
  area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
  area.addEventListener("input", () => {
    texts[file.selectedIndex] = area.value;
    isEdited = true;
    one("#accept").hidden = true; // its mark has not been seen
    number();
  });
  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || !["Tab", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const indent = area.value.slice(0, area.selectionStart).split("\n").pop().match(/^[ \t]*/)[0];
    const step = /^\t/m.test(area.value) ? "\t" : "    ";
    document.execCommand("insertText", false, event.key === "Tab" ? step : `\n${indent}`); // Ctrl-Z can undo this
  });
  begin();
}

// Events

function applyFilters(form) {
  location.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if ("filters" in form.dataset) applyFilters(form);
  else if (form === editor) runCopy();
  else if (!form.ariaBusy || "atOnce" in form.dataset) send(form, event.submitter); // a double click adds nothing twice
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "everyone") all("input[data-scope]").forEach((each) => (each.checked = target.checked));
  else if (target.matches("[data-filters] :not([type=search])")) applyFilters(target.form);
});

for (const type of ["input", "focusin"]) {
  document.addEventListener(type, ({ target }) => target.matches("textarea:has(+ .suggestions)") && suggest(target.form));
}

// A mark is saved as its field is left.
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  if (!target.matches("[data-at-once] input") || target.form.contains(relatedTarget)) return;
  const mayDiffer = isChanged(target) || pending; // a mark that is on its way may be another
  queueMicrotask(() => target.isConnected && mayDiffer && target.value.trim() && send(target.form));
});

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href]");
  const line = target.closest("#code .source > li");
  if (editor && /^#L\d+-\d+$/.test(link?.hash)) {
    event.preventDefault();
    goToLine(link.textContent, Number(link.hash.split("-")[1]));
  } else if (link?.getAttribute("href").startsWith("#")) {
    document.getElementById(link.hash.slice(1))?.closest("details")?.setAttribute("open", "");
  } else if (link && pending) {
    event.preventDefault();
    work.then((succeeded) => succeeded && location.assign(link.href));
  } else if (target.closest("[data-reuse]")) reuse(target.closest("[data-reuse]"));
  else if (target.closest("[data-comments]")) openComposer(one("#whole"));
  else if (target.closest("[data-cancels]")) closeComposer();
  else if (target.closest("[data-closes]")) target.closest("dialog").close(target.value);
  else if (target.dataset.opens) document.getElementById(target.dataset.opens).showModal();
  else if (line && !target.closest("form, .comment") && getSelection().isCollapsed) {
    const listing = line.parentElement;
    openComposer(line, { file: JSON.parse(listing.dataset.file), line: [...listing.children].indexOf(line) + 1 });
  }
});

function keyInField(event) {
  const { target, key } = event;
  const offers = all(".suggestions button", target.form);
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form.requestSubmit();
  else if (key === "Enter" && target.matches("[data-at-once] input")) {
    const marks = all("[data-at-once] input");
    const next = marks[marks.indexOf(target) + 1];
    target.blur();
    next?.focus();
    next?.select();
  } else if (key === "Escape") {
    if (target.matches("[data-at-once] input")) target.value = target.defaultValue;
    if (target.form === composer && !composer.elements.text.value) closeComposer();
    target.blur();
  } else if (key === "ArrowDown" && (offers.includes(target) || target.selectionStart === target.value.length) && offers.length) {
    offers[offers.indexOf(target) + 1]?.focus();
  } else if (key === "ArrowUp" && offers.includes(target)) {
    (offers[offers.indexOf(target) - 1] ?? target.form.elements.text).focus();
  } else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (one("dialog[open]") || event.isComposing) return;
  if (target.type === "radio" && key.startsWith("Arrow")) return; // the steps of a run
  if (target.form && target.matches("input, textarea, select, [data-reuse]")) return keyInField(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const marks = all("[data-at-once] input");
  if (/^[\d.]$/.test(key) && marks.length) {
    const field = marks.find((each) => !each.value) ?? marks[0];
    field.focus();
    return field.select(); // and the key is typed into it
  }
  const bound = all("[data-key]").find((each) => each.dataset.key.split(" ").includes(key) && each.checkVisibility());
  if (!bound) return;
  event.preventDefault();
  if (bound.matches("input")) bound.focus();
  else bound.click();
});

addEventListener("beforeunload", (event) => {
  const drafts = all("#composer textarea, #adjust input, [data-at-once] input").filter((each) => each.value && isChanged(each));
  if (isEdited || drafts.length) event.preventDefault();
});

if (editor) setUpEditor();
