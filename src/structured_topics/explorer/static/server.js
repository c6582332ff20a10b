// Talking to the JSON API, keeping what it has not got yet, and telling the visitor how it went.

const TIMEOUT_MILLISECONDS = 60_000;

export async function call(method, address, body) {
  const response = await fetch(address, {
    method,
    headers: { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
  }).catch(() => Promise.reject(new Error("the explorer does not answer")));
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!response.ok) throw new Error(isJson ? (await response.json()).detail : `status ${response.status}`);
  if (response.status === 204) return null;
  return isJson ? response.json() : response.blob();
}

// A map in the browser's storage. Each entry is an item of its own, so tabs do not overwrite each other's.
export function kept(kind) {
  const prefix = `${kind} `;
  const name = (key) => prefix + JSON.stringify(key);
  return {
    get: (key) => (name(key) in localStorage ? JSON.parse(localStorage[name(key)]) : undefined),
    set: (key, value) => localStorage.setItem(name(key), JSON.stringify(value)),
    delete: (key) => localStorage.removeItem(name(key)),
    entries: () =>
      Object.entries(localStorage)
        .filter(([item]) => item.startsWith(prefix))
        .map(([item, value]) => [JSON.parse(item.slice(prefix.length)), JSON.parse(value)]),
  };
}

export function tell(text, failed = false) {
  const status = document.getElementById("status");
  status.textContent = text;
  status.classList.toggle("failed", failed);
}

// Back must not bring out a page as it was before the latest answers or positions were saved.
addEventListener("pageshow", (event) => event.persisted && location.reload());
