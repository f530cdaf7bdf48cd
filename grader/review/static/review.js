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
let selected = null; // the id of the selected line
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
  document.documentElement.classList.add("waiting");
  form.ariaBusy = "true";
  work = work.then(task).then(() => true, (error) => say(error.message, { isError: true })).finally(() => {
    pending -= 1;
    document.documentElement.classList.toggle("waiting", pending > 0);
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
    ...("item" in form.dataset && selectedPlace()),
    ...(button?.name && { [button.name]: button.value }),
    ...(editor && { files: editedFiles() }),
  };
}

function send(form, button) {
  const fields = fieldsOf(form, button);
  const sent = new Map(all("input, textarea", form).map((each) => [each, each.value]));
  inTurn(form, async () => {
    if ("preview" in form.dataset && !(await isConfirmed({ ...fields, seen: [...fields.seen, ...madeHere] }))) return;
    await save(fields, () => {
      [...sent.keys()].filter((each) => each.value === sent.get(each)).forEach(forget);
      form.closest("details")?.removeAttribute("open");
      if (form === composer) closeComposer();
      if (form.dataset.then) leaveEditor(form.dataset.then);
      if (form.matches(".new-item")) document.activeElement.blur(); // so that the keys work again
    });
  });
}

async function save(fields, tidy = () => {}) {
  const made = await ask("decide", { ...fields, seen: [...fields.seen, ...madeHere] });
  madeHere.push(made.id);
  tidy();
  if (editor) return;
  await update();
  say(`Saved. ${made.text}`, { undoes: made.id });
}

function forget(field) {
  const isRenewed = field.closest("[data-live]") && field.form !== composer; // with what was saved
  if (isRenewed && !field.form.matches(".new-item")) field.defaultValue = field.value;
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
  select(document.getElementById(selected), false);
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

// Lines and items

function select(line, scrolls = true) {
  one("#code .selected")?.classList.remove("selected");
  selected = line?.id;
  line?.classList.add("selected");
  if (scrolls) line?.scrollIntoView({ block: "nearest" });
}

function selectedPlace() {
  const line = document.getElementById(selected);
  const listing = line?.parentElement;
  return line && { file: JSON.parse(listing.dataset.file), line: [...listing.children].indexOf(line) + 1 };
}

function moveSelection(step) {
  const lines = all("#code .source > li:not(.header)");
  const next = lines.findIndex((each) => each.id === selected) + step;
  select(lines[Math.min(Math.max(next, 0), lines.length - 1)]);
}

// After the requests that are on their way, since one of them may mark a criterion.
function deductNothing() {
  for (const id of all(".criterion input").map((each) => each.id)) {
    inTurn(toast, async () => {
      const field = document.getElementById(id);
      if (field.value) return;
      const fields = fieldsOf(field.form, one("[data-full]", field.form));
      await save(fields);
    });
  }
}

// Whether all that was typed is now on its way.
function sendDrafts() {
  document.activeElement.blur();
  const drafts = all("[data-draft]").filter((form) => all("input:not([type=hidden]), textarea", form).some((each) => each.value));
  if (!drafts.every((form) => form.reportValidity())) return false;
  drafts.filter((form) => !form.ariaBusy).forEach((form) => send(form));
  return true;
}

// Comments

function openComposer(host, place = {}) {
  composer.dataset.fixed = JSON.stringify({ kind: "comment", ...place });
  host.append(composer);
  composer.hidden = false;
  composer.elements.text.focus();
}

function closeComposer() {
  select(null);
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
let run = null; // the name of the one that is going
let runsStarted = 0;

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

// It is no request in turn, so the tutor can go on with anything else.
async function runCopy() {
  const [fields, running] = [fieldsOf(editor), one("#running")];
  stopRun();
  const turn = ++runsStarted;
  try {
    const started = (await ask("run", fields)).run;
    if (turn !== runsStarted) return await ask(`stop/${started}`, {});
    run = started;
    [toast.hidden, running.hidden] = [true, false];
    while (run === started) {
      const { done, cases, html } = await ask(`run/${started}`, {});
      Object.assign(one("progress", running), { max: cases, value: done });
      one("output", running).value = `${done} of ${cases} cases`;
      if (html && run === started) return showRun(html, fields);
      await new Promise((resume) => setTimeout(resume, 150));
    }
  } catch (error) {
    if (turn !== runsStarted) return;
    stopRun();
    say(error.message, { isError: true });
  }
}

function showRun(html, fields) {
  stopRun();
  one("#result").innerHTML = html;
  one("#accept").hidden = JSON.stringify(fields.files) !== JSON.stringify(editedFiles());
  one("#result").parentElement.scrollTop = 0;
}

function stopRun() {
  if (run) navigator.sendBeacon(`${root}stop/${run}`);
  run = null;
  runsStarted += 1;
  one("#running").hidden = true;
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
  one("#running button").addEventListener("click", stopRun);
  addEventListener("pagehide", stopRun);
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
  } else if (link && (pending || "saves" in link.dataset)) {
    event.preventDefault();
    if ("saves" in link.dataset && !sendDrafts()) return;
    // A mark is sent in a microtask as its field is left.
    queueMicrotask(() => (pending ? work : Promise.resolve(true)).then((succeeded) => succeeded && location.assign(link.href)));
  } else if (target.id === "names") ask("names", {}).then(() => location.assign(root));
  else if (target.closest("[data-reuse]")) reuse(target.closest("[data-reuse]"));
  else if (target.closest("[data-comments]")) openComposer(document.getElementById(selected) ?? one("#whole"), selectedPlace() ?? {});
  else if (target.closest("[data-cancels]")) closeComposer();
  else if (target.closest("[data-closes]")) target.closest("dialog").close(target.value);
  else if (target.dataset.opens) document.getElementById(target.dataset.opens).showModal();
  else if (line && !target.closest("form, .comment") && getSelection().isCollapsed) {
    // Where there are items, a first click only selects, so that a number key can follow.
    const comments = !one(".item") || line.id === selected || target.matches(".line");
    select(line, false);
    if (comments) openComposer(line, selectedPlace());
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
  } else if (key === "n" && target.matches("[data-at-once] input")) one("[data-saves]")?.click();
  else if (key === "Escape") {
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
  if (key === "Escape") return select(null);
  if (key === "f") return deductNothing();
  if (["ArrowUp", "ArrowDown"].includes(key) && one("#code") && !target.closest(".pane:not(.code)")) {
    event.preventDefault();
    return moveSelection(key === "ArrowUp" ? -1 : 1);
  }
  if (/^[\d.]$/.test(key) && marks.length && !one(".item")) {
    const field = marks.find((each) => !each.value) ?? marks[0];
    field.focus();
    return field.select(); // and the key is typed into it
  }
  const bound = all("[data-key]").find((each) => each.dataset.key.split(" ").includes(key) && each.checkVisibility());
  if (!bound) return;
  event.preventDefault();
  if (bound.matches("input")) {
    bound.focus();
    bound.select();
  } else if (["x", "y"].includes(key) && pending) work.then(() => one(`[data-key=${key}]`)?.click()); // for the next one
  else bound.click();
});

addEventListener("beforeunload", (event) => {
  const drafts = all("#composer textarea, #adjust input, .new-item input, [data-at-once] input").filter((each) => each.value && isChanged(each));
  if (isEdited || drafts.length) event.preventDefault();
});

if (editor) setUpEditor();
