// A deck lies over JupyterLab, and takes its keys, so that none of them reaches the notebook.

import { Notes } from "./notes.js";
import { add, slidesOf } from "./slide.js";

const PLACE = "nnhelpers-slide"; // kept for as long as the tab is, so a reload loses no place

export class Deck {
  at = 0;
  step = 0;
  began = null; // when the first slide was left: a deck is opened well before its lecture
  shown = Promise.resolve();

  constructor(lab, app, panels) {
    Object.assign(this, { lab, app, panels });
    this.slides = panels.flatMap((panel) => slidesOf(lab, panel));
    this.node = add(document.body, "div", { className: "nn-deck" });
    this.stage = add(this.node, "div", { className: "nn-stage", tabIndex: -1, role: "main" });
    const bar = add(this.node, "footer");
    const tools = add(bar, "nav");
    this.contents = this.addContents(tools);
    for (const [textContent, onclick] of Object.entries({
      Back: () => this.back(),
      Forward: () => this.forward(),
      "Full screen (F)": () => this.fillScreen(),
      "Notes (T)": () => this.openNotes(),
      "Notebook (Alt+R)": () => this.close(),
    })) {
      add(tools, "button", { textContent, onclick });
    }
    this.status = add(bar, "span", { role: "status" });
    this.heading = add(bar, "span", { className: "nn-heading" });
    this.number = add(bar, "span", { className: "nn-number" });

    app.shell.node.inert = true;
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", this.press, options);
    addEventListener("pointerdown", () => (this.tabbed = false), options);
    addEventListener("contextmenu", (event) => event.stopPropagation(), options);
    addEventListener("resize", () => this.slide?.fit(), options);
    addEventListener("pagehide", () => this.notes?.popup.close(), options);
  }

  addContents(parent) {
    const list = add(parent, "select", { ariaLabel: "Go to a section" });
    let group;
    this.slides.forEach(({ panel, startsSection, title }, value) => {
      const label = panel.title.label;
      if (group?.label !== label) group = add(list, "optgroup", { label });
      if (startsSection) add(group, "option", { value, textContent: title });
    });
    list.onchange = () => this.show(Number(list.value));
    return list;
  }

  get section() {
    return this.slides.findLastIndex((slide, i) => slide.startsSection && i <= this.at);
  }

  /** Go to a step of a slide. Drawing takes turns, and passes over slides that we have left. */
  show(at, step = 0) {
    if (!this.slides[at]) return;
    Object.assign(this, { at, step });
    if (at) this.began ??= Date.now();
    sessionStorage.setItem(PLACE, at);
    const wanted = () => at === this.at && step === this.step;
    this.node.ariaBusy = true;
    this.shown = this.shown
      .then(() => wanted() && this.draw(this.slides[at], step))
      .catch(console.error)
      .then(() => wanted() && (this.node.ariaBusy = false));
  }

  async draw(slide, step) {
    await slide.draw(this.stage);
    if (slide !== this.slide) {
      if (this.slide) this.slide.node.hidden = true;
      this.slide = slide;
      slide.node.hidden = false;
      slide.fit();
      this.stage.scrollTop = 0;
    }
    slide.reveal(step);
    if (step) slide.parts.find((part) => part.step === step).node.scrollIntoView({ block: "nearest" });
    this.takeKeys();
    this.number.textContent = `${this.slides.indexOf(slide) + 1} / ${this.slides.length}`;
    this.heading.textContent = slide.startsSection ? "" : this.slides[this.section]?.title;
    this.contents.value = this.section;
    if (this.notes?.popup.closed === false) await this.notes.follow();
  }

  showCell(cell) {
    const holds = (slide) => [...slide.parts, ...slide.notes].some((part) => part.cell === cell);
    this.show(Math.max(this.slides.findIndex(holds), 0));
  }

  resume() {
    const { type } = performance.getEntriesByType("navigation")[0];
    this.show(type === "reload" ? Number(sessionStorage.getItem(PLACE)) % this.slides.length : 0);
  }

  forward() {
    const slide = this.slides[this.at];
    this.slide?.refit(); // or a picture that has only just loaded would turn this key into a scroll
    const below = slide.node?.getBoundingClientRect().bottom - this.stage.clientHeight;
    const fold = slide === this.slide && slide.nextFold(this.step);
    if (fold) this.unfold(fold);
    else if (this.step < slide.lastStep) this.show(this.at, this.step + 1);
    else if (slide === this.slide && below > 8) this.stage.scrollBy(0, 0.8 * innerHeight);
    else this.show(this.at + 1);
  }

  unfold(fold) {
    this.slide.unfold(fold);
    if (this.notes?.popup.closed === false) this.shown = this.shown.then(() => this.notes.follow());
  }

