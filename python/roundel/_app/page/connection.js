// How the page reaches Python: here, by the server. The static site has a file of its own for this.

export const links = {};
export const restart = null;

export async function post(request, { isLast = false } = {}) {
  const options = { method: "POST", body: JSON.stringify(request), keepalive: isLast };
  const response = await fetch("ask", options).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("Roundel has stopped: run “roundel app” again, and your work will be there.");
  }
  if (response.status === 413) throw new Error("Sorry, that is too large: put it into the folder yourself.");
  if (!response.ok) throw new Error("Something went wrong in Roundel, and its terminal says what.");
  return response.json();
}
