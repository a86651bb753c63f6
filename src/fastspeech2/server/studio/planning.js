// Making a plan: the server's Scores for each voice and each pronunciation, joined into one.

import { requestPlan } from "./api.js";
import { carry } from "./carry.js";
import { withOpened } from "./opened.js";
import { paragraphAt, spanOf, voiceOf, voiceRuns } from "./paragraphs.js";
import { indexed, schedule } from "./plan.js";
import { pronunciationsOf, withPronunciations } from "./pronunciations.js";
import { canJoin, nameOf } from "./voices.js";

/** What a state asks of the server, beyond its text and its voice. */
const requestsOf = (state) => JSON.stringify([pronunciationsOf(state.edits), voiceRuns(state)]);

/** Everything in a state that needs the server to plan again. */
export const needs = (state) => JSON.stringify([state.text, state.voice, requestsOf(state)]);

/** Whether it was made for this state. */
export function isFor(plan, state) {
  const isSame = plan?.spans === state.spans && plan.text === state.text;
  return isSame && plan.voice === state.voice && plan.requests === requestsOf(state);
}

/**
 * @param {?import("./plan.js").Plan} known  an earlier plan, which may save requests
 * @returns {Promise<import("./plan.js").Plan>}
 */
export async function makePlan(state, known, signal) {
  const { text, voice } = state;
  if (known?.text !== text) known = null;
  if (known && isFor(known, { ...state, ...carry(state, known) })) return known;

  const answers = new Map();
  async function ask(voice, pronunciations = []) {
    const key = JSON.stringify([voice, pronunciations]);
    let answer = answers.get(key) ?? known?.answers.get(key);
    if (!answer) {
      const { score, warnings } = await requestPlan({ text, voice, pronunciations }, signal);
      answer = { ...indexed(score, text), warnings };
    }
    answers.set(key, answer);
    return answer;
  }

  const whole = await ask(voice);
  const warnings = new Set(whole.warnings);
  const usable = (own) => {
    if (!own || canJoin(own, voice)) return own || voice;
    warnings.add(`the text’s voice speaks for ${nameOf(own)}, which is not in the same voice file`);
    return voice;
  };
  const { voices } = carry(state, whole);
  const parts = await withVoices(whole, (one) => ask(usable(voiceOf(one, voices))));
  const plain = indexed(state.opened ? withOpened(parts, state.opened) : parts.score, text);

  const carried = carry(state, plain);
  const askFor = (word, pronunciations) => {
    return ask(usable(voiceOf(paragraphAt(plain, word), carried.voices)), pronunciations);
  };
  const score = await withPronunciations(plain, carried.edits, askFor, warnings);
  return {
    ...indexed(score, text),
    voice,
    requests: requestsOf(carried),
    warnings: [...warnings],
    unedited: schedule(plain, {}),
    answers,
  };
}

/** Each voice plans the whole text, as markup may span paragraphs, and keeps its own sentences. */
async function withVoices(whole, answerFor) {
  const sentences = [];
  for (const [n, paragraph] of whole.paragraphs.entries()) {
    const { score, spans, firsts } = await answerFor(paragraph);
    const next = whole.paragraphs[n + 1];
    const from = n ? spanOf(whole, whole.paragraphs[n - 1])[1] : 0;
    const to = next ? spanOf(whole, paragraph)[1] : Infinity;
    score.sentences.forEach((sentence, i) => {
      const [start] = spans[firsts[i]];
      if (start < from || start >= to) return;
      const speaker = sentence.speaker ?? score.speaker;
      sentences.push({ ...sentence, speaker: speaker === whole.score.speaker ? null : speaker });
    });
  }
  return indexed({ ...whole.score, sentences }, whole.text);
}
