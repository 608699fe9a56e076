// The speaker's window: this slide's notes, what comes next, and the time.

import { add } from "./slide.js";

export class Notes {
  constructor(deck, popup) {
    Object.assign(this, { deck, popup });
    const page = popup.document;
    page.write("<!doctype html><title>Speaker's notes</title><body class='nn-notes'>");
    page.close();
    for (const style of document.querySelectorAll("style, link[rel=stylesheet]")) {
      page.head.append(style.cloneNode(true));
    }
    this.mathsStyle = add(page.head, "style");
    const header = add(page.body, "header");
    this.contents = deck.addContents(header);
    this.place = add(header, "output");
    const clock = add(header, "time");
    this.main = add(page.body, "main");
    this.next = add(page.body, "footer");
    const tick = () => {
      const time = new Date().toLocaleTimeString([], { timeStyle: "short" });
      const minutes = deck.began ? Math.floor((Date.now() - deck.began) / 60000) : 0;
      clock.textContent = `${minutes} min · ${time}`;
    };
    tick();
    popup.setInterval(tick, 1000);
    popup.addEventListener("keydown", deck.press, true); // a clicker works in either window
  }

  /** The speaker may have their back to the screen. */
  showPlace() {
    const { node, number } = this.deck;
    const blank = node.classList.contains("nn-blank");
    this.place.textContent = blank ? "The screen is blank" : `Slide ${number.textContent}`;
  }

  async follow() {
    const { slides, at, step, section, stage } = this.deck;
    const slide = slides[at];
    // MathJax sets type only in the deck's own page, so draw there, out of sight, and move it.
    const draft = add(stage, "div", { className: "nn-drawing" });
    const [notes, next] = [add(draft, "div"), add(draft, "div")];
    for (const note of slide.notes) {
      const className = note.step > step ? "nn-later" : "";
      await slide.drawText(note.cell, add(notes, "div", { className }));
    }
    if (!slide.notes.length) add(notes, "p", { className: "nn-later", textContent: "No notes." });
    for (const whose of slide.node.querySelectorAll(".nn-note")) notes.append(whose.cloneNode(true));
    const fragment = slide.parts.find((part) => part.step > step);
    const coming = fragment ?? slides[at + 1]?.parts[0];
    const fold = slide.nextFold(step);
    add(next, "h2", { textContent: fold || fragment ? "Next on this slide" : coming ? "Next slide" : "The end" });
    if (fold) add(next, "div", { className: "jp-RenderedHTMLCommon" }).append(fold.cloneNode(true));
    else if (coming) await (fragment ? slide : slides[at + 1]).drawText(coming.cell, next);
    for (const each of draft.querySelectorAll("details")) each.open = true;
    const rules = document.getElementById("MJX-CHTML-styles")?.sheet.cssRules ?? [];
    this.mathsStyle.textContent = [...rules].map((rule) => rule.cssText).join("\n");
    this.main.replaceChildren(notes);
    this.main.scrollTop = 0;
    this.next.replaceChildren(next);
    this.contents.value = section;
    this.showPlace();
    draft.remove();
  }
}
