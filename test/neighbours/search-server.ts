import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A SearXNG on loopback for the running test. It finds one page for any query, and keeps the queries. */
export async function searchServer() {
  const queries = [];
  const server = createServer((request, response) => {
    const query = new URL(request.url, url).searchParams.get("q");
    queries.push(query);
    const results = [{ title: `All about ${query}`, url: `${url}/page`, content: `Facts on ${query}. `.repeat(40) }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ results }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url, queries };
}
