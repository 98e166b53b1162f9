// Unpacks the data in the page, each part when it is first needed.

const unpacked = new Map<string, Promise<unknown>>();

async function unpack(name: string): Promise<unknown> {
  const text = atob(document.getElementById(name)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

export function hasPart(name: string): boolean {
  return document.getElementById(name) instanceof HTMLScriptElement;
}

export function part<T>(name: string): Promise<T> {
  if (!unpacked.has(name)) unpacked.set(name, unpack(name));
  return unpacked.get(name) as Promise<T>;
}

export async function optionalPart<T>(name: string): Promise<T | undefined> {
  return hasPart(name) ? part<T>(name) : undefined;
}
