// What outlasts a reload, and no more. A browser may refuse storage: the studio works without.

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`fastspeech2.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`fastspeech2.${name}`, JSON.stringify(value));
  } catch {
    // It is full, or forbidden.
  }
}
