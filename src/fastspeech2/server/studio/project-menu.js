// The Project menu: New, Open, Save, and the projects that this browser keeps.

import { $, clone } from "./dom.js";
import { PROJECT, download } from "./downloads.js";
import { readWork } from "./files.js";
import { announce, showError } from "./messages.js";
import { current, deleteProject, listProjects, newProject, openProject } from "./projects.js";
import { state } from "./store.js";
import { loadVoices } from "./voices.js";

const MAX_TITLE_CHARACTERS = 80;

const [menu, chooser] = [$("#projects"), $("#file")];

async function openFile(file) {
  try {
    await loadVoices();
    newProject({ voice: state.voice, ...(await readWork(file)) });
    announce(`Opened ${file.name}`);
  } catch (error) {
    showError(error, () => openFile(file));
  }
}

function rowOf({ id, time, work }) {
  const row = clone("#project-template");
  const title = work.text.trim().slice(0, MAX_TITLE_CHARACTERS);
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  $("b", row).textContent = title;
  $("small", row).textContent = id === current ? "Open now" : when;
  $(".choose", row).onclick = () => {
    menu.hidePopover();
    if (id !== current) openProject(id).catch(showError);
  };
  $(".remove", row).hidden = id === current;
  $(".remove", row).title = `Delete ${title}`;
  $(".remove", row).onclick = async () => {
    if (!confirm(`Delete “${title}” from this browser?`)) return;
    await deleteProject(id).then(showList, showError);
    $("#new").focus();
  };
  return row;
}

async function showList() {
  $("#recent").replaceChildren(...(await listProjects()).map(rowOf));
}

const ACTIONS = {
  new() {
    newProject({ text: "", voice: state.voice });
    $("#text").focus();
  },
  open: () => chooser.click(),
  save: () => download(PROJECT),
};

for (const [id, action] of Object.entries(ACTIONS)) {
  $(`#${id}`).onclick = () => {
    menu.hidePopover();
    action();
  };
}

menu.addEventListener("beforetoggle", ({ newState }) => newState === "open" && showList());

chooser.onchange = () => {
  const [file] = chooser.files;
  chooser.value = ""; // so that the same file can be chosen again
  if (file) openFile(file);
};

// A browser would leave the page to show a dropped file.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}