  back() {
    if (this.step) this.show(this.at, this.step - 1);
    else this.show(this.at - 1, this.slides[this.at - 1]?.lastStep);
  }

  /** One cell at a time, so that each shows its stored output until its turn comes. */
  async runAll() {
    const failed = new Set();
    for (const { content, sessionContext, title } of this.panels) {
      this.status.textContent = `Running ${title.label}`;
      await sessionContext.ready;
      for (const cell of content.widgets.filter((cell) => cell.model.type === "code")) {
        if (!cell.model?.sharedModel.source.trim()) continue;
        const reply = await this.lab.CodeCell.execute(cell, sessionContext).catch(console.error);
        if (reply?.content.status !== "ok") failed.add(title.label);
      }
    }
    this.status.textContent = failed.size ? `A cell failed in ${[...failed].join(", ")}` : "";
    this.slide?.fit();
  }

  press = (event) => {
    if (document.querySelector(".jp-Dialog")) return; // such as word that the kernel has died
    if (event.key === "Tab") this.tabbed = true;
    const action = this.actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // As in other slide shows, any of these keys brings a blank screen back, and does no more.
    if (this.node.classList.contains("nn-blank")) this.setBlank(false);
    else action();
  };

  actionFor({ key, code, target, shiftKey, ctrlKey, metaKey, altKey }) {
    const [forward, back] = [() => this.forward(), () => this.back()];
    const blank = () => (this.takeKeys(), this.setBlank(true));
    const fill = () => this.fillScreen();
    if (key === "Enter" && (ctrlKey || metaKey || shiftKey)) return () => this.run(target);
    if (altKey && code === "KeyR") return () => this.close();
    const editor = this.slide?.parts.find(({ node }) => node.contains(target))?.view?.editor;
    if (editor && (ctrlKey || metaKey) && key.toLowerCase() === "z") {
      return () => (shiftKey ? editor.redo() : editor.undo());
    }
    if (ctrlKey || metaKey || altKey) return;
    const always = { PageDown: forward, PageUp: back, F5: fill, Escape: () => this.takeKeys() };
    if (key in always) return always[key];
    if (target.closest(".cm-content, textarea, input[type=text]")) return;
    const letters = { b: blank, f: fill, t: () => this.openNotes() };
    if (key.toLowerCase() in letters) return letters[key.toLowerCase()];
    // A control has the other keys only if it was reached by Tab, since clickers send them too.
    if (this.tabbed && target.closest(".nn-slide, nav, select")) return;
    if (target.matches(":read-write") && !/^( |ArrowUp|ArrowDown)$/.test(key)) return;
    const section = (way) => () => {
      let at = this.at + way;
      while (this.slides[at]?.startsSection === false) at += way;
      this.show(at);
    };
    return {
      " ": shiftKey ? back : forward,
      ArrowRight: shiftKey ? section(1) : forward,
      ArrowLeft: shiftKey ? section(-1) : back,
      ArrowDown: forward,
      ArrowUp: back,
      Home: () => this.show(0),
      End: () => this.show(this.slides.length - 1),
      ".": blank,
    }[key];
  }

  setBlank(blank) {
    this.node.classList.toggle("nn-blank", blank);
    this.notes?.showPlace();
  }

  takeKeys() {
    this.tabbed = false;
    this.stage.focus({ preventScroll: true });
  }

  /** Run the cell that was last clicked on this slide, or else its first. */
  run(target) {
    const { slide } = this;
    const cells = slide.parts.filter(({ view, node }) => view && !node.inert);
    slide.current = cells.find(({ node }) => node.contains(target)) ?? slide.current ?? cells[0];
    this.takeKeys(); // or a clicker's B would be typed into the code
    if (slide.current) slide.run(slide.current);
  }

  fillScreen() {
    document.documentElement.requestFullscreen().catch(console.error);
  }

  openNotes() {
    if (this.notes?.popup.closed === false) return this.notes.popup.focus();
    const popup = open("", "", "popup,width=900,height=700");
    if (!popup) return void (this.status.textContent = "To see the notes, allow pop-ups here");
    this.notes = new Notes(this, popup);
    this.show(this.at, this.step);
  }

  /** Go back to the notebook, at this slide's first cell. */
  async close() {
    this.listening.abort();
    await this.shown;
    this.notes?.popup.close();
    for (const slide of this.slides) slide.dispose();
    this.node.remove();
    this.slide = null;
    this.app.shell.node.inert = false;
    const { panel, parts } = this.slides[this.at];
    this.app.shell.activateById(panel.id);
    panel.content.activeCellIndex = panel.content.widgets.indexOf(parts[0].cell);
    panel.content.scrollToCell(parts[0].cell, "start");
  }
}
