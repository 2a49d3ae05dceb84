/** On a shared computer, the next student must not inherit the last one's runs. */

/** Drop what this browser keeps for a class's pages. @param {string} home the class's path */
export function forgetClass(home) {
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) {
      if (key.includes(home) && !key.includes(`${home}/teacher`)) storage.removeItem(key);
    }
  }
}
