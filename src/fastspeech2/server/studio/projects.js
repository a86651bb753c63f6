// Keeps the work in the browser's database, as one project of many.
//
// A tab claims the project that it has open. If another tab has the claim, this one keeps its
// changes as a new project, so that neither overwrites the other. Web Locks would do the same, but
// a page has them only over HTTPS or on localhost.

import { on } from "./dom.js";
import { showWarnings } from "./messages.js";
import { allTabs, thisTab } from "./storage.js";
import { canRedo, canUndo, gesture, load, state } from "./store.js";

const FORMAT = 1; // of the database
const STORES = ["projects", "scores"]; // an opened Score is large, so it is written only once
const NOT_KEPT = "this browser is not keeping your work: choose Save in the Project menu";

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const tab = newId();
let database = null;
let [isOwner, storedScore] = [false, null];

/** The open project, or null until there is something to keep. */
export let current = null;

/** A claim is missing if the browser had no room for it. */
const hasClaim = () => isOwner && (allTabs.get(`claim.${current}`) ?? tab) === tab;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const read = (store, id) => result(database.transaction(store).objectStore(store).get(id));

function release() {
  if (hasClaim()) allTabs.set(`claim.${current}`, null);
  isOwner = false;
}

function take(id) {
  release();
  thisTab.set("project", (current = id));
  isOwner = !allTabs.get(`claim.${id}`);
  if (isOwner) allTabs.set(`claim.${id}`, tab);
}

/** Writes at once, with no step that waits: the tab may be about to close. */
function write(onWritten) {
  const warn = () => showWarnings("storage", [{ message: NOT_KEPT }]);
  const { opened, typing: _, ...work } = state;
  try {
    const transaction = database.transaction(STORES, "readwrite");
    if (!hasClaim()) {
      take(newId());
      storedScore = null;
    }
    transaction.objectStore("projects").put({ id: current, time: Date.now(), work }, current);
    if (opened !== storedScore) transaction.objectStore("scores").put(opened, current);
    transaction.oncomplete = () => {
      storedScore = opened;
      showWarnings("storage", []);
      onWritten?.();
    };
    transaction.onabort = warn;
    transaction.commit();
  } catch {
    warn();
  }
}

/** @returns {Promise<{id: string, time: number, work: object}[]>} the latest first */
export async function listProjects() {
  if (!database) return [];
  const all = await result(database.transaction("projects").objectStore("projects").getAll());
  return all.filter(({ work }) => work.text.trim()).sort((a, b) => b.time - a.time);
}

/** Whether it was there. */
export async function openProject(id) {
  const [project, opened = null] = await Promise.all(STORES.map((store) => read(store, id)));
  if (!project) return false;
  take(id);
  storedScore = opened;
  load({ ...project.work, opened });
  return true;
}

/** The project that was open stays in the list. */
export function newProject(work, onWritten) {
  release();
  current = null;
  load(work);
  write(onWritten);
}

export async function deleteProject(id) {
  const transaction = database.transaction(STORES, "readwrite");
  await Promise.all(STORES.map((store) => result(transaction.objectStore(store).delete(id))));
  // A tab that has it open will keep its next change as a new project.
  if (allTabs.get(`claim.${id}`)) allTabs.set(`claim.${id}`, "deleted");
}

async function connect() {
  const opening = indexedDB.open("fastspeech2", FORMAT);
  opening.onupgradeneeded = () => {
    for (const name of STORES) opening.result.createObjectStore(name);
  };
  database = await result(opening);
  database.onversionchange = () => database.close(); // or a later release would wait for this tab
}

/** This tab's project, or else the latest. Whether there was one. */
async function openLast() {
  const own = thisTab.get("project");
  if (own && (await openProject(own))) return true;
  const [latest] = await listProjects();
  return Boolean(latest) && openProject(latest.id);
}

/** If the database cannot be used, the studio works without, and the first change says so. */
export async function restore(example) {
  await connect().catch(() => {});
  const old = thisTab.get("work");
  if (old) newProject(migrated(old), () => thisTab.set("work", null));
  else if (!(await openLast().catch(() => false))) load(example);
}

/** Releases up to 0.7 kept the work in the tab, with only the start of each word. */
function migrated({ places = [], ...work }) {
  const spanOf = (start, i) => (start === null ? null : [start, start + work.words[i].length]);
  return { ...work, spans: places.map(spanOf) };
}

on(["change", "settle"], () => {
  const isDragging = gesture && gesture !== "typing";
  if (!isDragging && (hasClaim() || canUndo() || canRedo())) write();
});
addEventListener("pagehide", release);
