// The page's sections, and the way between them.

import { Editor } from "./editor.js";
import { ask, keep, recall, say } from "./server.js";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function card(href, title, note) {
  return make("li", {}, make("a", { href }, make("span", {}, title), make("small", {}, note)));
}

// Drafts

for (const field of $$("textarea, #solve-wrt")) {
  Object.assign(field, { spellcheck: false, autocapitalize: "off", autocomplete: "off", autocorrect: false });
}
for (const field of $$("#check textarea, #solve [name]")) {
  field.value = recall(field.id) ?? field.value;
  field.addEventListener("input", () => keep(field.id, field.value));
}

// Check and practise

const checker = new Editor($("#check"), () => ["check", { given: $("#check-given").value, working: checker.text.value }]);
let exercise = "";
const practice = new Editor($("#exercise"), () => ["practise", { name: exercise, working: practice.text.value }]);
practice.text.addEventListener("input", () => keep(`exercise:${exercise}`, practice.text.value));

async function listExercises() {
  const reply = await ask("exercises");
  const cards = (reply.exercises ?? []).map(({ name, title, points }) => {
    const begun = recall(`exercise:${name}`) ? ", begun" : "";
    return card(`#/practise/${encodeURIComponent(name)}`, title, `${points} points${begun}`);
  });
  $("#exercises .cards").replaceChildren(...cards);
  if (reply.problem) $("#exercises .cards").append(make("li", { className: "problem", innerHTML: reply.problem }));
}

async function openExercise(name, signal) {
  exercise = name;
  practice.text.value = recall(`exercise:${name}`) ?? "";
  $("#exercise .task").style.visibility = "hidden";
  const reply = await ask("exercise", { name }, signal);
  if (!reply) return;
  $("#exercise h1").textContent = reply.title ?? "";
  $("#exercise .question").innerHTML = reply.question ?? reply.problem;
  $("#exercise .givens").innerHTML = reply.givens ?? "";
  $("#exercise .source").textContent = reply.source ?? "";
  $("#exercise .task").style.visibility = "";
  practice.reset();
}

// The catalogue

async function listTopics() {
  if ($("#topics .cards")) return;
  const reply = await ask("topics");
  const chapters = (reply.chapters ?? []).map(({ title, topics }) => {
    const cards = topics.map((topic) => card(`#/catalogue/${encodeURIComponent(topic.name)}`, topic.title, topic.chinese));
    return make("section", {}, make("h2", {}, title), make("ul", { className: "cards" }, ...cards));
  });
  $("#topics .chapters").replaceChildren(...chapters);
  say($("#topics .status"), reply);
}

$("#filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const link of $$("#topics .cards a")) {
    link.parentElement.hidden = !(link.textContent + link.hash.split("/").pop()).toLowerCase().includes(wanted);
  }
  for (const chapter of $$("#topics section")) chapter.hidden = !chapter.querySelector("li:not([hidden])");
  say($("#topics .status"), { status: $("#topics section:not([hidden])") ? "" : "No topic matches." });
});

async function openTopic(name, signal) {
  $("#topic .derivation").replaceChildren();
  $("#topic .stepper").hidden = true;
  say($("#topic .status"), { status: "Deriving…" });
  const reply = await ask("derive", { name }, signal);
  if (!reply) return;
  say($("#topic .status"), reply);
  $("#topic .derivation").innerHTML = reply.html ?? "";
  $("#topic h1")?.setAttribute("tabindex", "-1");
  for (const block of $$("#topic section > *")) block.hidden = true;
  reveal(1);
}

/** Shows this many more steps, with the words that lead up to them. After the last step comes all the rest. */
function reveal(count) {
  let shown = null;
  for (const block of $$("#topic section > [hidden]")) {
    if (count <= 0 && $("#topic .step[hidden]")) break;
    block.hidden = false;
    if (block.matches(".step")) [count, shown] = [count - 1, block];
  }
  const [left, all] = [$$("#topic .step[hidden]").length, $$("#topic .step").length];
  $("#progress").textContent = `Step ${all - left} of ${all}`;
  if (!left) $("#topic .result")?.setAttribute("tabindex", "-1");
  if (!left && $("#topic .stepper").contains(document.activeElement)) $("#topic .result")?.focus({ preventScroll: true });
  $("#topic .stepper").hidden = !left;
  return shown;
}

$("#next").addEventListener("click", () => reveal(1)?.scrollIntoView({ block: "nearest" }));
$("#all").addEventListener("click", () => reveal(Infinity));

// A step's link to another must not replace the address, which says which section is open.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".derivation a[href^='#']");
  if (!link) return;
  event.preventDefault();
  link.closest(".derivation").querySelector(`[id="${link.hash.slice(1)}"]`)?.scrollIntoView({ block: "center" });
});

// Solve

const form = $("#solve form");
let solving = null;

function offerConstraints() {
  $("#constrained").hidden = !form.operation.value.endsWith("imize");
}

form.operation.addEventListener("input", offerConstraints);
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  solving?.abort();
  solving = new AbortController();
  say($("#solve .status"), { status: "Deriving…" });
  const reply = await ask("solve", Object.fromEntries(new FormData(form)), solving.signal);
  if (!reply) return;
  say($("#solve .status"), { ...reply, status: reply.note });
  $("#solve .derivation").innerHTML = reply.html ?? "";
  $("#solve .code").hidden = !reply.code;
  $("#solve .code pre").textContent = reply.code ?? "";
  $("#solve .code pre").scrollTop = $("#solve .code pre").scrollHeight; // The function comes after its helpers.
  $("#copy").textContent = "Copy";
});
$("#copy").addEventListener("click", async () => {
  getSelection().selectAllChildren($("#solve .code pre"));
  await navigator.clipboard.writeText($("#solve .code pre").textContent);
  $("#copy").textContent = "Copied";
});

// Each section has a view for itself, and one for a name after it in the address.

const SECTIONS = {
  check: [["check", () => checker.refresh()]],
  practise: [["exercises", listExercises], ["exercise", openExercise]],
  catalogue: [["topics", listTopics], ["topic", openTopic]],
  solve: [["solve", offerConstraints]],
};
let opening = null;

async function route(moved) {
  const [, asked, name] = location.hash.split("/");
  const section = Object.hasOwn(SECTIONS, asked) ? asked : "check";
  const [id, open] = SECTIONS[section].at(name ? -1 : 0);
  for (const view of $$("main > div")) view.hidden = view.id !== id;
  for (const link of $$("header a")) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  document.title = `${$("header [aria-current]").textContent} · pr-symbolic`;
  opening?.abort();
  opening = new AbortController();
  const focused = document.activeElement;
  scrollTo(0, 0);
  await open(decodeURIComponent(name ?? ""), opening.signal);
  if (moved && [focused, document.body].includes(document.activeElement)) $(`#${id} h1`)?.focus({ preventScroll: true });
}

addEventListener("hashchange", () => route(true));
route(false);
