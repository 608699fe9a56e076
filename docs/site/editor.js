// Makes each .answer an editor that is saved in this browser, and checked by worker.js.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const PREFIX = "nnhelpers/";
const PASSED = "nnhelpers-passed/"; // under this and its key, an answer as it was when it passed
const TAGS = /^(div|p|pre|code|span|strong|em|b|i|br|ul|ol|li|details|summary|table|t(head|body|r|h|d))$/;
const SILENT = "It ran. To see a result, end with a call such as nn.debug(…).";
const cells = [];
let worker, running;

function saved() {
  const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  return Object.fromEntries(ours.map(([key, code]) => [key.slice(PREFIX.length), code]));
}

// Pasted code shares an interpreter with the checker, so even a verdict is only trusted as layout.
function layout(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const element of body.querySelectorAll("*")) {
    if (!TAGS.test(element.localName)) element.replaceWith(element.textContent);
    for (const { name, value } of [...element.attributes]) {
      if (name !== "style" || /[(\\]/.test(value)) element.removeAttribute(name);
    }
  }
  return body.childNodes;
}

function start() {
  if (worker) return;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => stop("Python did not load. Check your connection, and try again.");
  worker.onmessage = ({ data: { kind, text } }) => {
    if (kind === "done") running.finish(running.part("result").hasChildNodes() ? "" : SILENT);
    else if (kind === "broken") stop(`Python crashed, and will start afresh. ${text}`);
    else running.show(kind, text);
  };
}

function stop(reason) {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = null;
  running?.finish(reason);
}

class Cell {
  constructor(element) {
    Object.assign(this, element.dataset);
    this.part = (name) => element.querySelector(`.${name}`);
    this.help = [...this.part("result").childNodes];
    const check = () => (this.check(), true);
    this.part("source").replaceChildren();
    this.view = new EditorView({
      parent: this.part("source"),
      doc: saved()[this.key] ?? this.code,
      extensions: [
        keymap.of([{ key: "Shift-Enter", run: check }, { key: "Mod-Enter", run: check }]),
        keymap.of([indentWithTab, ...defaultKeymap, ...historyKeymap]),
        [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)],
        [lineNumbers(), history(), bracketMatching(), EditorView.lineWrapping],
        EditorView.contentAttributes.of({ "aria-label": `${this.label}. Escape, then Tab, leaves.` }),
        EditorView.updateListener.of((update) => update.docChanged && this.changed(update)),
      ],
    });
    this.view.contentDOM.addEventListener("focus", () => {
      start();
      if (!this.part("status").textContent) this.say("Shift+Enter runs it. Esc, then Tab, leaves.");
    });
    this.part("check").onclick = check;
    this.part("stop").onclick = () => stop("Stopped. Is there an endless loop here, or in an answer that this calls?");
    this.part("reset").onclick = () => confirm("Throw away what you wrote here?") && this.set(this.code);
    this.part("controls").hidden = false;
    if (localStorage.getItem(PASSED + this.key) === this.text) this.say("Passed when you last checked it.");
  }

  get text() {
    return this.view.state.doc.toString();
  }

  set(insert, userEvent) {
    const changes = { from: 0, to: this.text.length, insert };
    if (insert !== this.text) this.view.dispatch({ changes, userEvent });
  }

  say(status) {
    this.part("status").textContent = status;
  }

  changed({ transactions }) {
    this.part("result").classList.toggle("stale", this.text !== (this.checked ?? this.text));
    if (!this.key || transactions[0].isUserEvent("sync")) return;
    try {
      if (this.text === this.code) localStorage.removeItem(PREFIX + this.key);
      else localStorage.setItem(PREFIX + this.key, this.text);
      if (running !== this) this.say("Saved in this browser.");
    } catch {
      this.say("Not saved: this browser's storage is full. Copy your code somewhere safe.");
    }
  }

  check() {
    if (running) stop("Stopped, to run another.");
    start();
    running = this;
    this.checked = this.text;
    localStorage.removeItem(PASSED + this.key);
    this.part("result").replaceChildren();
    this.part("result").classList.remove("stale");
    this.part("stop").hidden = false;
    this.say("Loading Python, once…");
    worker.postMessage({ key: this.key, code: this.text, then: this.then, answers: saved() });
  }

  show(kind, text) {
    const result = this.part("result");
    if (kind === "started") return this.say("Running…");
    if (kind === "passed") return this.key && localStorage.setItem(PASSED + this.key, this.checked);
    if (kind === "html") return result.append(...layout(text));
    if (result.lastChild?.className !== kind) {
      result.append(Object.assign(document.createElement("pre"), { className: kind }));
    }
    result.lastChild.append(text);
  }

  finish(status) {
    running = null;
    if (document.activeElement === this.part("stop")) this.part("check").focus();
    this.part("stop").hidden = true;
    // A verdict brings its own hints. Code that never reached one needs them all the more.
    if (!this.part("result").querySelector(":scope > div")) this.part("result").append(...this.help);
    this.say(status);
  }
}

// The lesson's own notebook, with the reader's code in its exercise cells.
async function download(event) {
  event.preventDefault();
  const { href } = event.currentTarget;
  const name = href.split("/").pop();
  const notebook = await (await fetch(href, { cache: "no-cache" })).json();
  const lesson = name.replace(".ipynb", "/");
  const answers = new Map(Object.entries(saved()).filter(([key]) => key.startsWith(lesson)));
  const unrun = { cell_type: "code", outputs: [], execution_count: null };
  for (const { key, id, check_line, code, text } of cells) {
    const cell = notebook.cells.find((cell) => cell.id === id);
    if (text !== code) answers.set(key, text);
    if (!cell || !answers.delete(key)) continue;
    Object.assign(cell, unrun, { source: `${text.trimEnd()}\n\n\n${check_line}`.trimEnd() });
  }
  // What is left answers exercises of an earlier edition. It is still the reader's work.
  [...answers.values()].forEach((source, i) => {
    notebook.cells.push({ ...unrun, id: `earlier-answer-${i}`, metadata: {}, source });
  });
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

for (const element of document.querySelectorAll(".answer")) cells.push(new Cell(element));
document.querySelector(".with-answers")?.addEventListener("click", download);
// Another tab, or a later visit that the reader came Back from, may have changed the answers.
for (const event of ["storage", "pageshow"]) {
  addEventListener(event, () => {
    for (const cell of cells) if (cell.key) cell.set(saved()[cell.key] ?? cell.code, "sync");
  });
}
// A formula too wide for the screen scrolls, so the keyboard must be able to reach it.
const formulas = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
document.querySelectorAll(".math").forEach((formula) => formulas.observe(formula));
