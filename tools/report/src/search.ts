// What the text in the search field finds.

export type Search = (name: string) => boolean;

/** The text that finds this name, and no other that holds it. */
export function exactly(name: string): string {
  return `"${name}"`;
}

/**
 * Names are full of special characters, so a text is a regular expression only
 * if none of `names` holds it. One in brackets names a library or a placeholder.
 */
export function searchFor(text: string, names: string[]): Search {
  if (/^".+"$/s.test(text)) return (name) => name === text.slice(1, -1);
  const literal: Search = (name) => name.toLowerCase().includes(text.toLowerCase());
  if (/^\[[^\]]*\]?$/.test(text) || names.some(literal)) return literal;
  try {
    const pattern = new RegExp(text, "i");
    return (name) => pattern.test(name);
  } catch {
    return literal;
  }
}
