// Small values in the browser's storage. If a browser refuses it, the studio works without.

function area(name) {
  return {
    get(key) {
      try {
        return JSON.parse(window[name].getItem(`fastspeech2.${key}`));
      } catch {
        return null;
      }
    },
    /** `null` removes it. */
    set(key, value) {
      try {
        if (value === null) window[name].removeItem(`fastspeech2.${key}`);
        else window[name].setItem(`fastspeech2.${key}`, JSON.stringify(value));
      } catch {
        // It is full, or forbidden.
      }
    },
  };
}

export const thisTab = area("sessionStorage");
export const allTabs = area("localStorage");
