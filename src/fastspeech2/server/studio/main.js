// The studio. store.js holds the work, session.js has it planned, and the rest show or change it.

import { $ } from "./dom.js";
import "./drag.js";
import "./editor.js";
import "./inspector.js";
import "./keys.js";
import "./project-menu.js";
import { restore } from "./projects.js";
import { EXAMPLE } from "./store.js";
import "./toolbar.js";
import "./voice-buttons.js";

// A popover lies above the page, so it has to be told where its button is.
for (const menu of document.querySelectorAll("[popover]")) {
  menu.addEventListener("beforetoggle", () => {
    const { right, bottom } = $(`[popovertarget=${menu.id}]`).getBoundingClientRect();
    menu.style.top = `${scrollY + bottom + 8}px`;
    menu.style.setProperty("--right", `${document.documentElement.clientWidth - right}px`);
  });
}

restore({ text: EXAMPLE });
