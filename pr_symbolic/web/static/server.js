// Talks to the server, and keeps drafts in the browser.

/** The server's reply. A failure is a reply too, whose `problem` is HTML. An aborted request gives null. */
export async function ask(name, fields = {}, signal = undefined) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(fields), signal });
    return await response.json();
  } catch {
    return signal?.aborted ? null : { problem: "The checker does not answer. Is <code>pr-symbolic serve</code> running?" };
  }
}

/** Shows a reply's status or its problem. A screen reader hears it only if it has changed. */
export function say(status, reply) {
  status.classList.toggle("problem", "problem" in reply);
  status.classList.toggle("done", Boolean(reply.done));
  if ("problem" in reply) status.innerHTML = reply.problem;
  else if (status.textContent !== (reply.status ?? "")) status.textContent = reply.status ?? "";
}

export function recall(key) {
  try {
    return localStorage.getItem(`pr-symbolic:${key}`);
  } catch {
    return null; // The browser may forbid storage, and the page works without it.
  }
}

export function keep(key, text) {
  try {
    localStorage.setItem(`pr-symbolic:${key}`, text);
  } catch {
    // As in `recall`.
  }
}
