// Storage that lasts until the tab closes. If a browser refuses it, the studio works without.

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
