// Project files, Scores and texts as files. docs/studio.md describes the project file.

import { anchorsOf } from "./carry.js";
import { CONTROLS } from "./edits.js";
import { textOf } from "./opened.js";
import { voiceRuns } from "./paragraphs.js";
import { charactersOf, unitsOf } from "./spans.js";
import { voiceFor } from "./voices.js";

const FORMAT = 1;
const SCORE_FORMAT = 2;
const MAX_FILE_BYTES = 200e6;
const MAX_TEXT_CHARACTERS = 1e6;
const MAX_BEGINNING_CHARACTERS = 40; // by which a paragraph is found again
const RANGES = { ...CONTROLS, pause: { low: 0, high: 600 } }; // SSML's pauses may be long

/** Adler-32, as in zlib. `say` uses it to tell that the Score is still that of the text. */
function checksum(value) {
  const sorted = (_, part) => {
    return part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part;
  };
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(JSON.stringify(value, sorted))) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

/** @param {?object} score  the edited Score, if the text could be planned */
export function projectFile(state, score) {
  const { text, voice, opened } = state;
  const characters = charactersOf(text);
  const counted = ({ span, ...rest }) => ({ span: span.map((at) => characters.get(at)), ...rest });
  const edited = [...state.detached, ...anchorsOf(state)].filter(({ word, span, edit }) => {
    return edit && span && text.slice(...span).toLowerCase() === word.toLowerCase();
  });
  const edits = edited.map(({ word, span, edit }) => counted({ span, word, ...edit }));
  const runs = [...state.detached.filter((one) => one.voice && one.span), ...voiceRuns(state)];
  const paragraphs = runs.map(({ span, voice }) => {
    const begins = [...text.slice(...span)].slice(0, MAX_BEGINNING_CHARACTERS).join("");
    return counted({ span, begins, voice });
  });
  const work = { text, voice, edits, paragraphs };
  const rest = { checksum: checksum(Object.values(work)), opened, score };
  const entries = Object.entries({ fastspeech2_project: FORMAT, ...work, ...rest });
  const rows = entries.map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${rows.join(",\n")}\n}\n`;
}

/** The work in a file of any of the three kinds. Fails with a message that names the file. */
export async function readWork(file) {
  try {
    need(file.size <= MAX_FILE_BYTES, `is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    const text = await readText(file);
    const isJson = /^\s*\{/.test(text) && /"(fastspeech2_project|sentences)"/.test(text);
    const work = isJson || /\.json$/i.test(file.name) ? fromJson(text) : { text: unixLines(text) };
    need(work.text.length <= MAX_TEXT_CHARACTERS, "has too much text: open a chapter at a time");
    return work;
  } catch (error) {
    const cause = error instanceof FileError ? error.message : "is damaged";
    throw Object.assign(new Error(`the file ${file.name} ${cause}`), { status: 400 });
  }
}

class FileError extends Error {}

function need(condition, cause = "is damaged") {
  if (!condition) throw new FileError(cause);
}

const unixLines = (text) => text.replace(/\r\n?/g, "\n");
const isText = (value) => typeof value === "string";

/** Unlike `file.text()`, a FileReader follows a byte-order mark. */
async function readText(file) {
  const reader = new FileReader();
  reader.readAsText(file, "utf-8");
  await new Promise((resolve) => (reader.onloadend = resolve));
  need(!reader.error, "cannot be read");
  need(!/[\0\ufffd]/.test(reader.result), "is not UTF-8 text: save it as plain text in UTF-8");
  return reader.result;
}

function fromJson(text) {
  const data = JSON.parse(text);
  if (data?.fastspeech2_project !== undefined) return fromProject(data);
  need(data?.sentences, "is neither a project nor a Score");
  return fromScore(checkedScore(data));
}

function fromScore(opened) {
  const { text, parts } = textOf(opened);
  const voiceOf = (speaker, other) => {
    const voice = voiceFor(speaker, other);
    need(voice, `has the speaker ${speaker.slice(0, 60)}, which this server lacks`);
    return voice;
  };
  const voice = voiceOf(opened.speaker);
  const others = parts.filter(({ speaker }) => speaker !== opened.speaker);
  const detached = others.flatMap(({ span, speaker }) => {
    return voiceAnchors(text, span, voiceOf(speaker, voice));
  });
  return { text, voice, opened, detached };
}

function fromProject(project) {
  const { fastspeech2_project: format, text, voice, edits = [], paragraphs = [], opened } = project;
  need(!(format > FORMAT), `is in project format ${format}: upgrade fastspeech2`);
  need(format === FORMAT);
  need([text, voice ?? "", ...paragraphs.map((one) => one.voice)].every(isText));
  const units = unitsOf(text);
  const inUnits = (span) => [0, 1].map((side) => units[span[side]] ?? text.length);
  const detached = [
    ...edits.map(({ word, span, ...edit }) => {
      return { word, span: nearest(word, inUnits(span), text), edit: checkedEdit(edit, word) };
    }),
    ...paragraphs.flatMap(({ span, begins = "", voice }) => {
      const [start, end] = inUnits(span);
      const [at] = nearest(begins, [start], text);
      return voiceAnchors(text, [at, at + end - start], voice);
    }),
  ];
  return { text, voice, detached, opened: opened ? checkedScore(opened) : null };
}

/** One for each line of a span, as it may cover several paragraphs. */
function voiceAnchors(text, [start, end], voice) {
  return [...text.slice(start, end).matchAll(/.+/g)].map(({ 0: line, index }) => {
    return { word: "", span: [start + index, start + index + line.length], voice };
  });
}

/** The word's span. It is elsewhere if the text was changed in the file. */
function nearest(word, [start], text) {
  const places = [text.lastIndexOf(word, start), text.indexOf(word, start)].filter((at) => at >= 0);
  const [at = start] = places.sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
  return [at, at + word.length];
}

function checkedEdit(edit, word) {
  need(isText(word));
  for (const [name, value] of Object.entries(edit)) {
    const { low, high } = RANGES[name] ?? {};
    const isRight = name === "pronunciation"
      ? Object.keys(value).length === 1 && isText(value.alias ?? value.phonemes)
      : Number.isFinite(value) && value >= low && value <= high;
    need(isRight, `gives “${word.slice(0, 40)}” a ${name.slice(0, 40)} that it cannot have`);
  }
  return edit;
}

/** With the keys that a Score may leave out. The server checks the values when it speaks. */
function checkedScore({ format, speaker, sentences }) {
  need(!(format > SCORE_FORMAT), `is in score format ${format}: upgrade fastspeech2`);
  const isSegment = ({ symbol, duration, pitch, energy }) => {
    return isText(symbol) && [duration, ...pitch, ...energy].every(Number.isFinite);
  };
  const filled = sentences.filter(({ words }) => words.length).map((sentence) => {
    const words = sentence.words.map((word) => ({ caption: "", pause: null, ...word }));
    need([sentence.lead, sentence.rest].every(isSegment));
    for (const { text, spoken, caption, segments } of words) {
      need([text, spoken, caption].every(isText) && segments[1] && segments.every(isSegment));
    }
    return { speaker: null, delay: 0, start: null, ...sentence, words };
  });
  need(isText(speaker));
  need(filled.length, "has no words");
  return { format, speaker, sentences: filled };
}
